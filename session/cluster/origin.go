package cluster

import (
	"errors"
	"io"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/werkbank/werkbank/session/state"
)

// Origin is the cluster as one conversation's file sees it. With a method Failed, it is a logfile.Origin.
type Origin struct {
	Mirror *Mirror
	ID     string
	Leads  func() bool // this node writes to the conversation
}

// Append implements logfile.Origin.
func (o Origin) Append(after uint64, commit []byte) (uint64, error) {
	return o.Mirror.conn.Append(o.ID, after, o.Mirror.conn.Node, commit)
}

// Put takes the content back if the conversation has been deleted meanwhile.
func (o Origin) Put(hash string, content io.ReaderAt, size int64) error {
	m := o.Mirror
	if err := m.conn.putContent(o.ID, hash, content, size); err != nil || o.Leads() {
		return err
	}
	end, err := m.conn.End(o.ID)
	if err == nil && end.Position == 0 {
		err = m.Refresh()
	}
	if _, listed, failure := m.db.Catalogue.Get(o.ID); err == nil && failure == nil && (end.Deleted || !listed) {
		return errors.Join(state.ErrNoConversation, m.conn.eraseContents(o.ID))
	}
	return err
}

// Has implements logfile.Origin.
func (o Origin) Has(hash string) (bool, error) { return o.Mirror.conn.hasContent(o.ID, hash) }

// Open implements logfile.Origin.
func (o Origin) Open(hash string, size int64) io.ReadSeeker {
	return o.Mirror.conn.openContent(o.ID, hash, size)
}

// Sweep removes the contents that are not to be kept. It calls fence first, and spares all that is stored after that,
// so a node that was paused in between does no harm to its successor's.
func (o Origin) Sweep(keep func(name string) bool, fence func() error) error {
	return o.Mirror.conn.sweep(o.ID, func(name string) bool { return strings.HasPrefix(name, spilledPrefix) || keep(name) }, fence)
}

// Restate calls again, which appends all that a log says once more and returns the position at which that begins.
// It then removes the commits before that, also those that were too large for a message.
func (o Origin) Restate(again func() (first uint64, err error)) error {
	var first uint64
	c := o.Mirror.conn
	notACommit := func(name string) bool {
		return !strings.HasPrefix(name, spilledPrefix) || strings.HasPrefix(name, questionPrefix)
	}
	return c.sweep(o.ID, notACommit, func() (err error) {
		if first, err = again(); err != nil {
			return err
		}
		return c.purge(c.logs, logSubject(o.ID), jetstream.WithPurgeSequence(first))
	})
}
