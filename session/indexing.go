package session

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// indexing keeps the libraries' indexes level with their logs. Each server has its own indexes, also in a cluster.
// A conversation's is brought up to date only when it is searched.
type indexing struct {
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	mu     sync.Mutex
	rounds map[string]*round // by the log's id
}

// round is the indexing of one library that is under way.
type round struct {
	again bool // the log may have grown since it began
	done  chan struct{}
}

// indexPause lets uploads gather, which are cheaper to index together.
const indexPause = 20 * time.Millisecond

// keepIndexed has a library indexed in the background, and returns what is closed when that is done. It does not block.
func (s *Store) keepIndexed(id string) <-chan struct{} {
	x := &s.indexing
	x.mu.Lock()
	defer x.mu.Unlock()
	if r := x.rounds[id]; r != nil {
		r.again = true
		return r.done
	}
	r := &round{done: make(chan struct{})}
	if x.ctx.Err() != nil {
		close(r.done)
		return r.done
	}
	x.rounds[id] = r
	x.workers.Go(func() {
		for s.indexOnce(id); !x.finish(id, r); s.indexOnce(id) {
			time.Sleep(indexPause)
		}
	})
	return r.done
}

func (x *indexing) finish(id string, r *round) (finished bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if r.again && x.ctx.Err() == nil {
		r.again = false
		return false
	}
	delete(x.rounds, id)
	close(r.done)
	return true
}

func (x *indexing) halt() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.stop()
}

func (s *Store) indexOnce(id string) {
	err := s.with(id, func(l *live, file *logfile.File) error {
		return errors.Join(l.scrubIndex(file), l.index.Work(s.indexing.ctx))
	})
	if err != nil && s.indexing.ctx.Err() == nil && !errors.Is(err, state.ErrNoConversation) {
		s.config.Logger.Warn("a library's index lags until its next use", "library", id, "error", err)
	}
}

func (s *Store) awaitIndexed(ctx context.Context, patience time.Duration, id string) {
	select {
	case <-s.keepIndexed(id):
	case <-time.After(patience):
	case <-ctx.Done():
	}
}

// scrubIndex destroys what the index has of purged files. A log that was never searched has no index.
func (l *live) scrubIndex(file *logfile.File) error {
	last := file.Head().LastPurge
	if l.scrubbed.Load() == last {
		return nil
	}
	if _, err := os.Stat(l.store.folder.Index(l.id)); !errors.Is(err, fs.ErrNotExist) {
		if err := l.index.ScrubAfter(last); err != nil {
			return err
		}
	}
	l.scrubbed.Store(last)
	return nil
}

// resumeLibraries takes up their indexing, and their reading if this release or its programs read better.
func (s *Store) resumeLibraries() {
	libraries, err := s.db.Catalogue.Libraries()
	for _, library := range libraries {
		err = errors.Join(err, s.with(library.ID, func(l *live, file *logfile.File) error {
			s.keepIndexed(l.id)
			if file.Head().Library.Reader == s.sandbox.Programs.Reader() {
				return nil
			}
			return l.keeper.carry(s.indexing.ctx, file, change{})
		}))
	}
	if err != nil && s.indexing.ctx.Err() == nil {
		s.config.Logger.Error("cannot take up the work of all libraries", "error", err)
	}
}
