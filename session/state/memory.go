package state

import (
	"cmp"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/harness/text"
)

// MaxMemoryBytes bounds each text of a memory. maxPerSpace bounds what a page and an index must hold.
const (
	MaxMemoryBytes = 32 << 10
	maxPerSpace    = 10_000
)

// Each space is a bucket within this one.
var spacesBucket = []byte("spaces")

// Spaces are the agents' memories. It is safe for concurrent use.
type Spaces struct {
	File *RecordFile // each space is a collection, which only Put may change

	mu    sync.Mutex // keeps the index in step with the file
	index index
}

func (s *Spaces) closeIndex() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.index.close()
}

// Counts gives the number of memories in each space that has any.
func (s *Spaces) Counts() (map[string]int, error) {
	counts := map[string]int{}
	return counts, s.File.db.View(func(tx *bolt.Tx) error {
		return tx.Bucket(spacesBucket).ForEachBucket(func(name []byte) error {
			if n := tx.Bucket(spacesBucket).Bucket(name).Stats().KeyN; n > 0 {
				counts[string(name)] = n
			}
			return nil
		})
	})
}

// List returns a space's memories, the latest first.
func (s *Spaces) List(space string) ([]recall.Memory, error) {
	all := []recall.Memory{}
	err := Records[recall.Memory]{s.File, space}.Scan("", func(_ string, m recall.Memory) bool { all = append(all, m); return true })
	slices.SortFunc(all, func(a, b recall.Memory) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID)) })
	return all, err
}

// ErrNoMemory is also the refusal of a memory that its asker may not see.
var ErrNoMemory = fault.New(fault.NotFound, "There is no such memory. It may have been deleted.")

// Get returns one memory.
func (s *Spaces) Get(space, id string) (recall.Memory, error) {
	memory, err := Records[recall.Memory]{s.File, space}.Get(id)
	if memory == nil {
		return recall.Memory{}, cmp.Or(err, ErrNoMemory)
	}
	return *memory, err
}

// Store keeps a memory, in place of the one whose ID it has. Without one it gets one.
func (s *Spaces) Store(memory recall.Memory) (recall.Memory, error) {
	if max(len(memory.Request), len(memory.Answer), len(memory.Arguments)) > MaxMemoryBytes {
		return memory, fault.New(fault.TooLarge,
			"A memory's request and answer may have %d KB each. Shorten them, or go on without remembering this.", MaxMemoryBytes>>10)
	}
	memory.ID, memory.Updated = cmp.Or(memory.ID, strings.ToLower(rand.Text()[:16])), Now()
	memory.Created = cmp.Or(memory.Created, memory.Updated)
	err := s.File.view(memory.Space, func(bucket *bolt.Bucket) error {
		if bucket.Get([]byte(memory.ID)) != nil || bucket.Stats().KeyN < maxPerSpace {
			return nil
		}
		return fault.New(fault.TooLarge,
			"The space %s has reached its limit of %d memories. Delete some, or go on without remembering this.", memory.Space, maxPerSpace)
	})
	if err != nil {
		return memory, err
	}
	return memory, s.Replace(memory)
}

// Replace stores a memory as it is, with its times.
func (s *Spaces) Replace(memory recall.Memory) error {
	value, err := text.Marshal(memory)
	if err != nil {
		return err
	}
	return s.change(memory.Space, memory.ID, value)
}

// Delete removes a memory.
func (s *Spaces) Delete(space, id string) error {
	if _, err := s.Get(space, id); err != nil {
		return err
	}
	return s.change(space, id, nil)
}

func (s *Spaces) change(space, id string, value []byte) error {
	if s.File.Share != nil {
		return s.File.Share(space, id, To(value))
	}
	return s.Put(space, id, value)
}

// Put stores a memory's JSON as it is, or with nil removes it.
func (s *Spaces) Put(space, id string, value []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	becomes, err := Decode[recall.Memory](value)
	if err == nil {
		err = s.File.Put(space, id, value)
	}
	if err == nil && s.index.update(space, id, becomes) != nil {
		s.index.close() // the next search builds it again
	}
	return err
}

// Similar implements recall.Spaces.
func (s *Spaces) Similar(space, kind, text string, n int) (found []recall.Memory, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.index.has(space) {
		all, err := s.List(space)
		if len(all) == 0 || err != nil {
			return nil, err
		}
		if err := s.index.add(space, all); err != nil {
			s.index.close()
			return nil, err
		}
	}
	ids, err := s.index.search(space, kind, text, n)
	for _, id := range ids {
		memory, failure := s.Get(space, id)
		found, err = append(found, memory), errors.Join(err, failure)
	}
	return found, err
}
