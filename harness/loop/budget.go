package loop

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/spec"
)

// budget is the part of a run's spending that lives in memory. The runner's mu guards it, and is held for the methods here.
type budget struct {
	// calls are those under way, and their threads. Each meter says what its call counts for if it is cut off now.
	calls map[*event.ModelCalled]string
	// excess is the provider's count for each token that we estimated, if it was more. longest is the longest reply so far.
	excess  float64
	longest int
	// reached is the limit that ends the run. The calls that are under way by then are let finish.
	reached  *measure
	deadline *time.Timer
}

// measure is one limit, and what counts against it.
type measure struct {
	name, unit  string
	used, limit float64
	cause       error // set for one that a new run would not lift
}

func measures(l spec.Limits, spent fold.Spent) []measure {
	return slices.DeleteFunc([]measure{
		{"model_calls", "model calls", float64(spent.ModelCalls), float64(l.ModelCalls), nil},
		{"tokens", "tokens", float64(spent.Tokens), float64(l.Tokens), nil},
		{"cost", "in cost", spent.Cost, l.Cost, nil},
		{"minutes", "minutes", spent.Worked.Minutes(), l.Minutes, nil},
	}, func(m measure) bool { return m.limit == 0 })
}

func limitPassed(l spec.Limits, spent fold.Spent) *measure {
	for _, m := range measures(l, spent) {
		if m.used > m.limit {
			return &m
		}
	}
	return nil
}

// limitTooLowFor returns the limit that one call would pass by itself, if there is one.
func limitTooLowFor(l spec.Limits, call *event.ModelCalled) *measure {
	var alone fold.Spent
	alone.Add(call)
	m := limitPassed(l, alone)
	if m != nil {
		m.cause = fault.New(fault.TooLarge, "The run has reached its limit of %s %s: one step alone needs about %s, so it cannot go on. "+
			"An administrator can raise limits.%s in the agent's definition.", figure(m.limit), m.unit, figure(m.used), m.name)
	}
	return m
}

// tooLow reports whether the limit was passed by a single step.
func (m *measure) tooLow() bool { return m.cause != nil && m.limit > 0 }

func (m *measure) refusal() error {
	if m.cause != nil {
		return m.cause
	}
	return fault.New(fault.TooLarge, "The run has reached its limit of %s %s.", figure(m.limit), m.unit)
}

func figure(x float64) string {
	if x >= 100 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}

// spent is what the run has used by now, and would have used after some more calls.
func (r *Runner) spent(more ...*event.ModelCalled) fold.Spent {
	spent := r.state.Spent
	if r.state.Working() {
		spent.Worked += time.Since(spent.Last)
	}
	for _, call := range more {
		spent.Add(call)
	}
	return spent
}

func (b *budget) underWay() []*event.ModelCalled { return slices.Collect(maps.Keys(b.calls)) }

func (b *budget) idle() bool {
	return !slices.ContainsFunc(b.underWay(), func(call *event.ModelCalled) bool { return call.Purpose != "title" })
}

// shortReply is the tokens of a reply that there must be room for.
const shortReply = 100

// reserve waits until a call fits the budget, and enters it as under way, with the tokens that are set aside for its reply.
// It takes the runner's mu itself.
func (t *thread) reserve(ctx context.Context, c modelCall) (meter *event.ModelCalled, reply int, err error) {
	r, b, limits := t.runner, &t.run.budget, t.run.agent.Limits
	err = t.until(ctx, func() (bool, error) {
		reply = max(b.longest, shortReply)
		meter = t.estimate(c, reply)
		if c.Purpose != "title" {
			least := t.estimate(c, shortReply)
			if b.reached == nil && c.Purpose == "step" {
				b.reached = limitTooLowFor(limits, least)
			}
			if b.reached == nil {
				b.reached = limitPassed(limits, r.spent(least))
			}
			if b.reached == nil && r.MaySpend != nil {
				if err := r.sync(); err != nil { // so that the last call has been counted
					return true, err
				} else if err := r.MaySpend(); err != nil {
					b.reached = &measure{name: "quota", cause: err}
				}
			}
			if b.reached != nil {
				return true, b.reached.refusal()
			}
			if limitPassed(limits, r.spent(append(b.underWay(), meter)...)) != nil {
				if !b.idle() {
					return false, nil // the others may take less than is set aside for them
				}
				meter, reply = least, shortReply
			}
		}
		if t.run.agent.Budgeted {
			started := event.ModelStarted(*meter)
			meter.Started = r.state.Seq + 1
			if err := t.append(&started); err != nil {
				return true, err
			}
		}
		b.calls[meter] = t.id
		return true, r.sync()
	})
	return meter, reply, err
}

// stopIfSpent ends a run that has reached a limit, once its calls are in. It is for work that would go on without a model call of its own.
func (t *thread) stopIfSpent(ctx context.Context) error {
	b := &t.run.budget
	return cmp.Or(t.until(ctx, func() (bool, error) {
		if b.reached == nil || !b.idle() {
			return b.reached == nil, nil
		}
		return true, t.runner.failRun(nil)
	}), ctx.Err())
}

// Spent implements tool.Host.
func (p *passage) Spent() error {
	r := p.thread.runner
	r.mu.Lock()
	defer r.mu.Unlock()
	if reached := p.thread.run.budget.reached; reached != nil {
		return reached.refusal()
	}
	return nil
}

// warn tells the thread, once, that few calls like its next one are left.
func (t *thread) warn(next *event.ModelCalled) (warned bool, err error) {
	r, limits := t.runner, t.run.agent.Limits
	if t.state.Warned || t.worker != nil { // a worker has nothing to wrap up
		return false, nil
	}
	steps := float64(1 + 2*len(t.run.threads)) // each may have to save its work, and then to answer
	each := map[string]float64{"model_calls": 1, "tokens": float64(next.EstimatedTokens), "cost": next.EstimatedCost}
	for _, m := range measures(limits, r.spent(t.run.budget.underWay()...)) {
		margin := m.limit / 5
		if size, counted := each[m.name]; counted {
			margin = max(steps*size, min(m.limit/10, 20*size))
		}
		if left := math.Max(m.limit-m.used, 0); left <= margin {
			words := fmt.Sprintf("%s of its %s %s", figure(left), figure(m.limit), m.unit)
			return true, t.append(&event.BudgetWarned{Limit: m.name, Left: words})
		}
	}
	return false, nil
}

// watchTime ends the run once its minutes are up, whatever it is doing then. In a long silence it notes the time,
// which a crash would otherwise leave uncounted.
func (r *Runner) watchTime() {
	run := r.run
	minutes := run.agent.Limits.Minutes
	if run.budget.deadline != nil {
		run.budget.deadline.Stop()
	}
	if minutes == 0 || !r.state.Working() {
		return
	}
	allowed := time.Duration(minutes * float64(time.Minute))
	run.budget.deadline = time.AfterFunc(min(allowed-r.spent().Worked, max(allowed/20, time.Second)), func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.run != run {
			return
		}
		if r.spent().Worked < allowed {
			_ = r.append(origin{}, &event.RunClocked{}) // if this fails, retryReload takes over
			return
		}
		run.budget.reached = &measure{name: "minutes", unit: "minutes", limit: minutes}
		_ = r.failRun(nil) // if this fails, retryReload takes over
	})
}

// accountForRestart leaves the time that the server was down out of the run's, and meters the calls that were cut off.
func (r *Runner) accountForRestart() error {
	if r.state.Working() && time.Since(r.state.Spent.Last) > time.Second {
		if err := r.append(origin{}, &event.RunRestarted{}); err != nil {
			return err
		}
	}
	for _, seq := range slices.Sorted(maps.Keys(r.state.Calling)) {
		e := r.state.Calling[seq]
		meter := event.ModelCalled(*e.Data.(*event.ModelStarted))
		meter.Started, meter.Failure = seq, event.Broken
		if err := r.append(origin{thread: e.Thread}, &meter); err != nil {
			return err
		}
	}
	return nil
}

// cutOff returns the meters of a thread's calls, which will not be waited for.
func (b *budget) cutOff(thread string) (meters []event.Data) {
	for meter, caller := range b.calls {
		if caller == thread {
			delete(b.calls, meter)
			meter.Failure = event.Broken
			meters = append(meters, meter)
		}
	}
	return meters
}
