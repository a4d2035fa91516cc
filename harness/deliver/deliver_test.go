package deliver

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/harness/child"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, got, expected any) {
	t.Helper()
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("got %#v, want %#v", got, expected)
	}
}

func pool(t testing.TB) *child.Pool {
	children := child.NewPool(0)
	t.Cleanup(children.Close)
	return children
}

func write(t *testing.T, children *child.Pool, table *Table, sheet string, old []byte) ([]byte, *excelize.File) {
	t.Helper()
	content, _, err := XLSX(t.Context(), children, table, sheet, old)
	must(t, err)
	book, err := excelize.OpenReader(bytes.NewReader(content))
	must(t, err)
	return content, book
}

func single(cell any) *Table { return &Table{[]string{"a"}, [][]any{{cell}}} }

func TestObjectsKeepOrderAndDigits(t *testing.T) {
	var objects []Object
	must(t, json.Unmarshal([]byte(`[{"z": 9007199254740993, "a": "x"}, {}, {"m": [1], "z": 1.5, "a": null, "b": true, "big": 123456789012345678901}]`), &objects))
	table, err := FromObjects(objects)
	must(t, err)
	want(t, table, &Table{[]string{"z", "a", "m", "b", "big"}, [][]any{
		{int64(9007199254740993), "x", nil, nil, nil}, {nil, nil, nil, nil, nil}, {1.5, nil, "[1]", true, "123456789012345678901"},
	}})
}

func TestCSV(t *testing.T) {
	for cell, field := range map[any]string{
		"=1+1": "'=1+1", "+49 30": "'+49 30", "-a": "'-a", "@a": "'@a", "\ta": "\"'\ta\"", "\ra": "\"'\ra\"", " =a": "' =a", "-1+1": "'-1+1",
		"-12.50": "-12.50", int64(-3): "-3", -0.25: "-0.25", 12345678.9: "12345678.9", true: "TRUE", nil: `""`,
		`a "b", c`: `"a ""b"", c"`, "a;=b": `"a;=b"`, "a\r\nb": "\"a\r\nb\"", "売上": "売上",
	} {
		content, notes := CSV(single(cell))
		want(t, string(content), "\uFEFFa\r\n"+field+"\r\n")
		want(t, len(notes), strings.Count(field, "'"))
	}
	content, notes := CSV(&Table{[]string{"=a", "b"}, [][]any{{nil, "007"}}})
	want(t, string(content), "\uFEFF'=a,b\r\n,007\r\n")
	want(t, strings.Contains(notes[1], "leading zeros"), true)
}

func TestCellsKeepTheirTypes(t *testing.T) {
	const number, text = excelize.CellTypeUnset, excelize.CellTypeInlineString
	cases := []struct {
		cell  any
		kind  excelize.CellType
		shown string
	}{
		{int64(-3), number, "-3"}, {int64(4006381333931), number, "4006381333931"}, {1234.5, number, "1,234.50"}, {0.00125, number, "0.00125"},
		{int64(1234567890123456), text, "1234567890123456"}, {math.Inf(-1), text, "-Inf"}, {true, excelize.CellTypeBool, "TRUE"},
		{"2025-03-04", number, "2025-03-04"}, {"2025-03-04T00:00:00.000Z", number, "2025-03-04"}, {"2025-03-04 13:05", number, "2025-03-04 13:05:00"},
		{"2025-03-04T13:05:00+02:00", text, ""}, {"2025-02-30", text, ""}, {"1850-01-01", text, ""}, {"2025-03-04 13", text, ""},
		{"007", text, ""}, {"=1+1", text, ""}, {"-1", text, ""}, {" <a>&\n_x0041_ ", text, ""},
	}
	table := &Table{Rows: [][]any{nil}}
	for i, c := range cases {
		table.Columns, table.Rows[0] = append(table.Columns, fmt.Sprint("=", i)), append(table.Rows[0], c.cell)
	}
	children := pool(t)
	content, book := write(t, children, table, "", nil)
	rows, err := book.GetRows("Sheet1")
	must(t, err)
	want(t, rows[0], table.Columns)
	for i, c := range cases {
		kind, _ := book.GetCellType("Sheet1", fmt.Sprintf("%c2", 'A'+i))
		if c.shown == "" {
			c.shown = c.cell.(string)
		}
		if kind != c.kind || rows[1][i] != c.shown {
			t.Errorf("%#v is %q of the type %v", c.cell, rows[1][i], kind)
		}
	}
	panes, _ := book.GetPanes("Sheet1")
	id, _ := book.GetCellStyle("Sheet1", "A1")
	style, _ := book.GetStyle(id)
	width, _ := book.GetColWidth("Sheet1", "E")
	want(t, []any{panes.Freeze, panes.YSplit, style.Font.Bold, width}, []any{true, 1, true, 18.0})
	again, _ := write(t, children, table, "", nil)
	want(t, bytes.Equal(content, again), true)
}

// foreign has formulas, a name that belongs to a sheet, and a part whose number is above every sheet's ID.
func foreign(t *testing.T) []byte {
	book := excelize.NewFile()
	_, err := book.NewSheet("Sums")
	must(t, err)
	must(t, book.SetCellValue("Sheet1", "C9", "stale"))
	must(t, book.SetCellFormula("Sums", "A1", "Sheet1!A2*2"))
	must(t, book.SetDefinedName(&excelize.DefinedName{Name: "Total", RefersTo: "Sums!$A$1", Scope: "Sums"}))
	saved, err := book.WriteToBuffer()
	must(t, err)
	from, err := zip.NewReader(bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	must(t, err)
	var out bytes.Buffer
	to, renumber := zip.NewWriter(&out), strings.NewReplacer("sheet2.xml", "sheet3.xml")
	for _, file := range from.File {
		r, _ := file.Open()
		content, _ := io.ReadAll(r)
		w, _ := to.Create(renumber.Replace(file.Name))
		_, _ = renumber.WriteString(w, string(content))
	}
	must(t, to.Close())
	return out.Bytes()
}

func TestOtherSheetsAreKept(t *testing.T) {
	children := pool(t)
	added, _ := write(t, children, single("new"), "Q&A <1>", foreign(t))
	replaced, book := write(t, children, single(int64(21)), "SHEET1", added)
	want(t, book.GetSheetList(), []string{"SHEET1", "Sums", "Q&A <1>"})
	for sheet, cell := range map[string]string{"SHEET1": "21", "Q&A <1>": "new"} {
		rows, _ := book.GetRows(sheet)
		want(t, rows, [][]string{{"a"}, {cell}})
	}
	formula, _ := book.GetCellFormula("Sums", "A1")
	want(t, formula, "Sheet1!A2*2")
	want(t, book.GetDefinedName(), []excelize.DefinedName{{Name: "Total", RefersTo: "Sums!$A$1", Scope: "Sums"}})
	again, _ := write(t, children, single(int64(21)), "SHEET1", added)
	want(t, bytes.Equal(replaced, again), true)
}

func TestRefusals(t *testing.T) {
	children := pool(t)
	for _, c := range []struct {
		table            *Table
		sheet, old, part string
	}{
		{&Table{Rows: make([][]any, maxRows+1)}, "", "", "limit is 1048575"},
		{&Table{Columns: make([]string, maxColumns+1)}, "", "", "limit is 16384"},
		{single(strings.Repeat("😀", 16_384)), "", "", "limit of 32767"},
		{&Table{Columns: []string{strings.Repeat("a", 32_768)}}, "", "", "limit of 32767"},
		{single(nil), strings.Repeat("a", 32), "", "limit of 31"},
		{single(nil), "2024/25", "", "allows no sheet"},
		{single(nil), "a", "plain text", "no workbook"},
	} {
		if _, _, err := XLSX(t.Context(), children, c.table, c.sheet, []byte(c.old)); err == nil || !strings.Contains(err.Error(), c.part) {
			t.Errorf("got %v, want %q", err, c.part)
		}
	}
}

func BenchmarkXLSX(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		table := &Table{Columns: []string{"id", "name", "day", "amount", "code"}}
		for i := range n {
			table.Rows = append(table.Rows, []any{int64(i), fmt.Sprint("Supplier ", i%977), "2025-03-04", float64(i) / 100, "00417"})
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			children := pool(b)
			for b.Loop() {
				_, _, err := XLSX(b.Context(), children, table, "", nil)
				must(b, err)
			}
		})
	}
}
