package logfile

import (
	"encoding/json"
	"errors"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

// view reads what is committed. read must be quick: it holds up a writer that has to grow the file.
func (f *File) view(read func(*bolt.Tx) error) error {
	f.swap.RLock()
	defer f.swap.RUnlock()
	if f.db == nil {
		return ErrClosed
	}
	return guard(func() error { return f.db.View(read) })
}

// guard words what a damaged file causes.
func guard(use func() error) error {
	err := state.GuardDamage(use)
	if errors.Is(err, state.ErrDamaged) {
		return state.ExplainDisk(err)
	}
	return err
}

// peek reads what is appended, committed or not.
func (f *File) peek(read func(*bolt.Tx) error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.current(read)
}

// current is peek for a caller that holds mu, as the callers of the methods below do.
func (f *File) current(read func(*bolt.Tx) error) error {
	if f.tx != nil {
		return guard(func() error { return read(f.tx) })
	}
	return f.view(read)
}

// write adds to the open transaction. If change fails, all of that transaction is dropped.
func (f *File) write(change func(*bolt.Tx) error) (err error) {
	if f.db == nil {
		return ErrClosed
	}
	if f.tx == nil {
		if f.tx, err = f.db.Begin(true); err != nil {
			return err
		}
	}
	if err := guard(func() error { return change(f.tx) }); err != nil {
		return f.drop(err)
	}
	return nil
}

func (f *File) commit() error {
	if f.tx == nil {
		return nil
	}
	own := f.options.Origin == nil || f.leading // and not another node's
	f.waiting = 0
	f.head.Orphans = f.orphans || len(f.staged) > 0 // what is waiting now is an orphan after a crash
	var err error
	if own && f.options.Committing != nil {
		err = f.options.Committing(f.head)
	}
	if err == nil && f.leading {
		err = f.send()
	}
	if err == nil {
		err = guard(func() error {
			head, err := json.Marshal(f.head)
			if err := errors.Join(err, f.tx.Bucket(metaBucket).Put(headKey, head)); err != nil {
				return err
			}
			return f.tx.Commit()
		})
	}
	if err != nil {
		return f.drop(err)
	}
	events := f.pending
	f.tx, f.pending, f.unsent = nil, nil, Commit{}
	f.swap.Lock()
	f.durable = f.head
	f.swap.Unlock()
	if own && f.options.Committed != nil {
		f.options.Committed(f.head, events)
	}
	return nil
}

// drop goes back to what is committed.
func (f *File) drop(cause error) error {
	cause = state.ExplainDisk(cause)
	if f.tx != nil {
		_ = guard(f.tx.Rollback) // a failed Commit has done it already
	}
	if len(f.pending) > 0 {
		f.lost = cause
	}
	f.tx, f.pending, f.unsent, f.head = nil, nil, Commit{}, f.durable
	if shown, ok := errors.AsType[*fault.Error](cause); f.leading && ok && shown.Code == fault.Unavailable { // the origin may be ahead now
		f.leading = false
		f.options.Origin.Failed(cause)
	}
	f.orphans = f.orphans || f.durable.Orphans
	return cause
}
