package deliver

import (
	"bytes"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// results reads the cell B1 of each sheet that has one, as the table tools do.
func results(t *testing.T, content []byte) map[string]string {
	book, err := xlsx.Open(bytes.NewReader(content), int64(len(content)), 0)
	must(t, err)
	found := map[string]string{}
	for _, sheet := range book.Sheets {
		must(t, book.Rows(sheet, func(row xlsx.Row) error {
			if cell := row.Cells[len(row.Cells)-1]; row.Number == 1 && cell.Column == 1 {
				found[sheet.Name] = cell.Described()
			}
			return nil
		}))
	}
	return found
}

func TestFormulasThatUseAReplacedSheetLoseTheirValues(t *testing.T) {
	formulas := map[string]string{
		"Direct": "SUM('Ann''s data'!A:A)", "Chained": "direct!B1", "Named": "Rate*2", "Tabled": "SUM(Sums[x])", "Indirect": "INDIRECT(A1)",
		"Span": "SUM(Direct:Named!B1)", "Own": "A1+LEN(\"Direct!B1\")", "Other": "Own!B1",
	}
	book := excelize.NewFile()
	must(t, book.SetSheetName("Sheet1", "Ann's data"))
	current, stale := map[string]string{}, map[string]string{}
	for sheet, formula := range formulas {
		_, err := book.NewSheet(sheet)
		must(t, err)
		must(t, book.SetCellValue(sheet, "B1", 7))
		must(t, book.SetCellFormula(sheet, "B1", formula))
		current[sheet], stale[sheet] = "7", "="+formula+" [formula without a saved value]"
	}
	stale["Own"], stale["Other"] = "7", "7"
	must(t, book.SetDefinedName(&excelize.DefinedName{Name: "Rate", RefersTo: "'Ann''s data'!$A$2"}))
	must(t, book.AddTable("Direct", &excelize.Table{Name: "Sums", Range: "D5:D6"}))
	old, err := book.WriteToBuffer()
	must(t, err)

	children := pool(t)
	added, _ := write(t, children, single(int64(1)), "New", old.Bytes())
	want(t, results(t, added), current)
	replaced, _ := write(t, children, single(int64(1)), "Ann's data", added)
	want(t, results(t, replaced), stale)
}

func TestOnlyTheResultsOfFormulasAreRemoved(t *testing.T) {
	kept, err := withoutResults([]byte(`<row><c r="A1"><f t="array" ref="A1:A2">X</f><v>1</v></c><c r="B1"><v>2</v></c></row>` +
		`<row><c r="A2"><v>3</v></c><c r="B2"><f t="shared" si="0"/><v>4</v></c></row><row><c r="A3"><v>5</v></c></row>`))
	must(t, err)
	want(t, string(kept), `<row><c r="A1"><f t="array" ref="A1:A2">X</f></c><c r="B1"><v>2</v></c></row>`+
		`<row><c r="A2"></c><c r="B2"><f t="shared" si="0"/></c></row><row><c r="A3"><v>5</v></c></row>`)
}
