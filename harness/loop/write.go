package loop

import (
	"errors"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/model"
)

// Events are synced before anything outside can depend on them: a model call, a tool that is not repeatable,
// the answer to a command. So a quick step costs one commit. syncDelay bounds the wait of any other event.
const syncDelay = 25 * time.Millisecond

// origin is the envelope of some events. The zero value is the main thread, in the present run.
type origin struct {
	thread, run    string
	actor, command string
}

// append adds events to the log and the state. The caller holds mu, as for all methods in this file but retryReload.
func (r *Runner) append(from origin, data ...event.Data) error {
	if r.broken != nil {
		return r.broken
	}
	if from.thread == "" {
		from.thread = event.Main
	}
	if from.run == "" {
		from.run = r.state.Run
	}
	now := time.Now().UTC().Truncate(time.Millisecond)
	events := make([]event.Event, len(data))
	for i, d := range data {
		events[i] = event.Event{
			Seq: r.state.Seq + uint64(i) + 1, Time: now, Data: d,
			Run: from.run, Thread: from.thread, Actor: from.actor, Command: from.command,
		}
	}
	if err := r.Log.Append(r.state.Seq, events...); err != nil {
		if !isRefusal(err) {
			r.breakOff(err)
		}
		return err
	}
	for _, e := range events {
		r.state.Apply(e)
	}
	if !r.unsynced {
		r.unsynced = true
		r.lazySync = time.AfterFunc(syncDelay, func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			_ = r.sync() // if this fails, retryReload takes over
		})
	}
	return r.settle()
}

func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*fault.Error](err)
	return ok && refusal.Code != fault.NoSpace
}

func (r *Runner) sync() error {
	if !r.unsynced {
		return r.broken
	}
	r.unsynced = false
	r.lazySync.Stop()
	err := r.Log.Sync()
	if err != nil {
		r.breakOff(err)
	}
	return err
}

// commit is append and sync.
func (r *Runner) commit(from origin, data ...event.Data) error {
	if err := r.append(from, data...); err != nil {
		return err
	}
	return r.sync()
}

// breakOff stops all work after a storage error, such as a full disk, and leaves the rest to retryReload.
func (r *Runner) breakOff(cause error) {
	r.halt()
	r.broken, r.unsynced = cause, false
	if !r.reloading && !r.isClosed() {
		r.reloading = true
		r.workers.Go(r.retryReload)
	}
}

// retryReload tries until the storage works again, so that nobody has to ask.
func (r *Runner) retryReload() {
	for pause, again := time.Second, true; again; pause = min(2*pause, 15*time.Second) {
		select {
		case <-r.closed:
		case <-time.After(pause):
		}
		r.mu.Lock()
		r.reloading = r.broken != nil && !r.isClosed() && r.reload() != nil
		again = r.reloading
		r.mu.Unlock()
	}
}

// reload goes back to what is durable, and fails the run that the storage error cut off.
func (r *Runner) reload() error {
	cause := r.broken
	state, err := fold.Load(r.Log.Replay)
	if err != nil {
		r.breakOff(cause)
		return err
	}
	r.state, r.broken = state, nil
	if state.Run == "" {
		return nil
	}
	reason := r.explain(cause)
	r.Log.Show(event.Delta{Kind: event.NoticeDelta, Thread: event.Main, Message: state.Main.NextMessage(), Text: reason})
	if err := r.accountForRestart(); err != nil {
		return err
	}
	return r.endRun(origin{}, &event.RunFinished{Status: event.Failed, Error: reason})
}

// explain words an error for the log. One that may hold details of the host goes to the server's log instead.
func (r *Runner) explain(err error) string {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return failure.Message
	}
	if failure, ok := errors.AsType[*model.Error](err); ok {
		return failure.Message
	}
	r.Logger.Error("internal error", "conversation", r.Conversation, "error", err)
	return "Werkbank met an internal error. The server's log has the details."
}
