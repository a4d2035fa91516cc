package harness

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/sandbox"
)

// SandboxLimits bound the child processes. A zero field means its default.
type SandboxLimits struct {
	CellMemory int64         // bytes for one scope; 512 MB
	CellTime   time.Duration // of a cell's own computing; 30 s
	CellCalls  int           // tool calls of one cell; 10,000
	Unpacked   int64         // bytes that one document may unpack to; 1 GB
	Memory     int64         // bytes for all children together; half the machine's
}

// Sandbox is the capped child processes in which models' code and the parsers of documents run. They are copies of the running program,
// which this package takes over before main begins. Scopes outlive Runners, so all Runners share one Sandbox.
// It is safe for concurrent use.
type Sandbox struct {
	children    *child.Pool
	interpreter *sandbox.Interpreter
	maxUnpacked int64
}

// NewSandbox starts no process until one is needed.
func NewSandbox(limits SandboxLimits) *Sandbox {
	children := child.NewPool(limits.Memory)
	return &Sandbox{children, sandbox.New(children, sandbox.Limits{Memory: limits.CellMemory, CPU: limits.CellTime, Calls: limits.CellCalls}), cmp.Or(limits.Unpacked, 1<<30)}
}

// Picture renders a page of a PDF, counted from 1, or an image, as PNG or JPEG.
func (s *Sandbox) Picture(ctx context.Context, file event.File, content io.Reader, page int) (mediaType string, data []byte, err error) {
	return document.Picture(ctx, s.children, document.Source{Path: file.Path, Size: file.Size, Content: content}, page)
}

// Forget ends the scopes of a conversation.
func (s *Sandbox) Forget(conversation string) {
	s.interpreter.Drop(sandbox.Scope{Conversation: conversation})
}

// Close ends all children.
func (s *Sandbox) Close() { s.children.Close() }
