package loop

import (
	"context"
	"encoding/json"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/spec"
)

// A person's message may bring a call of a tool. The run then makes that in the model's place, and ends with its result.

// screenCall returns the call as it may be stored, or nil for none.
func (r *Runner) screenCall(actor string, asked *event.RequestedCall) (*event.RequestedCall, error) {
	if asked == nil {
		return nil, nil
	}
	_, verdict, err := r.screenInput(actor, "the message", string(asked.Arguments))
	if err == nil && (verdict.Action == spec.Escalate || !json.Valid([]byte(verdict.Text))) {
		err = fault.New(fault.Invalid, "A guardrail does not let these arguments through, or they are not JSON. Ask for it in a message.")
	}
	return &event.RequestedCall{Name: asked.Name, Arguments: json.RawMessage(verdict.Text)}, err
}

// standIn gives the thread's next reply without a model, if a requested call says what it is.
func (t *thread) standIn(ctx context.Context) (replied bool, err error) {
	if t.id != event.Main {
		return false, nil
	}
	var reply *model.Reply
	err = t.locked(ctx, func() error {
		if reply = t.state.Requested(); reply != nil {
			t.draft = draft{log: t.runner.Log, thread: t.id, message: t.state.NextMessage(), seen: t.runner.state.Seq, muted: t.muted()}
		}
		return nil
	})
	if reply == nil || err != nil {
		return false, err
	}
	for _, call := range reply.Calls {
		if asked, _ := t.tools.Find(call.Name); asked == nil || !asked.ByPeople {
			return true, fault.New(fault.Invalid, "This agent has no tool %.80q that a person can call.", call.Name)
		}
	}
	return true, t.accept(ctx, reply)
}
