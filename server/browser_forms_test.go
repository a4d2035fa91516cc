package server_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

func (b *browser) fieldHolds(selector, text string) {
	b.t.Helper()
	b.until("$(" + jsonText(selector) + ")?.value === " + jsonText(text))
}

func TestBrowserChangesOnlyWhatWasEditedOfAPerson(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	server.invite("clerk")
	server.invite("lead")
	b := signedIn(t, server)
	b.open("/people")
	b.becomeAPhone()
	const clerk, lead = `[data-person="clerk"] `, `[data-person="lead"] `
	b.click(lead + "summary")
	b.fill(lead+`[data-field="units"]`, "7")
	b.click(clerk + "summary")
	b.pick(clerk+`[data-field="disabled"]`, "true")
	b.fill(clerk+`[data-field="tokens"]`, "500")
	b.holdChanges()
	b.hammer(clerk + `[data-method="PATCH"] .button`)
	b.fill(clerk+`[data-field="bytes"]`, "9") // while that is on its way
	b.screenshot("people-busy")
	b.releaseChanges()
	b.sees("#result", "Saved.")
	b.sees(clerk+"summary", "Disabled")
	b.fieldHolds(clerk+`[data-field="bytes"]`, "9")
	holds(t, server.Do("GET", "/api/v1/people", "").Body, `"disabled":true`, `"quota":{"tokens":500}`)

	server.API("PATCH", "/people/lead", `{"disabled": true, "quota": {"tokens": 80}}`, nil)
	b.pick(lead+`[data-field="role"]`, "administrator")
	b.click(lead + `[data-method="PATCH"] .button`)
	b.seesExactly(lead+"summary .tag", "Administrator", "Disabled")
	b.fieldHolds(lead+`[data-field="tokens"]`, "80")
	b.fieldHolds(lead+`[data-field="units"]`, "7")

	b.do(chromedp.Reload())
	b.fieldHolds(clerk+`[data-field="bytes"]`, "9")
	b.until(`document.querySelectorAll("details[open] [data-restored]").length === 1`)
	b.screenshot("people-restored")

	b.fill(`#invite [data-field="name"]`, "temp")
	b.enter(0)
	b.sees("#result", "/join?invitation=")
	b.copies("#result button", evaluate[string](b, `$("#result").textContent`))
	b.sees("#notice", "Copied")
	b.screenshot("people-link")

	id := server.NewConversation()
	server.API("PUT", "/conversations/"+id+"/readers", `{"readers": ["*"]}`, nil)
	b.open("/c/" + id + "/share")
	server.API("PUT", "/conversations/"+id+"/readers", `{"readers": []}`, nil)
	b.click(`[value="temp"]`)
	b.click("#share .primary")
	b.arrives("/c/" + id)
	holds(t, server.Do("GET", conversationPath(id), "").Body, `"readers":["temp"]`)
}

func TestBrowserKeepsEachPersonsDrafts(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	invitation := server.invite("clerk")
	b := newBrowser(t, server)
	b.expectFailedRequests("status of 401")
	b.open("/sign-in")
	b.fill("#token", ownerToken)
	b.enter(0)
	b.until(`$("#composer") && document.readyState === "complete"`)
	b.fill("#text", "A confidential draft")
	b.until(`localStorage.length === 1`)

	protocol(b, network.ClearBrowserCookies, struct{}{}) // the session expires
	colleague := b.newTab("/join?invitation=" + invitation.Get("invitation"))
	colleague.fill("#password", password)
	// The first click is let through but leads nowhere, like one whose answer is slow.
	evaluate[bool](colleague, `window.posts = 0; addEventListener("submit", (event) => (posts++, event.preventDefault())); true`)
	colleague.hammer(".primary")
	if posts := evaluate[int](colleague, `$("form").submit(); posts`); posts != 1 {
		t.Errorf("the invitation was posted %d times", posts)
	}
	for _, tab := range []*browser{colleague, b} {
		tab.until(`$(".pane-foot")?.textContent && document.documentElement.dataset.viewer === "clerk" && document.readyState === "complete"`)
		tab.fieldHolds("#text", "")
	}
	server.Do("GET", "/api/v1/me", "", "Werkbank-Viewer", "clerk").expect(t, 401, "not signed in")

	b.do(chromedp.Navigate(server.SignInLink()))
	b.fieldHolds("#text", "A confidential draft")

	b.open("/account")
	second := b.newTab("/account")
	b.click("#sign-out")
	b.sees("h1", "Sign in")
	second.click("#sign-out")
	second.sees("h1", "Sign in")
	second.fill("#token", ownerToken)
	second.enter(0)
	second.until(`$("#composer")`)
}

func TestBrowserCorrectsAnAnswerTwiceAndEditsTwoMemories(t *testing.T) {
	server := startServer(t, servertest.NewModel(t, servertest.Say("It is 14 days.")))
	server.publish("desk", "memory: {space: desk}")
	id := server.begin(`{"agent": "desk"}`)
	server.ask(id, "How long is the notice?", event.Completed)
	b := signedIn(t, server)
	b.open("/c/" + id)
	for _, step := range [][2]string{{"It is 14 days.", "It is 30 days."}, {"It is 30 days.", "It is 60 days."}} {
		b.click(".ending .correct")
		b.fieldHolds(`[data-field="answer"]`, step[0])
		b.fill(`[data-field="answer"]`, step[1])
		b.holdChanges()
		b.hammer("#example .primary")
		b.releaseChanges()
		b.sees("#notice", "Remembered in “desk”.")
	}
	b.screenshot("remembered")

	server.API("POST", "/memory/desk", `{"request": "Who signs?", "answer": "Anybody."}`, nil)
	b.open("/memory")
	b.seesExactly("[data-memory] .tag", "Example", "Corrected example")
	const first, second = "[data-memory]:first-child ", "[data-memory]:last-child "
	b.fieldHolds(second+`[data-field="answer"]`, "It is 60 days.")
	b.fill(first+`[data-field="answer"]`, "A partner.")
	b.fill(second+`[data-field="request"]`, "What is the notice?")
	b.holdChanges()
	b.click(second + ".fields .button")
	if sent := b.releaseChanges(); sent != `{"request":"What is the notice?"}` {
		t.Errorf("the page sent %s", sent)
	}
	b.seesExactly("[data-memory] .tag", "Corrected example", "Example") // the latest comes first
	b.fieldHolds(second+`[data-field="answer"]`, "A partner.")
}

func TestBrowserKeepsAnAgentsDraft(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	server.publish("desk", "prompt: The first.")
	server.API("PUT", "/agents/desk", `{"prompt": "A week of work."}`, nil)
	draft := func() string { return server.Do("GET", "/api/v1/agents/desk", "").Body }
	b := signedIn(t, server)
	b.expectFailedRequests("status of 409")
	b.open("/agents/desk?version=1")
	b.click("#save")
	b.sees("dialog", "They will be lost.")
	b.look("replace-draft")
	b.click(`dialog [value="cancel"]`)
	b.click(`[data-action="try"]`)
	b.arrives("/agents/desk/start?draft")
	holds(t, draft(), "A week of work.")

	b.open("/agents/desk?version=1")
	b.click("#save")
	b.click(`dialog [value="confirm"]`)
	b.sees("#result", "Saved.")
	server.API("PUT", "/agents/desk", `{"prompt": "By a colleague."}`, nil)
	b.fill("#description", "Mine.")
	b.click("#save")
	b.sees("#result", "changed elsewhere")
	evaluate[bool](b, `BeforeUnloadEvent.prototype.preventDefault = () => {}; true`) // as if the warning were confirmed
	b.do(chromedp.Reload())
	b.fieldHolds("#description", "Mine.")
	b.holdChanges()
	b.hammer("#save")
	b.releaseChanges()
	b.sees("#result", "Saved.")
	holds(t, draft(), "By a colleague.", "Mine.")
}

func TestBrowserFillsInFormsFromASchema(t *testing.T) {
	booked := make(chan string, 2)
	service := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		booked <- string(body)
	}))
	defer service.Close()
	model := servertest.NewModel(t, servertest.Call("book", `{"amount": 1}`), servertest.Call("ask_lead", `{}`), servertest.Call("ask_lead", `{}`))
	server := startServer(t, model)
	server.publish("desk", `
prompt: "Due {{input.due}} for {{input.to}} in {{input.regions}}."
input:
  type: object
  properties:
    due: {type: string, format: date}
    to: {type: string, format: email}
    regions: {type: array, title: Sales regions, minItems: 2, items: {enum: [EU, UK, US]}}
tools:
  - {name: book, type: http, description: Books., url: "`+service.URL+`", approval: true, parameters: {type: object, properties: {amount: {type: number}}}}
  - {name: ask_lead, type: escalation, description: Asks.}`)
	b := signedIn(t, server)
	b.expectFailedRequests("status of 400")
	b.open("/agents/desk/start")
	b.pick(`[type="date"]`, "2026-04-17")
	b.fill(`[type="email"]`, "desk@team.example")
	b.click(`.ticks [value='"US"']`)
	b.fill("#message", "Book it.")
	b.click("#start .primary")
	b.sees("#result", "“Sales regions”: give at least 2")
	b.look("schema-form")
	b.click(`.ticks [value='"EU"']`)
	b.click("#start .primary")
	b.click(".request summary")
	holds(t, model.Steps()[0].Text(), `Due 2026-04-17 for desk@team.example in ["EU","US"].`)
	b.fill(`[data-field="amount"]`, "2")
	b.enter(0)
	b.write("5")
	b.click(`.request [value="edit"]`)
	if got := receive(t, booked, "the call"); !strings.Contains(got, "25") {
		t.Errorf("the service got %s", got)
	}
}

func TestBrowserKeepsOneAnswerInTheInboxWhileAnotherIsSent(t *testing.T) {
	model := servertest.NewModel(t, servertest.Call("ask_lead", `{"case": "One"}`), servertest.Call("ask_lead", `{"case": "Two"}`))
	server := startServer(t, model)
	server.publish("desk", "tools: [{name: ask_lead, type: escalation, description: Asks.}]")
	clerk := server.colleague("clerk")
	for range 2 {
		id := clerk.begin(`{"agent": "desk"}`)
		clerk.API("POST", "/conversations/"+id+"/commands", sendCommand("first", "Ask."), nil)
		clerk.connect(id, "").until("input.requested")
		for _, e := range clerk.Events(id) {
			if asked, ok := e.Data.(*event.InputRequested); ok {
				clerk.API("PUT", "/conversations/"+id+"/assignments/"+asked.Request, `{"assignee": "owner"}`, nil)
			}
		}
	}
	b := signedIn(t, server)
	b.open("/inbox")
	b.fill(`.assigned:last-child [name="answer"]`, "Still thinking")
	b.fill(`.assigned:first-child [name="answer"]`, "Go ahead.")
	b.click(`.assigned:first-child [value="respond"]`)
	b.until(`document.querySelectorAll(".assigned").length === 1`)
	b.fieldHolds(`[name="answer"]`, "Still thinking")
}
