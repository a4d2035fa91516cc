package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
	"github.com/werkbank/werkbank/web/feed"
	"github.com/werkbank/werkbank/web/ui"
)

func (p *program) uploadTerms(id string, count int) {
	p.t.Helper()
	for n := range count {
		p.Upload(id, fmt.Sprintf("/uploads/terms/%04d.txt", n), fmt.Sprintf("The notice period is %d days.", 10+n*37%500))
	}
}

func TestAReviewsPagesStayLight(t *testing.T) {
	t.Parallel()
	p := startServer(t, reviewingModel(t))
	opening := func(rows int) (id, part string) {
		id = p.NewConversation()
		p.uploadTerms(id, rows)
		p.runReview(id, termsOf(`"/uploads"`, "days"))
		return id, p.Do("GET", "/c/"+id+"/part", "").Body
	}
	_, few := opening(3)
	id, many := opening(150) // more events than are read at a time
	same(t, strings.Count(many, `"op"`), strings.Count(few, `"op"`))
	same(t, strings.Count(many, "agent review"), 1)
	whole, err := feed.Replay(t.Context(), ui.Links{Conversation: id}, p.Events(id), feed.Part{})
	must(t, err)
	same(t, p.Do("GET", "/c/"+id+"/part", "").Body, string(whole)) // the outline that the page is made from lacks nothing

	page := p.Do("GET", "/c/"+id+"/reviews/terms", "").Body
	same(t, strings.Count(page, "<td"), 40)
	holds(t, p.Do("GET", "/c/"+id+"/reviews/terms/rows?from=999", "").Body, "0149.txt", "!0109.txt")
	sizes, total := map[string]int{}, 0
	for _, found := range linkedAsset.FindAllStringSubmatch(page, -1) {
		p.weigh(found[1], sizes)
	}
	for _, size := range sizes {
		total += size
	}
	if total >= 60_000 || len(sizes) < 15 {
		t.Errorf("the table loads %d bytes in %d files", total, len(sizes))
	}
}

func TestOtherProtocolsHearNothingOfAReviewsWorkers(t *testing.T) {
	t.Parallel()
	call := servertest.Call("review", termsOf(`"/library/deals"`, "days"))
	model := servertest.NewModel(t, call, servertest.Say("Reviewed."), call, servertest.Say("Reviewed."))
	model.Delegated(honestWorker)
	p := startServer(t, model)
	p.API("PUT", "/libraries/deals", "{}", nil)
	p.shelve("deals", "/a.txt", "The notice period is 10 days.")
	p.publish("desk", "{prompt: Help., libraries: [deals]}")
	holds(t, p.Do("POST", "/api/v1/ag-ui/desk", `{"threadId": "t", "runId": "r", "messages": [{"id": "m", "role": "user", "content": "Go."}]}`).Body,
		"1 answered", "Reviewed.", `"success"`, "!SUBAGENT", "!notice period is")
	holds(t, p.Do("POST", "/v1/chat/completions", `{"model": "desk", "stream": true, "messages": [{"role": "user", "content": "Go."}]}`).Body,
		"Reviewed.", "[DONE]", "!notice period is")
}

func TestARowsRequestForApprovalShowsOnThePage(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	model.Delegated(func(servertest.Request) servertest.Reply { return servertest.Call("grep", `{"pattern": "numbat"}`) })
	p := startServer(t, model)
	p.publish("desk", "{prompt: Help., guardrails: [{scope: tool, stage: input, tools: [grep], rule: {words: [numbat]}, action: escalate}]}")
	id := decode[struct{ ID string }](t, p.Do("POST", "/api/v1/conversations", `{"agent": "desk"}`).Body).ID
	p.uploadTerms(id, 1)
	p.API("POST", "/conversations/"+id+"/commands",
		`{"type": "send", "id": "1", "text": "Review.", "call": {"name": "review", "arguments": `+termsOf(`"/uploads"`, "days")+`}}`, nil)
	eventually(t, "the page asks", func() bool { return strings.Contains(p.Do("GET", "/c/"+id+"/part", "").Body, "numbat") })
	holds(t, p.Do("GET", "/c/"+id+"/part", "").Body, `"target":"#questions"`)
	eventually(t, "the table says so", func() bool {
		return strings.Contains(p.Do("GET", "/c/"+id+"/reviews/terms", "").Body, "waits for an answer")
	})
}

func TestAReviewsCardSaysWhyItHasStopped(t *testing.T) {
	t.Parallel()
	p := startServer(t, reviewingModel(t), "--max-model-calls", "2", "--max-subagents", "1")
	id := p.NewConversation()
	for n := range 4 {
		p.Upload(id, fmt.Sprint("/Deals [2024]/", n, ".txt"), "The notice period is 10 days.")
	}
	p.runReview(id, termsOf(`"/Deals [2024]"`, "days"))
	holds(t, p.Do("GET", "/c/"+id+"/part", "", "Accept-Language", "de").Body, "2 von 4", "Grenze erreicht", "!retry")
	holds(t, p.Do("GET", "/c/"+id+"/reviews/terms", "").Body, "2 still to be asked", "limit of 2")
}

func TestAStaleCellShowsTheFileThatACheckWouldBeFor(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	model.Delegated(unevenWorker)
	p := startServer(t, model)
	id := p.NewConversation()
	p.Upload(id, "/uploads/a.txt", "The notice period is 30 days.")
	p.Upload(id, "/uploads/amendment.txt", "Nothing changes.")
	p.Upload(id, "/uploads/b.txt", "Invent.")
	p.runReview(id, termsOf(`["/uploads/a.txt", "/uploads/amendment.txt"], "/uploads/b.txt"`, "days"))
	page := "/c/" + id + "/reviews/terms"
	cell := func(path string) string { return p.Do("GET", page+"/cell?column=days&path="+path, "").Body }
	holds(t, cell("/uploads/a.txt"), `data-shows="cite=`)

	p.Upload(id, "/uploads/amendment.txt", "It is 90 days now.")
	p.Upload(id, "/uploads/b.txt", "Other words.")
	holds(t, cell("/uploads/a.txt"), `data-shows="path=%2Fuploads%2Famendment.txt"`, `data-view="cite=`, "amendment.txt has changed")
	holds(t, cell("/uploads/b.txt"), "Out of date", "Unverified", "Nothing bears")
	p.checkCell(id, "1", "/uploads/b.txt", `"decision": "accept"`).expect(t, 202, "")
	holds(t, p.Do("GET", page+"/rows?show=unverified", "").Body, "1 of 2 rows", `data-marks="accept stale unverified"`)
}

func TestRowsOfOneNameAreToldApart(t *testing.T) {
	t.Parallel()
	p := startServer(t, reviewingModel(t))
	id := p.NewConversation()
	for _, path := range []string{"/2023/signed/lease.txt", "/2024/signed/lease.txt", "/2024/lease.txt", "/2024/sublease.txt"} {
		p.Upload(id, "/uploads"+path, "The notice period is 30 days.")
	}
	p.runReview(id, termsOf(`"/uploads"`, "days"))
	page := "/c/" + id + "/reviews/terms"
	holds(t, p.Do("GET", page+"?q=2024", "").Body, "<bdi>2024/signed/lease.txt<", "<bdi>2024/lease.txt<", "<bdi>sublease.txt<")
	holds(t, p.Do("GET", page+"/cell?column=days&path=/uploads/2023/signed/lease.txt", "").Body, "<bdi>2023/signed/lease.txt<")
}
