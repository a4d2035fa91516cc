// Package sandbox runs a model's JavaScript in capped child processes, with one persistent scope to a thread.
// interpreter.go, drive.go and calls.go are the server's side: scopes, limits and the way to the tools. protocol.go has
// the messages between the two sides. The rest runs in the child: goja, the cell's event loop and the globals.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/child"
)

// Limits apply to each cell. A zero field means its default.
type Limits struct {
	Memory int64         // bytes for its whole scope; 512 MB
	CPU    time.Duration // of its own computing; 30 s
	Calls  int           // of tools; 10,000
}

// Scope names one persistent set of variables. It is kept until it has been
// idle for 15 minutes or is evicted.
type Scope struct{ Conversation, Thread string }

// Cell is one piece of code and its way to the tools.
type Cell struct {
	Code  string
	Tools []string // the names in `tools`
	// Exact are those of Tools whose integers may be ids: a long one arrives as a BigInt, and is refused as a number.
	Exact []string

	// Call is invoked from one goroutine, in the order of the calls, never after
	// Eval has returned, and must not block. arguments is JSON. The host calls
	// deliver exactly once, from any goroutine; it blocks until the result is
	// written to the child, or returns at once if the cell is over. value is JSON;
	// if failure is not empty the promise rejects with an Error of that message.
	// A cell that hits a limit ends with calls outstanding, for the host to cancel.
	Call func(name, arguments string, deliver func(value []byte, failure string))

	// Queued may be nil. It is called, once at most, if the cell has to wait for
	// room before it begins.
	Queued func()

	// Awaiting may be nil. It is told the number of outstanding calls whenever only
	// one of their results can wake the code, and 0 when the code goes on.
	Awaiting func(calls int)
}

// Outcome is what a cell came to.
type Outcome struct {
	Output string // the console's output, then the last expression's value
	Error  string // the exception and its line, or the limit that was hit
	Fresh  bool   // the cell began in a new scope
	Lost   bool   // the scope did not survive the cell
}

// Interpreter holds the scopes. It is safe for concurrent use.
type Interpreter struct {
	children *child.Pool
	limits   Limits
	kind     child.Kind

	mu     sync.Mutex
	scopes map[Scope]*slot
}

// slot is a scope's place. Its fields are guarded by the interpreter's lock.
type slot struct {
	child   *child.Child  // nil until one has started
	running chan struct{} // nil between cells; closed when the cell ends
}

// New makes an interpreter, which starts no child until it is used and ends
// with the pool.
func New(children *child.Pool, limits Limits) *Interpreter {
	limits = Limits{cmp.Or(limits.Memory, 512<<20), cmp.Or(limits.CPU, 30*time.Second), cmp.Or(limits.Calls, 10_000)}
	return &Interpreter{
		children: children,
		limits:   limits,
		kind:     child.Kind{Name: kindName, Memory: limits.Memory, Idle: 15 * time.Minute},
		scopes:   map[Scope]*slot{},
	}
}

// Eval runs a cell, after any other of the same scope. It returns an error only
// if no child could start, or if ctx ended, which loses the scope of a cell
// that had its turn.
func (in *Interpreter) Eval(ctx context.Context, scope Scope, cell Cell) (Outcome, error) {
	place, err := in.enter(ctx, scope)
	if err != nil {
		return Outcome{}, err
	}
	defer in.leave(scope, place)
	process, fresh, err := in.process(ctx, scope, place, cell.Queued)
	if err != nil {
		return Outcome{Lost: true}, err
	}
	stop := context.AfterFunc(ctx, process.Kill)
	outcome := drive(ctx, process, in.limits, cell)
	outcome.Fresh = fresh
	if !stop() || ctx.Err() != nil {
		outcome.Error, outcome.Lost, err = "", true, ctx.Err()
	}
	if outcome.Lost {
		process.Kill()
	} else {
		process.Rest()
	}
	if fresh && err == nil {
		in.children.Warm(in.kind)
	}
	return outcome, err
}

// Drop forgets a scope, or all of a conversation's if Thread is empty. A cell
// that is running there ends as lost.
func (in *Interpreter) Drop(scope Scope) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for held, place := range in.scopes {
		if place.child != nil && (held == scope || scope.Thread == "" && held.Conversation == scope.Conversation) {
			place.child.Kill()
		}
	}
}

func (in *Interpreter) enter(ctx context.Context, scope Scope) (*slot, error) {
	for {
		in.mu.Lock()
		place := in.scopes[scope]
		if place == nil {
			place = &slot{}
			in.scopes[scope] = place
		}
		running := place.running
		if running == nil {
			place.running = make(chan struct{})
			in.mu.Unlock()
			return place, nil
		}
		in.mu.Unlock()
		select {
		case <-running:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (in *Interpreter) leave(scope Scope, place *slot) {
	in.mu.Lock()
	defer in.mu.Unlock()
	close(place.running)
	place.running = nil
	if place.child == nil {
		delete(in.scopes, scope)
	}
}

// process wakes the scope's child, or starts one if that is gone.
func (in *Interpreter) process(ctx context.Context, scope Scope, place *slot, queued func()) (process *child.Child, fresh bool, err error) {
	if queued != nil {
		queued = sync.OnceFunc(queued)
	}
	in.mu.Lock()
	process = place.child
	in.mu.Unlock()
	if process != nil {
		if err := process.Resume(ctx, queued); !errors.Is(err, child.ErrKilled) {
			return process, false, err
		}
	}
	if process, err = in.children.Start(ctx, in.kind, queued); err != nil {
		return nil, false, err
	}
	in.mu.Lock()
	place.child = process
	in.mu.Unlock()
	go in.forget(scope, place, process)
	return process, true, nil
}

func (in *Interpreter) forget(scope Scope, place *slot, process *child.Child) {
	<-process.Done()
	in.mu.Lock()
	defer in.mu.Unlock()
	if place.child != process {
		return
	}
	place.child = nil
	if place.running == nil {
		delete(in.scopes, scope)
	}
}
