package session

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/werkbank/werkbank/session/index"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// single is the home of a single server: each file is the authority, and this process its writer.
type single struct {
	store *Store
	locks sync.Map
}

// moveIn lists a running one first. After a crash in between, start-up finds no file and drops the entry.
func (h *single) moveIn(id string, head logfile.Head) error {
	s, running := h.store, head.Active() || head.IsLibrary() // a library without an entry would leave its name to another
	var err error
	if running {
		err = h.list(id, head, true)
	}
	if err == nil {
		err = errors.Join(os.Rename(s.folder.Aside(id), s.folder.Log(id)), state.SyncFolder(s.folder.Logs()))
	}
	if err == nil && !running {
		err = h.list(id, head, false)
	}
	if err != nil {
		_ = os.Remove(s.folder.Log(id)) // it may not be there
		return errors.Join(err, s.db.Catalogue.Remove(id))
	} else if running {
		return s.with(id, (*live).resume)
	}
	return nil
}

func (h *single) list(id string, head logfile.Head, active bool) error {
	return h.store.db.Catalogue.Put(head.Summary(id), active)
}

func (h *single) lock(name string) (release func(), _ error) {
	mine := make(chan struct{})
	for {
		other, taken := h.locks.LoadOrStore(name, mine)
		if !taken {
			return func() { h.locks.Delete(name); close(mine) }, nil
		}
		<-other.(chan struct{})
	}
}

// resume takes the oldest first.
func (h *single) resume() {
	s := h.store
	active, err := s.db.Catalogue.Active()
	if err != nil {
		s.config.Logger.Error("cannot list the unfinished runs", "error", err)
	}
	for _, summary := range active {
		if err := s.with(summary.ID, (*live).resume); err != nil && !errors.Is(err, state.ErrNoConversation) {
			s.config.Logger.Error("cannot resume a conversation", "conversation", summary.ID, "error", err)
		}
	}
}

func (h *single) copy(file *logfile.File, w io.Writer) error { return file.Copy(w) }
func (h *single) waiting() int                               { return h.store.queue.length() }
func (h *single) refresh() error                             { return nil }
func (h *single) ready() bool                                { return true }
func (h *single) close(shut func() error) error              { return shut() }
func (h *single) isShared() bool                             { return false }
func (h *single) keeper(l *live) keeper                      { return local{l} }

// local is the keeper of a single server's conversation.
type local struct{ *live }

// delete removes the file before its entry. If that is cut off, the next use finds the file missing and finishes it.
func (l local) delete() error {
	s := l.store
	if _, err := l.acquire(); err == nil { // so that the ledger has caught up; a damaged file is deleted without that
		defer l.release()
	}
	_ = l.shut(state.ErrNoConversation) // what could not be saved is about to be deleted
	s.sandbox.Forget(l.id)
	s.unindex(l.id)
	unmetered := s.db.Ledger.Flush() // on a full disk, the deletion is what makes room for it
	if err := index.Remove(s.folder.Index(l.id)); err != nil {
		return err
	}
	if err := os.Remove(s.folder.Log(l.id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if unmetered != nil {
		unmetered = s.db.Ledger.Flush()
	}
	return errors.Join(unmetered, state.SyncFolder(s.folder.Logs()), s.db.Catalogue.Remove(l.id))
}

func (l local) open(options logfile.Options) (*logfile.File, error) {
	file, err := logfile.Open(l.store.folder.Log(l.id), options)
	if errors.Is(err, fs.ErrNotExist) { // a deletion was cut off, or somebody removed the file
		l.store.unindex(l.id)
		return nil, errors.Join(state.ErrNoConversation, l.store.db.Catalogue.Remove(l.id))
	} else if err != nil {
		return nil, err
	}
	if err := l.lead(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (l local) carry(ctx context.Context, file *logfile.File, c change) error {
	return l.apply(ctx, file, c)
}

func (l local) update(*logfile.File) error { return nil }
func (l local) watch() func()              { return func() {} }
