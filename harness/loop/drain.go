package loop

import (
	"context"
	"errors"
)

var errDraining = errors.New("the runner is draining")

// finishing runs work that a restart would waste or leave in doubt: a model's step, or a call that cannot be repeated.
// Once the runner is draining, none begins.
func (t *thread) finishing(ctx context.Context, work func() error) error {
	err := t.until(ctx, func() (bool, error) { return t.beginFinishing(), nil })
	if err != nil {
		return err
	}
	defer t.countFinishing(-1)
	return work()
}

// beginFinishing reports whether work may begin, and counts it if so. The caller holds the runner's mu.
func (t *thread) beginFinishing() bool {
	if !t.runner.draining {
		t.run.finishing++
	}
	return !t.runner.draining
}

// resumeFinishing is beginFinishing for work that has rested. It takes the runner's mu itself.
func (t *thread) resumeFinishing() bool {
	t.runner.mu.Lock()
	defer t.runner.mu.Unlock()
	return t.beginFinishing()
}

func (t *thread) countFinishing(change int) {
	r := t.runner
	r.mu.Lock()
	defer r.mu.Unlock()
	t.run.finishing += change
	if r.draining {
		t.run.wake()
	}
}

// Drain lets the steps and calls that are under way finish, and begins no others. It returns once they have, or ctx ends.
// Only Close should follow.
func (r *Runner) Drain(ctx context.Context) {
	for ctx.Err() == nil {
		r.mu.Lock()
		run := r.run
		r.draining = true
		if run == nil || run.finishing == 0 || r.state.Suspended {
			r.mu.Unlock()
			return
		}
		changed := run.changed
		r.mu.Unlock()
		select {
		case <-changed:
		case <-run.ctx.Done():
		case <-ctx.Done():
		}
	}
}
