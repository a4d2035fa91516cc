package session

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session/index"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// linger is how long a writer stays open after its work, so that the next message need not fold the log again.
const linger = 30 * time.Second

// live is a conversation in memory. It is there while it has a subscriber, a call in progress or an open file.
// A subscriber alone holds no file open.
type live struct {
	store *Store
	id    string
	refs  int // guarded by the store's mu
	feed  feed
	// commands makes looking for a command's id and carrying it out one step.
	commands sync.Mutex
	// leads says that this process is the one that writes to the open file. It changes under mu.
	leads  atomic.Bool
	keeper keeper
	// scrubbed is the last purge of which the index is known to hold nothing.
	scrubbed atomic.Uint64

	mu        sync.Mutex
	users     int
	file      *logfile.File
	listing   *listing
	index     *index.Files // it is set with the file, and does nothing until it is used
	reviews   *reviewFold  // likewise
	runner    *loop.Runner
	library   *libraryWriter // in a library, in the runner's place
	idle      *time.Timer
	afterLead func() // if set, it is called when the lead ends
	gone      error  // why it cannot be opened again
}

func (s *Store) enter(id string) (*live, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.halted || s.closed && !isLibrary(id) {
		return nil, errClosed
	}
	l := s.live[id]
	if l == nil {
		l = &live{store: s, id: id}
		l.keeper = s.home.keeper(l)
		s.live[id] = l
	}
	l.refs++
	return l, nil
}

// liveOf returns nil for a conversation that is not in memory.
func (s *Store) liveOf(id string) *live {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.live[id]
}

func (s *Store) isLive(id string) bool { return s.liveOf(id) != nil }

func (s *Store) lives() []*live {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.live))
}

func (s *Store) isClosed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}

func (l *live) addRefs(n int) {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	l.refs += n
	if l.refs == 0 {
		delete(l.store.live, l.id)
	}
}

// with is withOpen for a reader, who must see all that was committed before.
func (s *Store) with(id string, do func(*live, *logfile.File) error) error {
	return s.withOpen(id, func(l *live, file *logfile.File) error {
		if err := l.keeper.update(file); err != nil {
			return err
		}
		return do(l, file)
	})
}

// withOpen keeps a conversation's file open during do.
func (s *Store) withOpen(id string, do func(*live, *logfile.File) error) error {
	l, err := s.enter(id)
	if err != nil {
		return err
	}
	defer l.addRefs(-1)
	file, err := l.acquire()
	if err != nil {
		return err
	}
	defer l.release()
	return do(l, file)
}

// carry has a change made by the conversation's one writer.
func (s *Store) carry(ctx context.Context, id string, asked change) error {
	return s.withOpen(id, func(l *live, file *logfile.File) error { return l.keeper.carry(ctx, file, asked) })
}

// summary describes a conversation as of its last committed event.
func (s *Store) summary(id string) (summary state.Summary, err error) {
	err = s.with(id, func(_ *live, file *logfile.File) error { summary = file.Head().Summary(id); return nil })
	return summary, err
}

func (l *live) acquire() (*logfile.File, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.gone != nil {
		return nil, l.gone
	}
	if l.file == nil {
		if err := l.openFile(); err != nil {
			return nil, err
		}
	}
	l.users++
	return l.file, nil
}

func (l *live) openFile() error {
	s := l.store
	listed := &listing{store: s, id: l.id}
	options := s.fileOptions(l.id)
	options.Committing = listed.announce
	options.Committed = func(head logfile.Head, events []event.Event) {
		s.db.Ledger.NoteEvents(l.id, head.Owner, head.Agent, events...)
		listed.confirm(head) // first, so that whoever hears of an event finds it in the list
		if len(events) > 0 && head.IsLibrary() {
			s.keepIndexed(l.id)
		} else if len(events) > 0 && s.config.Observe != nil {
			s.config.Observe(head.Summary(l.id), events)
		}
		l.feed.publish(events)
		if head.Purging && slices.ContainsFunc(events, func(e event.Event) bool { return e.Type() == "workspace.pruned" }) {
			go s.freeScratch(l.id)
		}
	}
	l.listing = listed
	file, err := l.keeper.open(options)
	if err != nil {
		return err
	}
	l.file, l.index = file, index.Open(s.folder.Index(l.id), file)
	l.reviews = &reviewFold{}
	l.feed.opened(file.Head().LastSeq)
	l.addRefs(1)
	return nil
}

// lead makes this process the writer. The caller holds mu.
func (l *live) lead(file *logfile.File) error {
	if err := file.Meter(l.id, l.store.db.Ledger); err != nil {
		return err
	}
	l.listing.head, l.listing.active = file.Head(), file.Head().Active()
	l.leads.Store(true)
	return nil
}

func (l *live) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.users--
	switch {
	case l.users > 0:
	case !l.lingers():
		l.closeIdle()
	case l.idle == nil:
		l.idle = time.AfterFunc(linger, l.expire)
	default:
		l.idle.Reset(linger)
	}
}

// lingers holds also without a writer for a library and for reviews, which are looked at again and again. The caller holds mu.
func (l *live) lingers() bool {
	return l.runner != nil || l.file != nil && (isLibrary(l.id) || l.reviews.worth.Load())
}

func (l *live) expire() {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.users > 0 || !l.lingers():
	case l.runner != nil && l.runner.Busy(), l.library != nil && l.library.busy():
		l.idle.Reset(linger)
	default:
		l.closeIdle()
	}
}

func (l *live) closeIdle() {
	if err := l.close(true); err != nil {
		l.store.config.Logger.Error("cannot close a conversation cleanly", "conversation", l.id, "error", err)
	}
}

// close closes the writer and the file. The caller holds mu. tidy says that nobody is using them.
func (l *live) close(tidy bool) (err error) {
	if l.file == nil {
		return nil
	}
	if l.idle != nil {
		l.idle.Stop()
	}
	led, wrote := l.leads.Load(), l.runner != nil || l.library != nil
	err = l.closeWriter()
	if wrote && tidy {
		err = errors.Join(err, l.file.Abandon(), l.tidy(l.file))
	}
	err = errors.Join(err, l.index.Close(), l.file.Close())
	if led {
		l.listing.settle(l.file.Head())
	}
	l.file, l.listing = nil, nil
	l.addRefs(-1)
	return err
}

// closeWriter halts the run, and ends the lead. The caller holds mu.
func (l *live) closeWriter() (err error) {
	if l.library != nil {
		l.library.close()
	}
	if l.runner != nil {
		err = l.runner.Close()
		if observe := l.store.config.Observe; observe != nil {
			observe(l.file.Head().Summary(l.id), nil)
		}
	}
	if l.afterLead != nil {
		l.afterLead()
	}
	l.leads.Store(false)
	l.runner, l.library, l.afterLead = nil, nil, nil
	return err
}

// stopWriting leaves the file open, for those who read it. The caller is within withOpen.
func (l *live) stopWriting() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.closeWriter()
}

// shut closes the conversation for good, even under those who are using it.
func (l *live) shut(reason error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.gone = reason
	defer l.feed.end(reason)
	return l.close(false)
}

// tidy frees what nothing refers to, and destroys what was purged. The index comes first, since the file's end of a purge is recorded.
func (l *live) tidy(file *logfile.File) error {
	if file.Head().Purging {
		if err := l.scrubIndex(file); err != nil {
			return state.ExplainDisk(err)
		}
	}
	return file.Tidy()
}

// freeScratch frees what a job has purged at its end. If that fails, it is tried again when the conversation is closed, and at start-up.
func (s *Store) freeScratch(id string) {
	if err := s.with(id, (*live).tidy); err != nil && !errors.Is(err, errClosed) && !errors.Is(err, state.ErrNoConversation) {
		s.config.Logger.Warn("cannot free a job's working files yet", "conversation", id, "error", err)
	}
}
