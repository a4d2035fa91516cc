package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/review"
)

var (
	askedColumn = regexp.MustCompile(`(?m)^"(\w+)" \(`)
	noticeDays  = regexp.MustCompile(`notice period is (\d+) days`)
)

func question(name string) event.Column {
	return event.Column{Name: name, Question: "How long is the notice period for the customer, in days?", Type: "number"}
}

func callReview(documents any, columns ...event.Column) step {
	return call("review", "name", "terms", "documents", documents, "columns", columns)
}

// honestWorker answers every column with the notice period of the text that came with its briefing.
func honestWorker(request *model.Request) step {
	answers := map[string]any{}
	for _, column := range askedColumn.FindAllStringSubmatch(request.Messages[0].Text, -1) {
		answers[column[1]] = map[string]any{"value": nil}
		if found := noticeDays.FindStringSubmatch(request.Messages[0].Text); found != nil {
			answers[column[1]] = map[string]any{"value": json.Number(found[1]), "quote": found[0]}
		}
	}
	raw, _ := json.Marshal(answers)
	return say(string(raw))
}

// withWorkers has the main thread go by the log alone, as it would after a restart.
func withWorkers(store *harnesstest.Store, worker func(*model.Request) step, main ...step) step {
	return func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		if request.Purpose == "subagent" {
			return worker(request)(ctx, request, emit)
		}
		replies := dataOf[*event.AssistantMessage](slices.DeleteFunc(slices.Clone(store.Events()), func(e event.Event) bool { return e.Thread != event.Main }))
		return slices.Concat(main, []step{say("Done.")})[min(len(replies), len(main))](ctx, request, emit)
	}
}

func reviewFixture(t *testing.T, worker func(*model.Request) step, main ...step) *fixture {
	store := harnesstest.NewStore()
	return openFixture(t, store, 32_000, withWorkers(store, worker, main...))
}

func (f *fixture) contracts(count int) {
	for n := range count {
		f.upload(fmt.Sprintf("/uploads/%02d.txt", n), fmt.Sprintf("The notice period is %d days.", 10+n))
	}
}

func (f *fixture) workerRequests() []*model.Request {
	return slices.DeleteFunc(f.sent(), func(request *model.Request) bool { return request.Purpose != "subagent" })
}

func (f *fixture) review() *review.Review {
	set, err := review.Load(func(each func(event.Event)) error {
		for _, e := range f.Events() {
			each(e)
		}
		return nil
	})
	f.must(err)
	found, err := set.Find("terms")
	f.must(err)
	return found
}

func (f *fixture) table() *review.Table {
	table, err := f.review().Table(f.Store, 0, math.MaxInt)
	f.must(err)
	return table
}

// column gives each cell's state and value.
func (f *fixture) column(name string) string {
	var cells []string
	for _, row := range f.table().Rows {
		cells = append(cells, strings.TrimSpace(row.Cells[name].State+" "+string(row.Cells[name].Value)))
	}
	return strings.Join(cells, ", ")
}

func (f *fixture) checkCell(path, column, decision, value string) {
	asked := review.Decision{Path: path, Column: column, Decision: decision}
	if value != "" {
		asked.Value = json.RawMessage(value)
	}
	checked, err := f.review().Decide(f.Store, asked)
	f.must(err)
	f.must(f.runner.Record("checker", checked))
}

func TestAReviewAsksEachQuestionOfEachDocumentOnce(t *testing.T) {
	all := []string{"/uploads/*"}
	five := []event.Column{question("a"), question("b"), question("c"), question("d"), question("e")}
	f := reviewFixture(t, honestWorker, callReview(all, five...), say("1"), callReview(all, append(five, question("f"))...), say("2"),
		call("review", "name", "terms"), call("query_tables", "sql", "select sum(a), sum(f) from r", "tables", map[string]string{"r": "/reviews/terms"}))
	f.contracts(40)
	f.upload("/memory/MEMORY.md", "A standing wish.")
	f.ask("Go.")
	wantEqual(t, len(f.workerRequests()), 40)
	for _, request := range f.workerRequests() {
		if size := wireSize(request); size >= 3000 {
			t.Fatalf("a worker's request has %d bytes", size)
		}
		wantNotIn(t, request.System, "standing wish")
	}
	wantIn(t, f.results()[0], "40 rows", "- e: 40 answered")
	wantEqual(t, len(f.results()[0]) < 400, true)

	f.ask("One more.")
	for _, request := range f.workerRequests()[40:] {
		wantEqual(t, fmt.Sprint(askedColumn.FindAllString(request.Messages[0].Text, -1)), `["f" (]`)
	}
	wantEqual(t, len(f.workerRequests()), 80)

	f.checkCell("/uploads/03.txt", "a", "correct", "1000")
	f.checkCell("/uploads/03.txt", "a", "flag", "")
	f.upload("/uploads/03.txt", "The notice period is 113 days.")
	f.must(f.runner.Move("owner", "/uploads/04.txt", "/uploads/renamed.txt"))
	wantEqual(t, fmt.Sprint(f.table().Tally().States), "map[answered:234 stale:6]")
	f.ask("Again.")
	wantEqual(t, len(f.workerRequests()), 81)
	kept := f.table().Rows[3].Cells["a"]
	wantEqual(t, fmt.Sprint(kept.State, " ", string(kept.Value), " ", string(kept.Proposed), " ", kept.Check.Actor, " ", kept.Check.Outdated), "stale 1000 13 checker true")
	wantIn(t, f.results()[len(f.results())-1], "2167", "1280", `Cells of "a": 1 flagged`)
}

func TestEachStateOfACellMeansWhatItSays(t *testing.T) {
	const good = `{"a": {"value": 30, "quote": "period is 30 days"}}`
	replies := map[string][]step{
		"fenced":    {say("Here:\n```json\n" + good + "\n```")},
		"mended":    {say(`{"a": {"value": "30", "quote": "period is 30 days"}}`), say(good)},
		"invented":  {say(`{"a": {"value": 90, "quote": "period is 90 days"}}`), say("I am sure.")},
		"borrowed":  {say(`{"a": {"value": 7, "quote": "Only here", "path": "/other.txt"}}`), say(`{"a": {"value": 7}}`)},
		"doubtful":  {say(`{"a": {"value": 300, "quote": "period is 30 days"}}`)},
		"prose":     {say("Thirty."), say(`{"a": 30}`)},
		"silent":    {say(`{"a": {"value": null}}`)},
		"writes":    {call("write_file", "file_path", "/x", "content", "x"), say(good)},
		"refused":   {fail("No.")},
		"long-read": {call("grep", "pattern", "notice", "path", "/uploads/long-read.txt"), say(good)},
		"long-lazy": {say(`{"a": {"value": null}}`), say(`{"a": {"value": null}}`)},
		"amended":   {say(`{"a": {"value": 7, "quote": "Only here"}}`)},
		"partly":    {say(`{"a": {"value": null}}`)},
	}
	f := reviewFixture(t, func(request *model.Request) step {
		name := regexp.MustCompile(`Answer for /uploads/([\w-]+)`).FindStringSubmatch(request.Messages[0].Text)[1]
		return replies[name][len(request.Messages)/2]
	}, callReview([]any{"/uploads", []string{"/uploads/amended.txt", "/other.txt"}, []string{"/uploads/partly.txt", "/binary"}}, question("a")))
	for name := range replies {
		content := "The notice period is 30 days."
		if strings.HasPrefix(name, "long") {
			content = strings.Repeat("Nothing of note.\n", 5000) + content
		}
		f.upload("/uploads/"+name+".txt", content)
	}
	f.upload("/other.txt", "Only here.")
	f.upload("/binary", "\x00\x01")
	f.upload("/uploads/latin.txt", "K\xf6ln")
	f.ask("Go.")
	got := map[string]string{}
	for _, row := range f.table().Rows {
		cell := row.Cells["a"]
		got[strings.TrimSuffix(row.Paths[0][len("/uploads/"):], ".txt")] = strings.TrimSpace(cell.State + " " + string(cell.Value) + map[bool]string{true: "?"}[cell.Doubtful])
	}
	wantEqual(t, fmt.Sprint(got), fmt.Sprint(map[string]string{
		"fenced": "answered 30", "mended": "answered 30", "invented": "unverified 90", "borrowed": "unverified 7", "doubtful": "answered 300?",
		"prose": "failed", "silent": "not_found", "writes": "answered 30", "refused": "failed", "long-read": "answered 30", "long-lazy": "failed",
		"amended": "answered 7", "partly": "unread", "latin": "unread",
	}))
	wantEqual(t, f.Content("/x"), "")
	for _, request := range f.workerRequests() {
		wantNotIn(t, textOf(request), "Nothing of note")
	}
	raw, _ := json.Marshal(f.Events())
	wantNotIn(t, string(raw), "<document") // no event holds a briefing's text
}

func TestAReviewResumesAfterEveryCommitAndAsksNoRowTwice(t *testing.T) {
	direct := callReview([]string{"/uploads"}, question("a"))
	inCode := call("eval", "code", `await tools.review({name: "terms", documents: ["/uploads"], columns: [{name: "a", type: "number", question: "`+
		strings.Repeat("How long? ", 300)+`"}]})`)
	for name, first := range map[string]step{"direct": direct, "in code": inCode} {
		t.Run(name, func(t *testing.T) {
			play := func(t *testing.T, store *harnesstest.Store) *fixture {
				return openFixture(t, store, 32_000, withWorkers(store, honestWorker, first, call("review", "name", "terms")),
					func(a *Agent) { a.Limits.Subagents = 2 })
			}
			whole := play(t, harnesstest.NewStore())
			whole.contracts(4)
			begun := whole.send("Go.")
			whole.end(begun, event.Completed)
			for _, cut := range whole.Commits() {
				before := whole.Cut(cut)
				if len(dataOf[*event.ReviewDefined](before.Events())) == 0 {
					continue
				}
				replied := len(slices.DeleteFunc(slices.Clone(before.Events()), func(e event.Event) bool { return e.Type() != "message.assistant" || e.Thread == event.Main }))
				f := play(t, before)
				f.end(0, event.Completed)
				f.must(loop.Check(f.Replay))
				wantEqual(t, f.column("a"), "answered 10, answered 11, answered 12, answered 13")
				wantEqual(t, replied+len(f.workerRequests()), 4)
				wantEqual(t, len(dataOf[*event.ReviewAnswered](f.Events())), 4)
			}
		})
	}
}

func TestALimitLosesNoRowThatWasPaidFor(t *testing.T) {
	store, again := harnesstest.NewStore(), call("review", "name", "terms")
	f := openFixture(t, store, 32_000, withWorkers(store, honestWorker, callReview([]string{"/uploads"}, question("a")), again),
		func(a *Agent) { a.Limits.ModelCalls = 21 })
	f.contracts(30)
	wantEqual(t, f.end(f.send("Go."), event.Failed).Limit, "model_calls")
	wantEqual(t, fmt.Sprint(f.table().Tally().States), "map[answered:20 pending:10]")
	f.ask("Go on.")
	wantEqual(t, f.table().Tally().States[review.Answered], 30)
	wantEqual(t, len(f.workerRequests()), 30)
}

func TestAnOutageLeavesMostRowsPending(t *testing.T) {
	f := reviewFixture(t, func(*model.Request) step { return fail("The key is wrong.") }, callReview([]string{"/uploads"}, question("a")))
	f.contracts(60)
	f.ask("Go.")
	wantEqual(t, f.table().Tally().States[review.Pending] >= 40, true)
	wantIn(t, f.results()[0], "stopped early", "The key is wrong.")
}

func TestAPersonRunsAReviewWithoutTheMainModel(t *testing.T) {
	f := reviewFixture(t, honestWorker)
	f.contracts(2)
	asked := func(name, arguments string) uint64 {
		return f.do(loop.Command{Type: "send", Text: "Review.", Call: &event.RequestedCall{Name: name, Arguments: json.RawMessage(arguments)}})
	}
	before := f.last()
	f.end(asked("review", `{"name": "terms", "documents": ["*.txt"], "columns": [{"name": "a", "question": "Days?", "type": "number"}]}`), event.Completed)
	wantEqual(t, f.column("a"), "answered 10, answered 11")
	wantEqual(t, len(f.sent()), 2)
	wantIn(t, f.end(asked("delete_file", `{"file_path": "/uploads/00.txt"}`), event.Failed).Error, "that a person can call")
	f.ask("Thanks.")
	wantIn(t, textOf(f.lastRequest()), "- a: 2 answered")

	f.do(loop.Command{Type: "rewind", Seq: before})
	set, err := review.Load(f.Replay)
	f.must(err)
	wantEqual(t, len(set.Reviews), 0)
}

func TestAReviewRefusesWhatItCouldNotKeepApart(t *testing.T) {
	column := func(name, kind string, options ...string) event.Column {
		return event.Column{Name: name, Question: "?", Type: kind, Options: options}
	}
	all := []string{"/uploads"}
	refusals := []struct {
		step
		says string
	}{
		{call("review", "name", "terms"), "needs documents and columns"},
		{call("review", "name", "a/b", "documents", all), "letters and digits"},
		{callReview([]string{"/uploads/*.pdf"}, question("a")), "No document matches"},
		{callReview([]string{"/uploads/0.txt"}, question("a")), "Nearest"},
		{callReview(all, question("Document")), "is taken"},
		{callReview(all, question("a"), question("A")), "is taken"},
		{callReview(all, column("a", "choice", "yes", "Yes")), "each different"},
		{callReview(all, column("a", "text", "yes", "no")), "must be choice"},
		{callReview([][]string{{"/uploads/00.txt"}, {"/uploads/00.txt", "/uploads/01.txt"}}, question("a")), "Two rows begin"},
	}
	var steps []step
	for _, refusal := range refusals {
		steps = append(steps, refusal.step)
	}
	f := reviewFixture(t, honestWorker, steps...)
	f.contracts(2)
	f.ask("Go.")
	for i, refusal := range refusals {
		wantIn(t, f.results()[i], "Error", refusal.says)
	}
	wantEqual(t, len(dataOf[*event.ReviewDefined](f.Events())), 0)
}

func TestASubagentGetsItsFilesAndItsCitationsAndReadsCount(t *testing.T) {
	const right, wrong = `[1](cite:/uploads/00.txt "is 10 days")`, `[2](cite:/uploads/01.txt "is 99 days")`
	asJSON, _ := json.Marshal(map[string]string{"found": right + " " + wrong})
	f := reviewFixture(t, func(request *model.Request) step {
		switch {
		case strings.Contains(request.Messages[0].Text, "JSON Schema"):
			return say(string(asJSON))
		case len(request.Messages) == 1:
			return call("read_file", "file_path", "/uploads/01.txt")
		}
		return say(right + " " + wrong)
	}, call("task", "description", "Look.", "files", []string{"/uploads/00.txt"}),
		call("task", "description", "Look.", "schema", map[string]string{"type": "object"}),
		call("write_table", "file_path", "/outputs/a.csv", "rows", []map[string]string{{"a": "Ten " + right, "b": wrong}}))
	f.contracts(3)
	f.ask("Go.")
	wantIn(t, f.workerRequests()[0].Messages[0].Text, "The notice period is 10 days.")
	wantIn(t, f.results()[0], right+" "+wrong+" (not verified)")
	wantIn(t, f.results()[1], `10 days\") [2]`, `99 days\") (not verified)"}`)
	wantIn(t, f.results()[2], "could not be verified", "is 99 days")
	wantIn(t, f.Content("/outputs/a.csv"), "Ten [00.txt: “is 10 days”],[01.txt: “is 99 days”] (not verified)")
	files := dataOf[*event.FileChanged](f.Events())
	written := files[len(files)-1]
	wantEqual(t, fmt.Sprint(len(written.Citations), written.Sources[0].Path, written.Sources[1].Path, len(written.Sources)), "2/uploads/00.txt/uploads/01.txt2")
}
