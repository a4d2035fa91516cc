package review

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
)

var children *child.Pool

func TestMain(m *testing.M) {
	children = child.NewPool(4 << 30)
	code := m.Run()
	children.Close()
	os.Exit(code)
}

func exportOf(table *Table) Export {
	return Export{Table: table, Files: harnesstest.NewStore(), Children: children, Time: time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC)}
}

func workbookOf(t *testing.T, e Export) *excelize.File {
	t.Helper()
	var out bytes.Buffer
	if err := e.Workbook(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	if folder := os.Getenv("WERKBANK_SCREENSHOTS"); folder != "" {
		_ = os.WriteFile(filepath.Join(folder, t.Name()+".xlsx"), out.Bytes(), 0o600)
	}
	book, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	return book
}

func rowsOf(t *testing.T, book *excelize.File, sheet string, options ...excelize.Options) [][]string {
	t.Helper()
	rows, err := book.GetRows(sheet, options...)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestEachStateShowsInTheCellItself(t *testing.T) {
	checked := func(decision string, change func(*Check)) *Check {
		check := &Check{Decision: decision, Actor: "checker", Time: time.Unix(1e9, 0), Corrects: decision == Correct}
		if change != nil {
			change(check)
		}
		return check
	}
	old, imported := func(c *Check) { c.Outdated = true }, func(c *Check) { c.Imported = true }
	cases := []struct {
		Cell
		valued       bool
		mark, status string
	}{
		{Cell{State: Answered}, true, "", "quotation found"},
		{Cell{State: Answered, Check: checked(Accept, nil)}, true, "", "quotation found, accepted"},
		{Cell{State: Answered, Doubtful: true}, true, "doubtful", "quotation found, doubtful"},
		{Cell{State: Answered, Doubtful: true, Check: checked(Accept, nil)}, true, "", "quotation found, doubtful, accepted"},
		{Cell{State: Answered, Doubtful: true, Check: checked(Accept, imported)}, true, "doubtful",
			"quotation found, doubtful, accepted, imported check"},
		{Cell{State: Answered, Check: checked(Flag, nil)}, true, "flagged", "quotation found, flagged"},
		{Cell{State: Unverified}, true, "unverified", "unverified"},
		{Cell{State: Unverified, Check: checked(Accept, nil)}, true, "unverified, accepted", "unverified, accepted"},
		{Cell{State: Unverified, Check: checked(Correct, nil)}, true, "", "corrected"},
		{Cell{State: Unverified, Check: checked(Correct, imported)}, true, "imported check", "corrected, imported check"},
		{Cell{State: Unverified, Check: checked(Flag, func(c *Check) { c.Corrects = true })}, true, "flagged", "corrected, flagged"},
		{Cell{State: Stale}, true, "stale", "stale"},
		{Cell{State: Stale, Check: checked(Accept, old)}, true, "stale, old check", "stale, accepted, old check"},
		{Cell{State: Stale, Check: checked(Correct, old)}, true, "old check", "corrected, old check"},
		{Cell{State: Stale}, false, "stale", "stale"},
		{Cell{State: Answered, Check: checked(Correct, nil)}, false, "does not say", "corrected"},
		{Cell{State: NotFound}, false, "does not say", "does not say"},
		{Cell{State: Unread}, false, "could not be read", "could not be read"},
		{Cell{State: Failed}, false, "failed", "failed"},
		{Cell{State: Pending}, false, "pending", "pending"},
	}
	table := &Table{Name: "terms", Columns: []event.Column{
		{Name: "cap", Type: Number}, {Name: "ends", Type: Date}, {Name: "renews", Type: Boolean}, {Name: "=law"}, {Name: "code"},
	}}
	values := []string{`-1250.5`, `"2027-01-31"`, `false`, `"=1+1"`, `"2027-01-31"`}
	shown := []string{"-1,250.50", "2027-01-31", "FALSE", "=1+1", "2027-01-31"}
	for n, c := range cases {
		row := Row{Paths: []string{fmt.Sprintf("/uploads/%d.pdf", n)}, Cells: map[string]Cell{}}
		for i, column := range table.Columns {
			if c.valued {
				c.Value = json.RawMessage(values[i])
				c.Citations = []event.Citation{{Path: row.Paths[0], Quote: "the words", Verified: c.State != Unverified}}
			}
			row.Cells[column.Name] = c.Cell
		}
		table.Rows = append(table.Rows, row)
	}
	book := workbookOf(t, exportOf(table))
	rows, raw := rowsOf(t, book, book.GetSheetName(0)), rowsOf(t, book, "Review", excelize.Options{RawCellValue: true})
	for n, c := range cases {
		for i := range table.Columns {
			var want []string
			if c.mark != "" {
				want = append(want, "("+c.mark+")")
			}
			if c.valued {
				want = append(want, shown[i])
			}
			if got := rows[n+1][1+2*i:]; got[0] != strings.Join(want, " ") || got[1] != c.status {
				t.Errorf("case %d, column %d shows %q, want %q and %q", n, i, got[:2], want, c.status)
			}
		}
		if c.valued && (raw[n+1][1] != "-1250.5" || raw[n+1][3] != "46418" || !strings.HasSuffix(raw[n+1][9], "2027-01-31")) {
			t.Errorf("case %d has lost a type: %q", n, raw[n+1])
		}
	}
	if kind, _ := book.GetCellType("Review", "F2"); kind != excelize.CellTypeBool {
		t.Errorf("a truth value has the type %v", kind)
	}
	if formula, _ := book.GetCellFormula("Review", "H2"); formula != "" {
		t.Errorf("text became the formula %q", formula)
	}
	filter := func(name excelize.DefinedName) bool { return name.RefersTo == "'Review'!$A$1:$K$21" }
	if panes, _ := book.GetPanes("Review"); !panes.Freeze || !slices.ContainsFunc(book.GetDefinedName(), filter) {
		t.Errorf("no frozen header or no filter: %v, %v", panes, book.GetDefinedName())
	}
}

func TestTheEvidenceNamesTheClauseAndTheCheck(t *testing.T) {
	const contract = "# Lease\n\n12.3 Termination\n\nThe rent is\n12.5 million, and notice takes 30 days.\n\n13. Law\n"
	cell := Cell{
		State: Stale, Value: json.RawMessage("45"), Proposed: json.RawMessage("30"), Reason: "It says so.",
		Check: &Check{
			Decision: Correct, Actor: "checker", Time: time.Date(2026, 3, 13, 8, 0, 0, 0, time.UTC), Note: "@By phone.",
			Outdated: true, Corrects: true,
		},
	}
	e := exportOf(&Table{Columns: []event.Column{{Name: "days", Question: "How long?", Type: Number}}})
	hash, _, _ := e.Files.Stage("/a.md", strings.NewReader(contract))
	at := int64(strings.Index(contract, "notice"))
	cell.Citations = []event.Citation{{
		Path: "/a.md", Hash: hash, Quote: "notice takes 30 days", Verified: true, Line: 6,
		Passage: &event.Passage{Text: hash, Start: at, End: at + 20},
	}}
	e.Table.Rows = []Row{{Paths: []string{"/a.md"}, Cells: map[string]Cell{"days": cell}}}
	book := workbookOf(t, e)
	want := []string{
		"/a.md", "days", "(old check) 45", "corrected, old check", "/a.md", "under “12.3 Termination”, line 6", "notice takes 30 days",
		"Found in the file", "It says so.", "(stale) 30", "checker", "2026-03-13 08:00:00", "@By phone.", "TRUE", "FALSE", hash,
	}
	if got := rowsOf(t, book, "Evidence")[1]; !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if got := rowsOf(t, book, "Questions")[1]; !slices.Equal(got, []string{"days", "How long?", "number"}) {
		t.Errorf("the question is %q", got)
	}
}

func BenchmarkWorkbookOf5000RowsByTen(b *testing.B) {
	table := &Table{}
	for i := range 10 {
		table.Columns = append(table.Columns, event.Column{Name: fmt.Sprint("q", i), Type: Number})
	}
	for n := range 5000 {
		row := Row{Paths: []string{fmt.Sprintf("/uploads/contract %d.pdf", n)}, Cells: map[string]Cell{}}
		for i, column := range table.Columns {
			quote := strings.Repeat(fmt.Sprint("the notice period is ", n*i, " days "), 10)
			row.Cells[column.Name] = Cell{
				State: States[i%2], Value: json.RawMessage(fmt.Sprint(n * i)), Reason: quote,
				Citations: []event.Citation{{Path: row.Paths[0], Quote: quote, Verified: i%2 == 0}},
			}
		}
		table.Rows = append(table.Rows, row)
	}
	linked := func(_ cellRef, source event.Source) (string, string) { return source.Path[1:], "" }
	for b.Loop() {
		if err := exportOf(table).workbook(b.Context(), linked, io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAnAcceptedStaleValueKeepsWhatIsKnownOfItsQuotation(t *testing.T) {
	table := &Table{Name: "terms", Columns: []event.Column{{Name: "days", Type: Number}}}
	for _, verified := range []bool{true, false} {
		table.Rows = append(table.Rows, Row{Paths: []string{"/a.txt"}, Cells: map[string]Cell{"days": {
			State: Stale, Value: json.RawMessage("30"), Replaced: "/a.txt", Check: &Check{Decision: Accept},
			Citations: []event.Citation{{Path: "/a.txt", Quote: "30 days", Verified: verified}},
		}}})
	}
	if notes := strings.Join(table.cautions(), " "); !strings.Contains(notes, ": 1 unverified.") {
		t.Errorf("the table's notes are %q", notes)
	}
	if row := rowsOf(t, workbookOf(t, exportOf(table)), "Evidence")[1]; !slices.Contains(row, "Found in the file. a.txt has changed since.") {
		t.Errorf("the evidence is %q", row)
	}
}
