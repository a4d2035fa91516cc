package loop

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/werkbank/werkbank/harness/fold"
)

// runCalls passes the last reply's unfinished calls through the gate, side by side unless they touch the same file.
func (t *thread) runCalls(ctx context.Context) error {
	var calls []fold.Call
	err := t.locked(ctx, func() error {
		calls = snapshot(t.state.Unfinished())
		return nil
	})
	if err != nil {
		return err
	}
	budget := fold.ResultBytes(t.model.Window(ctx))
	var order sequencer
	var group errgroup.Group
	for i, logged := range calls {
		p, call := t.admit(ctx, t.tools, &order, logged, budget)
		pass := func() error { return p.passInTurn(ctx, call) }
		if i < len(calls)-1 {
			group.Go(pass)
		} else if err := pass(); err != nil { // most replies have one call, which needs no goroutine
			return errors.Join(err, group.Wait())
		}
	}
	return group.Wait()
}

// snapshot copies calls, so that what they are can be read without the runner's mu.
func snapshot(calls []*fold.Call) []fold.Call {
	copies := make([]fold.Call, len(calls))
	for i, call := range calls {
		copies[i] = *call
	}
	return copies
}
