package loop

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/text"
)

const maxLoggedString = 500

// shortened keeps the arguments of a call from code small in the log. What a file was given is in the workspace.
func shortened(arguments json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if len(arguments) <= 2*maxLoggedString {
		return arguments
	}
	shorten := func(value json.RawMessage) json.RawMessage {
		if len(value) <= maxLoggedString {
			return value
		}
		var s string
		if json.Unmarshal(value, &s) != nil {
			s = string(value)
		}
		short, _ := json.Marshal(text.Clip(s, maxLoggedString)) // a string always encodes
		return short
	}
	if json.Unmarshal(arguments, &fields) != nil {
		return shorten(arguments)
	}
	for name, value := range fields {
		fields[name] = shorten(value)
	}
	short, _ := json.Marshal(fields) // it has just been decoded
	return short
}

var errNeverRan = fault.New(fault.Unavailable, "The cell ended before this call did anything.")

// recoverCell ends a cell whose child went with an earlier process. Its sub-agents go on from the log first.
func (p *passage) recoverCell(ctx context.Context) error {
	if err := p.endCutOff(ctx); err != nil {
		return err
	}
	return p.failCell(ctx, "The cell was interrupted, by a restart or by a long wait for a person, and was not run again."+scopeLost)
}

// endCutOff gives an outcome to each unfinished call below this one.
func (p *passage) endCutOff(ctx context.Context) error {
	t := p.thread
	var calls []fold.Call
	err := t.locked(ctx, func() error {
		calls = snapshot(t.state.Call(p.call.ID).Unfinished())
		return nil
	})
	if err != nil {
		return err
	}
	t.yieldSlot()
	var group sync.WaitGroup
	for _, call := range calls {
		group.Go(func() {
			nested, out := &passage{thread: t, call: call}, outcome{failure: errUnknownOutcome}
			if call.Child != nil && call.Child.Task.Worker {
				p.finishHelper(ctx, call)
				return
			} else if call.Child != nil {
				report, err := t.await(ctx, call.Child, nil, false)
				out.result.Text, out.failure = report.Text, err
			} else if len(call.Nested) > 0 {
				_ = nested.endCutOff(ctx) // it fails only once the run is over
			} else if known, err := t.tools.Find(call.Name); err == nil && known.Repeatable {
				out.failure = errNeverRan
			}
			if ctx.Err() == nil {
				_, _ = nested.record(ctx, boundCall{}, out) // if the run is over, failCell says so
			}
		})
	}
	group.Wait()
	return nil
}

// finishHelper runs the tool again that this call's own has called, since only that knows what to make of its worker's reply.
func (p *passage) finishHelper(ctx context.Context, logged fold.Call) {
	t, callable := p.thread, p.thread.tools
	if caller, err := callable.Find(p.call.Name); err == nil {
		callable = callable.With(caller.Helpers)
	}
	helper, call := t.admit(ctx, callable, new(sequencer), logged, 0)
	_ = helper.passInTurn(ctx, call) // it fails only once the run is over
}

// completedCall is a line of the file that a failed cell leaves.
type completedCall struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Output    string          `json:"output,omitempty"`
	Error     string          `json:"error,omitempty"`
}

// failCell makes a cell's failure. If its calls did more than read, it says what they did, so that nothing is done twice.
func (p *passage) failCell(ctx context.Context, cause string) error {
	t := p.thread
	var lines bytes.Buffer
	var reports []string
	calls, effects, undone := 0, 0, 0
	err := t.locked(ctx, func() error {
		for _, call := range t.state.Call(p.call.ID).Nested {
			outcome := call.Outcome
			calls++
			if outcome.Output != "" || outcome.Error == errUnknownOutcome.Error() {
				effects++
			}
			if outcome.Error == errNeverRan.Error() {
				undone++
			}
			if call.Child != nil {
				task := text.Head(call.Child.Task.Description, 100)
				reports = append(reports, fmt.Sprintf("\n- %s: %s%s", task, outcome.Output, outcome.Error))
			}
			line, err := text.Marshal(completedCall{call.Name, json.RawMessage(call.Arguments), outcome.Output, outcome.Error})
			if err != nil {
				return err
			}
			lines.Write(append(line, '\n'))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if effects > 0 {
		file, err := t.stageText(fmt.Sprintf("%scalls-%s.jsonl", fold.HistoryFolder, fingerprint(lines.String())), lines.String())
		if err == nil {
			err = t.record(ctx, file)
		}
		if err == nil {
			cause += fmt.Sprintf("\n[What its tool calls did stands; do not repeat them. "+
				"All %d are listed with their outcomes in %s.]", calls, file.Path)
		} else {
			cause += fmt.Sprintf("\n[What its %d tool calls did stands; do not repeat them.]", calls)
		}
	}
	if undone > 0 {
		cause += fmt.Sprintf("\n[%d of its calls never ran, and are still to do.]", undone)
	}
	if len(reports) > 0 {
		cause += "\nIts sub-agents reported:" + strings.Join(reports, "")
	}
	return fault.New(fault.Invalid, "%s", cause)
}
