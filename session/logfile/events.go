package logfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

const (
	// An event over maxInline is stored as content, and its entry is spilled followed by the hash:
	// bbolt would write a large value again with each of its next neighbours.
	maxInline = 16 << 10
	spilled   = '@'

	pageEvents = 500
	pageBytes  = 1 << 20
)

func numberKey(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

// Append implements loop.Log.
func (f *File) Append(expected uint64, events ...event.Event) error {
	return f.append(expected, events, true)
}

// Adopt is Append for an event of another conversation, whose content may have been purged there.
func (f *File) Adopt(e event.Event) error { return f.append(e.Seq-1, []event.Event{e}, false) }

func (f *File) append(expected uint64, events []event.Event, stored bool) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := cmp.Or(f.lost, f.mayAppend()); err != nil {
		return err
	}
	if expected != f.head.LastSeq {
		return fault.New(fault.Conflict,
			"The conversation is at event %d, not %d: somebody else has written to it.", f.head.LastSeq, expected)
	}
	err := f.current(func(tx *bolt.Tx) error { return f.admit(tx, events, stored) })
	if err == nil {
		err = f.write(func(tx *bolt.Tx) error {
			for _, e := range events {
				if err := f.put(tx, e); err != nil {
					return err
				}
			}
			return nil
		})
	}
	f.settle(events, err == nil)
	return err
}

func (f *File) put(tx *bolt.Tx, e event.Event) error {
	if e.Seq != f.head.LastSeq+1 {
		return fmt.Errorf("event %d cannot follow event %d", e.Seq, f.head.LastSeq)
	}
	f.pending = append(f.pending, e)
	f.head.apply(e)
	if err := f.putEvent(tx, e); err != nil {
		return err
	}
	if blanked, ok := e.Data.(*event.EventsBlanked); ok {
		if err := f.blank(tx, blanked.Events); err != nil {
			return err
		}
	}
	if e.Command != "" {
		if err := tx.Bucket(commandsBucket).Put([]byte(e.Command), present); err != nil {
			return err
		}
	}
	return f.index(tx, e)
}

func (f *File) putEvent(tx *bolt.Tx, e event.Event) error {
	value, err := e.MarshalJSON()
	if err != nil {
		return err
	}
	if len(value) > maxInline {
		files := f.head.Bytes // events do not count towards the workspace's limit
		hash, err := f.putContent(tx, value)
		f.head.Bytes = files
		if err != nil {
			return err
		}
		value = append([]byte{spilled}, hash...)
	}
	log := tx.Bucket(eventsBucket)
	log.FillPercent = 1 // nothing is ever put in between
	return log.Put(numberKey(e.Seq), value)
}

// blank is the one way in which an event changes. The old bytes last until Tidy destroys them.
func (f *File) blank(tx *bolt.Tx, seqs []uint64) error {
	for _, seq := range seqs {
		if seq == 0 || seq >= f.head.LastSeq {
			return fault.New(fault.Invalid, "Event %d blanks event %d, which does not come before it.", f.head.LastSeq, seq)
		}
		e, err := eventAt(tx, seq)
		if err != nil {
			return err
		}
		if err := f.putEvent(tx, e.Blank()); err != nil {
			return err
		}
	}
	return nil
}

// Sync implements loop.Log.
func (f *File) Sync() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.lost != nil {
		return f.lost
	}
	return f.commit()
}

// Flush is Sync for a reader that is about to show somebody what Stat or List returned.
// It leaves the news of an earlier failure to the writer.
func (f *File) Flush() error { return f.locked(f.commit) }

// Replay implements loop.Log.
func (f *File) Replay(each func(event.Event)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reset()
	return f.view(func(tx *bolt.Tx) error {
		return scan(tx, 0, func(e event.Event, _ int) bool { each(e); return true })
	})
}

// Reset is Replay for a writer that keeps no state.
func (f *File) Reset() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reset()
}

func (f *File) reset() {
	if len(f.pending) > 0 {
		_ = f.drop(nil)
	}
	f.lost = nil
}

// Events returns one page of the committed events that follow after. It is empty at the end.
func (f *File) Events(after uint64) ([]event.Event, error) {
	events, total := []event.Event{}, 0
	err := f.view(func(tx *bolt.Tx) error {
		return scan(tx, after, func(e event.Event, size int) bool {
			if e.Seq > f.durable.LastSeq { // bbolt shows a commit while it is still being synced
				return false
			}
			events, total = append(events, e), total+size
			return len(events) < pageEvents && total < pageBytes
		})
	})
	return events, err
}

// Between yields the committed events that follow after, up to and with last. It holds no transaction meanwhile.
func (f *File) Between(after, last uint64) iter.Seq2[event.Event, error] {
	return func(yield func(event.Event, error) bool) {
		for seq := after; seq < last; {
			page, err := f.Events(seq)
			if err != nil {
				yield(event.Event{}, err)
			}
			if err != nil || len(page) == 0 {
				return
			}
			for _, e := range page {
				seq = e.Seq
				if seq > last || !yield(e, nil) {
					return
				}
			}
		}
	}
}

// Event returns one committed event.
func (f *File) Event(seq uint64) (found event.Event, err error) {
	err = f.view(func(tx *bolt.Tx) (err error) {
		found, err = eventAt(tx, seq)
		return err
	})
	return found, err
}

func eventAt(tx *bolt.Tx, seq uint64) (found event.Event, err error) {
	err = scan(tx, seq-1, func(e event.Event, _ int) bool { found = e; return false })
	if err == nil && found.Seq != seq {
		err = fmt.Errorf("the log has no event %d", seq)
	}
	return found, err
}

func scan(tx *bolt.Tx, after uint64, each func(e event.Event, size int) (more bool)) error {
	return scanTypes(tx, after, nil, each)
}

// hasType looks at an event's JSON without decoding it. The type follows the seq and the time.
func hasType(value []byte, prefix string) bool {
	_, name, _ := bytes.Cut(value[:min(len(value), 150)], []byte(`"type":"`))
	return bytes.HasPrefix(name, []byte(prefix))
}

// scanTypes decodes only the events of some types, or with nil all.
func scanTypes(tx *bolt.Tx, after uint64, types []string, each func(e event.Event, size int) (more bool)) error {
	return scanSome(tx, after, func(value []byte) bool {
		return types == nil || slices.ContainsFunc(types, func(name string) bool { return hasType(value, name) })
	}, each)
}

// scanSome decodes only the events whose JSON is wanted.
func scanSome(tx *bolt.Tx, after uint64, wanted func([]byte) bool, each func(e event.Event, size int) (more bool)) (err error) {
	cursor, mapped := tx.Bucket(eventsBucket).Cursor(), 0
	for key, value := cursor.Seek(numberKey(max(after, after+1))); key != nil; key, value = cursor.Next() {
		if mapped += len(value); mapped > unmapEvery*chunkSize { // a long log does not stay resident
			state.Unmap(tx)
			mapped = 0
		}
		if value[0] == spilled {
			if value, err = wholeContent(tx, string(value[1:])); err != nil {
				return err
			}
		}
		if !wanted(value) {
			continue
		}
		var e event.Event
		if err := e.UnmarshalJSON(value); err != nil {
			return fmt.Errorf("%w: %w", state.ErrDamaged, err)
		} else if !each(e, len(value)) {
			return nil
		}
	}
	return nil
}

var present = []byte{1}

// HasCommand reports whether a command with this id was committed.
func (f *File) HasCommand(id string) (found bool, err error) {
	err = f.view(func(tx *bolt.Tx) error {
		found = tx.Bucket(commandsBucket).Get([]byte(id)) != nil
		return nil
	})
	return found, err
}

// KeepCommand commits the id of a command, which is needed if it caused no event.
func (f *File) KeepCommand(id string) error {
	if found, err := f.HasCommand(id); found || err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.mayAppend(); err != nil {
		return err
	}
	if err := f.write(func(tx *bolt.Tx) error { return tx.Bucket(commandsBucket).Put([]byte(id), present) }); err != nil {
		return err
	}
	f.unsent.Commands = append(f.unsent.Commands, id)
	return f.commit()
}

// Select hands over the events of some types that follow after, up to and with last, which must be committed.
// A type may be the beginning of several. each must not call the File.
func (f *File) Select(after, last uint64, types []string, each func(event.Event)) error {
	return f.view(func(tx *bolt.Tx) error {
		return scanTypes(tx, after, types, func(e event.Event, _ int) bool {
			if e.Seq <= last {
				each(e)
			}
			return e.Seq < last
		})
	})
}
