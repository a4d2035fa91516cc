package child

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
)

// Func is a function that runs in a child. Its request and its result cross as JSON, and whatever is large crosses as a stream.
// Declare one as a variable, Register its body in an init function, and Call it.
type Func[Request, Result any] struct {
	Name string        // of its Kind
	Idle time.Duration // as in Kind

	// At a cap the caller is told that Subject, such as "Reading this document", has passed it, and is then given the advice.
	Subject, MemoryAdvice, TimeAdvice string
	// ErrorCode, if set, makes a fault.Error of every error of the body, so that its words may be shown.
	ErrorCode fault.Code
	// Crashed, if set, is the error for a crash or an overflow of the stack, where those are likely to be the input's fault.
	Crashed error
}

// The child asks for each piece of input, so that neither side needs a second goroutine and unread input stays where it is.
const (
	tagRequest = 'q' // to the child: JSON
	tagInput   = 'i' // to the child: a piece, which is empty at the end of that input

	tagMore     = 'm' // the number of an input, in one varint
	tagOutput   = 'o'
	tagProgress = 'p'
	tagFile     = 'n' // its name; tagContent follows
	tagContent  = 'c' // a piece, which is empty at the end of the file
	tagResult   = 'r' // JSON
	tagFailure  = 'f' // a failure as JSON

	pieceSize = 256 << 10
)

// failure is an error on its way to the parent. Without a Code it is not fit to be shown.
type failure struct {
	Code        fault.Code
	Message     string
	OutOfMemory bool
}

func (f failure) err() error {
	switch {
	case f.OutOfMemory:
		return ErrMemory
	case f.Code != "":
		return &fault.Error{Code: f.Code, Message: f.Message}
	}
	return errors.New(f.Message)
}

// Register is the package's Register for a Func. One child serves many calls in turn, from any conversation,
// so body keeps only what is costly to set up. It may return ErrMemory for a cap of its own.
func (f Func[Request, Result]) Register(body func(Request, *Streams) (Result, error)) {
	Register(f.Name, func(parent *Parent) error {
		for {
			if err := f.serve(parent, body); err != nil {
				return err
			}
		}
	})
}

// serve answers one call. Its error is that of the link.
func (f Func[Request, Result]) serve(parent *Parent, body func(Request, *Streams) (Result, error)) error {
	_, message, err := parent.Receive()
	if err != nil {
		return err
	}
	var request Request
	if err := json.Unmarshal(message, &request); err != nil {
		return err
	}
	out := bufio.NewWriterSize(pieceWriter{parent.link, tagOutput}, pieceSize)
	result, err := body(request, &Streams{Out: out, parent: parent})
	err = cmp.Or(err, out.Flush())
	if err == nil {
		return parent.sendJSON(tagResult, result)
	}
	failed := failure{Code: f.ErrorCode, Message: err.Error(), OutOfMemory: errors.Is(err, ErrMemory)}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		failed.Code = known.Code
	}
	return parent.sendJSON(tagFailure, failed)
}

func (p *Parent) sendJSON(tag byte, value any) error {
	message, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return p.Send(tag, message)
}

// Streams are a Call's streams as the body of a Func sees them. Use them from one goroutine.
type Streams struct {
	Out io.Writer

	parent *Parent
	told   time.Time // of progress
}

// Input reads the Call's input of that index. Ask for each only once.
func (s *Streams) Input(index int) io.Reader {
	return &pieceReader{next: func() ([]byte, error) {
		if err := s.parent.Send(tagMore, binary.AppendUvarint(nil, uint64(index))); err != nil {
			return nil, err
		}
		_, piece, err := s.parent.Receive()
		return piece, err
	}}
}

// Progress tells the caller how far the work has come, unless it has just been told.
func (s *Streams) Progress(words string) {
	if time.Since(s.told) >= 200*time.Millisecond {
		s.told = time.Now()
		_ = s.parent.Send(tagProgress, []byte(words)) // the next message fails too
	}
}

// SendFile hands a named output to the Call's File. After an error the body must fail.
func (s *Streams) SendFile(name string, content io.Reader) error {
	link := s.parent.link
	if err := link.write(tagFile, []byte(name)); err != nil {
		return err
	}
	if _, err := io.Copy(pieceWriter{link, tagContent}, content); err != nil {
		return err
	}
	return link.write(tagContent)
}

// pieceWriter writes messages with one tag, none of them empty.
type pieceWriter struct {
	link *link
	tag  byte
}

func (w pieceWriter) Write(p []byte) (n int, err error) {
	for piece := range slices.Chunk(p, pieceSize) {
		if err := w.link.write(w.tag, piece); err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}

// pieceReader joins pieces, up to an empty one.
type pieceReader struct {
	next   func() ([]byte, error)
	unread []byte
	err    error
}

func (r *pieceReader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 && r.err == nil {
		r.unread, r.err = r.next()
	}
	if len(r.unread) == 0 {
		r.err = cmp.Or(r.err, io.EOF)
		return 0, r.err
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
