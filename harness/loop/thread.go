package loop

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/tool"
)

// thread advances one thread of the log. Its state and its draft are guarded by the runner's mu.
type thread struct {
	runner *Runner
	run    *run
	id     string
	model  *Model
	prompt string
	tools  *tool.Set
	state  *fold.Thread
	draft  draft
	system systemPrompt
	// files and worker are those of a sub-agent's task.
	files     []event.Attachment
	worker    *tool.Worker
	enclosure enclosure
	slot      atomic.Bool // whether a sub-agent holds one of the run's slots
	// ceiling, if set, is a window that this thread has had to assume after an overflow.
	ceiling int
}

// newThread needs the runner's mu held.
func (r *Runner) newThread(state *fold.Thread) *thread {
	t := &thread{runner: r, run: r.run, id: state.ID, state: state}
	r.run.threads[t.id] = t
	return t
}

// advance runs the thread to its end. Resuming needs no other path: the next action depends on the log alone.
func (t *thread) advance(ctx context.Context) error {
	for ended := false; !ended; {
		if t.worker != nil {
			if err := t.vet(ctx); err != nil {
				return err
			}
		}
		var action fold.Action
		var titling chan struct{}
		err := t.locked(ctx, func() (err error) {
			switch action = t.state.Next(); action {
			case fold.Finish: // under the same lock, so that no message can come in between and go unanswered
				titling = t.run.titling
				if titling == nil || t.id != event.Main {
					ended, err = t.conclude()
				}
			case fold.GiveUp:
				err = fault.New(fault.Conflict, "%s", t.state.Stuck())
			}
			return err
		})
		switch {
		case err != nil:
		case action == fold.RunCalls:
			err = t.runCalls(ctx)
		case action == fold.AskModel:
			err = t.claimSlot(ctx)
			if err == nil {
				err = t.finishing(ctx, func() error { return t.askModel(ctx) })
			}
		case action == fold.AwaitReview:
			err = t.awaitReview(ctx)
		case !ended && titling != nil:
			t.awaitTitle(ctx, titling)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// complete equips the thread and advances it, with a failure recorded as its end. It fails only if the run is over.
func (t *thread) complete(ctx context.Context, equip func() error) error {
	failure := fault.Recover(equip)
	if failure == nil {
		failure = fault.Recover(func() error { return t.advance(ctx) })
	}
	if failure == nil {
		return nil
	}
	return t.locked(ctx, func() error {
		r := t.runner
		if t.id == event.Main {
			return r.failRun(failure)
		}
		return errors.Join(r.abandon(t.run, t.state), t.append(&event.SubagentFinished{Status: event.Failed, Error: r.explain(failure)}))
	})
}

// locked calls do with the runner's mu held, unless ctx has ended.
func (t *thread) locked(ctx context.Context, do func() error) error {
	t.runner.mu.Lock()
	defer t.runner.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return do()
}

// until calls done with the runner's mu held, and again after each change in the run, until it says so or ctx ends.
func (t *thread) until(ctx context.Context, done func() (bool, error)) error {
	for {
		var changed chan struct{}
		err := t.locked(ctx, func() error {
			isDone, err := done()
			if !isDone {
				changed = t.run.changed
			}
			return err
		})
		if err != nil || changed == nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// append adds events to this thread. The caller holds the runner's mu.
func (t *thread) append(data ...event.Data) error {
	return t.runner.append(origin{thread: t.id}, data...)
}

// record is append for a caller that does not hold the lock.
func (t *thread) record(ctx context.Context, data ...event.Data) error {
	return t.locked(ctx, func() error { return t.append(data...) })
}
