package xlsx

import (
	"fmt"
	"strings"
	"testing"
)

func TestHiddenAndStruckCellsAreMarked(t *testing.T) {
	text, err := extract(workbook(t, "", `<cols><col min="2" max="2" hidden="1"/></cols><sheetData>
		<row hidden="1"><c s="7"><v>5</v></c><c><v>6</v></c></row>
		<row><c t="inlineStr"><is><r><t>due </t></r><r><rPr><strike/></rPr><t>in May] </t></r><r><rPr><strike val="0"/></rPr><t>now</t></r></is></c>
		<c s="7" t="inlineStr"><is><r><t>old </t></r><r><rPr><b/></rPr><t>new</t></r></is></c></row></sheetData>`), 0)
	const want = `| row | A | B (hidden) |
|---|---|---|
| 1 (hidden) | [struck out: 5] | 6 |
| 2 | due [struck out: in May\]] now | [struck out: old] new |
`
	if err != nil || !strings.Contains(text, want) {
		t.Errorf("got %v and\n%s", err, text)
	}
}

func TestATemplateIsBrief(t *testing.T) {
	var rows strings.Builder
	rows.WriteString(`<row r="1"><c r="B1"><f t="shared" si="0">A1*2</f></c>` + strings.Repeat(`<c><f t="shared" si="0"/></c>`, 3) + "</row>")
	for row := 2; row <= 350; row++ {
		fmt.Fprintf(&rows, `<row r="%d"><c/>%s</row>`, row, strings.Repeat(`<c><f t="shared" si="0"/></c>`, 4))
	}
	rows.WriteString(`<row><c t="str"><v>Sum</v></c><c><f>SUM(B1:B350)</f></c><c><f>SUM(C1:C350)</f></c><c><f>D350</f></c></row>`)
	text, err := extract(workbook(t, "", "<sheetData>"+rows.String()+"</sheetData>"), 0)
	const want = `[This workbook has 2 sheets:]
[Sheet Costs. Rows: 351. Cells: 1404. Formulas without a saved value: 1403.]
[Sheet Old (hidden). Rows: 0. Cells: 0.]

--- sheet Costs ---
[In this sheet, what begins with = is a formula without a saved value. =↑ and =← repeat the one above or to the left, as filling it in would.]

| row | A | B | C | D | E |
|---|---|---|---|---|---|
| 1 |  | =A1*2 | =← | =← | =← |
| 2-350 | [the formulas of row 1, filled down, without saved values] |
| 351 | Sum | =SUM(B1:B350) | =← | =D350 |  |

--- sheet Old ---
`
	if err != nil || !strings.HasPrefix(text, want) {
		t.Errorf("got %v and\n%s", err, text)
	}
}
