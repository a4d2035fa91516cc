package pptx

import (
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/harnesstest"
)

func el(name string, content ...string) string {
	return "<" + name + ">" + strings.Join(content, "") + "</" + strings.Fields(name)[0] + ">"
}
func p(text string, properties ...string) string {
	return el("a:p", strings.Join(properties, ""), el("a:r", el("a:t", text)))
}
func at(x, y, w, h int) string {
	return el("a:xfrm", fmt.Sprintf(`<a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/>`, x, y, w, h))
}
func sp(ph, place string, paragraphs ...string) string {
	return el("p:sp", el("p:nvSpPr", "<p:cNvPr/>", el("p:nvPr", ph)), el("p:spPr", place), el("p:txBody", paragraphs...))
}
func tree(shapes ...string) string { return el("p:cSld", el("p:spTree", shapes...)) }
func frame(content string) string {
	return el("p:graphicFrame", el("a:graphic", el("a:graphicData", content)))
}
func cache(kind, format string, values ...string) string {
	points := []string{el("c:formatCode", format)}
	for i, v := range values {
		if v != "" {
			points = append(points, el(fmt.Sprintf(`c:pt idx="%d"`, i), el("c:v", v)))
		}
	}
	return el("c:"+kind+"Ref", el("c:"+kind+"Cache", points...))
}

// deck is a presentation of one slide, whose relationship "x" leads to the part extra.
func deck(shapes, extra string) map[string]string {
	return map[string]string{
		"_rels/.rels":         harnesstest.Relations("1 officeDocument deck.xml"),
		"deck.xml":            harnesstest.OfficeXML("p:presentation", el("p:sldIdLst", `<p:sldId id="256" r:id="a"/>`)),
		"_rels/deck.xml.rels": harnesstest.Relations("a slide s1.xml", "b slide s2.xml", "c authors authors.xml"),
		"authors.xml":         harnesstest.OfficeXML("p188:authorLst", `<p188:author id="7" name="Legal"/>`),
		"s1.xml":              harnesstest.OfficeXML("p:sld", tree(shapes)),
		"_rels/s1.xml.rels": harnesstest.Relations("l slideLayout layout.xml", "x chart extra.xml",
			"url hyperlink https://example.org/a"),
		"layout.xml": harnesstest.OfficeXML("p:sldLayout",
			tree(sp(`<p:ph idx="1"/>`, at(0, 200, 400, 500)), sp(`<p:ph idx="2"/>`, at(600, 200, 400, 500)),
				sp(`<p:ph type="subTitle" idx="3"/>`, "", el("a:lstStyle", el("a:lvl1pPr", "<a:buNone/>"))))),
		"_rels/layout.xml.rels": harnesstest.Relations("m slideMaster master.xml"),
		"master.xml": harnesstest.OfficeXML("p:sldMaster",
			el("p:txStyles", el("p:bodyStyle", el("a:lvl1pPr", "<a:buChar/>"), el("a:lvl2pPr", "<a:buChar/>")))),
		"extra.xml": extra,
	}
}

func TestShapes(t *testing.T) {
	numbered := el("a:pPr", `<a:buAutoNum type="alphaLcParenR" startAt="3"/>`)
	cell := func(attributes, text string) string { return el("a:tc "+attributes, el("a:txBody", p(text))) }
	dates := el("c:cat", cache("num", "m/d/yyyy", "45322", "45351"))
	chart := func(plot ...string) string {
		return harnesstest.OfficeXML("c:chartSpace",
			el("c:chart", el("c:title", el("c:tx", el("c:rich", p("Share")))), el("c:plotArea", plot...)))
	}
	for name, c := range map[string]struct{ shapes, extra, want string }{
		"title, then columns": {
			shapes: sp(`<p:ph idx="2"/>`, "", p("right")) + sp(`<p:ph idx="1"/>`, "", p("left")) +
				sp("", at(600, 100, 400, 100), p("R")) + sp("", at(0, 105, 400, 95), p("L")) +
				sp(`<p:ph type="title"/>`, at(0, 900, 1000, 50), p("Title")) + sp(`<p:ph type="sldNum"/>`, "", p("1")),
			want: "# Title\nL\n- left\nR\n- right",
		},
		"bullets": {
			shapes: sp(`<p:ph idx="1"/>`, "", p("one", numbered), p("sub", `<a:pPr lvl="1"/>`), p("two", numbered),
				p("plain", el("a:pPr", "<a:buNone/>")), p("again", numbered)),
			want: "c) one\n  - sub\nd) two\nplain\nc) again",
		},
		"the layout turns bullets off": {shapes: sp(`<p:ph type="subTitle" idx="3"/>`, "", p("sub")), want: "sub"},
		"groups": {
			shapes: el("p:grpSp", sp("", at(0, 500, 10, 10), p("second")),
				el("p:grpSp", el("p:pic", el("p:nvPicPr", `<p:cNvPr descr="A map"/>`)))),
			want: "[Image: A map]\nsecond",
		},
		"link": {
			shapes: sp("", "", el("a:p", el("a:r", el("a:t", "see ")),
				el("a:r", el("a:rPr", `<a:hlinkClick r:id="url"/>`), el("a:t", "this")))),
			want: "see this\n[Link \"this\": https://example.org/a]",
		},
		"table": {
			shapes: frame(el("a:tbl", el("a:tr", cell(`rowSpan="2"`, "A"), cell(`gridSpan="2"`, "B"), cell(`hMerge="1"`, "")),
				el("a:tr", cell(`vMerge="1"`, ""), cell("", "1"), cell("", "2")))),
			want: "| A | B | ← |\n|---|---|---|\n| ↑ A | 1 | 2 |",
		},
		"chart": {
			shapes: frame(`<c:chart r:id="x"/>`),
			extra: chart(el("c:lineChart", el("c:ser", el("c:tx", cache("str", "", "North")), dates,
				el("c:val", cache("num", "0%", "", "0.07"))),
				el("c:ser", dates, el("c:val", cache("num", `0 "days"`, "4.4000000000000004", "2")))),
				el("c:scatterChart", el("c:ser", el("c:xVal", cache("num", "General", "1.5")),
					el("c:yVal", cache("num", "General", "3"))))),
			want: "[Chart (line, scatter): Share]\n| Category | North | Series 2 |\n|---|---|---|\n| 2024-01-31 |  | 4.4 |\n| " +
				"2024-02-29 | 7% | 2 |\n| X | Series 3 |\n|---|---|\n| 1.5 | 3 |",
		},
		"chart with levels": {
			shapes: frame(`<cx:chart r:id="x"/>`),
			extra: harnesstest.OfficeXML("cx:chartSpace", el("cx:chartData", el(`cx:data id="0"`,
				el(`cx:strDim type="cat"`, el("cx:lvl", `<cx:pt idx="0">H1</cx:pt><cx:pt idx="1">H2</cx:pt>`),
					el("cx:lvl", `<cx:pt idx="0">2024</cx:pt>`)),
				el(`cx:numDim type="val"`, el("cx:lvl", `<cx:pt idx="0">5</cx:pt><cx:pt idx="1">-2</cx:pt>`))))+
				el("cx:chart", el("cx:plotArea", el("cx:plotAreaRegion", el(`cx:series layoutId="waterfall"`, `<cx:dataId val="0"/>`))))),
			want: "[Chart (waterfall)]\n| Category | Value |\n|---|---|\n| 2024 / H1 | 5 |\n| 2024 / H2 | -2 |",
		},
		"SmartArt": {
			shapes: frame(`<dgm:relIds r:dm="x"/>`),
			extra: harnesstest.OfficeXML("dgm:dataModel",
				el("dgm:ptLst", el(`dgm:pt modelId="3"`, el("dgm:t", p("Run"))), el(`dgm:pt modelId="2"`, el("dgm:t", p("Cost"))),
					el(`dgm:pt modelId="1"`, el("dgm:t", p("Plan"))), `<dgm:pt modelId="0" type="doc"/>`)+
					el("dgm:cxnLst", `<dgm:cxn srcId="0" destId="3" srcOrd="1"/><dgm:cxn srcId="0" destId="1" srcOrd="0"/>`+
						`<dgm:cxn srcId="1" destId="2"/><dgm:cxn srcId="2" destId="1"/>`)),
			want: "[Diagram]\n- Plan\n  - Cost\n- Run",
		},
		"object": {shapes: frame(`<p:oleObj progId="Excel.Sheet.12"/>`), want: "[Embedded object, not read: Excel.Sheet.12]"},
	} {
		text, _, err := harnesstest.ReadOffice(Extract, harnesstest.Zip(t, deck(c.shapes, c.extra)), 1<<20)
		if want := "--- slide 1 ---\n" + c.want; err != nil || text != want {
			t.Errorf("%s: got %v\n%s\nwant\n%s", name, err, text, want)
		}
	}
}

func TestSlides(t *testing.T) {
	parts := deck("<p:pic/>", "")
	parts["deck.xml"] = harnesstest.OfficeXML("p:presentation",
		el("p:sldIdLst", `<p:sldId r:id="b"/><p:sldId r:id="lost"/><p:sldId r:id="a"/>`))
	parts["s2.xml"] = harnesstest.OfficeXML(`p:sld show="0"`, tree(sp("", "", p("first"))))
	parts["_rels/s2.xml.rels"] = harnesstest.Relations("n notesSlide notes.xml", "c comments comments.xml")
	parts["notes.xml"] = harnesstest.OfficeXML("p:notes",
		tree(sp(`<p:ph type="body"/>`, "", p("say this")), sp(`<p:ph type="sldNum"/>`, "", p("1"))))
	parts["comments.xml"] = harnesstest.OfficeXML("p188:cmLst", el(`p188:cm authorId="7"`,
		el("p188:replyLst", el("p188:reply", el("p188:txBody", p("Yes")))), el("p188:txBody", p("Sure?"))))
	file := harnesstest.Zip(t, parts)

	text, result, err := harnesstest.ReadOffice(Extract, file, 1<<20)
	want := "--- slide 1 ---\n[Hidden slide]\nfirst\n[Speaker notes]\nsay this\n[Comment by Legal: Sure?]\n[Reply: Yes]\n--- slide 2 " +
		"---\n[This slide is damaged and was not read]\n--- slide 3 ---\n[Image]"
	if err != nil || text != want || len(result.Sections) != 3 {
		t.Errorf("got %v, %v\n%s", err, result.Sections, text)
	}
	if notes := strings.Join(result.Notes, " "); !strings.Contains(notes, "damaged") || !strings.Contains(notes, "no text: 3.") {
		t.Errorf("notes: %s", notes)
	}
	if _, _, err := harnesstest.ReadOffice(Extract, file, 5000); !fault.Is(err, fault.TooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}
