package harness

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/tools"
)

func TestDeliverablesFromAQuery(t *testing.T) {
	const sql = "SELECT region, sum(amount) AS total FROM t GROUP BY 1 ORDER BY 1"
	tables := map[string]string{"t": "/sales.csv"}
	f := newFixture(t, calls(
		use("write_file", "file_path", "/sales.csv", "content", "region;amount\nNord;1,50\n=Süd;-2,25\nNord;3,00\n"),
		use("write_table", "file_path", "/outputs/a.csv", "sql", sql, "tables", tables),
		use("write_chart", "file_path", "/outputs/a.svg", "type", "bar", "x", "region", "y", []string{"total"}, "sql", sql, "tables", tables),
		use("write_table", "file_path", "/outputs/none.csv", "sql", sql+" LIMIT 0", "tables", tables),
	))
	f.ask("Sum it up.")
	wantEqual(t, f.Content("/outputs/a.csv"), "\uFEFFregion,total\r\n'=Süd,-2.25\r\nNord,4.5\r\n")
	wantEqual(t, f.Content("/outputs/none.csv"), "\uFEFFregion,total\r\n")
	wantIn(t, f.Content("/outputs/a.svg"), "<title>total by region</title>", ">=Süd<", ">4.50<")
	for _, result := range f.results()[1:3] {
		wantIn(t, result, "Rows: 2. Columns: region, total.", "/sales.csv")
	}
}

func TestSheetsWrittenSideBySideFromCodeAreAllKept(t *testing.T) {
	f := newFixture(t, call("eval", "code", `
		const write = sheet => tools.write_table({file_path: "/outputs/a.xlsx", sheet, rows: [{z: 1, day: new Date(0)}, {a: sheet}]});
		const [first] = await Promise.all(["One", "Two"].map(write));
		first.rows + " " + first.columns.join()`))
	f.ask("Write the report.")
	wantIn(t, f.results()[0], "2 z,day,a")
	book, err := excelize.OpenReader(strings.NewReader(f.Content("/outputs/a.xlsx")))
	f.must(err)
	for _, sheet := range []string{"One", "Two"} {
		for cell, want := range map[string]string{"A1": "z", "B2": "1970-01-01", "C3": sheet} {
			got, err := book.GetCellValue(sheet, cell)
			f.must(err)
			wantEqual(t, got, want)
		}
	}
}

func TestRefusedDeliverableChangesNothing(t *testing.T) {
	rows := []map[string]any{{"a": "x"}}
	for part, refused := range map[string]step{
		".xlsx or .csv":   call("write_table", "file_path", "/a.xls", "rows", rows),
		"has no sheets":   call("write_table", "file_path", "/a.csv", "rows", rows, "sheet", "s"),
		"either rows":     call("write_table", "file_path", "/a.csv", "rows", rows, "sql", "SELECT 1"),
		"has no columns":  call("write_table", "file_path", "/a.csv", "rows", rows[:0]),
		"want object":     call("write_table", "file_path", "/a.csv", "rows", [][]int{{1}}),
		"no workbook":     call("write_table", "file_path", "/damaged.xlsx", "rows", rows, "sheet", "s"),
		"end in .svg":     call("write_chart", "file_path", "/a.png", "rows", rows, "type", "bar", "x", "a", "y", []string{"a"}),
		"must be numbers": call("write_chart", "file_path", "/a.svg", "rows", rows, "type", "bar", "x", "a", "y", []string{"a"}),
	} {
		f := newFixture(t, refused)
		f.upload("/damaged.xlsx", "PK\x03\x04")
		f.ask("Write it.")
		wantIn(t, f.results()[0], part)
		wantEqual(t, len(dataOf[*event.FileChanged](f.Events())), 1)
	}
}

func TestDeliverableToolsAreBrief(t *testing.T) {
	size := 0
	for _, offer := range tool.NewSet(tools.Delivering...).Offers() {
		size += len(offer.Description) + len(offer.Schema)
	}
	if t.Log(size); size > 1250 {
		t.Errorf("their descriptions and schemas take %d bytes of every request", size)
	}
}
