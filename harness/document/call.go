package document

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

const kindName = "document"

// kindFor has only two sizes, so that a warm child is nearly always of the right one.
// The child holds the whole file, since it has no disk.
func kindFor(size int64) child.Kind {
	kind := child.Kind{Name: kindName, Memory: 1e9, Idle: 5 * time.Minute}
	if size > 32e6 {
		kind.Memory = 2e9
	}
	return kind
}

// call is the parent's side of one piece of work.
type call struct {
	source  Source
	options Options
	out     io.Writer
	kind    child.Kind
	limit   time.Duration

	begun      bool
	unreadable error // of the source's content
}

func (c *call) run(parent context.Context, pool *child.Pool, o order) (markup.Result, error) {
	o.Extension, o.Encoding, o.Size, o.Cache = extension(c.source.Path), c.source.Encoding, c.source.Size, cacheFolder()
	header, err := json.Marshal(o)
	if err != nil {
		return markup.Result{}, err
	}
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	clock := time.AfterFunc(time.Hour, func() {
		cancel(fault.New(fault.TooLarge, "Reading this document took longer than the limit of %g minutes. Split it into smaller files and upload those.", c.limit.Minutes()))
	})
	clock.Stop() // the wait for room does not count
	defer clock.Stop()

	frames, pipe := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		queued := func() { _, _ = pipe.Write([]byte{tagQueued, 0, 0, 0, 0}) }
		ended <- pool.Do(ctx, c.kind, child.Request{Header: header, In: c, Out: pipe, Queued: queued})
		pipe.Close()
	}()
	last, refused := c.listen(&receiver{in: frames}, clock)
	if refused != nil {
		cancel(nil)
	}
	frames.Close()
	err = <-ended
	switch {
	case parent.Err() != nil:
		return markup.Result{}, parent.Err()
	case refused != nil:
		return markup.Result{}, refused
	case err != nil && ctx.Err() != nil:
		return markup.Result{}, context.Cause(ctx)
	case err != nil || last == nil:
		return markup.Result{}, c.explain(err)
	case last.Fault != nil:
		return markup.Result{}, last.Fault
	}
	return last.Result, nil
}

// Read passes the content on and remembers its failure, which is not the document's fault.
func (c *call) Read(p []byte) (int, error) {
	n, err := c.source.Content.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		c.unreadable = err
	}
	return n, err
}

// listen acts on frames until they end. Its error is that of the caller's writer or callback.
func (c *call) listen(frames *receiver, clock *time.Timer) (last *outcome, err error) {
	for err == nil {
		tag, body, end := frames.receive()
		if end != nil {
			break
		}
		switch tag {
		case tagQueued:
			c.progress("Waiting for memory")
		case tagBegun:
			c.begun = true
			clock.Reset(c.limit)
		case tagProgress:
			c.progress(string(body))
		case tagOutput:
			_, err = c.out.Write(body)
		case tagMember:
			err = c.member(string(body), &memberReader{frames: frames})
		case tagOutcome:
			err = json.Unmarshal(body, &last)
		}
	}
	return last, err
}

func (c *call) progress(words string) {
	if c.options.Progress != nil {
		c.options.Progress(words)
	}
}

// member leaves content that the callback does not read to listen, which passes over it.
func (c *call) member(name string, content *memberReader) error {
	if c.options.Member == nil {
		return nil
	}
	err := c.options.Member(name, content)
	if errors.Is(content.err, io.ErrUnexpectedEOF) {
		return nil // the child's end has a better cause
	}
	return err
}

// explain sorts a child's failure into the document's fault and bad luck.
func (c *call) explain(err error) error {
	var handler child.HandlerError
	switch {
	case c.unreadable != nil:
		return c.unreadable
	case errors.Is(err, child.ErrMemory):
		return fault.New(fault.TooLarge, "Reading this document needs more than the limit of %s of memory. Split it into smaller files and upload those.", text.Size(c.kind.Memory))
	case err != nil && (!c.begun || errors.Is(err, child.ErrKilled) || errors.As(err, &handler)):
		return err
	}
	slog.Warn("a document's parser crashed", "error", err)
	return damaged("document")
}
