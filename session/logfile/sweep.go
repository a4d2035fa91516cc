package logfile

import (
	"bytes"
	"errors"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/state"
)

// Tidy frees the content that no event refers to. After a purge it also destroys that.
// If there is nothing to do, it costs nothing.
func (f *File) Tidy() error {
	if head := f.Head(); !head.Orphans && !head.Purging {
		return nil
	}
	f.staging.Lock()
	defer f.staging.Unlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.head.Orphans && !f.head.Purging || f.mayAppend() != nil { // somebody else was quicker, or will do it
		return nil
	}
	if err := f.alone(f.sweep); err != nil || !f.head.Purging {
		return err
	}
	if f.leading {
		return f.sweepOrigin()
	}
	if err := f.erase(); err != nil {
		return state.ExplainDisk(err)
	}
	return f.alone(func(*bolt.Tx) error { f.head.swept(); return nil })
}

// Abandon gives up on the staged content that is still waiting for its event. Call it when no writer is left.
func (f *File) Abandon() error {
	return f.locked(func() error {
		f.orphans = f.orphans || len(f.staged) > 0
		clear(f.staged)
		return f.commit()
	})
}

// liveContents maps the hashes that are in use to whether they are a file's.
func (f *File) liveContents(tx *bolt.Tx) (map[string]bool, error) {
	index, err := foldFiles(tx)
	if err != nil {
		return nil, err
	}
	live := map[string]bool{}
	for _, file := range index.Files() {
		for _, version := range file.Versions {
			if !file.Purged {
				live[version.Hash] = true
			}
		}
	}
	// A document's texts live as long as it does. Citations refer to earlier ones too.
	err = scanTypes(tx, 0, []string{"file.read"}, func(e event.Event, _ int) bool {
		if reading, ok := e.Data.(*event.FileRead); ok && live[reading.Hash] {
			for _, hash := range reading.Contents() {
				live[hash] = true
			}
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	for v := range f.staged {
		live[v.hash] = true
	}
	return live, tx.Bucket(eventsBucket).ForEach(func(_, value []byte) error {
		if value[0] == spilled && !live[string(value[1:])] {
			live[string(value[1:])] = false
		}
		return nil
	})
}

func (f *File) sweep(tx *bolt.Tx) error {
	live, err := f.liveContents(tx)
	if err != nil {
		return err
	}
	if err := deleteFrom(tx.Bucket(readingsBucket), func(hash, _ []byte) (bool, error) { return !live[string(hash)], nil }); err != nil {
		return err
	}
	// An orphan may be an edit, a text or a member of what was purged.
	f.head.Purging = f.head.Purging || f.head.Purged && f.orphans
	f.head.Bytes, f.orphans = 0, false
	liveChunks := map[string]bool{}
	err = deleteFrom(tx.Bucket(contentsBucket), func(hash, value []byte) (bool, error) {
		isFile, isLive := live[string(hash)]
		if !isLive {
			return true, nil
		}
		if value[0] != chunked {
			f.head.Bytes += manifest(value).size()
		}
		for _, sum := range manifest(value).sums() {
			liveChunks[string(sum)] = liveChunks[string(sum)] || isFile
		}
		return false, nil
	})
	if err != nil {
		return err
	}
	chunks := tx.Bucket(chunksBucket)
	return deleteFrom(tx.Bucket(chunkIDsBucket), func(sum, id []byte) (bool, error) {
		isFile, isLive := liveChunks[string(sum)]
		if !isLive {
			return true, chunks.Delete(id)
		}
		if isFile {
			f.head.Bytes += int64(len(chunks.Get(id)))
		}
		return false, nil
	})
}

// deleteFrom deletes after it has looked at every entry, since deleting moves a cursor.
func deleteFrom(bucket *bolt.Bucket, dead func(key, value []byte) (bool, error)) error {
	var keys [][]byte
	err := bucket.ForEach(func(key, value []byte) error {
		isDead, err := dead(key, value)
		if isDead {
			keys = append(keys, bytes.Clone(key))
		}
		return err
	})
	for _, key := range keys {
		err = errors.Join(err, bucket.Delete(key))
	}
	return err
}
