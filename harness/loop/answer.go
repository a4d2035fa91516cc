package loop

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/guard"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
)

var decisions = map[string][]string{
	event.Question:   {event.Respond},
	event.Escalation: {event.Respond, event.Reject},
	event.Approval:   {event.Approve, event.Edit, event.Reject},
	event.Review:     {event.Approve, event.Reject},
}

// answer carries out the command.
func (r *Runner) answer(from origin, command Command) error {
	var x *fold.Exchange
	findRequest := func() error {
		i := slices.IndexFunc(r.state.Requests, func(open *fold.Exchange) bool { return open.Request == command.Request })
		if i < 0 {
			return fault.New(fault.Conflict, "No request %.80q is open. It may have been answered already.", command.Request)
		}
		x = r.state.Requests[i]
		return nil
	}
	if err := r.exclusively(findRequest); err != nil {
		return err
	}
	answer, err := r.guardedAnswer(from.actor, x.InputRequested, command)
	if err != nil {
		return err
	}
	if err := checkAnswer(x.InputRequested, answer); err != nil {
		return err
	}
	return r.exclusively(func() error {
		if err := findRequest(); err != nil { // a judge may have taken long
			return err
		}
		if err := r.remember(from.actor, x, answer, command.Remember); err != nil {
			return err
		}
		if err := r.closeRequest(from, x, answer); err != nil {
			return err
		}
		return r.sync()
	})
}

// guardedAnswer is a command's answer as guardrails let it be stored.
func (r *Runner) guardedAnswer(actor string, request *event.InputRequested, command Command) (answer *event.InputAnswered, err error) {
	answer = &event.InputAnswered{Request: request.Request, Kind: request.Kind, Name: request.Name, Decision: command.Decision}
	answer.Text, err = r.screenAnswer(actor, command.Text)
	switch {
	case err != nil || command.Arguments == nil:
	case command.Decision == event.Edit && request.Kind == event.Approval:
		return r.withGuardedEdit(actor, request, *answer, command.Arguments)
	case command.Decision == event.Respond && string(command.Arguments) != "null":
		var values string
		values, err = r.screenAnswer(actor, string(command.Arguments))
		answer.Arguments = json.RawMessage(values)
	}
	return answer, err
}

// withGuardedEdit checks an edit once, as a person's words and as the tool's input. The gate reads the verdict from the answer.
func (r *Runner) withGuardedEdit(
	actor string, request *event.InputRequested, answer event.InputAnswered, edit json.RawMessage,
) (*event.InputAnswered, error) {
	whole, err := tool.Edited(request.Arguments, request.Fixed, edit)
	if err != nil {
		return nil, err
	}
	edit = event.Unbound(whole, request.Fixed)
	point := guard.Point{Scope: spec.ToolScope, Stage: spec.Input, Tool: request.Name, Group: request.Group}
	_, verdict, err := r.screenInput(actor, "the edit", string(edit), point)
	answer.Arguments, answer.Filtered = json.RawMessage(verdict.Text), verdict.Text != string(edit)
	if verdict.Action == spec.Escalate {
		answer.Escalated = reasons(verdict)
	}
	return &answer, err
}

func checkAnswer(x *event.InputRequested, answer *event.InputAnswered) error {
	needsArguments := answer.Decision == event.Edit || answer.Decision == event.Respond && x.Schema != nil
	switch allowed := decisions[x.Kind]; {
	case !slices.Contains(allowed, answer.Decision):
		return fault.New(fault.Invalid, "For this %s the decision must be %s.", x.Kind, strings.Join(allowed, " or "))
	case needsArguments && (answer.Arguments == nil || tooDeep(string(answer.Arguments))):
		return fault.New(fault.Invalid, "This answer needs arguments that satisfy the request's schema.")
	case needsArguments:
		if _, err := conform(string(answer.Arguments), x.Schema); err != nil {
			return fault.New(fault.Invalid, "The arguments are wrong: %v.", err)
		}
	case answer.Arguments != nil:
		return fault.New(fault.Invalid, "This request has no form; answer it with text.")
	case answer.Decision == event.Respond && strings.TrimSpace(answer.Text) == "":
		return fault.New(fault.Invalid, "The answer is empty; give it text.")
	}
	return nil
}
