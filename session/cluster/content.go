package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/logfile"
)

// A content is a message for each piece, under its conversation and its hash. So one request removes it, or all of a conversation's,
// which JetStream's object store cannot do without listing every object that it has.
const (
	pieceSize      = 256 << 10
	piecesAtOnce   = 8
	spilledPrefix  = "spilled-"
	questionPrefix = spilledPrefix + "question-"
)

func contentSubject(scope, rest string) string { return "werkbank.content." + scope + "." + rest }

func pieceSubject(scope, name string, n int64) string {
	return contentSubject(scope, fmt.Sprint(name, ".", n))
}

// putContent stores a content durably. Storing it again is harmless.
func (c *Conn) putContent(scope, name string, content io.ReaderAt, size int64) error {
	put := func(n int64) error {
		piece := make([]byte, min(pieceSize, size-n*pieceSize))
		if _, err := io.ReadFull(io.NewSectionReader(content, n*pieceSize, pieceSize), piece); err != nil {
			return err
		}
		return c.retry(func(ctx context.Context) error {
			_, err := c.js.Publish(ctx, pieceSubject(scope, name, n), piece)
			return err
		})
	}
	if size <= pieceSize {
		return put(0)
	}
	had, err := c.hasContent(scope, name)
	if err != nil {
		return err
	}
	if err := put(0); err != nil { // first, so that a sweep which takes any piece takes this one
		return err
	}
	rest, failed := errgroup.WithContext(context.Background())
	rest.SetLimit(piecesAtOnce)
	for n := int64(1); n*pieceSize < size && failed.Err() == nil; n++ {
		rest.Go(func() error { return put(n) })
	}
	err = rest.Wait()
	if fault.Is(err, fault.NoSpace) && !had { // or it would keep NATS full
		return errors.Join(err, c.purge(c.contents, contentSubject(scope, name+".*")))
	}
	return err
}

// hasContent reports whether a content that was stored has escaped all sweeps since.
func (c *Conn) hasContent(scope, name string) (bool, error) {
	first, err := c.last(c.contents, pieceSubject(scope, name, 0))
	return first != nil, err
}

// openContent fetches each piece when it is read.
func (c *Conn) openContent(scope, name string, size int64) *io.SectionReader {
	return logfile.ReadChunks(size, pieceSize, func(index int64, _ []byte) ([]byte, error) {
		message, err := c.last(c.contents, pieceSubject(scope, name, index))
		if message == nil {
			return nil, cmp.Or(err, logfile.ErrPurged)
		}
		return message.Data, nil
	})
}

func (c *Conn) sweep(scope string, keep func(name string) bool, fence func() error) error {
	var state jetstream.StreamState
	err := c.retry(func(ctx context.Context) error {
		info, err := c.contents.Info(ctx, jetstream.WithSubjectFilter(contentSubject(scope, ">")))
		if err == nil && info.Cluster != nil && info.Cluster.Leader == "" {
			return jetstream.ErrNoStreamResponse // a follower has answered, and may lag
		} else if err == nil {
			state = info.State
		}
		return err
	})
	if err == nil {
		err = fence()
	}
	seen := map[string]bool{}
	for subject := range state.Subjects {
		name, _, _ := strings.Cut(strings.TrimPrefix(subject, contentSubject(scope, "")), ".")
		if err == nil && !seen[name] && !keep(name) {
			seen[name], err = true, c.purge(c.contents, contentSubject(scope, name+".*"), jetstream.WithPurgeSequence(state.LastSeq+1))
		}
	}
	return err
}

// eraseContents removes all of a scope's.
func (c *Conn) eraseContents(scope string) error {
	return c.purge(c.contents, contentSubject(scope, ">"))
}
