package server_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/werkbank/werkbank/server/servertest"
)

// arrives waits for a page whose address ends so, and for its scripts.
func (b *browser) arrives(address string) {
	b.t.Helper()
	b.until(`location.href.endsWith(` + jsonText(address) + `) && document.readyState === "complete"`)
}

func (b *browser) pick(selector, value string) {
	b.t.Helper()
	evaluate[string](b, "$("+jsonText(selector)+").value = "+jsonText(value))
}

// pressInEditor clicks a button that the editor's bar may be lying over.
func (b *browser) pressInEditor(selector string) {
	b.t.Helper()
	evaluate[bool](b, "$("+jsonText(selector)+").scrollIntoView({block: 'center'}); true")
	b.click(selector)
}

func TestBrowserDesignsAnAgentAndApprovesItsCalls(t *testing.T) {
	booked := make(chan string, 3)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		booked <- string(body)
		_, _ = io.WriteString(w, "booked")
	}))
	defer service.Close()
	book := servertest.Call("book_invoice", `{"supplier": "<b>Acme</b>", "amount": 9007199254740993}`)
	model := servertest.NewModel(t, book, book, book, servertest.Say("Two are booked."))
	server := startServer(t, model)
	b := signedIn(t, server)
	b.expectFailedRequests("status of 400.*/agents/desk")
	b.click(`.places [href$="/agents"]`)
	b.click("#new-agent")
	b.arrives("/new-agent")
	b.fill("#name", "desk")
	b.fill("#description", "Books invoices once a person approves.")
	b.fill("#prompt", "You book for {{input.region}}, by {{input.contract}}.")
	b.look("editor")
	b.pressInEditor(`[data-section="input"]`)
	b.pressInEditor(`[data-section="tools"]`)
	tools := strings.Replace(evaluate[string](b, `$("#tools").value`), "https://erp.example", service.URL, 1)
	b.fill("#tools", strings.Replace(tools, "approval", "approve", 1))
	b.click("#save")
	b.sees(`#tools ~ .problem`, "tools[0].approve")
	b.look("editor-mistake")
	b.fill("#tools", tools)
	b.click(`[data-action="publish"]`)
	b.sees("#result", "Published as version 1.")
	b.sees("#versions", "Version 1")
	evaluate[bool](b, `$("#versions").scrollIntoView(); true`)
	b.look("editor-published")
	b.open("/agents")
	b.look("agents")

	b.open("/")
	b.look("start-page")
	b.click(".offered .tag")
	b.arrives("/agents/desk/start")
	b.pick(`[data-field="region"]`, `"UK"`)
	b.do(chromedp.SetUploadFiles(`[data-field="contract"]`, []string{localFile(t, "terms #1.txt", "Net 30.")}))
	b.fill("#message", "Book the invoices.")
	b.look("agent-input")
	b.click("#start .primary")
	b.seesExactly("#agent", "Agent: desk")
	b.sees(".request", "<b>Acme</b>")
	id := b.conversation()
	if got := server.Do("GET", "/api/v1/conversations/"+id+"/files/uploads/terms%20%231.txt", "").Body; got != "Net 30." {
		t.Errorf("the input's file holds %q", got)
	}
	if sent := jsonText(model.Steps()[0]); !strings.Contains(sent, "You book for UK, by /uploads/terms #1.txt.") {
		t.Errorf("the input did not reach the prompt: %s", sent)
	}

	b.click(`.places [href$="/inbox"]`)
	b.sees(".rows", "May book_invoice run?")
	b.look("inbox")
	b.click(".rows .button")
	b.sees(".request", "9007199254740993")
	b.look("approval")
	if len(booked) > 0 {
		t.Fatal("the call ran before it was approved")
	}
	evaluate[bool](b, `$('[value="reject"]').dispatchEvent(new MouseEvent("click", {bubbles: true, detail: 2}))`) // decides nothing
	b.click(`[value="approve"]`)
	if got := receive(t, booked, "the approved call"); !strings.Contains(got, "Acme") {
		t.Errorf("the service got %s", got)
	}
	b.sees(".decided", "You approved it.")
	b.click(".request summary")
	b.fill(`[data-field="supplier"]`, "Bolt")
	b.look("approval-edit")
	b.click(`.request [value="edit"]`)
	if got := receive(t, booked, "the edited call"); !strings.Contains(got, `"Bolt"`) || !strings.Contains(got, "9007199254740993") {
		t.Errorf("the service got %s", got)
	}
	b.sees(".decided", "Bolt")
	b.sees(".request", "Acme")
	b.fill(`[name="reason"]`, "A duplicate.")
	b.click(`[value="reject"]`)
	b.answered("Two are booked.")
	b.sees(".decided", "You rejected it. A duplicate.")
	b.look("decided")
	if got := server.Do("GET", "/c/"+id+"/transcript.md", "").Body; !strings.Contains(got, "You rejected it. A duplicate.") {
		t.Errorf("the export lacks the decision:\n%s", got)
	}
	if len(booked) > 0 {
		t.Error("the rejected call ran")
	}
}

func TestBrowserTriesADraftThatEscalates(t *testing.T) {
	model := servertest.NewModel(t, servertest.Call("ask_expert", `{"concern": "The goods came late."}`), servertest.Say("You get a refund."))
	server := startServer(t, model)
	server.API("PUT", "/agents/help", `{"guardrails": [{"name": "promises", "scope": "agent", "stage": "output", "rule": {"words": ["refund"]}, "action": "escalate"}]}`, nil)
	b := signedIn(t, server)
	b.open("/agents/help")
	b.pressInEditor(`[data-section="tools"]:last-child`)
	b.click(`[data-action="try"]`)
	b.arrives("/agents/help/start?draft")
	b.click("#start .primary")
	b.seesExactly("#agent .tag", "Agent: help", "Draft")
	b.until(`$("#conversation").ariaBusy === "false"`)
	b.look("draft")
	b.say("May I have my money back?")
	b.sees(".request", "The goods came late.")
	b.pick(`[data-field="acceptable"]`, "false")
	b.fill(`[data-field="advice"]`, "Pay it back.")
	b.look("escalation")
	b.click(`[value="respond"]`)
	b.sees(`.request[data-kind="review"]`, "You get a refund.")
	b.sees(".tripped", "“promises” held a text back")
	b.look("review")
	b.click(`[value="approve"]`)
	b.answered("You get a refund.")
	if sent := jsonText(model.Steps()[1]); !strings.Contains(sent, `\"acceptable\":false`) || !strings.Contains(sent, "Pay it back.") {
		t.Errorf("the form did not reach the model: %s", sent)
	}
}

func TestBrowserNamesASubagentsTypeAndTakesATextAnswer(t *testing.T) {
	model := servertest.NewModel(t, servertest.Call("task", `{"description": "Check it.", "subagent_type": "checker"}`),
		servertest.Call("hand_over", `{}`), servertest.Say("All is well."))
	server := startServer(t, model)
	server.API("PUT", "/agents/help", `{"tools": [{"name": "hand_over", "type": "escalation", "description": "Asks a colleague."}],
		"subagents": [{"name": "checker", "description": "Checks."}]}`, nil)
	b := signedIn(t, server)
	b.open("/agents/help/start")
	b.fill("#message", "Begin.")
	b.click("#start .primary")
	b.sees(".agent summary", "checker")
	b.sees(".request", "Asks a colleague.")
	b.fill(`[name="answer"]`, "It holds.")
	b.look("escalation-text")
	b.click(`[value="respond"]`)
	b.answered("All is well.")
	if sent := jsonText(model.Steps()[2]); !strings.Contains(sent, "It holds.") {
		t.Errorf("the answer did not reach the model: %s", sent)
	}
}

func TestBrowserEditorLosesNothing(t *testing.T) {
	server := startServer(t, nil, "--require-human")
	server.API("PUT", "/agents/first", `{"prompt": "\n  Two: \"lines\"\n# here\n", "description": "2024", "harness": "standard",
		"limits": {"tokens": 2000000, "minutes": 1.5}, "output": {"type": "object"}, "memory": {"space": "team"}, "keep_workspace": "always",
		"subagents": [{"name": "none", "description": "no", "prompt": "a\nb\n\n", "tools": []}]}`, nil)
	draft := func(name string) string {
		return strings.Replace(server.Do("GET", "/api/v1/agents/"+name, "").Body, name, "", 1)
	}
	b := signedIn(t, server)
	b.expectFailedRequests("status of 40[09].*/agents/")
	b.open("/new-agent?from=first")
	b.fill("#name", "first")
	b.click("#save")
	b.sees("#name ~ .problem", "already")
	b.fill("#name", "second")
	b.click(`[data-action="publish"]`)
	b.sees("#result.problem", "escalate to a person")
	b.look("governance")
	if draft("first") != draft("second") {
		t.Errorf("the copy differs:\n%s%s", draft("first"), draft("second"))
	}

	b.fill("#guardrails", "- a: b\n- c: d: e")
	b.click("#save")
	b.sees("#guardrails ~ .problem", "line 2")
	evaluate[bool](b, `$("#guardrails").value = ""; document.querySelectorAll(".examples button").forEach((e) => e.checkVisibility() && e.click()); true`)
	b.click(`[data-action="publish"]`)
	b.sees("#result", "Published as version 1.")

	b.open("/agents")
	b.click(`[data-agent="first"] .icon-button`)
	b.look("agent-delete")
	b.click(`[data-agent="first"] .danger`)
	b.seesExactly(".rows h2", "second", "advanced", "standard")
}
