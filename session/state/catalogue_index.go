package state

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"
	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/fault"
)

// The index maps keys to ids. A key is its kind, a person, a zero byte, and what tells that person's entries apart.
const (
	chatsKey   = 'c'
	jobsKey    = 'j'
	sharedKey  = 's' // of nobody in particular
	waitingKey = 'w'
	nameKey    = 'n'
	activeKey  = 'a' // of nobody in particular
)

func indexKey(kind byte, person string, rest ...byte) []byte {
	return slices.Concat([]byte{kind}, []byte(person), []byte{0}, rest)
}

// JobName is what ByName finds a job by.
func JobName(idempotencyKey string) string { return "job " + idempotencyKey }

// AliasName is JobName for an alias.
func AliasName(alias string) string { return "alias " + alias }

// LibraryName is JobName for a library, in any case, and for the owner "".
func LibraryName(name string) string { return "library " + strings.ToLower(norm.NFC.String(name)) }

func keysOf(s Summary, active bool) [][]byte {
	keys := [][]byte{indexKey(chatsKey, s.Owner, position(s)...)}
	switch {
	case s.Library != nil:
		keys[0] = indexKey(nameKey, "", []byte(LibraryName(s.Library.Name))...)
	case s.IsJob:
		keys[0][0] = jobsKey
	}
	if len(s.Readers) > 0 && s.Library == nil {
		keys = append(keys, indexKey(sharedKey, "", position(s)...))
	}
	for _, person := range s.WaitingFor {
		keys = append(keys, indexKey(waitingKey, person, []byte(s.ID)...))
	}
	if s.Key != "" {
		keys = append(keys, indexKey(nameKey, s.Owner, []byte(JobName(s.Key))...))
	}
	if s.Alias != "" {
		keys = append(keys, indexKey(nameKey, s.Owner, []byte(AliasName(s.Alias))...))
	}
	if active {
		keys = append(keys, indexKey(activeKey, "", []byte(s.ID)...))
	}
	return keys
}

func get(tx *bolt.Tx, id string) (summary Summary, found bool, err error) {
	value := tx.Bucket(entriesBucket).Get([]byte(id))
	if value == nil {
		return summary, false, nil
	}
	err = json.Unmarshal(value, &summary)
	return summary, err == nil, err
}

func put(tx *bolt.Tx, summary Summary, active bool) error {
	value, err := json.Marshal(summary)
	if err != nil {
		return err
	}
	id := []byte(summary.ID)
	err = errors.Join(remove(tx, summary.ID), tx.Bucket(entriesBucket).Put(id, value))
	for _, key := range keysOf(summary, active) {
		err = errors.Join(err, tx.Bucket(indexBucket).Put(key, id))
	}
	return err
}

func remove(tx *bolt.Tx, id string) error {
	old, found, err := get(tx, id)
	if !found {
		return err
	}
	index := tx.Bucket(indexBucket)
	for _, key := range keysOf(old, true) {
		if string(index.Get(key)) == id { // another may have taken its alias
			err = errors.Join(err, index.Delete(key))
		}
	}
	return errors.Join(err, tx.Bucket(entriesBucket).Delete([]byte(id)))
}

// walk hands over the conversations whose keys have a prefix, from a place within that, until each returns false.
func (c *Catalogue) walk(prefix, from []byte, each func(Summary) bool) error {
	return c.db.View(func(tx *bolt.Tx) error {
		cursor := tx.Bucket(indexBucket).Cursor()
		for key, id := cursor.Seek(slices.Concat(prefix, from)); bytes.HasPrefix(key, prefix); key, id = cursor.Next() {
			if summary, _, err := get(tx, string(id)); err != nil || !each(summary) {
				return err
			}
		}
		return nil
	})
}

func (c *Catalogue) all(prefix []byte) (found []Summary, err error) {
	err = c.walk(prefix, nil, func(s Summary) bool { found = append(found, s); return true })
	slices.SortFunc(found, func(a, b Summary) int { return a.Created.Compare(b.Created) })
	return found, err
}

// Active lists the active conversations, the oldest first.
func (c *Catalogue) Active() ([]Summary, error) { return c.all(indexKey(activeKey, "")) }

// WaitingFor lists the conversations in which a person can answer a request.
func (c *Catalogue) WaitingFor(person string) ([]Summary, error) {
	return c.all(indexKey(waitingKey, person))
}

// Each hands over an owner's chats and jobs, or with "" everybody's. each must not change the catalogue.
func (c *Catalogue) Each(owner string, each func(Summary)) (err error) {
	for _, kind := range []byte{chatsKey, jobsKey} {
		prefix := indexKey(kind, owner)
		if owner == "" {
			prefix = prefix[:1]
		}
		err = errors.Join(err, c.walk(prefix, nil, func(s Summary) bool { each(s); return true }))
	}
	return err
}

// ByName returns the id of the owner's conversation that has a name, or "".
func (c *Catalogue) ByName(owner, name string) (id string, err error) {
	err = c.db.View(func(tx *bolt.Tx) error {
		id = string(tx.Bucket(indexBucket).Get(indexKey(nameKey, owner, []byte(name)...)))
		return nil
	})
	return id, err
}

// ByNamePrefix lists the conversations whose names begin with prefix, the oldest first.
func (c *Catalogue) ByNamePrefix(owner, prefix string) ([]Summary, error) {
	return c.all(indexKey(nameKey, owner, []byte(prefix)...))
}

// Libraries lists all of them, the oldest first.
func (c *Catalogue) Libraries() ([]Summary, error) { return c.ByNamePrefix("", LibraryName("")) }

// ListQuery chooses a page of one owner's conversations.
type ListQuery struct {
	Owner  string
	Jobs   bool   // in place of chats
	Shared bool   // those of others that Owner may read, in place of their own
	Text   string // if set, the title or a message must hold it, in any case
	Cursor string // the Next of the page before
	Limit  int    // 50 by default; at most 500
}

// ListPage is a part of a list, pinned ones first, and then by latest activity.
type ListPage struct {
	Conversations []Summary `json:"conversations"`
	Next          string    `json:"next,omitempty"` // empty on the last page
}

// position sorts an owner's conversations.
func position(s Summary) []byte {
	group := byte(1)
	if s.Pinned {
		group = 0
	}
	return append(binary.BigEndian.AppendUint64([]byte{group}, ^uint64(s.Updated.UnixMilli())), s.ID...)
}

// Cursor is that of a page which begins with this conversation.
func (s Summary) Cursor() string { return base64.RawURLEncoding.EncodeToString(position(s)) }

// PageSize is the most conversations on the query's page.
func (q ListQuery) PageSize() int { return min(cmp.Or(q.Limit, 50), 500) }

// List returns a page, whatever the query's Text.
func (c *Catalogue) List(query ListQuery) (ListPage, error) {
	start, err := base64.RawURLEncoding.DecodeString(query.Cursor)
	if err != nil || query.Limit < 0 {
		return ListPage{}, fault.New(fault.Invalid,
			"The cursor must be the \"next\" of an earlier page, and the limit must not be negative.")
	}
	page, prefix := ListPage{Conversations: []Summary{}}, indexKey(chatsKey, query.Owner)
	if query.Shared {
		prefix = indexKey(sharedKey, "")
	} else if query.Jobs {
		prefix = indexKey(jobsKey, query.Owner)
	}
	err = c.walk(prefix, start, func(summary Summary) bool {
		switch {
		case query.Shared && (summary.Owner == query.Owner || !summary.SharedWith(query.Owner)):
		case len(page.Conversations) == query.PageSize():
			page.Next = summary.Cursor()
		default:
			page.Conversations = append(page.Conversations, summary)
		}
		return page.Next == ""
	})
	return page, err
}
