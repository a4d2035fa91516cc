package harness

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/harnesstest"
)

func wordFile(t *testing.T, body string) string {
	return string(harnesstest.Zip(t, map[string]string{
		"_rels/.rels":       harnesstest.Relations("1 officeDocument /word/document.xml"),
		"word/document.xml": harnesstest.OfficeXML("w:document", "<w:body>"+body+"</w:body>"),
	}))
}

func wordText(text string) string { return "<w:p><w:r><w:t>" + text + "</w:t></w:r></w:p>" }

func wordTable(rows ...string) string { return "<w:tbl>" + strings.Join(rows, "") + "</w:tbl>" }

// wordRow takes each cell's text, or its XML.
func wordRow(properties string, cells ...string) string {
	var row strings.Builder
	for _, cell := range cells {
		if !strings.HasPrefix(cell, "<") {
			cell = wordText(cell)
		}
		row.WriteString("<w:tc>" + cell + "</w:tc>")
	}
	return "<w:tr><w:trPr>" + properties + "</w:trPr>" + row.String() + "</w:tr>"
}

func TestWordTablesAreTables(t *testing.T) {
	const down, up = `<w:tcPr><w:vMerge w:val="restart"/></w:tcPr>`, `<w:tcPr><w:vMerge/></w:tcPr><w:p/>`
	const two = `<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>`
	const changed = `<w:p><w:del w:author="Ann"><w:r><w:delText>10</w:delText></w:r></w:del>` +
		`<w:ins w:author="Ann"><w:r><w:t>12</w:t></w:r></w:ins></w:p>`
	const noted = `<w:p><w:r><w:t>5</w:t></w:r><w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>1</w:t></w:r></w:p>`
	fees := wordTable(
		wordRow("", down+wordText("Office"), two+wordText("Fees"), down+wordText("Rent")),
		wordRow("", up, "2024", "2025", up),
		wordRow("", down+wordText("Ulm"), "1", changed, down+wordText("700")),
		wordRow("", up, "2", noted, up),
		wordRow(`<w:del w:author="Ann"/>`, "Hof", "100", "100", "100"),
		wordRow("", "Total", "3", "17", "700"),
	)
	inner := wordTable(wordRow("", "part", "qty"), wordRow("", "bolt", "4"))
	frame := wordTable(wordRow("", "Buyer", "Acme"), wordRow("", "Goods", inner+"<w:p/>"))
	ref := func(n int) map[string]any {
		return map[string]any{"t": map[string]any{"file_path": "/a.docx", "table": n}}
	}
	f := newFixture(t,
		call("read_table", "file_path", "/a.docx"),
		call("read_table", "file_path", "/a.docx", "table", 1),
		call("query_tables", "sql", "select sum(qty) from t", "tables", ref(3)),
		call("eval", "code", `(await tools.read_table({file_path: "/a.docx"})).length`),
		call("write_table", "file_path", "/fees.csv", "sql", `select Office, sum("Fees 2025") fees from t group by 1`, "tables", ref(1)),
		call("read_file", "file_path", "/fees.csv"),
		call("read_table", "file_path", "/none.docx"),
		call("read_table", "file_path", "/fees.csv", "table", 2),
	)
	f.upload("/a.docx", wordFile(t, wordText("Table 1: Fees")+fees+wordText("Order")+frame))
	f.upload("/none.docx", wordFile(t, wordText("Words alone.")))
	f.ask("go")
	results := f.results()
	wantIn(t, results[0], "3 tables", "| 1 |  | Table 1: Fees | Office, Fees 2024, Fees 2025, Rent | 2 |", "| 3 |  | in a cell")
	wantIn(t, results[1], "| Ulm | 1 | 12 | 700 |\n| Ulm | 2 | 5 | NULL |\n[Rows: 2]", "deleted by a tracked change", "Hof",
		"changes accepted", "footnote marks", "Left out as a total")
	wantIn(t, results[2], "| 4 |")
	wantIn(t, results[3], "Error", "3 tables")
	wantIn(t, results[5], "Ulm,17")
	wantIn(t, results[6], "No table was found in /none.docx")
	wantIn(t, results[7], "sheet or header_row")
}

func TestWordHeadersAreTakenAsMarked(t *testing.T) {
	const down, up = `<w:tcPr><w:vMerge w:val="restart"/></w:tcPr>`, `<w:tcPr><w:vMerge/></w:tcPr><w:p/>`
	const two, repeat = `<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>`, "<w:tblHeader/>"
	read := func(n int) []any { return []any{"file_path", "/a.docx", "table", n} }
	f := newFixture(t, call("read_table", read(1)...), call("read_table", read(2)...), call("read_table", read(3)...))
	f.upload("/a.docx", wordFile(t, strings.Join([]string{
		wordTable(wordRow(repeat, "From", "10", "50"), wordRow("", "Bolts", "4", "3")),
		wordTable(wordRow(repeat, two+wordText("Staff")), wordRow(repeat, "First", "Last"), wordRow(repeat, "name", "name"),
			wordRow("", "Ann", "Lee")),
		wordTable(wordRow("", down+wordText("Party"), two+wordText("Address")), wordRow("", up, "Street", "Town"),
			wordRow("", "Acme", "High St", "Ulm")),
	}, wordText("Next"))))
	f.ask("go")
	results := f.results()
	wantIn(t, results[0], "| From | 10 | 50 |\n| Bolts | 4 | 3 |")
	wantIn(t, results[1], "| First name | Last name |\n| Ann | Lee |", `title: "Staff"`)
	wantIn(t, results[2], "| Party | Address Street | Address Town |\n| Acme |")
}

// pdfFile has a page for each content stream.
func pdfFile(pages ...string) string {
	var kids, objects strings.Builder
	for i, content := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", 3+2*i)
		fmt.Fprintf(&objects, "%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R"+
			"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"+
			"%[2]d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", 3+2*i, 4+2*i, len(content), content)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[%s]/Count %d>>endobj\n%s"+
		"trailer<</Root 1 0 R>>\n%%%%EOF", &kids, len(pages), &objects)
}

func pdfRows(rows ...string) (content string) {
	for y, row := range rows {
		for x, cell := range strings.Split(row, "|") {
			content += fmt.Sprintf("BT /F 10 Tf %d %d Td (%s) Tj ET\n", 50+150*x, 700-16*y, cell)
		}
	}
	return content
}

func TestTablesOfPDFAndHTMLAreTables(t *testing.T) {
	sum := func(path string) []any {
		return []any{"sql", "select count(*), sum(Qty) from t", "tables", map[string]any{"t": path}}
	}
	f := newFixture(t, call("query_tables", sum("/a.pdf")...), call("query_tables", sum("/export.xls")...),
		call("query_tables", sum("/text.xls")...))
	const scan = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
	f.upload("/a.pdf", pdfFile(
		pdfRows("Item|Place|Qty", "Bolts|Ulm|1", "Nuts|Hof|2", "Pins|Ulm|3"), pdfRows("Item|Place|Qty", "Caps|Hof|4", "Rods|Ulm|5"), scan,
	)+"\n\x00")
	f.upload("/export.xls", "<html><table><tr><th>Item<th>Qty<tr><td rowspan=2>Bolts<td>1<sup>2</sup><tr><td><s>9</s> 4</table></html>")
	f.upload("/text.xls", "Item\tQty\nBolts\t7\n")
	f.ask("go")
	results := f.results()
	wantIn(t, results[0], "| 5 | 15 |", "table 1 (pages 1-2)", "Page 3 of 3: no text layer")
	wantIn(t, results[1], "| 2 | 5 |", "struck out")
	wantIn(t, results[2], "| 1 | 7 |")
}

func TestConvertedFilesAreTables(t *testing.T) {
	const rtf = `{\rtf1\ansi\trowd\cellx2000\cellx4000\intbl Item\cell Qty\cell\row` +
		`\trowd\cellx2000\cellx4000\intbl Bolts\cell 7\cell\row\pard\par}`
	book := excelize.NewFile()
	sum := func(path string) []any {
		return []any{"sql", "select sum(Qty) from t", "tables", map[string]any{"t": path}}
	}
	f := newFixture(t, call("query_tables", sum("/a.rtf")...))
	f.upload("/a.rtf", rtf)
	f.ask("go")
	wantIn(t, f.results()[0], "Error", "LibreOffice")

	soffice, err := exec.LookPath("soffice")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("LibreOffice (soffice) is not installed")
	}
	f.must(err)
	steps := inOrder(call("query_tables", sum("/a.rtf")...), call("query_tables", sum("/a.xlsx")...))
	f = openFixtureWith(t, document.Programs{LibreOffice: soffice}, harnesstest.NewStore(), 200_000, steps)
	f.must(book.SetSheetRow("Sheet1", "A1", &[]any{"Boxes", "Qty"}))
	f.must(book.SetCellValue("Sheet1", "A2", 3))
	f.must(book.SetCellFormula("Sheet1", "B2", "A2*12"))
	content, err := book.WriteToBuffer()
	f.must(err)
	f.upload("/a.rtf", rtf)
	f.upload("/a.xlsx", content.String())
	f.ask("go")
	wantIn(t, f.results()[0], "| 7 |")
	wantIn(t, f.results()[1], "| 36 |", "LibreOffice")
}
