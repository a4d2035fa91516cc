package table

import (
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/table/shape"
)

// drawn is a workbook with a row for each line, and its cells parted by |. A number may have a formula after =.
// A cell that begins with ~ is struck out, and so is what stands before a later ~. A line that begins with < is XML for after the rows.
func drawn(t testing.TB, drawing string, options shape.Options) Source {
	var rows, after strings.Builder
	for line := range strings.Lines(drawing) {
		if strings.HasPrefix(line, "<") {
			after.WriteString(line)
			continue
		}
		rows.WriteString("<row>")
		for cell := range strings.SplitSeq(strings.TrimSuffix(line, "\n"), "|") {
			rows.WriteString(drawnCell(cell))
		}
		rows.WriteString("</row>")
	}
	workbook := source("t", string(harnesstest.Zip(t, map[string]string{
		"xl/workbook.xml": `<workbook><sheets><sheet name="S" id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="a.xml"/>` +
			`<Relationship Id="b" Type="x/styles" Target="b.xml"/></Relationships>`,
		"xl/a.xml": "<worksheet><sheetData>" + rows.String() + "</sheetData>" + after.String() + "</worksheet>",
		"xl/b.xml": `<styleSheet><fonts><font/><font><strike/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs>` +
			`<dxfs><dxf><font><strike/></font></dxf></dxfs></styleSheet>`,
	})), options)
	workbook.Workbook = true
	return workbook
}

func drawnCell(cell string) string {
	cell, struck := strings.CutPrefix(html.EscapeString(cell), "~")
	style := map[bool]string{true: ` s="1"`}[struck]
	if old, live, corrected := strings.Cut(cell, "~"); corrected {
		return `<c t="inlineStr"><is><r><rPr><strike/></rPr><t>` + old + `</t></r><r><t>` + live + `</t></r></is></c>`
	}
	value, formula, _ := strings.Cut(cell, "=")
	if _, err := strconv.ParseFloat(value, 64); err != nil {
		return `<c t="inlineStr"` + style + `><is><t>` + cell + `</t></is></c>`
	}
	if formula != "" {
		formula = "<f>" + formula + "</f>"
	}
	return "<c" + style + ">" + formula + "<v>" + value + "</v></c>"
}

// exported is a drawing as CSV, which has lost its formulas and merged cells.
func exported(drawing string, options shape.Options) Source {
	var lines []string
	for line := range strings.SplitSeq(drawing, "\n") {
		cells := strings.Split(line, "|")
		for i := range cells {
			cells[i], _, _ = strings.Cut(cells[i], "=")
		}
		if !strings.HasPrefix(line, "<") {
			lines = append(lines, strings.Join(cells, ","))
		}
	}
	return source("t", strings.Join(lines, "\n"), options)
}

// account is a scenario whose content is a drawing. Unless only the workbook can tell, its export must read the same.
type account struct {
	name, drawing, sql, want, says string
	onlyWorkbook                   bool
	shape.Options
}

func checkAccounts(t *testing.T, accounts []account) {
	pool := newPool(t)
	for _, a := range accounts {
		rows, err := Run(t.Context(), pool, Request{SQL: a.sql, Sources: []Source{drawn(t, a.drawing, a.Options)}})
		scenario{name: a.name, want: a.want, says: a.says}.check(t, rows, err)
		if !a.onlyWorkbook {
			rows, err = Run(t.Context(), pool, Request{SQL: a.sql, Sources: []Source{exported(a.drawing, a.Options)}})
			scenario{name: a.name + ", as CSV", want: a.want, says: strings.ReplaceAll(a.says, "row", "line")}.check(t, rows, err)
		}
	}
}

const countAndSum = "select count(x) n, sum(x) x from t"

func TestTotalsAreLeftOutAndNamed(t *testing.T) {
	accounts := []account{
		{name: "nested, with a stray figure", want: "3,70", says: `"Ann Total | 30" in row 4 and 3 more (rows 4, 6-8)`,
			drawing: "land|who|x\nUK|Ann|10\nUK|Ann|20\n|Ann Total|30=SUBTOTAL(9,C2:C3)\nUK|Bo|40\n|Bo Total|40=SUBTOTAL(9,C5:C5)\n" +
				"UK Total||70=SUBTOTAL(9,C2:C5)\nGrand Total||70=SUBTOTAL(9,C2:C5)\n\n||99"},
		{name: "without labels", want: "3,70", says: `figures below the total: "99" in row 9`,
			drawing: "who|x\nAnn|10\nBo|20\n|30=SUM(B2:B3)\nCy|40\n|40=SUM(B5)\n|70=B4+B6\n\n|99"},
		{name: "profit and loss", want: "5,174", says: "(rows 5, 9-10, 12)",
			drawing: "item|x\nRevenue\nGoods|100\nFees|20\nTotal revenue|120=B3+B4\nCosts\nRent|30\nPay|10\n" +
				"Total costs|40=AGGREGATE(9,0,B7:B8)\nGross profit|80=B5-B9\nTax|14=B10*0.175\nNet profit|66=B10-B11"},
		{name: "numbered totals in German", want: "3,35", says: "(rows 4, 6-7)",
			drawing: "Konto|Text|x\n1200|Bank|10\n1400|Kasse|20\n1999|Summe Klasse 1|30=SUM(C2:C3)\n4100|Miete|5\n" +
				"4999|Summe Klasse 4|5=C5\n|Gesamtsumme|35=C4+C6"},
		{name: "counts", want: "3,70", says: "(rows 4, 6)",
			drawing: "land|who|what|x\nUK|Ann|a|10\nUK|Bo|b|20\nUK Count|||2=SUBTOTAL(3,D2:D3)\nUS|Cy|c|40\nUS Count|||1=SUBTOTAL(3,D5:D5)"},
		{name: "labels on the right", want: "3,70", says: "(rows 4, 6)",
			drawing: "x|what|who|land\n10|a|Ann|UK\n20|b|Bo|UK\n30=SUM(A2:A3)|||UK Total\n40|c|Cy|US\n40=SUM(A5:A5)|||US Total"},
		{name: "a remark on a total", want: "3,70", says: `a total: "UK Total | 30 | checked"`,
			drawing: "land|who|x|remark\nUK|Ann|10\nUK|Bo|20\nUK Total||30=SUM(C2:C3)|checked\nUS|Cy|40"},
		{name: "last year", want: "2,30", says: `figures below the total: "Last year | 25" in row 5`,
			drawing: "who|x\nAnn|10\nBo|20\nTotal|30=SUM(B2:B3)\nLast year|25"},
		{name: "an entry after the total", want: "3,35", says: `"2025-01-04 | Cy | 5" in row 5`,
			drawing: "day|who|x\n2025-01-02|Ann|10\n2025-01-03|Bo|20\nTotal||30=SUM(C2:C3)\n2025-01-04|Cy|5"},
		{name: "a total that misses a row", want: "3,70", says: "though it is not the sum",
			drawing: "who|x\nAnn|10\nBo|20\nCy|40\nTotal|30=SUM(B2:B3)"},
		{name: "rounded", want: "4,1510", says: "Left out as a total:", drawing: "who|x\nAnn|700\nBo|800\nNorth total|1501\nCy|4\nDi|6"},
		{name: "carried over", want: "3,70", says: "(rows 4-5)", drawing: "who|x\nAnn|10\nBo|20\nCarried forward|30\nBrought forward|30\nCy|40"},
		{name: "the total first", want: "2,30", says: `"Total | 30" in row 2`, drawing: "who|x\nTotal|30=SUM(B3:B4)\nAnn|10\nBo|20"},
		{name: "any name, two sums", want: "3,1239", says: `a total: "Assets`,
			drawing: "item|x|y\nCash|1000|511\nLand|234|12\nAssets|1234=SUM(B2:B3)|523=SUM(C2:C3)\nDebt|5|6"},
		{name: "totals above their rows", onlyWorkbook: true, want: "3,35", says: "(rows 2, 5)",
			drawing: "item|x\nSales|30=SUM(B3:B4)\nTravel|10\nFairs|20\nAdmin|5=SUM(B6:B6)\nPaper|5"},
		{name: "an outer column", onlyWorkbook: true, want: "3,35", says: "(rows 4, 6)",
			drawing: "item|x|y\nCash|10\nDebtors|20\nCurrent||30=SUM(B2:B3)\nLand|5\nFixed||5=SUM(B5:B5)"},
		{name: "a filtered subtotal", onlyWorkbook: true, want: "3,35", says: `a total: "North | 10"`,
			drawing: "who|x\nAnn|10\nBo|20\nNorth|10=SUBTOTAL(109,B2:B3)\nCy|5"},
	}
	checkSums(t, accounts)
}

func checkSums(t *testing.T, accounts []account) {
	for i := range accounts {
		accounts[i].sql, accounts[i].want = countAndSum, "n,x / "+accounts[i].want
	}
	checkAccounts(t, accounts)
}

func TestCalculatedRowsAreData(t *testing.T) {
	checkSums(t, []account{
		{name: "a forecast", want: "4,54",
			drawing: "month|x|to date\nJan|10|10=SUM(B$2:B2)\nFeb|11=B2*1.1|21=SUM(B$2:B3)\nMar|16=B3+5|37=SUM(B$2:B4)\nApr|17=B4+1|54=C4+B5"},
		{name: "the sum so far", want: "3,12", drawing: "who|x|before\nAnn|3|0\nBo|4|3=SUM(B$2:B2)\nCy|5=2+3|7=SUM(B$2:B3)"},
		{name: "a balancing entry", want: "3,0", drawing: "account|x\nRent|10\nPower|20\nBank|-30=-SUM(B2:B3)"},
		{name: "a total beside the table", want: "3,12", drawing: "who|x||\nAnn|3|Total|9=SUM(B3:B4)\nBo|4\nCy|5"},
		{name: "a company", want: "3,21", says: "may be a total", drawing: "firm|x\nShell|5\nTotal|7\nBP|9"},
		{name: "ratings", want: "3,13", drawing: "id|rating|x\n1|Good|5\n2|Average|5\n3|Average|3"},
		{name: "a rating beside a gap", want: "2,12", drawing: "id|rating|x\n1|Good|5\n2|Poor|7\n3|Average|"},
		{name: "no name, after a row without figures", want: "4,457", drawing: "who|x\nAnn|50\nBo|\nCy|200\n|200\nDi|7"},
		{name: "a lump sum", want: "3,17", drawing: "day|what|x\n2025-01-02|Fee|5\n2025-01-03|Lump sum|5\n2025-01-04|Fee|7"},
		{name: "a dated sum", onlyWorkbook: true, want: "4,65", says: `may be a total or a note: "2025-01-04`,
			drawing: "day|what|x\n2025-01-02|Rent|10\n2025-01-03|Power|20\n2025-01-04|Recharge|30=C2+C3\n2025-01-05|Rent|5"},
		{name: "one figure that equals a sum", want: "4,2473", says: `may be a total or a note: "Cy | 1234" in row 4`,
			drawing: "who|x\nAnn|1000\nBo|234\nCy|1234\nDi|5"},
		{name: "typed subtotals above their rows", want: "6,2288", says: `next to it: "North | 529" in row 2 and 1 more (rows 2, 5)`,
			drawing: "land|shop|x\nNorth||529\n|Leeds|120\n|York|409\nSouth||615\n|Bath|400\n|Kent|215"},
		{name: "the same in one column", want: "4,1066.5f", says: `next to it: "North | 529.75" in row 2`,
			drawing: "shop|x\nNorth|529.75\nLeeds|120.5\nYork|409.25\nBath|7"},
		{name: "typed subtotals in an outer column", want: "4,41", says: `next to it: "Current | 30" in row 4 and 1 more (rows 4, 7)`,
			drawing: "item|x|y\nCash|10|\nDebtors|20|\nCurrent||30\nLand|5|\nVans|6|\nFixed||11"},
		{name: "a summary of another table", onlyWorkbook: true, want: "2,30", Options: shape.Options{HeaderRow: new(5)},
			drawing: "who|x\nAnn|10\nBo|20\n\nteam|x\nA|10=SUMIF(A2:A3,\"Ann\",B2:B3)\nB|20=SUM(B3:B3)"},
	})
}

// Whatever the depth, the labels and the amounts, a list with subtotals has the rows of the list without them.
func TestSubtotalsNeverChangeTheRows(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var accounts []account
	for n := range 60 {
		depth, label := 1+random.IntN(3), []string{"%s Total", "Summe %s", "%s Ergebnis", "Total for %s"}[n%4]
		lines, count := []string{"a|b|c|what|x"}, 0
		var fill func(path []string) int
		fill = func(path []string) (sum int) {
			first := len(lines) + 1
			for i := range 1 + random.IntN(4) {
				if len(path) < depth {
					sum += fill(append(slices.Clone(path), fmt.Sprintf("Team %c", 'A'+i)))
					continue
				}
				amount := random.IntN(2000) - 500
				keys := append(slices.Clone(path), "k", "k")[:3]
				lines, sum, count = append(lines, fmt.Sprintf("%s|Nuts|%d", strings.Join(keys, "|"), amount)), sum+amount, count+1
			}
			cells := []string{"Grand Total", "", "", "", fmt.Sprintf("%d=SUBTOTAL(9,E%d:E%d)", sum, first, len(lines))}
			if len(path) > 0 {
				cells[0] = ""
				cells[len(path)-1] = fmt.Sprintf(label, path[len(path)-1])
			}
			lines = append(lines, strings.Join(cells, "|"))
			return sum
		}
		sum := fill(nil)
		drawing := strings.Join(lines, "\n")
		accounts = append(accounts, account{name: drawing, drawing: drawing, want: fmt.Sprintf("%d,%d", count, sum), says: "Left out as a total:"})
	}
	checkSums(t, accounts)
}

func TestHeadersOfSeveralRows(t *testing.T) {
	const figures = "\nUK|1|5|3|9\nUS|2|6|4|7"
	accounts := []account{
		{name: "groups", drawing: "|Female||Male|\n|Ann|Di|Bo|Cy", want: "column_1,Female Ann,Female Di,Male Bo,Male Cy", says: "rows 1 to 2"},
		{name: "three rows", drawing: "|Plan|||\n|H1||H2|\nland|Q1|Q2|Q3|Q4\n<mergeCell ref='B1:E1'/>", onlyWorkbook: true,
			want: "land,Plan H1 Q1,Plan H1 Q2,Plan H2 Q3,Plan H2 Q4"},
		{name: "a narrower second row", drawing: "land|no|days|Amount|\n|||Debit|Credit", want: "land,no,days,Amount Debit,Amount Credit"},
		{name: "merged down", drawing: "land|Plan||Actual|\n|in|out|in|out\n<mergeCell ref='A1:A2'/><mergeCell ref='B1:C1'/><mergeCell ref='D1:E1'/>",
			want: "land,Plan in,Plan out,Actual in,Actual out"},
		{name: "years below", drawing: "land|Sales||Costs|\n|2025|2024|2025|2024", want: "land,Sales 2025,Sales 2024,Costs 2025,Costs 2024"},
		{name: "years above", drawing: "|2024||2025|\nland|in|out|in|out", want: "land,2024 in,2024 out,2025 in,2025 out"},
		{name: "wrapped", drawing: "Land|Net|Tax|Days|Rate\ncode|amount|paid|late|due", want: "Land code,Net amount,Tax paid,Days late,Rate due"},
		{name: "units", drawing: "land|a|b|c|d\nunit|£000|in T€|EUR/h|%", want: "land,a,b,c,d", says: "Left out as units"},
		{name: "units that divide", drawing: "land|Sales||Costs|\n|EUR|%|EUR|%", want: "land,Sales EUR,Sales %,Costs EUR,Costs %"},
		{name: "a title", drawing: "Acme Ltd||||Page 1\nland|a|b|c|d", want: "land,a,b,c,d", says: "Left out above"},
		{name: "a merged title", drawing: "Acme Ltd\nland|a|b|c|d\n<mergeCell ref='A1:E1'/>", want: "land,a,b,c,d"},
		{name: "words for figures", drawing: "land|a|b|c|d\nFR|open|open|open|open", want: "land,a,b,c,d"},
		{name: "one row on request", drawing: "|Female||Male|\nland|Ann|Di|Bo|Cy", want: "land,Ann,Di,Bo,Cy", Options: shape.Options{HeaderRow: new(2)}},
	}
	for i, a := range accounts {
		header, merges, _ := strings.Cut(a.drawing, "\n<")
		if accounts[i].drawing, accounts[i].sql = header+figures, "select * from t limit 0"; merges != "" {
			accounts[i].drawing += "\n<" + merges
		}
	}
	checkAccounts(t, accounts)
}

func TestFiguresThatCountUpAreNoHeader(t *testing.T) {
	checkAccounts(t, []account{{
		name: "under two rows", drawing: "|Plan||Actual|\n|H1|H2|H1|H2\nPens|1|2|3|4\nInk|7|9|4|2\nPads|5|5|8|1",
		sql: `select sum("Actual H2") x from t`, want: "x / 7", says: "rows 1 to 2",
	}})
}

func TestStruckAndHiddenCells(t *testing.T) {
	const prices = "item|x\nNuts|10\n~Bolts|~2.5\nPins|8~ 7"
	accounts := []account{
		{name: "struck", drawing: prices, says: `struck out wholly or in part: "Bolts | 2.5" in row 3 and 1 more (rows 3-4)`,
			want: "item,x,x_struck / 'Nuts',10,<nil> / '[struck out: Bolts]',<nil>,2.5f / 'Pins',7,8f"},
		{name: "their sum", drawing: prices, sql: "select sum(x) x from t", want: "x / 17", says: `They are in "x_struck"`},
		{name: "as text", drawing: prices, Options: as("x", "text"), sql: "select x from t", want: "x / '10' / '[struck out: 2.5]' / '[struck out: 8] 7'"},
		{name: "all struck", drawing: "item|x\nNuts|~10", sql: "select sum(x) x from t", says: "[struck out: 10]"},
		{name: "by a rule", drawing: "item|x\nNuts|10\n<conditionalFormatting sqref='B2:B9'><cfRule dxfId='0'/></conditionalFormatting>",
			want: "item,x / 'Nuts',10", says: "may strike out cells in B2:B9"},
		{name: "a hidden column", drawing: "item||x\nNuts||10\n<cols><col min='3' max='3' hidden='1'/></cols>",
			want: "item,x / 'Nuts',10", says: `Column "x" is hidden`},
	}
	for i := range accounts {
		accounts[i].onlyWorkbook = true
	}
	checkAccounts(t, accounts)
}

func BenchmarkWorkbook(b *testing.B) {
	var drawing strings.Builder
	drawing.WriteString("id|region|qty|price|amount")
	for row := 2; row < 50_002; row++ {
		fmt.Fprintf(&drawing, "\n%d|North|%d|2.5|%v=C%[1]d*D%[1]d", row, row%9, 2.5*float64(row%9))
	}
	pool, request := newPool(b), Request{SQL: "select sum(amount) from t", Sources: []Source{drawn(b, drawing.String(), shape.Options{})}}
	for b.Loop() {
		if _, err := Run(b.Context(), pool, request); err != nil {
			b.Fatal(err)
		}
	}
}
