// Package session owns conversations and jobs: their logs and workspaces, their one writer, their subscribers, the catalogue,
// the ledger and the agents' memory. It is the only package that knows bbolt. A conversation that nobody uses is closed and costs no memory.
//
// Errors that are safe to show are of the type [fault.Error].
package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/queue"
	"github.com/werkbank/werkbank/session/state"
)

// Config says where a Store keeps its data and who does the work.
type Config struct {
	Dir string
	// NATS, if set, is the URL of a cluster's servers. The data is kept there, in NATSReplicas copies, and Dir holds only a cache.
	NATS         string
	NATSReplicas int // 3 by default
	// Agent finds an agent: when a conversation is created, and whenever a run starts or resumes.
	Agent  func(loop.AgentRef) (*harness.Agent, error)
	Limits Limits
	// Sandbox bounds the child processes of all conversations.
	Sandbox harness.SandboxLimits
	// Allowance, which may be nil, says what an owner may do. It is asked often.
	Allowance func(owner string) (Allowance, error)
	// Observe, which may be nil, is given each conversation's events once they are durable, and none when it is closed.
	// It holds that conversation up, and may use nothing of the Store but its Records.
	Observe func(Summary, []event.Event)
	Logger  *slog.Logger // nil means slog.Default
}

// Limits bound what a conversation takes in. A zero field means its default.
type Limits struct {
	Upload    int64 // bytes of one upload
	Workspace int64 // bytes of one workspace, with its versions
	Files     int   // in one workspace
	Message   int   // bytes of one message
	// Jobs are those at work at once, and QueuedJobs those that may wait for a turn.
	Jobs, QueuedJobs int
}

// DefaultLimits returns the defaults.
func DefaultLimits() Limits {
	return Limits{Upload: 512 << 20, Workspace: 4 << 30, Files: 50_000, Message: 1 << 20, Jobs: 8, QueuedJobs: 1000}
}

type (
	// Summary describes a conversation.
	Summary = state.Summary
	// Match is the place in a message that a search has found.
	Match = state.Match
	// Query chooses a page of one owner's conversations.
	Query = state.Query
	// Page is a part of a list of conversations, pinned ones first, and then by latest activity.
	Page = state.Page
)

// Store is the conversations in one data folder. It is safe for concurrent use.
type Store struct {
	config    Config
	catalogue *state.Catalogue
	ledger    *state.Ledger
	memory    *state.Spaces
	records   *state.RecordFile
	queue     *queue.Queue
	sandbox   *harness.Sandbox
	draining  atomic.Bool
	home      home

	mu     sync.Mutex
	live   map[string]*live
	closed bool
}

var (
	errClosed   = fault.New(fault.Unavailable, "The server is shutting down; try again in a moment.")
	errNotFound = fault.New(fault.NotFound, "There is no such conversation.")
)

// Open creates and locks the data folder. Unfinished runs wait for Resume.
func Open(config Config) (s *Store, err error) {
	if state.Locked(filepath.Join(config.Dir, cacheFolder, ledgerFile)) {
		return nil, state.InUse(config.Dir)
	} else if config.NATS == "" {
		return open(config, false)
	}
	if config.Dir, err = emptyCache(config.Dir); err != nil {
		return nil, err
	}
	if s, err = open(config, false); err != nil {
		return nil, err
	}
	if err := s.join(); err != nil {
		s.sandbox.Close()
		return nil, errors.Join(err, s.closeFiles())
	}
	return s, nil
}

const ledgerFile, memoryFile, recordsFile = "ledger.db", "memory.db", "records.db"

func open(config Config, rebuild bool) (*Store, error) {
	limits, defaults := config.Limits, DefaultLimits()
	config.Limits = Limits{
		cmp.Or(limits.Upload, defaults.Upload), cmp.Or(limits.Workspace, defaults.Workspace),
		cmp.Or(limits.Files, defaults.Files), cmp.Or(limits.Message, defaults.Message),
		cmp.Or(limits.Jobs, defaults.Jobs), cmp.Or(limits.QueuedJobs, defaults.QueuedJobs),
	}
	config.Logger = cmp.Or(config.Logger, slog.Default())
	s := &Store{config: config, live: map[string]*live{}, queue: queue.New(config.Limits.Jobs)}
	err := os.MkdirAll(s.logs(), 0o700)
	if err != nil {
		return nil, err
	}
	// The first file's lock is what keeps a second process out of the folder.
	if s.ledger, err = state.OpenLedger(filepath.Join(config.Dir, ledgerFile)); err != nil {
		return nil, err
	}
	if s.memory, err = state.OpenSpaces(filepath.Join(config.Dir, memoryFile)); err != nil {
		return nil, errors.Join(err, s.ledger.Close())
	}
	if s.records, err = state.OpenRecords(filepath.Join(config.Dir, recordsFile)); err != nil {
		return nil, errors.Join(err, s.memory.Close(), s.ledger.Close())
	}
	if s.catalogue, err = state.OpenCatalogue(filepath.Join(config.Dir, "catalogue.db"), rebuild, s.scan); err != nil {
		return nil, errors.Join(err, s.records.Close(), s.memory.Close(), s.ledger.Close())
	}
	if err := errors.Join(os.RemoveAll(s.spool()), os.Mkdir(s.spool(), 0o700), state.SyncFolder(config.Dir)); err != nil {
		return nil, errors.Join(err, s.closeFiles())
	}
	s.sandbox, s.home = harness.NewSandbox(config.Sandbox), &folder{store: s}
	return s, nil
}

// InUse reports whether a process has the data folder open.
func InUse(dir string) bool {
	return state.Locked(filepath.Join(dir, ledgerFile)) || state.Locked(filepath.Join(dir, cacheFolder, ledgerFile))
}

func (s *Store) closeFiles() error {
	return errors.Join(s.catalogue.Close(), s.records.Close(), s.memory.Close(), s.ledger.Close())
}

func (s *Store) logs() string          { return filepath.Join(s.config.Dir, "conversations") }
func (s *Store) spool() string         { return filepath.Join(s.config.Dir, "spool") }
func (s *Store) path(id string) string { return filepath.Join(s.logs(), id+".db") }

// aside is where a conversation's file is made, so that it appears whole or not at all.
func (s *Store) aside(id string) string { return filepath.Join(s.spool(), id+".db") }

func (s *Store) fileOptions() logfile.Options {
	return logfile.Options{Spool: s.spool(), MaxBytes: s.config.Limits.Workspace, MaxFiles: s.config.Limits.Files}
}

// stored lists the ids of the conversations' files.
func (s *Store) stored() (ids []string, err error) {
	entries, err := os.ReadDir(s.logs())
	for _, entry := range entries {
		if id, isLog := strings.CutSuffix(entry.Name(), ".db"); isLog {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// scan reads every log's head, to rebuild the catalogue.
func (s *Store) scan(yield func(Summary, bool) bool) {
	ids, err := s.stored()
	if err != nil {
		s.config.Logger.Error("cannot list the conversations", "error", err)
	}
	for _, id := range ids {
		file, err := logfile.Open(s.path(id), logfile.Options{})
		if err != nil {
			s.config.Logger.Error("leaving a conversation out of the catalogue", "conversation", id, "error", err)
			continue
		}
		head := file.Head()
		_ = file.Close()                  // nothing was written
		metered, _ := s.ledger.Cursor(id) // if that fails, start-up looks at it
		if !yield(summarise(id, head), isActive(head) || metered < head.Metered) {
			return
		}
	}
}

// Resume takes up the runs and purges that the last process left unfinished, the oldest first.
// In a cluster it goes on taking up jobs, and the work of nodes that are gone.
func (s *Store) Resume() {
	s.confirmOlderResolutions()
	s.home.resume()
}

// Refresh makes lists, memories, consumption and Records show all that any node has done by now. Without a cluster they always do.
func (s *Store) Refresh() error { return s.home.refresh() }

// Ready reports whether the Store has lately reached its cluster, if it has one.
func (s *Store) Ready() bool { return s.home.ready() }

// Drain lets the model calls that are under way, and the tool calls that cannot be repeated, finish, and begins no others.
// It returns once they have, or ctx ends. Commands are still stored. Only Close should follow.
func (s *Store) Drain(ctx context.Context) {
	s.queue.Hold()
	s.draining.Store(true)
	var all sync.WaitGroup
	for _, l := range s.lives() {
		l.mu.Lock()
		if runner := l.runner; runner != nil {
			all.Go(func() { runner.Drain(ctx) })
		}
		l.mu.Unlock()
	}
	all.Wait()
}

// Close halts all runs, which the next Resume takes up again, and ends all subscriptions.
func (s *Store) Close() error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.queue.Hold()
	err := s.home.close(func() (err error) {
		for _, l := range s.lives() {
			err = errors.Join(err, l.shut(errClosed))
		}
		return err
	})
	s.sandbox.Close()
	return errors.Join(err, s.closeFiles())
}

// List returns a page of an owner's conversations. Unless it searches, it opens none of them.
// A page of a search may be short, or empty, and still have a Next.
func (s *Store) List(query Query) (Page, error) {
	if strings.TrimSpace(query.Text) != "" && query.Limit >= 0 {
		return s.search(query)
	}
	return s.list(query)
}

func (s *Store) list(query Query) (Page, error) {
	page, err := s.catalogue.List(query)
	if query.Shared {
		page.Conversations = slices.DeleteFunc(page.Conversations, s.isWithdrawn)
	}
	return page, err
}

// Load says how much the Store has in hand: the conversations in memory, and the jobs that wait for a turn.
func (s *Store) Load() (live, queued int) { return len(s.lives()), s.home.waiting() }
