package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/werkbank/werkbank/harness/fault"
)

const (
	writeHeader   = "Werkbank-Write"   // tells a write from any other, so that one whose answer was lost can be found
	spilledHeader = "Werkbank-Spilled" // the scope, name and size of the content that stands for the message's data
)

// ErrOvertaken says that another node has written first.
var ErrOvertaken = fault.New(fault.Unavailable, "Another node has taken this conversation over. Try again.")

// get returns nil if there is no such message. Only a stream's leader answers, so what was confirmed is seen.
func (c *Conn) get(read func(context.Context) (*jetstream.RawStreamMsg, error)) (message *jetstream.RawStreamMsg, err error) {
	err = c.retry(func(ctx context.Context) (err error) {
		if message, err = read(ctx); errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil
		}
		return err
	})
	return message, err
}

func (c *Conn) last(stream jetstream.Stream, subject string) (*jetstream.RawStreamMsg, error) {
	return c.get(func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return stream.GetLastMsgForSubject(ctx, subject)
	})
}

func (c *Conn) next(stream jetstream.Stream, subject string, after uint64) (*jetstream.RawStreamMsg, error) {
	return c.get(func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return stream.GetMsg(ctx, after+1, jetstream.WithGetMsgSubject(subject))
	})
}

// append stores a message if the one at after, or with 0 none, is the last of its subject. It returns its position in the stream.
func (c *Conn) append(stream jetstream.Stream, message *nats.Msg, after uint64) (position uint64, err error) {
	write := rand.Text()[:16]
	message.Header.Set(writeHeader, write)
	err = c.retry(func(ctx context.Context) error {
		ack, err := c.js.PublishMsg(ctx, message, jetstream.WithExpectLastSequencePerSubject(after))
		if err == nil {
			position = ack.Sequence
			return nil
		} else if !isWrongSequence(err) {
			return err
		}
		switch follower, failure := stream.GetMsg(ctx, after+1, jetstream.WithGetMsgSubject(message.Subject)); {
		case failure == nil && follower.Header.Get(writeHeader) == write:
			position = follower.Sequence
			return nil
		case failure == nil:
			return ErrOvertaken
		}
		if _, failure := stream.GetLastMsgForSubject(ctx, message.Subject); after > 0 && errors.Is(failure, jetstream.ErrMsgNotFound) {
			return ErrOvertaken // by a deletion
		}
		return err // a write is under way, and may be an earlier try of this one
	})
	return position, err
}

func isWrongSequence(err error) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence ||
		refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant)
}

func (c *Conn) purge(stream jetstream.Stream, subject string, options ...jetstream.StreamPurgeOpt) error {
	return c.retry(func(ctx context.Context) error {
		return stream.Purge(ctx, append(options, jetstream.WithPurgeSubject(subject))...)
	})
}

// pack makes a message of data of any size. What is too large for one goes among the contents of a scope.
func (c *Conn) pack(subject, scope string, data []byte) (*nats.Msg, error) {
	message := nats.NewMsg(subject)
	if len(data) <= maxInline {
		message.Data = data
		return message, nil
	}
	prefix := spilledPrefix
	if strings.HasPrefix(subject, nodeSubject("")) { // it must outlast a Restate while it is on its way
		prefix = questionPrefix
	}
	name := fmt.Sprintf("%s%x", prefix, sha256.Sum256(data))
	message.Header.Set(spilledHeader, fmt.Sprint(scope, " ", name, " ", len(data)))
	return message, c.putContent(scope, name, bytes.NewReader(data), int64(len(data)))
}

func (c *Conn) unpack(header nats.Header, data []byte) ([]byte, error) {
	if header.Get(spilledHeader) == "" {
		return data, nil
	}
	var scope, name string
	var size int64
	if _, err := fmt.Sscan(header.Get(spilledHeader), &scope, &name, &size); err != nil {
		return nil, err
	}
	return io.ReadAll(c.openContent(scope, name, size))
}
