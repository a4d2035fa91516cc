// Package session owns conversations and jobs: their logs and workspaces, their one writer, their subscribers, the catalogue,
// the ledger and the agents' memory. A conversation that nobody uses is closed and costs no memory.
//
// Its files build on each other in this order: the Store with its conversations in memory (store, live, listing, home); a conversation's
// writer; the Conversation and the features; and the two homes (single, node), between which Open chooses.
//
// Errors that are safe to show are of the type [fault.Error].
package session

import (
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session/index"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/people"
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
	Limits StoreLimits
	// Sandbox bounds the child processes of all conversations.
	Sandbox harness.SandboxLimits
	// Programs read old formats and scans. The zero value has none.
	Programs document.Programs
	// Allowance, which may be nil, says what an owner may do. It is asked often.
	Allowance func(owner string) (people.Allowance, error)
	// Observe, which may be nil, is given each conversation's events once they are durable, and none when it is closed.
	// It holds that conversation up, and may use nothing of the Store but its Records.
	Observe func(state.Summary, []event.Event)
	Logger  *slog.Logger // nil means slog.Default
}

// StoreLimits bound what a conversation takes in. A zero field means its default.
type StoreLimits struct {
	Upload    int64 // bytes of one upload
	Workspace int64 // bytes of one workspace, with its versions
	Files     int   // in one workspace
	Message   int   // bytes of one message
	// Library and LibraryFiles are Workspace and Files for a library.
	Library      int64
	LibraryFiles int
	// Jobs are those at work at once, and QueuedJobs those that may wait for a turn.
	Jobs, QueuedJobs int
}

// DefaultStoreLimits returns the defaults.
func DefaultStoreLimits() StoreLimits {
	return StoreLimits{
		Upload: 512 << 20, Workspace: 4 << 30, Files: 50_000, Message: 1 << 20,
		Library: 20 << 30, LibraryFiles: 100_000, Jobs: 8, QueuedJobs: 1000,
	}
}

// Store is the conversations in one data folder. It is safe for concurrent use.
type Store struct {
	config   Config
	folder   state.Folder // of a node, its cache
	db       *state.DB
	files    state.Files
	messages *index.Messages
	queue    *jobQueue
	sandbox  *harness.Sandbox
	draining atomic.Bool
	home     home
	indexing indexing

	mu     sync.Mutex
	live   map[string]*live
	closed bool
	// halted is set after closed, once no run is left that may be reading a library.
	halted bool
}

var errClosed = fault.New(fault.Unavailable, "The server is shutting down; try again in a moment.")

func (s *Store) fileOptions(id string) logfile.Options {
	if isLibrary(id) {
		return logfile.Options{Spool: s.folder.Spool(), MaxBytes: s.config.Limits.Library, MaxFiles: s.config.Limits.LibraryFiles}
	}
	return logfile.Options{Spool: s.folder.Spool(), MaxBytes: s.config.Limits.Workspace, MaxFiles: s.config.Limits.Files}
}

// Refresh makes lists, memories, consumption and Records show all that any node has done by now. Without a cluster they always do.
func (s *Store) Refresh() error { return s.home.refresh() }

// Ready reports whether the Store has lately reached its cluster, if it has one.
func (s *Store) Ready() bool { return s.home.ready() }

// Load says how much the Store has in hand: the conversations in memory, and the jobs that wait for a turn.
func (s *Store) Load() (live, queued int) { return len(s.lives()), s.home.waiting() }

// Spaces are the agents' memories. Remember is the way to store one.
func (s *Store) Spaces() *state.Spaces { return s.db.Memory }

// Records holds what a program keeps beside its conversations. It is in the backups.
func (s *Store) Records() *state.RecordFile { return s.db.Records }

// ServerFiles are the server's own small files, which are in the backups too.
func (s *Store) ServerFiles() state.Files { return s.files }
