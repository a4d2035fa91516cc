package harness

import (
	"cmp"
	"context"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/sandbox"
	"github.com/werkbank/werkbank/harness/workspace"
)

// SandboxLimits bound the child processes. A zero field means its default.
type SandboxLimits struct {
	Cell     sandbox.Limits
	Unpacked int64 // bytes that one document may unpack to; 1 GB
	Memory   int64 // bytes for all children together; half the machine's
}

// Sandbox is the capped child processes in which models' code and the parsers of documents run.
// They are copies of the running program, which this package takes over before main begins.
// Scopes outlive Runners, so all Runners share one Sandbox. It is safe for concurrent use.
type Sandbox struct {
	Children    *child.Pool
	Programs    document.Programs
	interpreter *sandbox.Interpreter
	maxUnpacked int64
}

// NewSandbox starts no process until one is needed.
func NewSandbox(limits SandboxLimits, programs document.Programs) *Sandbox {
	children := child.NewPool(limits.Memory)
	return &Sandbox{children, programs, sandbox.New(children, limits.Cell), cmp.Or(limits.Unpacked, 1<<30)}
}

// Forget ends the scopes of a conversation.
func (s *Sandbox) Forget(conversation string) {
	s.interpreter.Drop(sandbox.Scope{Conversation: conversation})
}

// Close ends all children.
func (s *Sandbox) Close() { s.Children.Close() }

// NewReader returns a reader of documents for files that belong to no run.
func (s *Sandbox) NewReader(files workspace.Workspace, commit func(context.Context, ...event.Data) error) *document.Reader {
	return document.NewReader(document.ReaderConfig{
		Files: files, Children: s.Children, MaxUnpacked: s.maxUnpacked, Programs: s.Programs, Commit: commit,
	})
}
