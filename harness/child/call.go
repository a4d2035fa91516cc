package child

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// Call is the caps and the streams of one call of a Func. Only Memory is needed. The streams are used on the caller's goroutine.
type Call struct {
	Memory int64         // only a child with the same cap is reused, so keep to few sizes
	Time   time.Duration // not counting the wait for room; zero means no cap

	Inputs   []Input
	Out      io.Writer // after an error it may hold a part of the output
	Progress func(words string)
	File     func(name string, content io.Reader) error // need not read all of the content
}

// Input is a stream in pieces. A piece need only be valid until the next is asked for.
type Input = iter.Seq2[[]byte, error]

// InputFrom reads an Input from r.
func InputFrom(r io.Reader) Input {
	return func(yield func([]byte, error) bool) {
		buffer := make([]byte, pieceSize)
		for {
			n, err := io.ReadAtLeast(r, buffer, 1)
			if errors.Is(err, io.EOF) || !yield(buffer[:n], err) || err != nil {
				return
			}
		}
	}
}

var errTime = errors.New("the child process ran out of time")

// Call runs the function in a child, and keeps the child warm for the next call. If ctx ends, the child is killed.
// The error is that of ctx, of one of the streams or of the body, a fault.Error that names a cap, or the cause of the child's death.
func (f Func[Request, Result]) Call(ctx context.Context, pool *Pool, request Request, call Call) (result Result, err error) {
	message, err := json.Marshal(request)
	if err != nil {
		return result, err
	}
	c, err := pool.Start(ctx, Kind{f.Name, call.Memory, f.Idle}, func() { call.progress("Waiting for memory") })
	if err != nil {
		return result, err
	}
	message, err = c.call(ctx, message, call)
	if err != nil {
		return result, f.explain(err, call)
	}
	err = json.Unmarshal(message, &result)
	return result, err
}

func (f Func[Request, Result]) explain(err error, call Call) error {
	switch {
	case f.Crashed != nil && (errors.Is(err, errCrashed) || errors.Is(err, ErrStack)):
		slog.Warn("a child process crashed", "kind", f.Name, "error", err)
		return f.Crashed
	case errors.Is(err, ErrMemory), errors.Is(err, ErrStack):
		return fault.New(fault.TooLarge, "%s needs more than the memory limit of %s. %s", f.Subject, text.Size(call.Memory), f.MemoryAdvice)
	case errors.Is(err, errTime):
		limit := call.Time.String()
		if call.Time%time.Minute == 0 {
			limit = english.Plural(int(call.Time.Minutes()), "minute", "")
		}
		return fault.New(fault.TooLarge, "%s was stopped at the time limit of %s. %s", f.Subject, limit, f.TimeAdvice)
	}
	return err
}

func (c Call) progress(words string) {
	if c.Progress != nil {
		c.Progress(words)
	}
}

// call sends a request and returns the result. It ends the child's work, with Release if the child has had its last word.
func (c *Child) call(ctx context.Context, request []byte, call Call) (result []byte, err error) {
	if call.Time > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, call.Time, errTime)
		defer cancel()
	}
	x := exchange{Call: call, child: c}
	for _, input := range call.Inputs {
		next, stop := iter.Pull2(input)
		defer stop()
		x.inputs = append(x.inputs, next)
	}
	stop := context.AfterFunc(ctx, c.Kill)
	result, err = x.run(request)
	if stop() && x.over {
		c.Release()
		return result, err
	}
	c.Kill()
	if errors.Is(context.Cause(ctx), errTime) {
		return nil, errTime
	}
	return nil, cmp.Or(ctx.Err(), err)
}

// exchange is the parent's side of a call.
type exchange struct {
	Call
	child  *Child
	inputs []func() ([]byte, error, bool)
	over   bool // the child has sent its result or its failure
}

func (x *exchange) run(request []byte) (result []byte, err error) {
	if err := x.child.Send(tagRequest, request); err != nil {
		return nil, err
	}
	for {
		tag, body, err := x.receive()
		if err == nil && tag == tagFile && x.File != nil {
			err = x.receiveFile(string(body))
		}
		if err != nil || tag == tagResult {
			return body, err
		}
	}
}

// receive serves the child until it sends its result or something of a file. The child's failure is an error.
func (x *exchange) receive() (tag byte, body []byte, err error) {
	for {
		tag, body, err := x.child.Receive()
		if err != nil {
			return 0, nil, err
		}
		x.over = tag == tagResult || tag == tagFailure
		switch tag {
		case tagResult, tagFile, tagContent:
			return tag, body, nil
		case tagFailure:
			var failed failure
			if err := json.Unmarshal(body, &failed); err != nil {
				return 0, nil, err
			}
			err = failed.err()
		case tagMore:
			index, _ := binary.Uvarint(body)
			err = x.feed(index)
		case tagProgress:
			x.progress(string(body))
		case tagOutput:
			if x.Out != nil {
				_, err = x.Out.Write(body)
			}
		default:
			err = fmt.Errorf("the child process sent the unknown message %q", tag)
		}
		if err != nil {
			return 0, nil, err
		}
	}
}

// feed sends the next piece of an input. An input that was not given is empty.
func (x *exchange) feed(index uint64) error {
	var piece []byte
	for more := index < uint64(len(x.inputs)); more && len(piece) == 0; {
		var err error
		piece, err, more = x.inputs[index]()
		if err != nil {
			return err
		}
	}
	return x.child.Send(tagInput, piece)
}

// receiveFile leaves the content that File does not read to run, which passes over it.
func (x *exchange) receiveFile(name string) error {
	var broken error // says more than what File makes of it
	err := x.File(name, &pieceReader{next: func() (piece []byte, err error) {
		var tag byte
		tag, piece, broken = x.receive()
		if broken == nil && tag != tagContent {
			piece, broken = nil, fmt.Errorf("the child process cut off the file %q", name)
		}
		return piece, broken
	}})
	return cmp.Or(broken, err)
}
