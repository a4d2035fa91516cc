package session

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/cluster"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// replica is the keeper of a conversation on a node.
type replica struct {
	*live
	node *node
	// leadMu makes catching up, taking the lead and giving it up one step each. It comes before the conversation's mu.
	leadMu   sync.Mutex
	follower follower
}

func (r *replica) open(options logfile.Options) (*logfile.File, error) {
	path := r.store.folder.Log(r.id)
	if _, listed, err := r.store.db.Catalogue.Get(r.id); !listed {
		return nil, cmp.Or(err, state.ErrNoConversation)
	}
	options.Origin = origin{cluster.Origin{Mirror: r.node.mirror, ID: r.id, Leads: r.leads.Load}, r.node}
	file, err := logfile.Open(path, options)
	if err != nil { // there is none, or it is damaged
		_ = os.Remove(path)
		if _, err = logfile.Create(path); err == nil {
			file, err = logfile.Open(path, options)
		}
	}
	return file, err
}

type origin struct {
	cluster.Origin
	node *node
}

// Failed halts the run without ending it. Whichever node takes the lead next goes on from what the log turns out to hold.
func (o origin) Failed(cause error) {
	go func() {
		_ = o.node.withReplica(o.ID, func(r *replica, file *logfile.File) error { // if it cannot be opened, nothing runs
			r.leadMu.Lock()
			defer r.leadMu.Unlock()
			if !file.Leads() {
				r.resign(file, cause)
			}
			return nil
		})
	}()
}

// resign needs leadMu.
func (r *replica) resign(file *logfile.File, cause error) {
	if r.leads.Load() {
		r.store.config.Logger.Warn("gave a conversation up", "conversation", r.id, "error", cause)
		file.Resign()
		_ = r.stopWriting() // it can save nothing
	}
}

func (r *replica) update(file *logfile.File) error {
	if r.leads.Load() && r.node.conn.HasLease() {
		return nil
	}
	if _, err := r.catchUp(file); err != nil || isLibrary(r.id) { // a library's index is kept in the background
		return err
	}
	return r.scrubIndex(file)
}

// catchUp brings a replica up to the end of its log, and returns that.
func (r *replica) catchUp(file *logfile.File) (cluster.End, error) {
	end, err := r.node.conn.End(r.id)
	switch {
	case err != nil:
		return end, err
	case end.Deleted:
		return end, errors.Join(state.ErrNoConversation, r.node.finishErasing(r.id, end.Position))
	case end.Position == 0:
		return end, state.ErrNoConversation
	}
	r.leadMu.Lock()
	defer r.leadMu.Unlock()
	if end.Owner != r.node.conn.Node && end.Position > file.Head().Position {
		r.resign(file, cluster.ErrOvertaken)
	}
	for !r.leads.Load() && file.Head().Position < end.Position {
		position, commit, err := r.node.conn.Next(r.id, file.Head().Position)
		if err == nil && position == 0 {
			err = state.ErrNoConversation
		} else if err == nil {
			err = file.Follow(position, commit)
		}
		if err != nil {
			return end, err
		}
	}
	r.feed.opened(file.Head().LastSeq)
	return end, nil
}

// own takes the lead, or returns the other node that owns the conversation.
func (r *replica) own(file *logfile.File) (other string, err error) {
	if r.leads.Load() && r.node.conn.HasLease() {
		return "", nil
	}
	end, err := r.catchUp(file)
	if err != nil {
		return "", err
	}
	if end.Owner != "" && end.Owner != r.node.conn.Node {
		if gone, err := r.node.conn.Gone(end.Owner); !gone {
			return end.Owner, err
		}
	}
	r.leadMu.Lock()
	defer r.leadMu.Unlock()
	if r.leads.Load() {
		return "", nil
	}
	if file.Head().Position != end.Position {
		return "", cluster.ErrOvertaken
	}
	// An empty commit shuts out all earlier leads, and whatever of theirs is still on its way.
	position, err := r.node.conn.Append(r.id, end.Position, r.node.conn.Node, nil)
	if err == nil {
		err = errors.Join(file.Follow(position, nil), r.publishThrough(file, file.Head().LastSeq), r.node.refresh())
	}
	if head := file.Head(); err == nil && end.Owner != r.node.conn.Node {
		r.store.sandbox.Forget(r.id) // a scope from an earlier time here lacks what has happened since
		if end.Owner != "" || head.Active() {
			r.store.config.Logger.Info("took a conversation up", "conversation", r.id, "from", end.Owner)
			err = r.takeEntry(file)
		}
	}
	if err != nil {
		return "", err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.gone != nil {
		return "", r.gone
	}
	if err := r.lead(file); err != nil {
		return "", err
	}
	file.Lead()
	r.afterLead = r.relay(file)
	return "", nil
}

// takeEntry repairs what the last owner has left. An entry stays active until the ledger has the log's calls.
func (r *replica) takeEntry(file *logfile.File) error {
	if err := errors.Join(file.Meter(r.id, r.store.db.Ledger), r.store.db.Ledger.Flush()); err != nil {
		return err
	}
	return r.node.list(r.id, file.Head(), file.Head().Active())
}

// handOver is how long a change waits for a conversation to have an owner that answers.
const handOver = 20 * time.Second

func (r *replica) carry(ctx context.Context, file *logfile.File, c change) error {
	for began := time.Now(); ; time.Sleep(25 * time.Millisecond) {
		owner, again, err := r.try(ctx, file, c)
		if owner != "" {
			again, err = r.node.mirror.Forward(ctx, owner, r.id, c)
		}
		switch {
		case !again:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case r.store.isClosed():
			return errClosed
		case time.Since(began) > handOver && c.Read == nil: // a reading takes as long as it takes
			return logfile.ErrFollowing
		}
	}
}

// try makes a change here, unless another node is the owner. again says that the lead has moved meanwhile.
func (r *replica) try(ctx context.Context, file *logfile.File, c change) (owner string, again bool, err error) {
	if owner, err = r.own(file); err == nil && owner != "" {
		return owner, true, nil
	}
	if err == nil {
		err = r.node.refresh() // for the agent and the allowance
	}
	if err == nil && c.Delete {
		err = r.erase(file)
	} else if err == nil {
		err = r.apply(ctx, file, c)
	}
	return "", fault.Is(err, fault.Unavailable) && !errors.Is(err, cluster.ErrUnavailable) && !file.Leads(), err
}

func (r *replica) delete() error {
	if err := r.store.carry(context.Background(), r.id, change{Delete: true}); err != nil {
		return err
	}
	r.node.forget(r.id) // if another node was the owner, its news of the deletion may still be on the way
	return nil
}

// erase is the owner's part of a deletion. If it is cut off after the mark, the next use finishes it.
func (r *replica) erase(file *logfile.File) error {
	r.leadMu.Lock()
	_ = r.stopWriting() // what could not be saved is about to be deleted
	file.Resign()
	err := r.store.db.Ledger.Flush()
	var mark uint64
	if err == nil {
		mark, err = r.node.conn.MarkDeleted(r.id, file.Head().Position)
	}
	r.leadMu.Unlock()
	if err != nil {
		return err
	}
	return r.node.finishErasing(r.id, mark)
}
