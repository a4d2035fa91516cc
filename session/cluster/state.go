package cluster

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/werkbank/werkbank/session/state"
)

const statePrefix, changedSubject = "werkbank.state.", "werkbank.changed"

// State is the small values that all nodes share, by kind and key. Each node mirrors them all, and reads its mirror.
// A value that is deleted stays as an empty one, so that every mirror hears of it.
type State struct {
	conn  *Conn
	apply func(kind, key string, value []byte) error

	mu       sync.Mutex
	begun    atomic.Uint64 // pulls
	outcome  error         // of the last pull
	failed   atomic.Bool   // the same, for those who cannot wait for mu
	skipped  bool
	position atomic.Uint64 // of the last value that was applied
}

// Follow hands apply every value, and from then on every change, one at a time and in their order. apply must not change the State.
func (c *Conn) Follow(apply func(kind, key string, value []byte) error) (*State, error) {
	s := &State{conn: c, apply: apply}
	if err := s.Refresh(); err != nil {
		return nil, err
	}
	changed := make(chan struct{}, 1)
	_, err := c.nats.Subscribe(changedSubject, func(*nats.Msg) { Signal(changed) })
	c.Every(time.Second, changed, func() { _ = s.Refresh() }) // the next one makes up for it
	return s, err
}

// Refresh returns once the mirror has all that was confirmed to any node before the call. Calls at the same time share their requests.
func (s *State) Refresh() error {
	before := s.begun.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.begun.Load() == before {
		s.begun.Add(1)
		s.outcome = s.pull()
	}
	return s.outcome
}

// inBulk is how far behind a mirror must be for a consumer to be quicker than a request for each value.
const inBulk = 200

// pull goes on while it meets gaps: a value that was in one has been replaced, maybe by one past the end that it has read.
func (s *State) pull() (err error) {
	for s.skipped = true; s.skipped && err == nil; {
		s.skipped = false
		err = s.pullToTheEnd()
	}
	s.failed.Store(err != nil)
	return err
}

// Current reports whether the last Refresh has succeeded.
func (s *State) Current() bool { return !s.failed.Load() }

func (s *State) pullToTheEnd() error {
	end, err := s.conn.last(s.conn.state, ">")
	if end == nil {
		return err
	}
	if end.Sequence > s.position.Load()+inBulk {
		s.pullInBulk(end.Sequence)
	}
	for message := end; s.position.Load() < end.Sequence; message = end {
		if s.position.Load()+1 < end.Sequence {
			if message, err = s.conn.next(s.conn.state, ">", s.position.Load()); message == nil {
				return err
			}
		}
		if err := s.take(message); err != nil {
			return err
		}
	}
	return nil
}

// pullInBulk gets as far as it can. What stops it is met again by pull.
func (s *State) pullInBulk(through uint64) {
	ctx, cancel := context.WithTimeout(s.conn.ctx, tryTimeout)
	defer cancel()
	consumer, err := s.conn.state.CreateConsumer(ctx, jetstream.ConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: s.position.Load() + 1, AckPolicy: jetstream.AckNonePolicy,
		Replicas: 1, MemoryStorage: true, InactiveThreshold: 10 * time.Second,
	})
	for delivered, before := uint64(0), uint64(1); err == nil && delivered != before && s.position.Load() < through; {
		var batch jetstream.MessageBatch
		if batch, err = consumer.FetchNoWait(inBulk); err != nil {
			return
		}
		before = delivered
		for m := range batch.Messages() {
			place, err := m.Metadata()
			delivered++
			if err != nil || place.Sequence.Consumer != delivered { // one was lost
				return
			}
			message := &jetstream.RawStreamMsg{Subject: m.Subject(), Sequence: place.Sequence.Stream, Header: m.Headers(), Data: m.Data()}
			if s.take(message) != nil {
				return
			}
		}
	}
}

func (s *State) take(message *jetstream.RawStreamMsg) error {
	kind, encoded, _ := strings.Cut(strings.TrimPrefix(message.Subject, statePrefix), ".")
	key, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil {
		return err
	}
	value, err := s.conn.unpack(message.Header, message.Data)
	if len(value) == 0 {
		value = nil
	}
	if err == nil {
		err = s.apply(kind, string(key), value)
	}
	if err == nil && s.position.Swap(message.Sequence)+1 != message.Sequence {
		s.skipped = true
	}
	return err
}

// Change replaces a value in one step, and returns once the mirror has it.
func (s *State) Change(kind, key string, change state.Change) error {
	for {
		if err := s.swap(statePrefix+kind+"."+base64.RawURLEncoding.EncodeToString([]byte(key)), change); !errors.Is(err, ErrOvertaken) {
			return err
		}
	}
}

func (s *State) swap(subject string, change state.Change) error {
	var old []byte
	var position uint64
	present, err := s.conn.last(s.conn.state, subject)
	if present != nil {
		position = present.Sequence
		old, err = s.conn.unpack(present.Header, present.Data)
	}
	if err != nil {
		return err
	} else if len(old) == 0 {
		old = nil
	}
	value, err := change(old)
	if err != nil {
		return err
	}
	if !bytes.Equal(value, old) {
		message, err := s.conn.pack(subject, "_state", value)
		if err == nil {
			position, err = s.conn.append(s.conn.state, message, position)
		}
		if err != nil {
			return err
		}
		_ = s.conn.nats.Publish(changedSubject, nil) // a node that misses it finds out at its next Refresh
	}
	if s.position.Load() >= position {
		return nil
	}
	return s.Refresh()
}
