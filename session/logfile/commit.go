package logfile

import (
	"bytes"
	"cmp"
	"encoding/json"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

// Commit is a transaction as an Origin keeps it: a line of JSON, and a line for each event. One that changes nothing is empty.
type Commit struct {
	Contents map[string]int64 `json:"contents,omitempty"` // the sizes of the stored ones that its events name
	Commands []string         `json:"commands,omitempty"` // ids that its events may not have
	Swept    bool             `json:"swept,omitempty"`    // all that was purged before is destroyed
	Restated bool             `json:"restated,omitempty"` // its events may have come before
	Events   []event.Event    `json:"-"`
}

func (c *Commit) add(tx *bolt.Tx, events ...event.Event) {
	c.Events = append(c.Events, events...)
	for _, e := range events {
		_, hashes := ContentsOf(e)
		for _, hash := range hashes {
			if !isStored(tx, hash) {
				continue
			}
			if c.Contents == nil {
				c.Contents = map[string]int64{}
			}
			c.Contents[hash] = manifest(tx.Bucket(contentsBucket).Get([]byte(hash))).size()
		}
	}
}

// Encode gives the stored form.
func (c *Commit) Encode() ([]byte, error) {
	lines, err := json.Marshal(c)
	for _, e := range c.Events {
		var line []byte
		if err == nil {
			line, err = e.MarshalJSON()
		}
		lines = append(append(lines, '\n'), line...)
	}
	return lines, err
}

func decodeCommit(raw []byte) (c Commit, err error) {
	if len(raw) == 0 {
		return c, nil
	}
	lines := bytes.Split(raw, []byte("\n"))
	err, c.Events = json.Unmarshal(lines[0], &c), make([]event.Event, len(lines)-1)
	for i, line := range lines[1:] {
		if err == nil {
			err = c.Events[i].UnmarshalJSON(line)
		}
	}
	if err != nil {
		return c, fault.New(fault.Conflict, "A newer Werkbank has written to this conversation. Upgrade this node to open it.")
	}
	return c, nil
}

const commandsPerCommit = 2000

// Commits hands over all that is committed now, in parts, until each fails.
func (f *File) Commits(each func(*Commit) error) error {
	var commands []string
	err := f.view(func(tx *bolt.Tx) error {
		return tx.Bucket(commandsBucket).ForEach(func(id, _ []byte) error { commands = append(commands, string(id)); return nil })
	})
	for after, head := uint64(0), f.Head(); err == nil && (after < head.LastSeq || len(commands) > 0); {
		var events []event.Event
		if events, err = f.Events(after); err != nil || len(events) == 0 && after < head.LastSeq {
			return cmp.Or(err, state.ErrDamaged)
		}
		events = events[:min(uint64(len(events)), head.LastSeq-after)]
		n := min(len(commands), commandsPerCommit)
		after += uint64(len(events))
		c := Commit{Commands: commands[:n], Swept: head.Purged && !head.Purging && after == head.LastSeq}
		commands = commands[n:]
		if err = f.view(func(tx *bolt.Tx) error { c.add(tx, events...); return nil }); err == nil {
			err = each(&c)
		}
	}
	return err
}
