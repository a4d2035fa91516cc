package state

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
)

// The ledger records all model calls, and outlives their conversations. It holds no content. A log comes first: the
// ledger follows it in batches, and catches up with it after a crash.

// ModelCall is one request to a model. Its Conversation and Seq identify it.
type ModelCall struct {
	Time         time.Time `json:"time"`
	Owner        string    `json:"owner"`
	Agent        string    `json:"agent"`
	Conversation string    `json:"conversation"`
	Seq          uint64    `json:"seq"`
	Run          string    `json:"run,omitempty"`
	Thread       string    `json:"thread"`
	Purpose      string    `json:"purpose"`
	Model        string    `json:"model"`
	Usage
}

var callsBucket, cursorsBucket, monthsBucket = []byte("calls"), []byte("cursors"), []byte("months")

// Ledger is safe for concurrent use.
type Ledger struct {
	db *bolt.DB
	// Share, if set, takes what is flushed, and returns once that has come back to Put.
	Share    func([]ModelCall) error
	flushing sync.Mutex

	mu      sync.Mutex
	pending []ModelCall
}

// Note takes in a call, for the next Flush. A conversation's calls must come in order; one that comes again changes nothing.
func (l *Ledger) Note(call ModelCall) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending = append(l.pending, call)
}

// NoteEvents notes the model calls among a conversation's events.
func (l *Ledger) NoteEvents(conversation, owner, agent string, events ...event.Event) {
	for _, e := range events {
		if call, ok := e.Data.(*event.ModelCalled); ok && !call.Copied {
			l.Note(ModelCall{
				Time: e.Time, Owner: owner, Agent: agent, Conversation: conversation, Seq: e.Seq,
				Run: e.Run, Thread: e.Thread, Purpose: call.Purpose, Model: call.Model, Usage: UsageOf(call),
			})
		}
	}
}

// Flush makes all that was noted durable. Conversations that finish together share the commit.
func (l *Ledger) Flush() error {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	batch := l.pending
	l.mu.Unlock()
	if len(batch) == 0 {
		return nil
	}
	put := l.Put
	if l.Share != nil {
		put = l.Share
	}
	err := put(batch)
	if err == nil {
		l.mu.Lock()
		l.pending = append([]ModelCall(nil), l.pending[len(batch):]...)
		l.mu.Unlock()
	}
	return err
}

// Put stores calls, on the terms of Note.
func (l *Ledger) Put(batch []ModelCall) error {
	err := l.db.Update(func(tx *bolt.Tx) error {
		tx.Bucket(callsBucket).FillPercent = 0.9 // keys grow with time
		months := map[string]Usage{}
		for _, call := range batch {
			if call.Seq <= cursor(tx, call.Conversation) {
				continue
			}
			month := monthKey(call.Owner, call.Time)
			months[month] = months[month].Plus(call.Usage)
			value, err := json.Marshal(call)
			seq := binary.BigEndian.AppendUint64(nil, call.Seq)
			key := append(append(timeKey(call.Time), call.Conversation...), seq...)
			err = errors.Join(err, tx.Bucket(callsBucket).Put(key, value), tx.Bucket(cursorsBucket).Put([]byte(call.Conversation), seq))
			if err != nil {
				return err
			}
		}
		for key, more := range months {
			value, err := json.Marshal(month(tx, key).Plus(more))
			if err := errors.Join(err, tx.Bucket(monthsBucket).Put([]byte(key), value)); err != nil {
				return err
			}
		}
		return nil
	})
	return ExplainDisk(err)
}

// Cursor is the seq of a conversation's last durable call.
func (l *Ledger) Cursor(conversation string) (seq uint64, err error) {
	err = l.db.View(func(tx *bolt.Tx) error { seq = cursor(tx, conversation); return nil })
	return seq, err
}

func cursor(tx *bolt.Tx, conversation string) uint64 {
	if value := tx.Bucket(cursorsBucket).Get([]byte(conversation)); value != nil {
		return binary.BigEndian.Uint64(value)
	}
	return 0
}

func monthKey(owner string, t time.Time) string { return t.UTC().Format("2006-01 ") + owner }

func month(tx *bolt.Tx, key string) (sum Usage) {
	_ = json.Unmarshal(tx.Bucket(monthsBucket).Get([]byte(key)), &sum) // there may be none
	return sum
}

// Month sums an owner's calls in the calendar month of a time, flushed or not.
func (l *Ledger) Month(owner string, t time.Time) (sum Usage, err error) {
	l.mu.Lock()
	pending, key := l.pending, monthKey(owner, t)
	l.mu.Unlock()
	err = l.db.View(func(tx *bolt.Tx) error {
		sum = month(tx, key)
		for _, call := range pending {
			if call.Owner == owner && monthKey(owner, call.Time) == key && call.Seq > cursor(tx, call.Conversation) {
				sum = sum.Plus(call.Usage)
			}
		}
		return nil
	})
	return sum, err
}

func timeKey(t time.Time) []byte {
	return binary.BigEndian.AppendUint64(nil, uint64(max(t.UnixMilli(), 0)))
}

// callsPerView keeps a long scan from holding up a writer.
const callsPerView = 2000

// Scan hands over the calls from one time up to another, the oldest first.
func (l *Ledger) Scan(from, to time.Time, each func(ModelCall)) error {
	err := l.Flush()
	for next, end := timeKey(from), timeKey(to); next != nil && err == nil; {
		err = l.db.View(func(tx *bolt.Tx) error {
			cursor, n := tx.Bucket(callsBucket).Cursor(), 0
			key, value := cursor.Seek(next)
			for next = nil; key != nil && bytes.Compare(key, end) < 0; key, value = cursor.Next() {
				n++
				if n > callsPerView {
					next = bytes.Clone(key)
					break
				}
				var call ModelCall
				if err := json.Unmarshal(value, &call); err != nil {
					return err
				}
				each(call)
			}
			return nil
		})
	}
	return err
}
