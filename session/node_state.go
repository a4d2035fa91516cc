package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/werkbank/werkbank/session/cluster"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// The kinds of shared state. A node passes over any other, which a later release may add.
const entryKind, ledgerKind, memoryKind, recordKind = "entry", "ledger", "memory", "record"

// entry is a conversation's place in the shared catalogue.
type entry struct {
	Summary Summary `json:"summary"`
	Active  bool    `json:"active,omitempty"`
	Node    string  `json:"node,omitempty"` // its owner; empty until one has taken it
	// Position is that of its log when the entry was made. An earlier one never replaces it.
	Position uint64 `json:"position"`
}

// mirror turns the store's other files into mirrors of the shared state: changes go there, and come back to all nodes.
func (n *node) mirror() (err error) {
	s := n.store
	s.catalogue.Unsync()
	for _, db := range []*bolt.DB{s.ledger.DB, s.memory.DB, s.records.DB} {
		db.NoSync, db.NoGrowSync = true, true
	}
	s.ledger.Share = n.shareCalls
	s.memory.Share = func(space, id string, value []byte) error {
		return n.state.Change(memoryKind, space+"\x00"+id, func([]byte) ([]byte, error) { return value, nil })
	}
	s.records.Share = func(collection, key string, change func([]byte) ([]byte, error)) error {
		return n.state.Change(recordKind, collection+"\x00"+key, change)
	}
	n.state, err = n.conn.Mirror(n.mirrored)
	return err
}

// mirrored must not wait for a conversation, whose writer may be waiting for it.
// It passes over a value that it never could take, which would otherwise stop every node for good.
func (n *node) mirrored(kind, key string, value []byte) error {
	err := n.take(kind, key, value)
	_, notJSON := errors.AsType[*json.SyntaxError](err)
	_, otherType := errors.AsType[*json.UnmarshalTypeError](err)
	if notJSON || otherType || errors.Is(err, bolterrors.ErrKeyTooLarge) || errors.Is(err, bolterrors.ErrKeyRequired) || errors.Is(err, bolterrors.ErrBucketNameRequired) {
		n.store.config.Logger.Error("passing over a shared value", "kind", kind, "error", err)
		return nil
	}
	return err
}

func (n *node) take(kind, key string, value []byte) error {
	s := n.store
	switch group, name, _ := strings.Cut(key, "\x00"); kind {
	case entryKind:
		return n.mirrorEntry(key, value)
	case ledgerKind:
		var calls []state.Call
		if err := json.Unmarshal(value, &calls); err != nil {
			return err
		}
		return s.ledger.Put(calls)
	case memoryKind:
		return s.memory.Put(group, name, value)
	case recordKind:
		return s.records.Put(group, name, value)
	}
	return nil
}

func (n *node) mirrorEntry(id string, value []byte) error {
	e, err := decodeRecord[entry](value)
	if err != nil {
		return err
	}
	n.mu.Lock()
	delete(n.active, id)
	if e != nil && e.Active {
		n.active[id] = *e
	}
	n.mu.Unlock()
	if e == nil {
		err := n.store.catalogue.Remove(id)
		if _, missing := os.Stat(n.store.path(id)); missing == nil || n.store.isLive(id) {
			go n.forget(id)
		}
		return err
	}
	if err := n.store.catalogue.Put(e.Summary, e.Active); err != nil {
		return err
	}
	if e.Summary.Job && (e.Node == "" || !e.Active) {
		cluster.Signal(n.work)
	}
	if l := n.store.liveOf(id); l != nil && l.leads.Load() && e.Node != n.conn.Node { // it was overtaken just as its lease came back
		go func() {
			_ = n.store.hold(id, func(l *live, file *logfile.File) error { _, err := n.catchUp(l, file); return err }) // its next commit finds out too
			n.poll(id)
		}()
	}
	n.poll(id)
	return nil
}

func (n *node) changeEntry(id string, change func(old *entry) *entry) error {
	return n.state.Change(entryKind, id, func(raw []byte) ([]byte, error) {
		old, err := decodeRecord[entry](raw)
		if err != nil {
			return nil, err
		} else if next := change(old); next != nil {
			return json.Marshal(next)
		}
		return nil, nil
	})
}

func (n *node) list(id string, head logfile.Head, active bool) error {
	return n.changeEntry(id, func(old *entry) *entry {
		if old == nil || old.Position > head.Position { // it is deleted, or another node has it
			return old
		}
		return &entry{summarise(id, head), active, n.conn.Node, head.Position}
	})
}

const callsPerValue = 500

// shareCalls never replaces a value: that would move it behind later calls, after which a mirror passes over earlier ones.
func (n *node) shareCalls(batch []state.Call) error {
	byConversation := map[string][]state.Call{}
	for _, call := range batch {
		byConversation[call.Conversation] = append(byConversation[call.Conversation], call)
	}
	for id, all := range byConversation {
		for calls := range slices.Chunk(all, callsPerValue) {
			err := n.state.Change(ledgerKind, fmt.Sprint(id, " ", calls[0].Seq, " ", calls[len(calls)-1].Seq), func(old []byte) ([]byte, error) {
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
