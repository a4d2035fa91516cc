package harness

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestTablesOfEveryFormatJoin(t *testing.T) {
	f := newFixture(t,
		call("query_tables", "sql", `select land, rate, sum(cost) cost from sales join shops using (shop) join rates using (land) group by land`, "tables", map[string]any{
			"sales": map[string]any{"file_path": "/sales.csv", "decimal": ","}, "shops": "/shops.xlsx", "rates": "/rates.json",
		}),
		call("read_table", "file_path", "/shops.xlsx", "sheet", "Shop"),
		call("query_tables", "sql", "select 1", "tables", map[string]any{"t": map[string]any{"path": "/sales.csv"}}),
		call("read_table", "file_path", "/old.xls"),
	)
	book := excelize.NewFile()
	f.must(book.SetCellValue("Sheet1", "A1", "Read me first"))
	_, err := book.NewSheet("Shops")
	f.must(err)
	f.must(book.SetSheetRow("Shops", "B2", &[]any{"shop", "land"}))
	f.must(book.SetSheetRow("Shops", "B3", &[]any{"007", "UK"}))
	content, err := book.WriteToBuffer()
	f.must(err)
	f.upload("/shops.xlsx", content.String())
	f.upload("/sales.csv", "\ufeffshop;cost\n007;1.200\n007;5\n")
	f.upload("/rates.json", `[{"land":"UK","rate":0.2}]`)
	f.upload("/old.xls", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\x00\x00")
	f.ask("go")
	results := f.results()
	wantIn(t, results[0], "| UK | 0.2 | 1205 |", `sheet "Shops", with the header in row 2`, `Other sheets, for the sheet argument: "Sheet1"`)
	wantIn(t, results[1], `The sheets are "Sheet1", "Shops"`)
	wantIn(t, results[2], "file_path, sheet?")
	wantIn(t, results[3], "/old.xls", "cannot be read", ".xlsx")
}

func TestTheTableToolsAreBrief(t *testing.T) {
	f := newFixture(t)
	f.ask("go")
	size := 0
	for _, offered := range f.lastRequest().Tools {
		if offered.Name == "read_table" || offered.Name == "query_tables" {
			size += len(offered.Description) + len(offered.Schema)
		}
	}
	if t.Log(size); size == 0 || size > 1350 {
		t.Errorf("they take %d bytes of every request", size)
	}
}

func TestATablesEncodingIsNamedAndRemembered(t *testing.T) {
	f := newFixture(t,
		call("read_table", "file_path", "/a.csv"),
		call("read_table", "file_path", "/a.csv", "encoding", "windows-1252"),
		call("query_tables", "sql", "select * from a, b", "tables", map[string]any{"a": "/a.csv", "b": "/b.csv"}),
	)
	f.upload("/a.csv", "who,n\nZo\xeb,1\n")
	f.upload("/b.csv", "\xff\xfex\x00\n\x00\xe9\x00")
	f.ask("go")
	results := f.results()
	wantIn(t, results[0], "line 2", "Zo", "encoding", "windows-1252")
	wantIn(t, results[1], `"who" text, "n" integer`, "| Zoë | 1 |")
	wantIn(t, results[2], "| Zoë | 1 | é |")
}

func TestLongTablesAreCountedWholeAndCutVisibly(t *testing.T) {
	tables := map[string]any{"t": "/a.csv"}
	f := newFixture(t,
		call("read_table", "file_path", "/a.csv"),
		call("query_tables", "sql", "select * from t", "tables", tables),
		call("query_tables", "sql", "select group_concat(note) from t", "tables", tables),
		call("eval", "code", `const rows = await tools.read_table({file_path: "/a.csv"}); JSON.stringify([rows.length, rows[0].n, rows[0].gap])`),
		call("eval", "code", `JSON.stringify(await tools.query_tables({sql: "select 9007199254740993 z, 1.5 a", tables: {}}))`),
	)
	var file strings.Builder
	file.WriteString("n,note,gap\n")
	for n := range 3000 {
		fmt.Fprintf(&file, "%d,%s,\n", n, strings.Repeat("word ", 20))
	}
	f.upload("/a.csv", file.String())
	f.ask("go")
	results := f.results()
	wantIn(t, results[0], "Rows: 3000.", "Showing 10 of 3000 rows")
	wantIn(t, results[1], "of 3000 rows. Aggregate", "t is /a.csv")
	wantNotIn(t, results[1], "left out")
	wantIn(t, results[2], "more bytes]", "[Rows: 1]")
	wantIn(t, results[3], "[3000,0,null]")
	wantIn(t, results[4], `[{"z":"9007199254740993","a":1.5}]`)
}

func TestAnAmbiguousColumnIsShownButNotHandedToCode(t *testing.T) {
	f := newFixture(t,
		call("read_table", "file_path", "/a.csv"),
		call("eval", "code", `await tools.read_table({file_path: "/a.csv"})`),
		call("read_table", "file_path", "/a.csv", "date_order", "dmy", "decimal", ","),
	)
	f.upload("/a.csv", "day,n\n03/04/2025,1\n")
	f.ask("go")
	results := f.results()
	wantIn(t, results[0], `"day" ambiguous`, `"03/04/2025" in line 2`, "date_order")
	wantIn(t, results[1], "is ambiguous")
	wantIn(t, results[2], "| 2025-04-03 | 1 |")
}

func TestCodeIsToldOfRowsThatWereLeftOut(t *testing.T) {
	f := newFixture(t, calls(eval(`(await tools.read_table({file_path: "/t.csv"})).length`)))
	f.upload("/t.csv", "item,amount\nnails,10\nscrews,20\nbolts,30\nTotal,60\n")
	f.ask("Go.")
	wantIn(t, f.results()[0], "3\n[/t.csv: Left out as a total")
}
