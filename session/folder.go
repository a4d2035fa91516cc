package session

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// folder is the home of a single server: each file is the authority, and this process its writer.
type folder struct {
	store *Store
	locks sync.Map
}

// moveIn lists a running one first. After a crash in between, start-up finds no file and drops the entry.
func (f *folder) moveIn(id string, head logfile.Head) error {
	s, running := f.store, isActive(head)
	var err error
	if running {
		err = f.list(id, head, true)
	}
	if err == nil {
		err = errors.Join(os.Rename(s.aside(id), s.path(id)), state.SyncFolder(s.logs()))
	}
	if err == nil && !running {
		err = f.list(id, head, false)
	}
	if err != nil {
		_ = os.Remove(s.path(id)) // it may not be there
		return errors.Join(err, s.catalogue.Remove(id))
	} else if running {
		return s.with(id, (*live).resume)
	}
	return nil
}

func (f *folder) list(id string, head logfile.Head, active bool) error {
	return f.store.catalogue.Put(summarise(id, head), active)
}

// delete removes the file before its entry. If that is cut off, the next use finds the file missing and finishes it.
func (f *folder) delete(l *live) error {
	s := f.store
	if _, err := l.acquire(); err == nil { // so that the ledger has caught up; a damaged file is deleted without that
		defer l.release()
	}
	_ = l.shut(errNotFound) // what could not be saved is about to be deleted
	s.sandbox.Forget(l.id)
	unmetered := s.ledger.Flush() // on a full disk, the deletion is what makes room for it
	if err := os.Remove(s.path(l.id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if unmetered != nil {
		unmetered = s.ledger.Flush()
	}
	return errors.Join(unmetered, state.SyncFolder(s.logs()), s.catalogue.Remove(l.id))
}

func (f *folder) open(l *live, options logfile.Options) (*logfile.File, error) {
	file, err := logfile.Open(f.store.path(l.id), options)
	if errors.Is(err, fs.ErrNotExist) { // a deletion was cut off, or somebody removed the file
		return nil, errors.Join(errNotFound, f.store.catalogue.Remove(l.id))
	} else if err != nil {
		return nil, err
	}
	if err := l.lead(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (f *folder) carry(ctx context.Context, l *live, file *logfile.File, c change) error {
	return l.apply(ctx, file, c)
}

func (f *folder) lock(name string) (release func(), _ error) {
	mine := make(chan struct{})
	for {
		other, taken := f.locks.LoadOrStore(name, mine)
		if !taken {
			return func() { f.locks.Delete(name); close(mine) }, nil
		}
		<-other.(chan struct{})
	}
}

// resume takes the oldest first.
func (f *folder) resume() {
	s := f.store
	active, err := s.catalogue.Active()
	if err != nil {
		s.config.Logger.Error("cannot list the unfinished runs", "error", err)
	}
	for _, summary := range active {
		if err := s.with(summary.ID, (*live).resume); err != nil && !errors.Is(err, errNotFound) {
			s.config.Logger.Error("cannot resume a conversation", "conversation", summary.ID, "error", err)
		}
	}
}

func (f *folder) update(*live, *logfile.File) error          { return nil }
func (f *folder) watch(*live) func()                         { return func() {} }
func (f *folder) copy(file *logfile.File, w io.Writer) error { return file.Copy(w) }
func (f *folder) waiting() int                               { return f.store.queue.Waiting() }
func (f *folder) refresh() error                             { return nil }
func (f *folder) ready() bool                                { return true }
func (f *folder) close(shut func() error) error              { return shut() }
