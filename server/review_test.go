package server_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/server/servertest"
)

var (
	askedColumn  = regexp.MustCompile(`(?m)^"(\w+)" \(`)
	noticePeriod = regexp.MustCompile(`notice period (?:of \w+ )?is (\d+) days`)
)

// honestWorker answers every column with the notice period of its document.
func honestWorker(request servertest.Request) servertest.Reply {
	answers, found := map[string]any{}, noticePeriod.FindStringSubmatch(request.Text())
	for _, column := range askedColumn.FindAllStringSubmatch(request.Text(), -1) {
		answers[column[1]] = map[string]any{"value": nil}
		if found != nil {
			answers[column[1]] = map[string]any{"value": json.Number(found[1]), "quote": found[0]}
		}
	}
	return servertest.Say(jsonText(answers))
}

func reviewingModel(t testing.TB) *servertest.Model {
	model := servertest.NewModel(t)
	model.Delegated(honestWorker)
	return model
}

func termsOf(documents string, columns ...string) string {
	var asked []string
	for _, name := range columns {
		asked = append(asked, `{"name": "`+name+`", "question": "How long is the notice period, in days?", "type": "number"}`)
	}
	return `{"name": "terms", "documents": [` + documents + `], "columns": [` + strings.Join(asked, ",") + `]}`
}

// runReview starts one as a person does, and waits for its end.
func (p *program) runReview(id, arguments string) {
	p.t.Helper()
	p.startReview(id, arguments)
	p.awaitReview(id)
}

func (p *program) startReview(id, arguments string) {
	p.t.Helper()
	var now struct {
		LastSeq uint64 `json:"last_seq"`
	}
	p.API("GET", "/conversations/"+id, "", &now)
	p.API("POST", "/conversations/"+id+"/commands",
		fmt.Sprintf(`{"type": "send", "id": "r%d", "text": "Review.", "call": {"name": "review", "arguments": %s}}`, now.LastSeq, arguments), nil)
}

func (p *program) awaitReview(id string) {
	p.t.Helper()
	var now struct{ Status string }
	eventually(p.t, "the review has ended", func() bool {
		p.API("GET", "/conversations/"+id, "", &now)
		return now.Status == "idle"
	})
}

func (p *program) terms(id string) (table review.Table) {
	p.t.Helper()
	p.API("GET", "/conversations/"+id+"/reviews/terms", "", &table)
	return table
}

// days gives the state, value and check of each cell of that column.
func (p *program) days(id string) string {
	p.t.Helper()
	var cells []string
	for _, row := range p.terms(id).Rows {
		cell := row.Cells["days"]
		words := cell.State + " " + string(cell.Value)
		if cell.Check != nil {
			words += " " + cell.Check.Decision + " by " + cell.Check.Actor + map[bool]string{true: " (imported)"}[cell.Check.Imported]
		}
		cells = append(cells, words)
	}
	return strings.Join(cells, ", ")
}

func (p *program) checkCell(id, command, path, more string) response {
	p.t.Helper()
	return p.Do("POST", conversationPath(id)+"/commands",
		`{"type": "check", "id": "`+command+`", "review": "terms", "path": "`+path+`", "column": "days", `+more+`}`)
}

func TestNamedColleaguesCheckCellsAndDoNothingElse(t *testing.T) {
	t.Parallel()
	p := startServer(t, reviewingModel(t), "--model-prices", "1,1,10")
	checker, reader := p.colleague("checker"), p.colleague("reader")
	id := p.NewConversation()
	p.Upload(id, "/uploads/a.txt", "The notice period is 30 days.")
	p.Upload(id, "/uploads/b.txt", "Nothing.")
	plan := decode[review.Plan](t, p.Do("POST", conversationPath(id)+"/review-plan", termsOf(`"/uploads"`, "days")).Body)
	same(t, plan.Rows == 2 && plan.Cost > 0 && plan.Units == 1, true)
	p.Do("GET", conversationPath(id)+"/reviews", "").expect(t, 200, `"reviews":[]`)
	p.runReview(id, termsOf(`"/uploads"`, "days"))
	p.Do("GET", conversationPath(id)+"/reviews/terms?limit=1", "").expect(t, 200, `"next":"1"`)
	p.API("PUT", "/conversations/"+id+"/readers", `{"readers": ["reader"], "checkers": ["Checker"]}`, nil)

	seen := checker.terms(id).Rows[0].Cells["days"].Revision
	reader.checkCell(id, "0", "/uploads/a.txt", `"decision": "accept"`).expect(t, 403, "named")
	checker.Do("POST", conversationPath(id)+"/commands", sendCommand("0", "Mine.")).expect(t, 403, "reading")
	checker.Do("DELETE", conversationPath(id)+"/files/uploads/a.txt", "").expect(t, 403, "reading")
	checker.checkCell(id, "0", "/uploads/a.txt", `"decision": "correct", "value": "1.200"`).expect(t, 400, "must be a number")
	checker.checkCell(id, "0", "/uploads/a.txt", `"decision": "correct"`).expect(t, 400, "A value goes")
	checker.checkCell(id, "0", "/uploads/c.txt", `"decision": "accept"`).expect(t, 404, "No row")
	checker.checkCell(id, "1", "/uploads/b.txt", `"decision": "correct", "value": 45, "note": "By phone."`).expect(t, 202, "")
	checker.checkCell(id, "1", "/uploads/b.txt", `"decision": "clear"`).expect(t, 202, "")
	p.Upload(id, "/uploads/a.txt", "The notice period is 60 days.")
	checker.checkCell(id, "2", "/uploads/a.txt", `"decision": "accept", "revision": "`+seen+`"`).expect(t, 409, "has changed")
	same(t, reader.days(id), "stale 30, not_found 45 correct by checker")
	p.Do("GET", conversationPath(id)+"/reviews", "").expect(t, 200, `"open":1,"to_check":0,"settled":1`)

	p.API("PUT", "/conversations/"+id+"/readers", `{"readers": ["*"]}`, nil)
	checker.checkCell(id, "3", "/uploads/b.txt", `"decision": "clear"`).expect(t, 403, "named")
}

func TestAReviewHoldsThroughRewindForkImportAndPurge(t *testing.T) {
	t.Parallel()
	p := startServer(t, reviewingModel(t))
	checker := p.colleague("checker")
	p.API("PUT", "/libraries/deals", "{}", nil)
	p.shelve("deals", "/c.txt", "The notice period of numbat is 90 days. Also a wombat.")
	id := p.conversationWith("deals")
	p.Upload(id, "/uploads/a.txt", "The notice period of quokka is 30 days. Also a wombat.")
	p.Upload(id, "/uploads/b.txt", "The notice period is 45 days.")
	p.runReview(id, termsOf(`"*.txt"`, "days"))
	unchecked := len(p.Events(id))
	p.API("PUT", "/conversations/"+id+"/readers", `{"readers": [], "checkers": ["checker"]}`, nil)
	checker.checkCell(id, "1", "/uploads/b.txt", `"decision": "accept"`).expect(t, 202, "")
	const whole = "answered 90, answered 30, answered 45 accept by checker"
	same(t, p.days(id), whole)

	checked := len(p.Events(id))
	for seq, want := range map[int]string{unchecked: "answered 90, answered 30, answered 45", checked: whole} {
		fork := decode[struct{ ID string }](t, p.Do("POST", conversationPath(id)+"/fork", fmt.Sprintf(`{"seq": %d}`, seq)).Body).ID
		same(t, p.days(fork), want)
		checker.checkCell(fork, "2", "/uploads/b.txt", `"decision": "clear"`).expect(t, 404, "")
		p.API("DELETE", "/conversations/"+fork, "", nil)
	}
	p.API("POST", "/conversations/"+id+"/commands", fmt.Sprintf(`{"type": "rewind", "id": "back", "seq": %d}`, unchecked), nil)
	holds(t, p.days(id), "!accept")
	p.API("POST", "/conversations/"+id+"/commands", fmt.Sprintf(`{"type": "rewind", "id": "forth", "seq": %d}`, checked), nil)
	same(t, p.days(id), whole)

	archive := forged(t, p.Do("GET", conversationPath(id)+"/archive", "").Body, `"quote":"notice period is 45 days"`, `"quote":"no notice at all"`)
	imported := decode[struct{ ID string }](t, p.Do("POST", "/api/v1/conversations/import", archive).Body).ID
	same(t, p.days(imported), "answered 90, answered 30, unverified 45 accept by checker (imported)")
	p.API("DELETE", "/conversations/"+imported, "", nil)

	p.API("PATCH", "/conversations/"+id+"/files/uploads/a.txt", `{"path": "/uploads/z.txt"}`, nil)
	same(t, p.days(id), whole)
	p.API("DELETE", "/conversations/"+id+"/files/uploads/z.txt?purge=true", "", nil)
	p.API("DELETE", "/libraries/deals/files/c.txt?purge=true", "", nil)
	same(t, p.days(id), "stale null, stale null, answered 45 accept by checker")
	holds(t, archivedText(t, os.DirFS(p.Data)), "!quokka", "!numbat", "!wombat", "period is 45 days")
	p.runReview(id, `{"name": "terms", "remove": ["/uploads/z.txt", "/library/deals/c.txt"]}`)
	same(t, p.days(id), "answered 45 accept by checker")
}

func TestAReviewGoesOnAtAnotherNode(t *testing.T) {
	t.Parallel()
	model, hold := servertest.NewModel(t), servertest.NewHold()
	var asked atomic.Int32
	model.Delegated(func(request servertest.Request) servertest.Reply {
		if asked.Add(1) == 3 {
			return servertest.Reply{Hold: hold}
		}
		return honestWorker(request)
	})
	team := startTeam(t, 2, model, "--max-subagents", "1")
	first, second := team.nodes[0], team.nodes[1]
	id := first.NewConversation()
	for n := range 4 {
		first.Upload(id, fmt.Sprint("/uploads/", n, ".txt"), fmt.Sprintf("The notice period is %d days.", 10+n))
	}
	first.API("POST", "/conversations/"+id+"/commands",
		`{"type": "send", "id": "1", "text": "Review.", "call": {"name": "review", "arguments": `+termsOf(`"/uploads"`, "days")+`}}`, nil)
	receive(t, hold.Reached(), "the third row")
	second.checkCell(id, "2", "/uploads/0.txt", `"decision": "flag"`).expect(t, 202, "")
	same(t, second.days(id), "answered 10 flag by owner, answered 11, pending null, pending null")
	first.Kill()
	eventually(t, "the other node has finished", func() bool {
		return second.days(id) == "answered 10 flag by owner, answered 11, answered 12, answered 13"
	})
	same(t, asked.Load(), 5)
}

func TestThePageShowsTheAnswerForAFileThatWasRenamedMeanwhile(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	p := startServer(t, heldWorkers(t, hold))
	id := p.NewConversation()
	p.Upload(id, "/uploads/a.txt", "The notice period is 731 days.")
	p.startReview(id, termsOf(`"/uploads"`, "days"))
	receive(t, hold.Reached(), "the worker's step")
	p.API("PATCH", "/conversations/"+id+"/files/uploads/a.txt", `{"path": "/uploads/z.txt"}`, nil)
	holds(t, p.Do("GET", "/c/"+id+"/reviews/terms/rows", "").Body, "z.txt")
	hold.Release()
	p.awaitReview(id)
	holds(t, p.Do("GET", "/c/"+id+"/reviews/terms/rows", "").Body, ">731<")
}

func TestALibrarysPurgeSparesTheAnswersFromAnOwnFileAtThatPath(t *testing.T) {
	t.Parallel()
	p := startServer(t, reviewingModel(t))
	p.API("PUT", "/libraries/deals", "{}", nil)
	p.shelve("deals", "/a.txt", "The notice period is 90 days.")
	id := p.conversationWith("deals")
	p.Upload(id, "/library/deals/a.txt", "The notice period is 30 days.")
	p.runReview(id, termsOf(`"*.txt"`, "days"))
	p.API("DELETE", "/libraries/deals/files/a.txt?purge=true", "", nil)
	same(t, p.days(id), "answered 30")
}

func TestAPlanFindsTheLibraryThatAnAgentNamesInAnotherCase(t *testing.T) {
	t.Parallel()
	p := startServer(t, reviewingModel(t))
	p.API("PUT", "/libraries/Deals", "{}", nil)
	p.shelve("Deals", "/a.txt", "The notice period is 90 days.")
	p.publish("desk", "{libraries: [deals]}")
	var created struct{ ID string }
	p.API("POST", "/conversations", `{"agent": "desk"}`, &created)
	p.Do("POST", conversationPath(created.ID)+"/review-plan", termsOf(`"/library/Deals"`, "days")).expect(t, 200, `"rows":1`)
}

func TestAQuotationThatCouldNotBeLookedUpIsNotCalledUnverified(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	p := startServer(t, heldWorkers(t, hold))
	author := p.colleague("author")
	author.API("PUT", "/libraries/deals", `{"readers": ["*"]}`, nil)
	author.shelve("deals", "/a.txt", "The notice period is 90 days.")
	id := p.conversationWith("deals")
	p.startReview(id, termsOf(`"/library/deals"`, "days"))
	receive(t, hold.Reached(), "the worker's step")
	author.API("PUT", "/libraries/deals", `{"readers": []}`, nil)
	hold.Release()
	p.awaitReview(id)
	author.API("PUT", "/libraries/deals", `{"readers": ["*"]}`, nil)
	p.runReview(id, `{"name": "terms"}`)
	same(t, p.days(id), "answered 90")
}

// heldWorkers has the first worker wait.
func heldWorkers(t *testing.T, hold *servertest.Hold) *servertest.Model {
	var begun atomic.Bool
	model := servertest.NewModel(t)
	model.Delegated(func(request servertest.Request) servertest.Reply {
		reply := honestWorker(request)
		if !begun.Swap(true) {
			reply.Hold = hold
		}
		return reply
	})
	return model
}

func TestAPurgeInTheMiddleOfAReviewLeavesNothingAndTheOtherRowsGoOn(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	p := startServer(t, heldWorkers(t, hold), "--max-subagents", "1")
	p.API("PUT", "/libraries/deals", "{}", nil)
	p.shelve("deals", "/a.txt", "The notice period of quokka is 90 days.", "/b.txt", "The notice period is 45 days.")
	id := p.conversationWith("deals")
	p.startReview(id, termsOf(`"/library/deals/a.txt", "/library/deals/b.txt"`, "days"))
	receive(t, hold.Reached(), "the worker's step")
	p.API("DELETE", "/libraries/deals/files/a.txt?purge=true", "", nil)
	hold.Release()
	p.awaitReview(id)
	same(t, p.days(id), "pending null, answered 45")
	holds(t, archivedText(t, os.DirFS(p.Data)), "!quokka")
}
