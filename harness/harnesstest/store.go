// Package harnesstest owns the fixtures of the harness's tests: a log and a workspace in memory, small Office files,
// and the strictest rules that providers are known to have for a tool's schema.
package harnesstest

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

// Store implements loop.Log and workspace.Workspace. Events pass through their JSON form, as they do on disk.
type Store struct {
	mu       sync.Mutex
	changed  *sync.Cond
	events   []event.Event
	commits  []int // the length of the log after each one
	deltas   []event.Delta
	files    map[string]event.File
	contents map[string][]byte
	failure  error
}

// NewStore returns the store of a new conversation.
func NewStore() *Store { return WithInput("") }

// WithInput returns the store of a new conversation that was given an input.
func WithInput(input string) *Store {
	s := &Store{contents: map[string][]byte{}}
	created := &event.ConversationCreated{Owner: "owner", Agent: "test", Input: []byte(input)}
	return s.load([]event.Event{{Seq: 1, Thread: event.Main, Data: created}})
}

func (s *Store) load(events []event.Event) *Store {
	if s.changed == nil {
		s.changed, s.commits = sync.NewCond(&s.mu), []int{len(events)}
	}
	s.events, s.files = nil, map[string]event.File{}
	for _, e := range events {
		s.add(e)
	}
	return s
}

func (s *Store) add(e event.Event) {
	s.events = append(s.events, e)
	switch data := e.Data.(type) {
	case *event.FileChanged:
		s.files[data.Path] = data.File
		if data.Deleted {
			delete(s.files, data.Path)
		}
	case *event.EventsBlanked:
		s.events = slices.Clone(s.events) // callers of Events share the old ones
		for _, seq := range data.Events {
			s.events[seq-1] = s.events[seq-1].Blank()
		}
	case *event.FileEncodingSet:
		file := s.files[data.Path]
		file.Encoding = data.Encoding
		s.files[data.Path] = file
	}
}

func (s *Store) durable() []event.Event { return slices.Clip(s.events[:s.commits[len(s.commits)-1]]) }

// Cut returns what a crash would have left when the log had n events.
func (s *Store) Cut(n int) *Store {
	s.mu.Lock()
	defer s.mu.Unlock()
	return (&Store{contents: maps.Clone(s.contents)}).load(s.events[:n])
}

// Commits returns the length of the log after each commit.
func (s *Store) Commits() []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.commits)
}

// Events returns the committed events.
func (s *Store) Events() []event.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.durable()
}

// Deltas returns all that were shown.
func (s *Store) Deltas() []event.Delta {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.deltas)
}

// Await waits for a committed event of a type after the given one.
// An empty type stands for any.
func (s *Store) Await(after uint64, eventType string) event.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ; ; s.changed.Wait() {
		for events := s.durable(); int(after) < len(events); after++ {
			if eventType == "" || events[after].Type() == eventType {
				return events[after]
			}
		}
	}
}

// FailSyncs makes every Sync fail with err, or with nil work again.
func (s *Store) FailSyncs(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure = err
}

// Replay implements loop.Log.
func (s *Store) Replay(each func(event.Event)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.load(s.durable()).events {
		each(e)
	}
	return nil
}

// Append implements loop.Log.
func (s *Store) Append(expected uint64, events ...event.Event) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if int(expected) != len(s.events) {
		return fault.New(fault.Conflict, "The log is at %d, not %d.", len(s.events), expected)
	}
	for _, e := range events {
		var stored event.Event
		raw, err := e.MarshalJSON()
		if err := errors.Join(err, stored.UnmarshalJSON(raw)); err != nil {
			return err
		}
		s.add(stored)
	}
	return nil
}

// Sync implements loop.Log.
func (s *Store) Sync() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure == nil && len(s.events) > len(s.durable()) {
		s.commits = append(s.commits, len(s.events))
		s.changed.Broadcast()
	}
	return s.failure
}

// Show implements loop.Log.
func (s *Store) Show(delta event.Delta) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deltas = append(s.deltas, delta)
}

// Stat implements workspace.Workspace.
func (s *Store) Stat(path string) (event.File, bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file, found := s.files[path]
	return file, found, nil
}

// List implements workspace.Workspace.
func (s *Store) List(prefix string) (files []event.File, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		if strings.HasPrefix(path, prefix) {
			files = append(files, s.files[path])
		}
	}
	return files, nil
}

// Open implements workspace.Workspace.
func (s *Store) Open(hash string) (io.ReadSeeker, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	content, found := s.contents[hash]
	if !found {
		return nil, fault.New(fault.NotFound, "The content is not stored.")
	}
	return bytes.NewReader(content), nil
}

// Reading implements workspace.Workspace.
func (s *Store) Reading(hash string) (*event.FileRead, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range slices.Backward(s.events) {
		if reading, ok := e.Data.(*event.FileRead); ok && reading.Hash == hash {
			return reading, nil
		}
	}
	return nil, nil
}

// Stage implements workspace.Workspace.
func (s *Store) Stage(_ string, content io.Reader) (hash string, size int64, err error) {
	raw, err := io.ReadAll(content)
	hash = fmt.Sprintf("%x", sha256.Sum256(raw))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contents[hash] = raw
	return hash, int64(len(raw)), err
}

// Content returns a file's bytes; "" if there is no such file.
func (s *Store) Content(path string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.contents[s.files[path].Hash])
}
