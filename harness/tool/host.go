package tool

import (
	"context"
	"errors"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/workspace"
)

// ErrNotKept is Amend's refusal of a library's document.
var ErrNotKept = errors.New("a library's document is not amended")

// Host is what the loop does for one call. Each method finds in the log what the call had done before
// a restart, and goes on from there. So a tool that does nothing else is repeatable.
type Host interface {
	// Call passes a call of another tool through the gate, and returns its text or its failure. The key names it among
	// this call's own: one that the log has goes on from there, and one that has an outcome is never run again.
	// It may be called concurrently. Once the call has begun it goes on though ctx ends, and Run must wait for it.
	// The caller's Touches must cover those of its calls.
	Call(ctx context.Context, key, name string, arguments any) (string, error)
	// Delegate runs a sub-agent to its end. Delegated reports whether the call has begun one before a restart, which Delegate goes on with.
	Delegate(ctx context.Context, task Task) (Report, error)
	Delegated() bool
	// Spent returns the refusal of the limit that the run has reached, or nil.
	Spent() error
	// Replay hands over the log's events from the first, for a tool that keeps its state there. each must not call the Host.
	Replay(ctx context.Context, each func(event.Event)) error
	// Record appends to that state before the call ends. After a restart, the tool finds it in the log.
	Record(ctx context.Context, data ...event.Data) error
	// Cite looks citations up, as those of a reply are.
	Cite(ctx context.Context, links []cite.Link) ([]event.Citation, error)
	// Ask waits for a person's answer, for as long as it takes.
	Ask(ctx context.Context, request event.InputRequested) (*event.InputAnswered, error)
	// Evaluate runs a cell in the thread's scope and returns what it printed. No cell is ever run twice.
	Evaluate(ctx context.Context, code string) (string, error)
	// Text returns what a file reads as: itself, or else a document's text under its path, with its reading.
	// It waits for the extraction. A document that cannot be read is an Invalid error.
	Text(ctx context.Context, file event.File) (event.File, *event.FileRead, error)
	// Search ranks the passages of the workspace and its libraries. It waits for the workspace's own documents to be read.
	Search(ctx context.Context, query workspace.Query) (workspace.Found, error)
	// Consult makes one model call apart from the thread's context.
	Consult(ctx context.Context, system string, message *model.Message) (*model.Reply, error)
	// Window is the tokens that the model takes.
	Window(ctx context.Context) int
	// Amend records what change makes of a document's latest reading, unless that is nil. Changes run one at a time.
	Amend(ctx context.Context, file event.File, change func(text event.File, reading event.FileRead) (*event.FileRead, error)) error
}
