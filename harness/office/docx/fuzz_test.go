package docx

import (
	"testing"

	"github.com/werkbank/werkbank/harness/harnesstest"
)

func FuzzExtract(f *testing.F) {
	numbering := el(`w:abstractNum w:abstractNumId="1"`, lvl(0, "lowerRoman", "%1."), lvl(1, "upperLetter", "%1.%2")) + num(1, 1)
	styles := el(`w:style w:styleId="h"`, val("name", "heading 1"), val("basedOn", "h"), el("w:pPr", numPr(1, 0)))
	f.Add(styled("h", "Terms")+item(1, 1, "One")+
		p(fld("begin"), el("w:r", el("w:instrText", `HYPERLINK "a"`)), fld("separate"), r("b"), fld("end")), numbering, styles)
	f.Add(el("w:tbl", tr(tc("a", val("gridSpan", 2), val("vMerge", "restart")), tc("b")),
		tr(tc("", "<w:vMerge/>"), el("w:tc", el("w:tbl", tr(tc("c")))))), numbering, styles)
	f.Add(p(el("w:ins", r("new")), el("w:del", el("w:r", el("w:delText", "old"))), el("w:r",
		`<w:footnoteReference w:id="1"/><w:sym w:font="Symbol" w:char="F061"/>`), el("m:oMath", el("m:f", "<m:num/>"))), "", "")
	f.Fuzz(func(t *testing.T, body, numbering, styles string) {
		harnesstest.SurvivesDamage(t, Extract,
			parts(body, map[string]string{"numbering": numbering, "styles": styles, "footnotes": el(`w:footnote w:id="1"`, body)}))
	})
}
