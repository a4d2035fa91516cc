package tool

import (
	"context"
	"encoding/json"
	"errors"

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
	// Delegate runs a sub-agent and returns its summary, which satisfies schema if there is one. The type may be empty.
	Delegate(ctx context.Context, subagentType, description string, schema json.RawMessage) (string, error)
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
