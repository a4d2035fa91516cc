package session

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/cluster"
	"github.com/werkbank/werkbank/session/logfile"
)

// replica is what a node keeps beside a conversation in memory.
type replica struct {
	// mu makes catching up, taking the lead and giving it up one step each. It comes before the conversation's mu.
	mu       sync.Mutex
	follower follower
}

// origin is the cluster as one conversation's file sees it.
type origin struct {
	node *node
	live *live
}

func (o origin) Append(after uint64, commit []byte) (uint64, error) {
	return o.node.conn.Append(o.live.id, after, o.node.conn.Node, commit)
}

// Put takes the content back if the conversation has been deleted meanwhile.
func (o origin) Put(hash string, content io.ReaderAt, size int64) error {
	n, id := o.node, o.live.id
	if err := n.conn.PutContent(id, hash, content, size); err != nil || o.live.leads.Load() {
		return err
	}
	end, err := n.conn.End(id)
	if err == nil && end.Position == 0 {
		err = n.refresh()
	}
	if _, listed, failure := n.store.catalogue.Get(id); err == nil && failure == nil && (end.Deleted || !listed) {
		return errors.Join(errNotFound, n.conn.EraseContents(id))
	}
	return err
}

func (o origin) Has(hash string) (bool, error) { return o.node.conn.HasContent(o.live.id, hash) }

func (o origin) Open(hash string, size int64) io.ReadSeeker {
	return o.node.conn.OpenContent(o.live.id, hash, size)
}

func (o origin) Sweep(keep func(string) bool, fence func() error) error {
	return o.node.conn.Sweep(o.live.id, keep, fence)
}

func (o origin) Restate(again func() (uint64, error)) error {
	return o.node.conn.Restate(o.live.id, again)
}

// Failed halts the run without ending it. Whichever node takes the lead next goes on from what the log turns out to hold.
func (o origin) Failed(cause error) {
	go func() {
		_ = o.node.store.hold(o.live.id, func(l *live, file *logfile.File) error { // if it cannot be opened, nothing runs
			l.replica.mu.Lock()
			defer l.replica.mu.Unlock()
			if !file.Leads() {
				o.node.resign(l, file, cause)
			}
			return nil
		})
	}()
}

// resign needs the replica's mu.
func (n *node) resign(l *live, file *logfile.File, cause error) {
	if l.leads.Load() {
		n.store.config.Logger.Warn("gave a conversation up", "conversation", l.id, "error", cause)
		file.Resign()
		_ = l.stopWriting() // it can save nothing
	}
}

func (n *node) update(l *live, file *logfile.File) error {
	if l.leads.Load() && n.conn.Holds() {
		return nil
	}
	_, err := n.catchUp(l, file)
	return err
}

// catchUp brings a replica up to the end of its log, and returns that.
func (n *node) catchUp(l *live, file *logfile.File) (cluster.End, error) {
	end, err := n.conn.End(l.id)
	switch {
	case err != nil:
		return end, err
	case end.Deleted:
		return end, errors.Join(errNotFound, n.finishErasing(l.id, end.Position))
	case end.Position == 0:
		return end, errNotFound
	}
	l.replica.mu.Lock()
	defer l.replica.mu.Unlock()
	if end.Owner != n.conn.Node && end.Position > file.Head().Position {
		n.resign(l, file, cluster.ErrOvertaken)
	}
	for !l.leads.Load() && file.Head().Position < end.Position {
		position, commit, err := n.conn.Next(l.id, file.Head().Position)
		if err == nil && position == 0 {
			err = errNotFound
		} else if err == nil {
			err = file.Follow(position, commit)
		}
		if err != nil {
			return end, err
		}
	}
	l.feed.Opened(file.Head().LastSeq)
	return end, nil
}

// own takes the lead, or returns the other node that owns the conversation.
func (n *node) own(l *live, file *logfile.File) (other string, err error) {
	if l.leads.Load() && n.conn.Holds() {
		return "", nil
	}
	end, err := n.catchUp(l, file)
	if err != nil {
		return "", err
	}
	if end.Owner != "" && end.Owner != n.conn.Node {
		if gone, err := n.conn.Gone(end.Owner); !gone {
			return end.Owner, err
		}
	}
	l.replica.mu.Lock()
	defer l.replica.mu.Unlock()
	if l.leads.Load() {
		return "", nil
	}
	if file.Head().Position != end.Position {
		return "", cluster.ErrOvertaken
	}
	// An empty commit shuts out all earlier leads, and whatever of theirs is still on its way.
	position, err := n.conn.Append(l.id, end.Position, n.conn.Node, nil)
	if err == nil {
		err = errors.Join(file.Follow(position, nil), l.publishThrough(file, file.Head().LastSeq), n.refresh())
	}
	if head := file.Head(); err == nil && end.Owner != n.conn.Node {
		n.store.sandbox.Forget(l.id) // a scope from an earlier time here lacks what has happened since
		if end.Owner != "" || isActive(head) {
			n.store.config.Logger.Info("took a conversation up", "conversation", l.id, "from", end.Owner)
			err = n.takeEntry(l.id, file)
		}
	}
	if err != nil {
		return "", err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.gone != nil {
		return "", l.gone
	}
	if err := l.lead(file); err != nil {
		return "", err
	}
	file.Lead()
	l.stopRelay = n.relay(l, file)
	return "", nil
}

// takeEntry mends what the last owner has left. An entry stays active until the ledger has the log's calls.
func (n *node) takeEntry(id string, file *logfile.File) error {
	if err := errors.Join(n.store.catchUp(id, file), n.store.ledger.Flush()); err != nil {
		return err
	}
	return n.list(id, file.Head(), isActive(file.Head()))
}

// checkOwned follows a lapse of the lease, in which others may have taken over.
func (n *node) checkOwned() (err error) {
	for _, l := range n.store.lives() {
		if l.leads.Load() {
			if failure := n.store.with(l.id, func(*live, *logfile.File) error { return nil }); errors.Is(failure, cluster.ErrUnavailable) {
				return failure
			}
		}
	}
	return nil
}

// handOver is how long a change waits for a conversation to have an owner that answers.
const handOver = 20 * time.Second

func (n *node) carry(ctx context.Context, l *live, file *logfile.File, c change) error {
	for began := time.Now(); ; time.Sleep(25 * time.Millisecond) {
		owner, again, err := n.try(ctx, l, file, c)
		if owner != "" {
			again, err = n.forward(ctx, owner, l.id, c)
		}
		switch {
		case !again:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case n.store.isClosed():
			return errClosed
		case time.Since(began) > handOver && c.Read == nil: // a reading takes as long as it takes
			return logfile.ErrFollowing
		}
	}
}

// try makes a change here, unless another node is the owner. again says that the lead has moved meanwhile.
func (n *node) try(ctx context.Context, l *live, file *logfile.File, c change) (owner string, again bool, err error) {
	if owner, err = n.own(l, file); err == nil && owner != "" {
		return owner, true, nil
	}
	if err == nil {
		err = n.refresh() // for the agent and the allowance
	}
	if err == nil && c.Delete {
		err = n.erase(l, file)
	} else if err == nil {
		err = l.apply(ctx, file, c)
	}
	return "", hasCode(err, fault.Unavailable) && !errors.Is(err, cluster.ErrUnavailable) && !file.Leads(), err
}
