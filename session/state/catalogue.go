package state

import (
	"cmp"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/werkbank/werkbank/harness/fault"
)

// Summary describes a conversation.
type Summary struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"` // empty until the first message
	Owner   string    `json:"owner"`
	Agent   string    `json:"agent"`
	Pinned  bool      `json:"pinned"`
	Status  string    `json:"status"` // idle, running or suspended
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	LastSeq uint64    `json:"last_seq"` // in a list it may lag
	// Model and Effort are what was chosen for the next run; empty for the defaults.
	Model  string `json:"model"`
	Effort string `json:"effort"`
	// IsJob says that it is one, and Key is its idempotency key.
	IsJob      bool     `json:"job,omitempty"`
	Key        string   `json:"idempotency_key,omitempty"`
	Bytes      int64    `json:"bytes"`                 // of its files, with their versions; in a list it may lag
	Readers    []string `json:"readers,omitempty"`     // whom it is shared with
	Checkers   []string `json:"checkers,omitempty"`    // those of them who may check its reviews
	WaitingFor []string `json:"waiting_for,omitempty"` // who can answer its open requests
	Alias      string   `json:"alias,omitempty"`
	// Libraries are those chosen for the next run, and UsedLibraries all that its runs have had.
	Libraries     []string `json:"libraries,omitempty"`
	UsedLibraries []string `json:"used_libraries,omitempty"`
	// Library is set if the log is a library's. That is in no list of conversations.
	Library *Library `json:"library,omitempty"`
	// Match is set in a search if it is a message, and not the title, that holds the text.
	Match *SearchMatch `json:"match,omitempty"`
}

// Library is what a library's Summary has beside its Owner and its Readers.
type Library struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Writers     []string `json:"writers,omitempty"`
}

// Everybody stands for all people, among the Readers.
const Everybody = "*"

// SharedWith reports whether a person is among the Readers.
func (s Summary) SharedWith(person string) bool {
	return slices.Contains(s.Readers, person) || slices.Contains(s.Readers, Everybody)
}

// SearchMatch is the place in a message that a search has found.
type SearchMatch struct {
	Seq     uint64 `json:"seq"`
	Excerpt string `json:"excerpt"`
}

// A catalogue of any other format is built anew.
const catalogueFormat = "3"

var entriesBucket, indexBucket = []byte("conversations"), []byte("index")

// ErrNoConversation is also the refusal of a conversation that is somebody else's.
var ErrNoConversation = fault.New(fault.NotFound, "There is no such conversation.")

// Catalogue is safe for concurrent use.
type Catalogue struct{ db *bolt.DB }

func openCatalogue(path string, anew bool, all iter.Seq2[Summary, bool]) (*Catalogue, error) {
	db, err := OpenFile(path, true)
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, Folder(filepath.Dir(path)).ErrInUse()
	} else if err == nil {
		c := &Catalogue{db}
		if !anew && GuardDamage(c.probe) == nil {
			return c, nil
		}
		err = db.Close()
	}
	if err != nil && !errors.Is(err, ErrDamaged) {
		return nil, err
	}
	if err := os.Remove(path); err != nil {
		return nil, err
	}
	if db, err = OpenFile(path, true); err != nil {
		return nil, err
	}
	if err := build(db, all); err != nil {
		return nil, errors.Join(ExplainDisk(err), db.Close())
	}
	return &Catalogue{db}, nil
}

// probe reads what start-up is about to.
func (c *Catalogue) probe() error {
	if found, err := formatOf(c.db); found != catalogueFormat {
		return cmp.Or(err, ErrDamaged)
	}
	_, err := c.Active()
	return err
}

// entriesPerCommit keeps a rebuild linear: within one transaction, bbolt does not split its pages.
const entriesPerCommit = 2000

// build writes the format last, so that one which is cut off is done again.
func build(db *bolt.DB, all iter.Seq2[Summary, bool]) error {
	next, stop := iter.Pull2(all)
	defer stop()
	err := db.Update(func(tx *bolt.Tx) error { return CreateBuckets(tx, metaBucket, entriesBucket, indexBucket) })
	for done := false; err == nil && !done; {
		err = db.Update(func(tx *bolt.Tx) error {
			for range entriesPerCommit {
				summary, active, ok := next()
				if !ok {
					done = true
					return tx.Bucket(metaBucket).Put(formatKey, []byte(catalogueFormat))
				}
				if err := put(tx, summary, active); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return err
}

// Put stores a summary, durably. An active conversation is one that start-up must look at.
func (c *Catalogue) Put(summary Summary, active bool) error {
	return ExplainDisk(c.db.Update(func(tx *bolt.Tx) error { return put(tx, summary, active) }))
}

// Remove forgets a conversation.
func (c *Catalogue) Remove(id string) error {
	return ExplainDisk(c.db.Update(func(tx *bolt.Tx) error { return remove(tx, id) }))
}

// Get returns a conversation's summary, if it has one.
func (c *Catalogue) Get(id string) (summary Summary, found bool, err error) {
	err = c.db.View(func(tx *bolt.Tx) (err error) {
		summary, found, err = get(tx, id)
		return err
	})
	return summary, found, err
}
