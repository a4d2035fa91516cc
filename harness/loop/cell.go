package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/sandbox"
	"github.com/werkbank/werkbank/harness/tool"
)

const (
	// patience is how long a cell's child is kept while all that it waits for is a person.
	patience = 5 * time.Minute
	// briefCalls bounds the results of file tools that one cell holds in the server's memory.
	briefCalls = 4
	// outsideCalls bounds the requests that one cell has open at other services.
	outsideCalls = 32
)

// cell is a call of eval whose code is running.
type cell struct {
	*passage
	tools *tool.Set
	// code ends when the code does. Its calls that have begun go on under the run's context.
	code           context.Context
	interrupt      context.CancelFunc
	order          sequencer
	made           int
	calls          sync.WaitGroup
	brief, outside chan struct{}

	// The runner's mu guards these.
	state *fold.Call
	timer *time.Timer
	notes cellNotes
}

// Evaluate implements tool.Host.
func (p *passage) Evaluate(ctx context.Context, code string) (string, error) {
	t, r := p.thread, p.thread.runner
	if hasBegun(p.call, tool.Traits{}) {
		return "", p.recoverCell(ctx)
	}
	c := &cell{
		passage: p, tools: t.tools.Without(func(t *tool.Tool) bool { return t.DirectOnly }),
		brief: make(chan struct{}, briefCalls), outside: make(chan struct{}, outsideCalls),
	}
	c.notes = cellNotes{}
	c.code, c.interrupt = context.WithCancel(ctx)
	defer c.interrupt()
	var hadScope bool
	err := t.locked(ctx, func() error {
		c.state, hadScope, t.run.cells[c] = t.state.Call(p.call.ID), t.state.Used(p.call.Name), struct{}{}
		c.state.Live = true
		return r.sync() // so that a crash cannot make it run again
	})
	if err != nil {
		return "", err
	}
	outcome, err := r.Interpreter.Eval(c.code, sandbox.Scope{Conversation: r.Conversation, Thread: t.id}, sandbox.Cell{
		Code: code, Tools: c.tools.Names(),
		Exact: c.tools.Without(func(t *tool.Tool) bool { return !t.SendsOut }).Names(),
		Call:  func(name, arguments string, deliver func([]byte, string)) { c.dispatch(ctx, name, arguments, deliver) },
		Awaiting: func(calls int) {
			_ = t.locked(ctx, func() error { c.state.Awaited = calls; return r.settle() }) // it fails only once the run is over
		},
		Queued: func() { t.notify(ctx, "This code has had to wait for memory.") },
	})
	interrupted := err != nil && c.code.Err() != nil
	c.interrupt()
	r.mu.Lock()
	delete(t.run.cells, c)
	c.waiting(false)
	c.state.Live = false
	_ = r.settle() // if this fails, retryReload takes over
	r.mu.Unlock()
	t.notify(ctx, "")
	c.calls.Wait()

	var words []string
	if outcome.Fresh && hadScope {
		words = append(words, "[This cell ran in a new scope: variables of earlier cells were lost, "+
			"through a limit, idleness, a restart or a rewind. Files are kept.]")
	}
	notes := c.notes.text(c.budget / 2)
	if len(outcome.Output)+len(outcome.Error)+len(notes) > c.budget && notes != "" { // of a long result, mostly the start is shown
		words = append(words, notes, outcome.Output)
	} else {
		words = append(words, outcome.Output, notes)
	}
	switch {
	case interrupted:
		return "", p.failCell(ctx, "The cell was interrupted, as it had waited five minutes for a person."+scopeLost)
	case err != nil:
		return "", err
	case outcome.Error == "":
		return strings.TrimSpace(strings.Join(words, "\n")), nil
	case outcome.Lost:
		outcome.Error += scopeLost
	}
	if before := strings.TrimSpace(strings.Join(words, "\n")); before != "" {
		outcome.Error += "\nOutput before that:\n" + before
	}
	return "", p.failCell(ctx, outcome.Error)
}

const scopeLost = " Its scope is lost, with all variables; files are kept."

// waiting starts or stops the cell's patience.
func (c *cell) waiting(blocked bool) {
	if blocked && c.timer == nil {
		c.timer = time.AfterFunc(patience, c.interrupt)
	} else if !blocked && c.timer != nil {
		c.timer.Stop()
		c.timer = nil
	}
}

// dispatch passes a call from code through the gate.
func (c *cell) dispatch(ctx context.Context, name, arguments string, deliver func(value []byte, failure string)) {
	c.made++
	logged := fold.Call{Call: event.Call{ID: fmt.Sprintf("%s.%d", c.call.ID, c.made), Name: name, Arguments: arguments}, Parent: c.call.ID}
	p, call := c.thread.admit(c.code, c.tools, &c.order, logged, c.budget)
	p.fromCode, p.withinCode = true, true
	c.calls.Go(func() {
		p.turn.wait()
		if call.access().Brief() {
			c.brief <- struct{}{}
			defer func() { <-c.brief }()
		} else if call.refusal == nil && call.tool.SendsOut {
			c.outside <- struct{}{}
			defer func() { <-c.outside }()
		}
		var out outcome
		err := c.code.Err()
		if err == nil {
			out, err = p.pass(ctx, call)
		}
		p.turn.leave()
		if err == nil && out.failure == nil && len(out.result.Notes) > 0 {
			err = c.thread.locked(ctx, func() error { c.notes.add(name, out.result.Notes); return nil })
		}
		if err != nil {
			deliver(nil, "The cell is over.")
		} else {
			deliver(c.thread.runner.forCode(out))
		}
	})
}

func (r *Runner) forCode(out outcome) (value []byte, failure string) {
	if out.failure != nil {
		return nil, r.explain(out.failure)
	}
	if out.result.Value == nil {
		out.result.Value = out.result.Text
	}
	value, err := json.Marshal(out.result.Value)
	if err != nil {
		return nil, r.explain(err)
	}
	return value, ""
}
