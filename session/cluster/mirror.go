package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/werkbank/werkbank/session/state"
)

// The kinds of shared state. A node passes over any other, which a later release may add.
const entryKind, ledgerKind, memoryKind, recordKind = "entry", "ledger", "memory", "record"

// Entry is a conversation's place in the shared catalogue.
type Entry struct {
	Summary state.Summary `json:"summary"`
	Active  bool          `json:"active,omitempty"`
	Node    string        `json:"node,omitempty"` // its owner; empty until one has taken it
	// Position is that of its log when the entry was made. An earlier one never replaces it.
	Position uint64 `json:"position"`
}

// Mirror is a node's DB as a copy of the shared State: changes go there, and come back to all nodes.
type Mirror struct {
	*State
	db      *state.DB
	onEntry func(id string, e *Entry)
	work    chan struct{} // signals that a job may be taken

	mu     sync.Mutex
	active map[string]Entry
}

// MirrorInto fills db, and keeps it up to date. onEntry follows each change of the catalogue, with nil for a deletion.
// It must not wait for a conversation, whose writer may be waiting for it.
func (c *Conn) MirrorInto(db *state.DB, onEntry func(id string, e *Entry)) (m *Mirror, err error) {
	m = &Mirror{db: db, onEntry: onEntry, work: make(chan struct{}, 1), active: map[string]Entry{}}
	sharing := func(kind string) func(string, string, state.Change) error {
		return func(collection, key string, change state.Change) error {
			return m.Change(kind, collection+"\x00"+key, change)
		}
	}
	db.Unsync()
	db.Ledger.Share, db.Memory.File.Share, db.Records.Share = m.shareCalls, sharing(memoryKind), sharing(recordKind)
	m.State, err = c.Follow(func(kind, key string, value []byte) error {
		err := m.store(kind, key, value)
		if isHopeless(err) { // it would stop every node for good
			c.logger.Error("passing over a shared value", "kind", kind, "error", err)
			return nil
		}
		return err
	})
	return m, err
}

// isHopeless recognises the failure of a value that could never be stored.
func isHopeless(err error) bool {
	_, notJSON := errors.AsType[*json.SyntaxError](err)
	_, otherType := errors.AsType[*json.UnmarshalTypeError](err)
	badKey := errors.Is(err, bolterrors.ErrKeyTooLarge) || errors.Is(err, bolterrors.ErrKeyRequired)
	return notJSON || otherType || badKey || errors.Is(err, bolterrors.ErrBucketNameRequired)
}

func (m *Mirror) store(kind, key string, value []byte) error {
	switch collection, name, _ := strings.Cut(key, "\x00"); kind {
	case entryKind:
		return m.storeEntry(key, value)
	case ledgerKind:
		var calls []state.ModelCall
		if err := json.Unmarshal(value, &calls); err != nil {
			return err
		}
		return m.db.Ledger.Put(calls)
	case memoryKind:
		return m.db.Memory.Put(collection, name, value)
	case recordKind:
		return m.db.Records.Put(collection, name, value)
	}
	return nil
}

func (m *Mirror) storeEntry(id string, value []byte) error {
	e, err := state.Decode[Entry](value)
	if err != nil {
		return err
	}
	m.mu.Lock()
	delete(m.active, id)
	if e != nil && e.Active {
		m.active[id] = *e
	}
	m.mu.Unlock()
	if e == nil {
		defer m.onEntry(id, nil)
		return m.db.Catalogue.Remove(id)
	}
	if err := m.db.Catalogue.Put(e.Summary, e.Active); err != nil {
		return err
	}
	if e.Summary.IsJob && (e.Node == "" || !e.Active) {
		Signal(m.work)
	}
	m.onEntry(id, e)
	return nil
}

// ChangeEntry replaces a conversation's entry. nil stands for none, both ways.
func (m *Mirror) ChangeEntry(id string, change func(old *Entry) *Entry) error {
	return m.Change(entryKind, id, state.ChangeJSON(func(old *Entry) (*Entry, error) { return change(old), nil }))
}

const callsPerValue = 500

// shareCalls never replaces a value: that would move it behind later calls, after which a mirror passes over earlier ones.
func (m *Mirror) shareCalls(batch []state.ModelCall) error {
	byConversation := map[string][]state.ModelCall{}
	for _, call := range batch {
		byConversation[call.Conversation] = append(byConversation[call.Conversation], call)
	}
	for id, all := range byConversation {
		for calls := range slices.Chunk(all, callsPerValue) {
			key := fmt.Sprint(id, " ", calls[0].Seq, " ", calls[len(calls)-1].Seq)
			err := m.Change(ledgerKind, key, func(old []byte) ([]byte, error) {
				if old != nil {
					return old, nil
				}
				return json.Marshal(calls)
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
