package harness

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

func TestARowKeepsTheAnswerForAFileThatIsRenamedMeanwhile(t *testing.T) {
	var f *fixture
	var once sync.Once
	f = reviewFixture(t, func(request *model.Request) step {
		once.Do(func() {
			f.must(f.runner.Move("owner", "/uploads/00.txt", "/uploads/between.txt"))
			f.must(f.runner.Move("owner", "/uploads/between.txt", "/uploads/new.txt"))
		})
		return honestWorker(request)
	}, callReview([]string{"/uploads/00.txt"}, question("a")), say("1"), callReview([]string{"/uploads/00.txt"}, question("a")))
	f.contracts(1)
	f.ask("Go.")
	wantEqual(t, f.column("a"), "answered 10")

	f.contracts(1) // the same content under the old name is a row of its own
	f.ask("Again.")
	wantEqual(t, f.column("a"), "answered 10, answered 10")
	wantEqual(t, len(f.workerRequests()), 2)
}

// A restart makes a call again, so the second time must change nothing.
func TestACallOfReviewThatIsRepeatedChangesNothingMore(t *testing.T) {
	reworded := event.Column{Name: "a", Question: "Days?", Type: "number"}
	const first, second, third = "/uploads/00.txt", "/uploads/01.txt", "/uploads/02.txt"
	for name, c := range map[string]struct {
		arguments []any
		want      string
	}{
		"a column that is replaced": {[]any{"remove", []string{"a"}, "columns", []event.Column{reworded}}, "a: 00 01, 02"},
		"a column in another case":  {[]any{"remove", []string{"a"}, "columns", []event.Column{question("A")}}, "A: 00 01, 02"},
		"all but one":               {[]any{"remove", []string{third}, "documents", []string{"/uploads/*"}}, "a: 00 01"},
		"a row that is parted":      {[]any{"remove", []string{first}, "documents", []string{second}}, "a: 02, 01"},
		"a row that is given again": {[]any{"remove", []string{first}, "documents", [][]string{{first, second}}}, "a: 00 01, 02"},
		"a row that is made single": {[]any{"remove", []string{first}, "documents", []string{first, second}}, "a: 00, 02, 01"},
		"a path from the root":      {[]any{"remove", []string{third[1:]}}, "a: 00 01"},
	} {
		t.Run(name, func(t *testing.T) {
			change := call("review", append([]any{"name", "terms"}, c.arguments...)...)
			f := reviewFixture(t, honestWorker, callReview([]any{[]string{first, second}, third}, question("a")), change, say("1"), change)
			f.contracts(3)
			for range 2 {
				f.ask("Go.")
				var rows []string
				for _, row := range f.table().Rows {
					rows = append(rows, strings.NewReplacer("/uploads/", "", ".txt", "").Replace(strings.Join(row.Paths, " ")))
				}
				wantEqual(t, len(f.table().Columns), 1)
				wantEqual(t, f.table().Columns[0].Name+": "+strings.Join(rows, ", "), c.want)
				wantNotIn(t, strings.Join(f.results(), "\n"), "Error")
			}
			wantEqual(t, len(dataOf[*event.ReviewDefined](f.Events())) <= 2, true)
		})
	}
}

func TestAReviewGoesOnThoughAFileThatItsCallNamesHasGone(t *testing.T) {
	documents := []any{"/uploads/00.txt", "/uploads/01.txt", []string{"/uploads/02.txt", "/uploads/03.txt"}, "/uploads/04.txt"}
	f := reviewFixture(t, honestWorker, callReview(documents, question("a")), say("1"), callReview(documents, question("b")))
	f.contracts(5)
	f.ask("Go.")
	for _, path := range []string{"/uploads/00.txt", "/uploads/03.txt"} {
		f.must(f.runner.Record("owner", &event.FileChanged{File: event.File{Path: path}, Deleted: true}))
	}
	f.must(f.runner.Move("owner", "/uploads/01.txt", "/uploads/new.txt"))
	f.ask("More.")
	wantEqual(t, f.column("b"), "pending, pending, answered 11, answered 14")
}

func (f *fixture) purge(path string) {
	files := workspace.NewHistory()
	f.must(f.Replay(func(e event.Event) { files.Apply(e) }))
	f.must(f.runner.Purge("owner", []workspace.FileHistory{*files.At(path)}))
}

func TestAnAcceptedValueThatAPurgeHasTakenIsNotSettled(t *testing.T) {
	f := reviewFixture(t, honestWorker, callReview([]string{"/uploads"}, question("a")))
	f.contracts(1)
	f.ask("Go.")
	f.checkCell("/uploads/00.txt", "a", "accept", "")
	f.purge("/uploads/00.txt")
	f.contracts(1)
	wantEqual(t, f.column("a"), "stale")
	wantEqual(t, f.table().Rows[0].Cells["a"].IsSettled(), false)
}

func TestATablesNotesStayTrueOfAcceptedCells(t *testing.T) {
	f := reviewFixture(t, func(*model.Request) step {
		return say(`{"a": {"value": 9, "quote": "invented"}, "b": {"value": null}}`)
	},
		callReview([]string{"/uploads"}, question("a"), question("b")), say("1"), call("read_table", "file_path", "/reviews/terms"),
		call("read_table", "file_path", "/reviews/q1.cvs"))
	f.contracts(2)
	f.upload("/reviews/q1.csv", "a\n1\n")
	f.ask("Go.")
	f.checkCell("/uploads/00.txt", "a", "accept", "")
	f.checkCell("/uploads/01.txt", "a", "correct", "11")
	f.checkCell("/uploads/00.txt", "b", "accept", "")
	f.ask("Show it.")
	wantIn(t, f.results()[1], `Cells of "a": 1 unverified.`, `Cells of "b": 2 empty as the document does not say.`)
	wantIn(t, f.results()[2], "Nearest: /reviews/q1.csv", "terms")
}

func TestAScanThatWasRecognisedWholeCanSayNothing(t *testing.T) {
	f := reviewFixture(t, honestWorker, callReview([]string{"/uploads"}, question("a")))
	for name, notes := range map[string][]string{"partly": {"Page 2 is too faint.", document.RecognisedNote}, "whole": {document.RecognisedNote}} {
		path := "/uploads/" + name + ".html"
		f.upload(path, "<!doctype html><html><body><p>Nothing "+name+".</p></body></html>")
		file, _, err := f.Stat(path)
		f.must(err)
		reading, err := f.runner.Read(context.Background(), file)
		f.must(err)
		recognised := *reading
		recognised.Notes = notes
		f.must(f.runner.Record("", &recognised))
	}
	f.ask("Go.")
	wantEqual(t, f.column("a"), "unread, not_found")
	wantIn(t, f.table().Rows[1].Cells["a"].Reason, "OCR")
	wantIn(t, textOf(f.workerRequests()[0]), "OCR")

	wantIn(t, f.results()[0], "too faint")
	f.purge("/uploads/partly.html")
	blanked := dataOf[*event.EventsBlanked](f.Events())[0].Events
	for _, e := range f.Events() {
		if slices.Contains(blanked, e.Seq) {
			e = e.Blank()
		}
		wantNotIn(t, string(text.JSON(e)), "too faint")
	}
}

func TestGuardrailsHoldForWhatWorkersAndSubagentsAreGiven(t *testing.T) {
	onPaths := "guardrails: [{scope: tool, stage: input, tools: [read_file], rule: {pii: [iban]}, action: block}]"
	path := "/uploads/" + iban
	for name, first := range map[string]step{
		"review": callReview([]string{path}, question("a")),
		"task":   call("task", "description", "Look.", "files", []string{path}),
	} {
		t.Run(name, func(t *testing.T) {
			f, _ := designed(t, onPaths, "", first, say("One."), say("Two."), say("Three."))
			f.upload(path, "A wombat.")
			f.ask("Go.")
			wantEqual(t, len(f.workerRequests()), 0)
			wantIn(t, f.results()[0], "A guardrail blocked")
		})
	}

	code := `await tools.review({name: "terms", documents: ["/a"], columns: [{name: "a", question: await tools.read_file({file_path: "/b"})}]})`
	f, _ := guarded(t, "scope: model, stage: input, action: filter", call("eval", "code", code), say(`{"a": {"value": null}}`), say("Done."))
	f.upload("/a", "A wombat.")
	f.upload("/b", "Is it "+iban+"?")
	f.ask("Go.")
	wantEqual(t, len(f.workerRequests()), 1)
	wantNotIn(t, textOf(f.workerRequests()[0]), iban)
}

func TestTwoSubagentsThatRunOneReviewAskNoRowTwice(t *testing.T) {
	var asked atomic.Int32
	var both sync.WaitGroup
	both.Add(2)
	task := `tools.task({description: "Run it."})`
	f := reviewFixture(t, func(request *model.Request) step {
		switch {
		case strings.Contains(request.Messages[0].Text, "Answer for"):
			asked.Add(1)
			return honestWorker(request)
		case len(request.Messages) > 1:
			return say("Done.")
		}
		both.Done()
		both.Wait()
		return callReview([]string{"/uploads"}, question("a"))
	}, call("eval", "code", "await Promise.all(["+task+", "+task+"])"))
	f.contracts(30)
	f.ask("Go.")
	wantEqual(t, asked.Load(), 30)
}
