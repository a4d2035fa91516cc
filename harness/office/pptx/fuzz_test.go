package pptx

import (
	"testing"

	"github.com/werkbank/werkbank/harness/harnesstest"
)

func FuzzExtract(f *testing.F) {
	chart := el("c:chart", el("c:plotArea", el("c:barChart",
		el("c:ser", el("c:cat", cache("str", "", "a", "b")), el("c:val", cache("num", "0%", "0.5", "", "2"))))))
	f.Add(sp(`<p:ph idx="1"/>`, at(1, 2, 3, 4), p("a", `<a:pPr lvl="1"><a:buAutoNum type="romanLcPeriod" startAt="3"/></a:pPr>`))+
		frame(`<c:chart r:id="x"/>`), chart)
	f.Add(el("p:grpSp", el("p:grpSpPr", at(0, 0, 9, 9)),
		frame(el("a:tbl", el("a:tr", el(`a:tc gridSpan="2" rowSpan="2"`, el("a:txBody", p("b"))), `<a:tc hMerge="1"/>`)))), "")
	f.Fuzz(func(t *testing.T, shapes, chart string) {
		harnesstest.SurvivesDamage(t, Extract, deck(shapes, harnesstest.OfficeXML("c:chartSpace", chart)))
	})
}
