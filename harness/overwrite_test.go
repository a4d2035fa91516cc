package harness

import (
	"archive/zip"
	"io/fs"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
)

var oneRow = []map[string]any{{"a": 1}}

// refuses checks that the step's result has the words, and that no file has changed.
func refuses(t *testing.T, refused step, path, content string, words ...string) {
	t.Helper()
	f := newFixture(t, refused)
	f.upload(path, content)
	f.ask("Write it.")
	wantIn(t, f.results()[0], words...)
	wantEqual(t, len(dataOf[*event.FileChanged](f.Events())), 1)
}

func TestNoTextIsWrittenUnderTheNameOfAnotherFormat(t *testing.T) {
	for name, instead := range map[string]string{
		"a.docx": ".md", "a.PDF": ".html", "a.pptx": ".md", "a.xlsx": "write_table", "a.xls": "write_table", "a.png": "write_chart",
		"a.zip": "folder", "a.doc.": ".md", "a.rtf": `{\rtf1`, "a.svg": "<svg>", "a.eml": "Subject:",
	} {
		for _, appends := range []bool{false, true} {
			write := call("write_file", "file_path", "/outputs/"+name, "content", "Dear Ann", "append", appends)
			refuses(t, write, "/a.txt", "a", "would not open", instead)
		}
	}
	refuses(t, call("eval", "code", `await tools.write_file({file_path: "/outputs/a.docx", content: "x"})`), "/a.txt", "a", "would not open")
}

func TestNoDocumentIsReplacedByText(t *testing.T) {
	const picture, word = "\x89PNG\r\n\x1a\n\x00\x00", "PK\x03\x04\x00\x00"
	write := func(path string) step { return call("write_file", "file_path", path, "content", "<p>") }
	refuses(t, write("/uploads/scan"), "/uploads/scan", picture, "binary format", "/outputs/")
	refuses(t, write("/uploads/a.html"), "/uploads/a.html", "<p>Hello", "uploaded document", "edit_file")
	edit := call("edit_file", "file_path", "/uploads/a.docx", "old_string", "a", "new_string", "b")
	refuses(t, edit, "/uploads/a.docx", word, "cannot change", "only text extracted", ".md")
	refuses(t, call("write_table", "file_path", "/a.csv", "rows", oneRow), "/a.csv", picture, "would destroy")
	chart := call("write_chart", "file_path", "/a.svg", "rows", oneRow, "type", "bar", "x", "a", "y", []string{"a"})
	refuses(t, chart, "/a.svg", picture, "would destroy")

	f := newFixture(t, write("/uploads/notes.txt"))
	f.upload("/uploads/notes.txt", "mine")
	f.ask("Rewrite it.")
	wantIn(t, f.results()[0], "Replaced", "Tell them so")
}

func TestArgumentsRunTogetherAreNamedSo(t *testing.T) {
	both := model.Call{Name: "write_file", Arguments: `{"file_path":"/a","content":"a"}{"file_path":"/b","content":"b"}`}
	refuses(t, calls(both), "/a.txt", "a", "several JSON objects", "separate call")
}

// budget is a workbook whose first sheet has been worked on.
func budget(t *testing.T, work func(*excelize.File) error) string {
	t.Helper()
	book := excelize.NewFile()
	_, err := book.NewSheet("Other")
	for _, err := range []error{err, book.SetCellValue("Sheet1", "A1", "secret"), book.SetCellValue("Other", "A1", "kept"), work(book)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func TestAPersonsWorkInASheetIsNotReplaced(t *testing.T) {
	validation := excelize.NewDataValidation(true)
	validation.Sqref = "B1"
	for words, work := range map[string]func(*excelize.File) error{
		"formulas": func(b *excelize.File) error { return b.SetCellFormula("Sheet1", "B1", "1+1") },
		"comments": func(b *excelize.File) error {
			return b.AddComment("Sheet1", excelize.Comment{Cell: "A1", Text: "Ask Ann"})
		},
		"data validation": func(b *excelize.File) error { return b.AddDataValidation("Sheet1", validation) },
		"merged cells":    func(b *excelize.File) error { return b.MergeCell("Sheet1", "A1", "B1") },
	} {
		for _, sheet := range []string{"sheet1", ""} {
			write := call("write_table", "file_path", "/outputs/a.xlsx", "sheet", sheet, "rows", oneRow)
			refuses(t, write, "/outputs/a.xlsx", budget(t, work), words, "new name for sheet")
		}
	}
	macros := budget(t, func(b *excelize.File) error { return b.AddVBAProject([]byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")) })
	refuses(t, call("write_table", "file_path", "/a.xlsx", "rows", oneRow), "/a.xlsx", macros, "has macros")
	refuses(t, call("write_table", "file_path", "/a.xlsm", "sheet", "New", "rows", oneRow), "/a.xlsm", macros, "with macros")
	plain := budget(t, func(*excelize.File) error { return nil })
	refuses(t, call("write_table", "file_path", "/uploads/a.xlsx", "rows", oneRow), "/uploads/a.xlsx", plain, "uploaded workbook")
}

func TestAReplacedSheetLeavesNoTextBehindAndTheOthersAsTheyWere(t *testing.T) {
	f := newFixture(t, call("write_table", "file_path", "/uploads/a.xlsx", "sheet", "Sheet1", "rows", oneRow))
	before := budget(t, func(b *excelize.File) error {
		return b.AddComment("Other", excelize.Comment{Cell: "A1", Text: "Ask Ann"})
	})
	f.upload("/uploads/a.xlsx", before)
	f.ask("Write it.")
	part := func(workbook, name string) string {
		archive, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
		f.must(err)
		content, err := fs.ReadFile(archive, name)
		f.must(err)
		return string(content)
	}
	after := f.Content("/uploads/a.xlsx")
	wantNotIn(t, part(after, "xl/sharedStrings.xml"), "secret")
	for _, name := range []string{"xl/worksheets/sheet2.xml", "xl/comments1.xml"} {
		wantEqual(t, part(after, name), part(before, name))
	}
	book, err := excelize.OpenReader(strings.NewReader(after))
	f.must(err)
	kept, _ := book.GetCellValue("Other", "A1")
	wantEqual(t, kept, "kept")
}
