package docx

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/harnesstest"
)

// parts is a document whose parts have unusual names. Others are given by their kind, which is also their id.
func parts(body string, others map[string]string) map[string]string {
	all := map[string]string{
		"_rels/.rels":   harnesstest.Relations("1 officeDocument /text/Main.xml"),
		"text/main.xml": harnesstest.OfficeXML("w:document", "<w:body>"+body+"</w:body>"),
	}
	relations := []string{"url hyperlink https://example.org/terms", "lost chart lost.xml"}
	for kind, content := range others {
		all["more/"+kind+".xml"] = harnesstest.OfficeXML("w:"+kind, content)
		relations = append(relations, kind+" "+kind+" ../more/"+kind+".xml")
	}
	all["text/_rels/main.xml.rels"] = harnesstest.Relations(relations...)
	return all
}

func el(name string, content ...string) string {
	return "<" + name + ">" + strings.Join(content, "") + "</" + strings.Fields(name)[0] + ">"
}
func val(name string, v any) string { return fmt.Sprintf(`<w:%s w:val="%v"/>`, name, v) }
func r(text string) string          { return el("w:r", el("w:t", text)) }
func raised(text string) string {
	return el("w:r", el("w:rPr", val("vertAlign", "superscript")), el("w:t", text))
}
func p(content ...string) string    { return el("w:p", content...) }
func styled(id, text string) string { return p(el("w:pPr", val("pStyle", id)), r(text)) }
func tr(cells ...string) string     { return el("w:tr", cells...) }
func tc(text string, properties ...string) string {
	return el("w:tc", el("w:tcPr", properties...), p(r(text)))
}
func numPr(list, level int) string             { return el("w:numPr", val("ilvl", level), val("numId", list)) }
func item(list, level int, text string) string { return p(el("w:pPr", numPr(list, level)), r(text)) }
func lvl(i int, format, text string, more ...string) string {
	return el(fmt.Sprintf(`w:lvl w:ilvl="%d"`, i), val("start", 1), val("numFmt", format), val("lvlText", text), strings.Join(more, ""))
}
func num(id, abstract int, overrides ...string) string {
	return el(fmt.Sprintf(`w:num w:numId="%d"`, id), val("abstractNumId", abstract), strings.Join(overrides, ""))
}
func fld(kind string) string  { return el("w:r", el(`w:fldChar w:fldCharType="`+kind+`"`)) }
func code(text string) string { return fld("begin") + el("w:r", el("w:instrText", text)) }
func mr(text string) string   { return el("m:r", el("m:t", text)) }

var lists = map[string]string{
	"numbering": el(`w:abstractNum w:abstractNumId="1"`, val("styleLink", "Clauses"), lvl(0, "decimal", "%1."),
		lvl(1, "decimal", "%1.%2", val("pStyle", "Clause")), lvl(2, "lowerLetter", "(%3)"), lvl(3, "lowerRoman", "%4")) +
		el(`w:abstractNum w:abstractNumId="2"`, lvl(0, "upperRoman", "Article %1"), lvl(1, "decimalZero", "Section %1.%2",
			"<w:isLgl/>"), lvl(2, "upperLetter", "%3.", val("lvlRestart", 0)), lvl(3, "bullet", "o")) +
		el(`w:abstractNum w:abstractNumId="3"`, val("numStyleLink", "Clauses")) +
		num(1, 1) + num(2, 2) + num(3, 3) + num(4, 1, el(`w:lvlOverride w:ilvl="0"`, val("startOverride", 7))) +
		num(5, 1, el(`w:lvlOverride w:ilvl="0"`, lvl(0, "upperLetter", "%1)"))),
	"styles": el(`w:style w:styleId="Clause"`, el("w:pPr", el("w:numPr", val("numId", 1)))) +
		el(`w:style w:styleId="Mine"`, val("basedOn", "Clause")),
}

var cases = []struct {
	name, body string
	others     map[string]string
	want, note string
}{
	{
		name: "runs join without marks",
		body: p(r("a*b_"), el("w:r", el("w:rPr", "<w:b/>"), el("w:t", "co"), "<w:softHyphen/>", el("w:t", "op"),
			"<w:noBreakHyphen/><w:tab/>", `<w:sym w:font="Symbol" w:char="F0B3"/><w:sym w:font="Wingdings" w:char="F0FE"/>`+
				`<w:sym w:font="Odd" w:char="F041"/><w:br/>`),
			r("10"), el("w:r", el("w:rPr", val("vertAlign", "superscript")), el("w:t", "6")), el("w:r", el("w:rPr", "<w:vanish/>"),
				el("w:t", "x")), el("w:r", el("w:rPr", "<w:strike/>", val("dstrike", 0)), el("w:t", "y"))),
		want: "a*b_coop-\t≥☑[Symbol: Odd 0xF041]\n10⁶[hidden: x][struck out: y]",
	},
	{
		name: "a raised letter after a figure",
		body: p(r("12"), raised("b"), r(" on the 2"), raised("n"), raised("d")),
		want: "12ᵇ on the 2nd",
	},
	{
		name: "a heading that runs into its paragraph", others: lists,
		body: p(el("w:pPr", numPr(1, 0), val("outlineLvl", 1), el("w:rPr", "<w:vanish/><w:specVanish/>")), r("Term")) +
			p(r(". It is a year.")) +
			p(el("w:pPr", el("w:rPr", "<w:specVanish/>")), r("Fees.")) + p(r("None.")) +
			p(el("w:pPr", el("w:rPr", "<w:specVanish/>")), r("Prices")) + el("w:tbl", tr(tc("a"))),
		want: "1. Term. It is a year.\nFees. None.\nPrices\n| a |\n|---|",
	},
	{
		name: "headings",
		body: styled("berschrift2", "Zwei") + styled("Eigen", "Geerbt") + styled("Inhalt", "Text") + styled("Loop", "Rund") +
			p(el("w:pPr", val("outlineLvl", 2)), r("Direkt")),
		others: map[string]string{"styles": el(`w:style w:styleId="berschrift2"`, el("w:pPr", val("outlineLvl", 1))) +
			el(`w:style w:styleId="Eigen"`, val("basedOn", "berschrift2")) +
			el(`w:style w:styleId="Inhalt"`, val("basedOn", "Eigen"), el("w:pPr", val("outlineLvl", 9))) +
			el(`w:style w:styleId="Loop"`, val("basedOn", "Loop"))},
		want: "## Zwei\n## Geerbt\nText\nRund\n### Direkt",
	},
	{
		name: "clause numbers", others: lists,
		body: item(1, 0, "a") + styled("Clause", "b") + styled("Mine", "c") + item(1, 2, "d") + item(1, 3, "e") + item(1, 3, "f") +
			item(3, 0, "g") + item(1, 2, "h") + item(4, 0, "i") + item(4, 0, "j") + item(5, 0, "k") + item(0, 0, "l"),
		want: "1. a\n  1.1 b\n  1.2 c\n    (a) d\n      i e\n      ii f\n2. g\n    (a) h\n7. i\n8. j\nI) k\nl",
	},
	{
		name: "legal numbers and levels that never restart", others: lists,
		body: item(2, 0, "a") + item(2, 2, "b") + item(2, 0, "c") + item(2, 1, "d") + item(2, 2, "e") + item(2, 3, "f"),
		want: "Article I a\n    A. b\nArticle II c\n  Section 2.01 d\n    B. e\n      - f",
	},
	{
		name: "tracked changes", others: lists,
		body: item(1, 0, "a") + p(el("w:pPr", numPr(1, 0), el("w:rPr", "<w:del/>")),
			el(`w:del w:author="Legal"`, el("w:r", el("w:delText", "old")))) + item(1, 0, "b") +
			p(r("in "), el(`w:ins w:author="Legal"`, r("six")), el(`w:ins w:author="Legal"`, r("ty")), r(" days"),
				el("w:moveFrom", r("x")), el("w:moveTo", r("y"))),
		want: "1. a\n[deleted by Legal: old]\n2. b\nin [inserted by Legal: sixty] days[moved away: x][moved here: y]",
	},
	{
		name: "rows and columns survive",
		body: el("w:tbl", "<w:tblPr/>", tr(tc("Region"), tc("2024", val("gridSpan", 3))),
			tr(tc("North", val("vMerge", "restart")), tc("1|2"), tc("3", val("gridSpan", 2))),
			el("w:sdt", el("w:sdtContent", tr(tc("", "<w:vMerge/>"), el("w:sdt", el("w:sdtContent", tc("4"))),
				el("w:tc", p(r("x")), el("w:tbl", tr(tc("a"), tc("b")), tr(tc("c"), tc("d"))))))),
			tr(el("w:trPr", val("gridBefore", 2), "<w:del/>"), tc("5"))) + p(r("after")),
		want: "| Region | 2024 | ← |\n|---|---|---|\n| North | 1\\|2 | 3 |\n| ↑ North | 4 | x<br>[Table: a ¦ b<br>c ¦ d] |\n|  |  | " +
			"[row deleted] 5 |\nafter",
	},
	{
		name: "notes are numbered by their order",
		body: p(r("a"), `<w:r><w:footnoteReference w:id="9"/><w:endnoteReference w:id="9"/></w:r>`) +
			el("w:tbl", tr(el("w:tc", p(`<w:r><w:footnoteReference w:id="3"/></w:r>`)))),
		others: map[string]string{"footnotes": el(`w:footnote w:id="3"`, p(r("second"))) + el(`w:footnote w:id="9"`, p(r("first"))),
			"endnotes": el(`w:endnote w:id="9"`, p(r("last")))},
		want: "a[^1][^end-i]\n[^1]: first\n[^end-i]: last\n| [^2] |\n|---|\n[^2]: second",
	},
	{
		name: "a note is gone with its mark",
		body: p(r("a"), el(`w:del w:author="Ann"`, `<w:r><w:footnoteReference w:id="1"/></w:r>`),
			`<w:r><w:rPr><w:vanish/></w:rPr><w:footnoteReference w:id="2"/></w:r>`),
		others: map[string]string{"footnotes": el(`w:footnote w:id="1"`, p(r("fine"))) + el(`w:footnote w:id="2"`, p(r("draft")))},
		want:   "a[deleted by Ann: [^1]][hidden: [^2]]\n[^1]: [deleted by Ann: fine]\n[^2]: [hidden: draft]",
	},
	{
		name: "comments",
		body: p(r("one "), `<w:commentRangeStart w:id="1"/>`, r("two")) +
			p(r("three"), `<w:commentRangeEnd w:id="1"/><w:r><w:commentReference w:id="1"/></w:r>`, r(" four")),
		others: map[string]string{"comments": el(`w:comment w:id="1" w:author="Legal"`, el(`w:p w14:paraId="A"`, r("Why?"))) +
			el(`w:comment w:id="2"`, el(`w:p w14:paraId="B"`, r("So."))),
			"commentsExtended": `<w14:commentEx w14:paraId="A" w14:done="1"/><w14:commentEx w14:paraId="B" w14:paraIdParent="A"/>`},
		want: "one two\nthree four\n[Comment by Legal (resolved) on \"two three\": Why?]\n[Reply: So.]",
	},
	{
		name: "fields and links",
		body: p(code("IF "), code("REF a"), fld("separate"), r("inner"), fld("end"), fld("separate"), r("result"), fld("end")) +
			p(r("See "), el(`w:hyperlink r:id="url"`, r("the terms")), r(" or "), code(`HYPERLINK "https://example.org/b" \l "c"`),
				fld("separate"), r("this"), fld("end")) +
			p(code("broken")) + p(code("PAGE"), fld("separate"), r("kept"), fld("end")),
		want: "result\nSee the terms or this\n[Link \"the terms\": https://example.org/terms]\n[Link \"this\": " +
			"https://example.org/b#c]\nkept",
	},
	{
		name: "forms",
		body: p(el("w:sdt", el("w:sdtPr", el("w14:checkbox", `<w14:checked w14:val="1"/>`)), el("w:sdtContent", r("x"))), el("w:r",
			el(`w:fldChar w:fldCharType="begin"`, el("w:ffData", el("w:checkBox", val("default", 1), val("checked", 0))))), fld("end"),
			el("w:r", el(`w:fldChar w:fldCharType="begin"`,
				el("w:ffData", el("w:ddList", val("result", 1), val("listEntry", "no"), val("listEntry", "yes"))))), fld("end")) +
			el("w:sdt", el("w:sdtPr", "<w:showingPlcHdr/>"), el("w:sdtContent", p(r("Enter a date")))),
		want: "☒☐yes\n[not filled in: Enter a date]",
	},
	{
		name: "a text box is taken once",
		body: p(r("be"), el("w:r", el("mc:AlternateContent",
			el("mc:Choice", el("w:drawing", el("wp:anchor", el("w:txbxContent", p(r("boxed")))))),
			el("mc:Fallback", el("w:pict", el("w:txbxContent", p(r("boxed"))))))), r("fore")),
		want: "before\n[Text box]\nboxed",
	},
	{
		name: "headers once",
		body: p(el("w:pPr", el("w:sectPr", `<w:headerReference r:id="header"/>`)), r("a")) +
			el("w:sectPr", `<w:headerReference r:id="header"/><w:footerReference r:id="footer"/>`),
		others: map[string]string{"header": p(r("Draft")), "footer": p(r("Copy"))},
		want:   "a\n[Header: Draft]\n[Footer: Copy]",
	},
	{
		name: "equation",
		body: p(el("m:oMath", mr("x="), el("m:f", el("m:num", mr("a+"), el("m:rad", el("m:e", mr("b")))),
			el("m:den", el("m:sSup", el("m:e", mr("c")), el("m:sup", mr("2"))))))),
		want: "x=(a+√b)/(c^2)",
	},
	{name: "drop cap", body: p(el("w:pPr", `<w:framePr w:dropCap="drop"/>`), r("O")) + p(r("nce")), want: "Once"},
	{name: "pictures alone", body: p(el("w:r", el("w:drawing", el("wp:inline", `<wp:docPr descr="A scan"/><a:blip/>`)))),
		want: "[Image: A scan]", note: "pictures and no text"},
	{name: "object", body: p(el("w:r", el("w:object", `<o:OLEObject ProgID="Excel.Sheet.12"/>`))),
		want: "[Embedded object, not read: Excel.Sheet.12]", note: "embedded objects"},
	{name: "imported content", body: `<w:altChunk r:id="x"/>`, want: "[Imported content, not read]", note: "imported"},
	{name: "lost chart", body: p(r("a"), el("w:r", el("w:drawing", `<c:chart r:id="lost"/>`))), want: "a\n[Chart, not read]",
		note: "lost.xml"},
}

func TestText(t *testing.T) {
	strict := regexp.MustCompile(`http://schemas.openxmlformats.org/(\w+ml|officeDocument)/2006/`)
	forms := map[string]func(string) string{
		"transitional": func(s string) string { return s },
		"strict":       func(s string) string { return strict.ReplaceAllString(s, "http://purl.oclc.org/ooxml/$1/") },
		"other prefix": strings.NewReplacer("<w:", "<q:", "</w:", "</q:", " w:", " q:", "xmlns:w=", "xmlns:q=").Replace,
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + s)
			return s
		},
	}
	for _, c := range cases {
		for name, form := range forms {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				all := parts(c.body, c.others)
				for name, part := range all {
					all[name] = form(part)
				}
				text, result, err := harnesstest.ReadOffice(Extract, harnesstest.Zip(t, all), 1<<20)
				if err != nil || text != c.want {
					t.Errorf("got %v\n%s\nwant\n%s", err, text, c.want)
				}
				if notes := strings.Join(result.Notes, " "); !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
					t.Errorf("notes %q, want %q", notes, c.note)
				}
			})
		}
	}
}

func TestRefusals(t *testing.T) {
	good := harnesstest.Zip(t, parts(p(r("a")), nil))
	long := strings.Repeat(p(r("a")), 4000)
	for name, c := range map[string]struct {
		file []byte
		code fault.Code
		want string
	}{
		"empty":     {nil, fault.Invalid, "damaged"},
		"cut short": {good[:len(good)/2], fault.Invalid, "cut short"},
		"password":  {[]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), fault.Invalid, "password"},
		"plain ZIP": {harnesstest.Zip(t, map[string]string{"a.txt": "a"}), fault.Invalid, "main part"},
		"slides": {harnesstest.Zip(t, map[string]string{"_rels/.rels": harnesstest.Relations("1 officeDocument a"),
			"a": harnesstest.OfficeXML("p:presentation", "")}), fault.Invalid, "no document"},
		"broken XML": {harnesstest.Zip(t, parts(p(r("a"))+"<w:p>", nil)), fault.Invalid, "cannot be read"},
		"long body":  {harnesstest.Zip(t, parts(long, nil)), fault.TooLarge, "100000 bytes"},
		"long header": {harnesstest.Zip(t, parts(el("w:sectPr", `<w:headerReference r:id="header"/>`),
			map[string]string{"header": long})), fault.TooLarge, "100000 bytes"},
		"deep nesting": {harnesstest.Zip(t, parts(strings.Repeat("<w:sdt>", 500)+strings.Repeat("</w:sdt>", 500), nil)),
			fault.TooLarge, "400 levels"},
	} {
		if _, _, err := harnesstest.ReadOffice(Extract, c.file, 100_000); !fault.Is(err, c.code) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s with %q", name, err, c.code, c.want)
		}
	}
}

func TestOddValuesAreRead(t *testing.T) {
	random, value := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`="\w{1,9}"`)
	odd := []string{`=""`, `="-1"`, `="0"`, `="9"`, `="2147483647"`, `="end"`, `="%"`}
	for i := range 360 {
		c := cases[i%len(cases)]
		all := parts(c.body, c.others)
		for _, name := range []string{"text/main.xml", "more/numbering.xml", "more/styles.xml"} {
			all[name] = value.ReplaceAllStringFunc(all[name], func(s string) string {
				if random.IntN(3) == 0 {
					return odd[random.IntN(len(odd))]
				}
				return s
			})
		}
		if text, _, err := harnesstest.ReadOffice(Extract, harnesstest.Zip(t, all), 1<<20); err != nil || len(text) > 2000 {
			t.Fatalf("round %d, %s: %d bytes, %v", i, c.name, len(text), err)
		}
	}
}

func BenchmarkExtract(b *testing.B) {
	for _, n := range []int{5_000, 50_000} {
		body := strings.Repeat(item(1, 1, "The supplier delivers within sixty days."), n) +
			el("w:tbl", strings.Repeat(tr(tc("North"), tc("1,234.56")), n))
		file := harnesstest.Zip(b, parts(body, lists))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				if _, _, err := harnesstest.ReadOffice(Extract, file, 1<<30); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
