// Package loop owns a conversation's runs: the commands that start and stop them, the loop that advances
// a thread, and the gate that every tool call passes.
package loop

import (
	"cmp"
	"log/slog"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/harness/sandbox"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Log is a conversation's events, as its one writer sees them. A Runner calls one method at a time.
type Log interface {
	// Replay drops what is not synced, and hands over every event from the first.
	Replay(each func(event.Event)) error
	// Append adds all of events or none, if expected is the last one's Seq. They are not yet durable or published.
	// An Error with a code other than NoSpace is a refusal that leaves the log as it was.
	// After any other error, Append and Sync fail until Replay.
	Append(expected uint64, events ...event.Event) error
	// Sync makes what was appended durable, and then publishes it.
	Sync() error
	// Show publishes a delta.
	Show(event.Delta)
}

// Config is what a Runner needs.
type Config struct {
	Conversation string
	Log          Log
	Files        workspace.Workspace
	Agent        func(AgentRef) (*Agent, error) // asked whenever a run starts or resumes
	MaxUnpacked  int64                          // bytes of one document
	Programs     document.Programs
	Children     *child.Pool
	Interpreter  *sandbox.Interpreter
	Memory       recall.Spaces
	Sources      Sources // may be nil
	// Join, which may be nil, puts a job into the queue. turn is closed once it may work. leave is called once.
	Join func() (turn <-chan struct{}, leave func())
	// MaySpend, which may be nil, is asked before each model call. Its refusal ends the run.
	MaySpend func() error
	// MayRun, which may be nil, is asked before a run resumes, and before each call that has effects beyond the workspace.
	MayRun func() error
	Logger *slog.Logger // nil means slog.Default
}

// Runner is a conversation's one writer. It is safe for concurrent use.
type Runner struct {
	Config
	workers sync.WaitGroup
	reader  *document.Reader

	// mu guards the log, the state and the fields below. Ending a run's context and writing its end
	// happen under it together, so that nothing of a run is recorded after its end.
	mu       sync.Mutex
	state    *fold.State
	run      *run // nil unless a run is advancing
	lazySync *time.Timer
	unsynced bool
	zone     *time.Location // the person's, as it was loaded for zoneName
	zoneName string
	// broken is the storage error since which the state may be ahead of the log.
	broken    error
	reloading bool
	draining  bool
	closed    chan struct{}
}

// Open folds the log. If it ends within a run, the run goes on.
func Open(config Config) (*Runner, error) {
	state, err := load(config.Log.Replay)
	if err != nil {
		return nil, err
	}
	config.Logger = cmp.Or(config.Logger, slog.Default())
	r := &Runner{Config: config, state: state, closed: make(chan struct{})}
	r.reader = r.newReader()
	if err := r.reader.NoticeAll(); err != nil { // a restart may have cut a reading off
		return nil, err
	}
	if r.state.Run == "" {
		return r, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	agent, err := r.Agent(r.agentRef())
	barred := r.mayRun()
	unwritten := r.accountForRestart()
	switch { // if a write fails, retryReload takes over
	case unwritten != nil:
	case barred != nil:
		_ = r.cancel(origin{}, r.explain(barred))
	case err != nil:
		_ = r.failRun(err)
	default:
		r.start(agent)
	}
	return r, nil
}

func (r *Runner) mayRun() error {
	if r.MayRun == nil {
		return nil
	}
	return r.MayRun()
}

// Stop cancels the run, if there is one, for a reason that is not a command of its owner's.
func (r *Runner) Stop(reason string) error {
	return r.exclusively(func() error { return r.cancel(origin{}, reason) })
}

// cancel accepts an idle conversation: the run may have ended while the command was on its way.
func (r *Runner) cancel(from origin, reason string) error {
	if r.state.Run == "" {
		return nil
	}
	return r.endRun(from, &event.RunFinished{Status: event.Cancelled, Error: reason})
}

// Busy reports whether closing would interrupt anything. A run that waits for a person is all in the log.
func (r *Runner) Busy() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.broken != nil || r.reader.Busy() || r.run != nil && (!r.state.Suspended || len(r.run.cells) > 0)
}

// Close halts the run without ending it, so that the next Open resumes it, and waits for its goroutines.
func (r *Runner) Close() error {
	r.mu.Lock()
	close(r.closed)
	r.interrupt()
	r.reader.Stop()
	err := r.sync()
	r.mu.Unlock()
	r.reader.Wait()
	r.workers.Wait()
	return err
}

// interrupt halts the run without ending it, meters the model calls that this cuts off, and returns the run if there was one.
// The caller holds mu, and syncs.
func (r *Runner) interrupt() *run {
	halted := r.run
	if halted == nil {
		return nil
	}
	r.halt()
	for id := range halted.threads {
		if meters := halted.budget.cutOff(id); len(meters) > 0 {
			_ = r.append(origin{thread: id}, meters...) // sync reports it
		}
	}
	return halted
}

func (r *Runner) isClosed() bool { return !isOpen(r.closed) }

func isOpen(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return false
	default:
		return true
	}
}
