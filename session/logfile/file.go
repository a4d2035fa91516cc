// Package logfile owns one conversation's bbolt file: its events, and the workspace that they describe.
// docs/storage.md gives the format.
//
// Appended events wait in an open write transaction until Sync. The agent reads through that transaction,
// so a step needs one commit; everybody else reads what is committed.
package logfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

const format = "1"

var (
	metaBucket     = []byte("meta")
	eventsBucket   = []byte("events")
	commandsBucket = []byte("commands")
	filesBucket    = []byte("files")
	readingsBucket = []byte("readings")
	contentsBucket = []byte("contents")
	chunkIDsBucket = []byte("chunk-ids")
	chunksBucket   = []byte("chunks")

	formatKey = []byte("format")
	headKey   = []byte("head")
)

// Options are a File's limits and its ties to the rest of the store.
type Options struct {
	Spool    string // a folder for temporary files, on the same disk
	MaxBytes int64  // of content, all versions together
	MaxFiles int
	// Committing, which may be nil, can stop a commit. Committed, which may be nil, follows it.
	// They are called in the order of the commits and must not call the File.
	Committing func(Head) error
	Committed  func(Head, []event.Event)
	// Origin, if set, makes the file a replica.
	Origin Origin
}

// File is an open conversation. It is safe for concurrent use.
type File struct {
	path    string
	options Options

	// staging is held shared while content is written and exclusively by a sweep. It comes before mu.
	staging sync.RWMutex

	mu      sync.Mutex
	tx      *bolt.Tx // nil unless something is waiting for Sync
	pending []event.Event
	head    Head            // as of tx
	staged  map[version]int // contents that are waiting for their event
	waiting int             // bytes of content in tx
	orphans bool            // content may be stored that nothing refers to or waits for
	lost    error           // why appended events were dropped; set until Replay

	identities identities
	chunksRead atomic.Uint64 // of those that are not to stay resident

	// These are a replica's.
	leading bool          // it may append
	unsent  Commit        // what tx holds beside its events
	sweeps  atomic.Uint64 // of the origin

	// swap guards db and durable for readers that do not take mu. Changing them takes both, mu first.
	swap    sync.RWMutex
	db      *bolt.DB // nil once closed
	durable Head
}

// ErrClosed is what a File's methods return after Close.
var ErrClosed = fault.New(fault.Unavailable, "The conversation was closed meanwhile; try again.")

// Create makes the file of a new conversation and closes it. Its name is not yet durable.
func Create(path string, events ...event.Event) (Head, error) {
	db, err := state.OpenFile(path, true)
	if err != nil {
		return Head{}, state.ExplainDisk(err)
	}
	f := &File{path: path, db: db}
	err = f.write(func(tx *bolt.Tx) error {
		err := state.CreateBuckets(tx,
			metaBucket, eventsBucket, commandsBucket, filesBucket, readingsBucket, contentsBucket, chunkIDsBucket, chunksBucket)
		if err != nil {
			return err
		}
		for _, e := range events {
			if err := f.put(tx, e); err != nil {
				return err
			}
		}
		return tx.Bucket(metaBucket).Put(formatKey, []byte(format))
	})
	return f.head, state.ExplainDisk(errors.Join(err, f.Close()))
}

// Open opens an existing conversation. It writes nothing.
func Open(path string, options Options) (*File, error) {
	db, err := state.OpenFile(path, false)
	if err != nil {
		return nil, state.ExplainDisk(err)
	}
	db.NoSync, db.NoGrowSync = options.Origin != nil, options.Origin != nil // no replica outlasts its process
	f := &File{path: path, options: options, db: db, staged: map[version]int{}}
	err = f.view(func(tx *bolt.Tx) error {
		meta := tx.Bucket(metaBucket)
		if meta == nil {
			return fmt.Errorf("%s: %w: it holds no conversation", path, state.ErrDamaged)
		}
		if version := string(meta.Get(formatKey)); version != format {
			return fault.New(fault.Conflict,
				"This conversation is stored in format %s, which a newer Werkbank wrote. Upgrade to open it.", version)
		}
		if err := json.Unmarshal(meta.Get(headKey), &f.head); err != nil {
			return fmt.Errorf("%s: %w: its head cannot be read", path, state.ErrDamaged)
		}
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	f.durable, f.orphans = f.head, f.head.Orphans
	return f, nil
}

// Close syncs and closes the file.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	err := f.commit()
	f.swap.Lock()
	defer f.swap.Unlock()
	if f.db != nil {
		err = errors.Join(err, f.db.Close())
		f.db, f.leading = nil, false
	}
	return err
}

// Head returns the committed head.
func (f *File) Head() Head {
	f.swap.RLock()
	defer f.swap.RUnlock()
	return f.durable
}
