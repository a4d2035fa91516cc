package xlsx

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/harnesstest"
)

func workbook(t *testing.T, properties, sheet string) []byte {
	return harnesstest.Zip(t, map[string]string{
		"xl/workbook.xml": `<workbook xmlns:r="r"><workbookPr ` + properties +
			`/><sheets><sheet name="Costs" r:id="a"/><sheet name="Old" state="hidden" r:id="b"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="sheets/a.xml"/>` +
			`<Relationship Id="b" Type="x/worksheet" Target="/xl/sheets/b.xml"/>
			<Relationship Id="c" Type="x/sharedStrings" Target="strings.xml"/>
			<Relationship Id="d" Type="x/styles" Target="styles.xml"/></Relationships>`,
		"xl/strings.xml": `<sst><si><r><t>Rich </t></r> <r><rPr><b/></rPr><t>text_x000A_here</t></r><rPh><t>guide</t></rPh></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/>` +
			`<numFmt numFmtId="165" formatCode="[$-407]d\.\ mmm\ yyyy;@"/>` +
			`<numFmt numFmtId="166" formatCode="[Red]0 &quot;days&quot;"/></numFmts>
			<cellXfs><xf numFmtId="3"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/>
			<xf numFmtId="20"/><xf numFmtId="46"/><xf numFmtId="166"/><xf fontId="1"/></cellXfs>
			<fonts><font><strike val="0"/></font><font><strike/></font></fonts></styleSheet>`,
		"xl/sheets/a.xml":            `<worksheet><dimension ref="A1:XFD1048576"/>` + sheet + `</worksheet>`,
		"xl/sheets/b.xml":            `<worksheet><sheetData/></worksheet>`,
		"xl/sheets/_rels/b.xml.rels": `<Relationships><Relationship Id="a" Type="x/comments" Target="../comments.xml"/></Relationships>`,
		"xl/comments.xml": `<comments><commentList><comment ref="B2"><text><t>Check this</t></text></comment></commentList>` +
			`</comments>`,
	})
}

func extract(file []byte, limit int64) (string, error) {
	var text strings.Builder
	w := markup.NewWriter(&text)
	w.MaxUnpacked = limit
	if err := Extract(bytes.NewReader(file), int64(len(file)), w); err != nil {
		return "", err
	}
	_, err := w.Close()
	return text.String(), err
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ cell, want, properties string }{
		{cell: `<c><v>1234.5599999999999</v></c>`, want: "1234.56"},
		{cell: `<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>`, want: "0.3"},
		{cell: `<c><v>3.141592653589793</v></c>`, want: "3.141592653589793"},
		{cell: `<c><v>9007199254740993</v></c>`, want: "9007199254740993"},
		{cell: `<c><v>1.5E-3</v></c>`, want: "0.0015"},
		{cell: `<c s="1"><v>45688</v></c>`, want: "2025-01-31"},
		{cell: `<c s="1"><v>44226</v></c>`, want: "2025-01-31", properties: `date1904="1"`},
		{cell: `<c s="1"><v>1</v></c>`, want: "1900-01-01"},
		{cell: `<c s="3"><v>45688.604166666664</v></c>`, want: "2025-01-31T14:30:00"},
		{cell: `<c s="4"><v>0.5</v></c>`, want: "12:00:00"},
		{cell: `<c s="5"><v>1.5</v></c>`, want: "36:00:00"},
		{cell: `<c s="6"><v>12</v></c>`, want: "12 days"},
		{cell: `<c s="2"><v>501</v></c>`, want: "00501"},
		{cell: `<c t="b"><v>1</v></c>`, want: "TRUE"},
		{cell: `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, want: "#DIV/0!"},
		{cell: `<c t="s"><v>0</v></c>`, want: "Rich text<br>here"},
		{cell: `<c t="inlineStr"><is><t>a|b</t></is></c>`, want: `a\|b`},
		{cell: `<c><f>SUM(B1:B2)</f><v/></c>`, want: "=SUM(B1:B2) [formula without a saved value]"},
	} {
		text, err := extract(workbook(t, c.properties, "<sheetData><row>"+c.cell+"</row></sheetData>"), 0)
		if err != nil || !strings.Contains(text, "\n| 1 | "+c.want+" |\n") {
			t.Errorf("%s gave %q, %v; want %s", c.cell, text, err, c.want)
		}
	}
}

func TestSparseAndMergedSheet(t *testing.T) {
	text, err := extract(workbook(t, "", `<sheetData><row r="2"><c r="B2" t="str"><v>North</v></c><c><v>5</v></c></row>
		<row r="3"><c r="B3"/><c r="XFD3"><v>6</v></c></row><row r="1048576"><c r="C1048576"><v>7</v></c></row></sheetData>
		<mergeCells><mergeCell ref="B2:B3"/><mergeCell ref="C2:C3"></mergeCell></mergeCells>`), 0)
	const want = `--- sheet Costs ---

| row | B | C | XFD |
|---|---|---|---|
| 2 | North | 5 |  |
| 3 | North |  | 6 |
| 1048576 |  | 7 |  |

--- sheet Old ---
[This sheet is hidden.]
[This sheet has no values.]

Comment on B2: Check this
`
	if err != nil || text != want {
		t.Errorf("got %v and\n%s", err, text)
	}
}

func TestRefusalsSayWhatTheFileIs(t *testing.T) {
	const old = "\xD0\xCF\x11\xE0"
	whole := workbook(t, "", "")
	for want, file := range map[string][]byte{
		"old Office file":        []byte(old),
		"password":               []byte(old + strings.Join(strings.Split("EncryptedPackage", ""), "\x00")),
		".xlsb":                  harnesstest.Zip(t, map[string]string{"xl/workbook.bin": ""}),
		".ods":                   harnesstest.Zip(t, map[string]string{"content.xml": ""}),
		"not an Excel workbook":  harnesstest.Zip(t, map[string]string{"a.txt": ""}),
		"not a whole ZIP":        whole[:len(whole)/2],
		"no values in any sheet": whole,
		"damaged (XML":           workbook(t, "", "<sheetData><row><c><v>1</v></c>"),
		"text is missing":        workbook(t, "", `<sheetData><row><c t="s"><v>9</v></c></row></sheetData>`),
		"limit of 1 MB":          workbook(t, "", strings.Repeat(" ", 1<<20)),
	} {
		if _, err := extract(file, 1<<20); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
