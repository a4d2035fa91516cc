package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
)

const iban = "DE89370400440532013000"

func guarded(t *testing.T, guardrail string, steps ...step) (*fixture, *service) {
	t.Helper()
	return designed(t, "tools: [{name: lookup, LOOKUP}]\nguardrails: [{rule: {pii: [iban]}, "+guardrail+"}]", "", steps...)
}

// wantNowhere fails if the IBAN was stored, streamed or sent to the model.
func wantNowhere(f *fixture) {
	f.Helper()
	events, _ := json.Marshal(f.Events())
	var streamed strings.Builder
	for _, delta := range f.Deltas() {
		streamed.WriteString(delta.Text)
	}
	wantNotIn(f, string(events)+streamed.String(), iban)
	for _, request := range f.sent() {
		wantNotIn(f, textOf(request), iban)
	}
}

// streaming sends a reply in pieces first, as a real model does.
func streaming(r model.Reply) step {
	return func(_ context.Context, _ *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		emit(model.Piece{Text: r.Text, Reasoning: r.Reasoning})
		for _, call := range r.Calls {
			emit(model.Piece{CallName: call.Name, Arguments: call.Arguments})
		}
		return new(r), nil
	}
}

func TestAToolGuardrailHoldsOnEveryPath(t *testing.T) {
	direct := streaming(model.Reply{Calls: []model.Call{use("lookup", "name", "to "+iban)}})
	fromCode := calls(eval(`await tools.lookup({name: "to DE89" + "370400440532013000"})`))
	for action, reaches := range map[string]int{"block": 0, "filter": 3} {
		f, s := guarded(t, "scope: tool, stage: input, tools: [lookup], action: "+action)
		f.policy = byTask(func(_ string, results []string) step {
			if len(results) == 0 {
				return direct
			}
			return say(results[0])
		}, direct, fromCode, calls(task("Look it up.")))
		f.ask("Go.")
		wantNowhere(f)
		wantNotIn(t, s.calls(), iban)
		wantEqual(t, strings.Count(s.calls(), "to "), reaches)
		wantEqual(t, strings.Count(textOf(f.lastRequest()), "A guardrail blocked"), 3-reaches)
		wantEqual(t, len(dataOf[*event.GuardrailTripped](f.Events())), 3)
	}
}

func TestAResultIsFilteredForTheModelAndForCode(t *testing.T) {
	f, s := guarded(t, "scope: tool, stage: output, action: filter", call("lookup", "name", "a"), calls(eval(`[...(await tools.lookup({name: "a"})).account].join(" ")`)))
	s.answer = `{"account":"` + iban + `"}`
	f.ask("Go.")
	wantNowhere(f)
	wantIn(t, f.results()[1], "r e m o v e d")
}

func TestAnEscalationWaitsForAPersonButNotInCode(t *testing.T) {
	f, s := guarded(t, "scope: tool, tools: [lookup], action: escalate", calls(eval(`await tools.lookup({name: "`+iban+`"})`)), call("lookup", "name", iban))
	s.answer = `{"account":"` + iban + `"}`
	f.send("Go.")
	f.Await(0, "run.suspended")
	wantEqual(t, s.calls(), "")
	approval := f.decide(0, "approve", "")
	f.Await(f.Await(approval, "input.requested").Seq, "run.suspended")
	f = f.restart()
	f.decide(approval, "approve", "")
	f.end(0, event.Completed)
	wantIn(t, f.results()[0], "Call lookup directly")
	wantIn(t, f.results()[1], iban)
	wantEqual(t, strings.Count(s.calls(), iban), 1)
}

func TestAgentInputGuardrails(t *testing.T) {
	f, _ := guarded(t, "scope: agent, stage: input, action: block")
	wantIn(t, fmt.Sprint(f.runner.Do("owner", loop.Command{Type: "send", Text: "Pay " + iban})), "A guardrail blocked the message")
	wantNowhere(f)

	f, _ = guarded(t, "scope: model, stage: input, action: filter", call("read_file", "file_path", "/f"))
	f.upload("/f", iban)
	f.upload("/memory/MEMORY.md", iban)
	f.ask("Pay " + iban)
	wantNowhere(f)
	wantNotIn(t, f.lastRequest().System, iban)

	for decision, seen := range map[string]bool{"approve": true, "reject": false} {
		f, _ = guarded(t, "scope: agent, stage: input, action: escalate")
		f.send("Pay " + iban)
		f.Await(0, "run.suspended")
		wantEqual(t, len(f.sent()), 0)
		f.decide(0, decision, "")
		f.end(0, event.Completed)
		wantEqual(t, strings.Contains(textOf(f.lastRequest()), iban), seen)
	}
}

func TestOutputGuardrails(t *testing.T) {
	leak := streaming(model.Reply{Text: "Pay " + iban, Reasoning: "It is " + iban})
	f, _ := guarded(t, "scope: agent, stage: output, action: block", leak)
	wantIn(t, f.end(f.send("Go."), event.Failed).Error, "A guardrail blocked the reply")
	wantNowhere(f)

	f, _ = guarded(t, "scope: model, stage: output, action: filter", leak)
	f.ask("Go.")
	wantNowhere(f)
	wantIn(t, lastReply(f).Text, "Pay [removed")

	for decision, status := range map[string]string{"approve": event.Completed, "reject": event.Failed} {
		f, _ = guarded(t, "scope: agent, stage: output, action: escalate", leak)
		f.send("Go.")
		f.Await(0, "run.suspended")
		f = f.restart()
		f.decide(0, decision, "")
		f.end(0, status)
		wantEqual(t, len(dataOf[*event.AssistantMessage](f.Events())) == 1, status == event.Completed)
		wantEqual(t, len(f.sent())+len(f.Deltas()), 0)
	}
}

func TestAJudgeThatCannotRunBlocks(t *testing.T) {
	f, s := designed(t, "tools: [{name: lookup, LOOKUP}]\nguardrails: [{scope: tool, tools: [lookup], rule: {judge: Insults.}, action: log}]", "",
		call("lookup", "name", "a"), fail("The judge is down."))
	f.ask("Go.")
	wantEqual(t, f.sent()[1].Purpose+s.calls(), "guardrail")
	wantIn(t, f.results()[0], "A guardrail blocked")
}

func TestAFileForAnOutsideToolIsCheckedToo(t *testing.T) {
	f, s := guarded(t, "scope: tool, stage: input, action: filter", call("lookup", "name", "/clean.txt"), call("lookup", "name", "/account.txt"))
	f.agent.Definition.Tools[0].Parameters = []byte(`{"type": "object", "properties": {"name": {"type": "string", "format": "file"}}}`)
	f.upload("/clean.txt", "nothing")
	f.upload("/account.txt", iban)
	f.ask("Go.")
	wantIn(t, f.results()[1], "A guardrail blocked a file")
	wantEqual(t, strings.Count(s.calls(), "name"), 1+strings.Count(s.calls(), "filename"))
}

func TestAnEditIsCheckedBeforeItIsStored(t *testing.T) {
	f, s := designed(t, "tools: [{name: lookup, LOOKUP, approval: true}]\nguardrails: [{scope: tool, tools: [lookup], rule: {pii: [iban]}, action: filter}]", "",
		calls(use("lookup", "name", "a"), use("lookup", "name", "b"), use("lookup", "name", "c")))
	f.send("Go.")
	f.Await(0, "run.suspended")
	wantIn(t, string(dataOf[*event.InputRequested](f.Events())[0].Arguments), `"a"`)
	f.decide(f.decide(f.decide(f.decide(0, "edit", `{"name":"`+iban+`"}`), "reject", ""), "reject", ""), "approve", "")
	f.end(0, event.Completed)
	wantNowhere(f)
	wantIn(t, s.calls(), "removed")
}

func TestAnEscalatedMessageDeclinesAnApproval(t *testing.T) {
	f, s := designed(t, "tools: [{name: lookup, LOOKUP, approval: true}]\nguardrails: [{scope: agent, rule: {pii: [iban]}, action: escalate}]", "", call("lookup", "name", "a"))
	f.send("Go.")
	f.Await(0, "run.suspended")
	f.decide(f.send("No, use "+iban), "approve", "")
	f.end(0, event.Completed)
	wantIn(t, textOf(f.lastRequest()), "declined", iban)
	wantEqual(t, s.calls(), "")
}
