package logfile

import (
	"bytes"
	"crypto/sha256"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
)

// unreadBucket has a key, of its hash and its path, for each document that people have put into the workspace and that
// has no finished reading. The head counts them, which keeps the conversation active, so that a restart takes them up.
// It is made with its first key.
var unreadBucket = []byte("unread")

func (f *File) markUnread(tx *bolt.Tx, file event.File) error {
	unread, err := tx.CreateBucketIfNotExists(unreadBucket)
	if key := []byte(file.Hash + file.Path); err == nil && unread.Get(key) == nil {
		f.head.Unread++
		return unread.Put(key, present)
	}
	return err
}

// unmarkUnread takes a hash, or a hash and a path.
func (f *File) unmarkUnread(tx *bolt.Tx, hash, path string) error {
	unread := tx.Bucket(unreadBucket)
	if unread == nil {
		return nil
	}
	start := []byte(hash + path)
	for {
		key, _ := unread.Cursor().Seek(start)
		if key == nil || !bytes.HasPrefix(key, start) || path != "" && !bytes.Equal(key, start) {
			return nil
		}
		f.head.Unread--
		if err := unread.Delete(key); err != nil {
			return err
		}
	}
}

// trackUnread comes before the tree takes in the event.
func (f *File) trackUnread(tx *bolt.Tx, e event.Event) error {
	switch data := e.Data.(type) {
	case *event.FileRead:
		if data.Purged || len(data.Pending) == 0 {
			return f.unmarkUnread(tx, data.Hash, "")
		}
		if file, _, err := stat(tx, data.Path); err != nil || file.Hash != data.Hash || !document.ReadsUnasked(file) {
			return err
		}
		return f.markUnread(tx, event.File{Path: data.Path, Hash: data.Hash})
	case *event.FileChanged:
		if f.head.Unread > 0 {
			if before, found, err := stat(tx, data.Path); err != nil {
				return err
			} else if found {
				if err := f.unmarkUnread(tx, before.Hash, before.Path); err != nil {
					return err
				}
			}
		}
		if data.Deleted || data.Call != "" || !document.ReadsUnasked(data.File) {
			return nil
		}
		if reading, err := readingOf(tx, data.Hash); err != nil || reading != nil && len(reading.Pending) == 0 {
			return err
		}
		return f.markUnread(tx, data.File)
	}
	return nil
}

// NextUnread returns the document that waits to be read after another, which may be zero. They come by their hashes.
func (f *File) NextUnread(after event.File) (next event.File, found bool, err error) {
	err = f.peek(func(tx *bolt.Tx) (err error) {
		if unread := tx.Bucket(unreadBucket); unread != nil {
			if key, _ := unread.Cursor().Seek([]byte(after.Hash + after.Path + "\x00")); key != nil {
				next, found, err = stat(tx, string(key[2*sha256.Size:]))
			}
		}
		return err
	})
	return next, found, err
}
