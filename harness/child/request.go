package child

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
)

// The child asks for each piece of input, so that neither side needs a second
// goroutine and unread input stays where it is.
const (
	tagRequest = 'q' // to the child
	tagInput   = 'i' // to the child; empty at the end of the input
	tagMore    = 'm'
	tagOutput  = 'o'
	tagDone    = 'd'
	tagFailed  = 'f'

	pieceSize = 256 << 10
)

// Request is one piece of work for a kind made with RegisterHandler.
type Request struct {
	Header []byte    // what to do, in a form of the kind's choosing
	In     io.Reader // may be nil
	Out    io.Writer // may be nil; on an error it may hold part of the output
	Queued func()    // may be nil; called if the request has to wait for room
}

// Handler serves a Request inside a child. One child serves many in turn, from
// any conversation, so a handler keeps only what is costly to set up.
type Handler func(header []byte, in io.Reader, out io.Writer) error

// HandlerError is the text of an error that a Handler returned.
type HandlerError string

func (e HandlerError) Error() string { return string(e) }

// RegisterHandler is Register for a kind that is used through Pool.Do.
func RegisterHandler(name string, handle Handler) {
	Register(name, func(parent *Parent) error {
		for {
			_, header, err := parent.Receive()
			if err != nil {
				return err
			}
			pipes := &streams{parent: parent}
			out := bufio.NewWriterSize(pipes, pieceSize)
			if failure := errors.Join(handle(header, pipes, out), out.Flush()); failure != nil {
				err = parent.Send(tagFailed, []byte(failure.Error()))
			} else {
				err = parent.Send(tagDone)
			}
			if err != nil {
				return err
			}
		}
	})
}

// Do runs a request in a child of the kind, and keeps the child warm for the
// next. If ctx ends the child is killed. The error is that of ctx, of In or of
// Out, a HandlerError, or the cause of the child's death.
func (p *Pool) Do(ctx context.Context, kind Kind, request Request) error {
	c, err := p.Start(ctx, kind, request.Queued)
	if err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, c.Kill)
	failure, err := c.exchange(request)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		c.Kill()
		return err
	}
	c.Release()
	return failure
}

func (c *Child) exchange(request Request) (failure, broken error) {
	var piece []byte
	err := c.Send(tagRequest, request.Header)
	for err == nil {
		var tag byte
		var body []byte
		if tag, body, err = c.Receive(); err != nil {
			break
		}
		switch tag {
		case tagDone:
			return nil, nil
		case tagFailed:
			return HandlerError(body), nil
		case tagOutput:
			if request.Out != nil {
				_, err = request.Out.Write(body)
			}
		case tagMore:
			if piece == nil {
				piece = make([]byte, pieceSize)
			}
			err = c.feed(request.In, piece)
		default:
			err = fmt.Errorf("the child process sent the unknown message %q", tag)
		}
	}
	return nil, err
}

func (c *Child) feed(in io.Reader, piece []byte) error {
	if in == nil {
		return c.Send(tagInput)
	}
	n, err := io.ReadAtLeast(in, piece, 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return c.Send(tagInput, piece[:n])
}

// streams are a request's input and output as the child sees them.
type streams struct {
	parent *Parent
	unread []byte
	ended  bool
}

func (s *streams) Read(p []byte) (n int, err error) {
	if len(s.unread) == 0 && !s.ended {
		if err = s.parent.Send(tagMore); err != nil {
			return 0, err
		}
		if _, s.unread, err = s.parent.Receive(); err != nil {
			return 0, err
		}
		s.ended = len(s.unread) == 0
	}
	if s.ended {
		return 0, io.EOF
	}
	n = copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *streams) Write(p []byte) (n int, err error) {
	for n < len(p) {
		end := min(n+pieceSize, len(p))
		if err := s.parent.Send(tagOutput, p[n:end]); err != nil {
			return n, err
		}
		n = end
	}
	return n, nil
}
