package state

import (
	"encoding/json"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// Each collection is a bucket within this one.
var collectionsBucket = []byte("collections")

// RecordFile holds values by collection and key. It is safe for concurrent use.
type RecordFile struct {
	// Share, if set, makes each Change, and returns once the value has come back to Put.
	Share func(collection, key string, change Change) error

	db       *bolt.DB
	outer    []byte // the bucket that holds the collections
	watchers sync.Map
}

// Change gives what a stored value becomes. nil stands for none, both ways. It may be called more than once.
type Change func(old []byte) ([]byte, error)

// To is the Change to a given value.
func To(value []byte) Change { return func([]byte) ([]byte, error) { return value, nil } }

// ChangeJSON is the Change of a value that is stored as JSON.
func ChangeJSON[T any](change func(old *T) (*T, error)) Change {
	return func(raw []byte) ([]byte, error) {
		value, err := Decode[T](raw)
		if err == nil {
			value, err = change(value)
		}
		if value == nil || err != nil {
			return nil, err
		}
		return json.Marshal(value)
	}
}

// Decode reads a stored value, and gives nil for none.
func Decode[T any](raw []byte) (value *T, err error) {
	if raw != nil {
		err = json.Unmarshal(raw, &value)
	}
	return value, err
}

// view calls read unless there is no such collection.
func (f *RecordFile) view(collection string, read func(*bolt.Bucket) error) error {
	return f.db.View(func(tx *bolt.Tx) error {
		if bucket := tx.Bucket(f.outer).Bucket([]byte(collection)); bucket != nil {
			return read(bucket)
		}
		return nil
	})
}

func (f *RecordFile) update(collection, key string, change Change) error {
	return ExplainDisk(f.db.Update(func(tx *bolt.Tx) error {
		bucket, err := tx.Bucket(f.outer).CreateBucketIfNotExists([]byte(collection))
		if err != nil {
			return err
		}
		value, err := change(bucket.Get([]byte(key)))
		if err != nil {
			return err
		} else if value == nil {
			return bucket.Delete([]byte(key))
		}
		return bucket.Put([]byte(key), value)
	}))
}

// Put stores a value, or with nil removes it.
func (f *RecordFile) Put(collection, key string, value []byte) error {
	err := f.update(collection, key, To(value))
	if changed, watched := f.watchers.Load(collection); watched && err == nil {
		changed.(func())()
	}
	return err
}

// Each hands over every value, until each fails.
func (f *RecordFile) Each(each func(collection, key string, value []byte) error) error {
	return f.db.View(func(tx *bolt.Tx) error {
		outer := tx.Bucket(f.outer)
		return outer.ForEachBucket(func(name []byte) error {
			return outer.Bucket(name).ForEach(func(key, value []byte) error { return each(string(name), string(key), value) })
		})
	})
}

// Records is a named collection of small values, as JSON. It is safe for concurrent use.
type Records[T any] struct {
	File *RecordFile
	Name string
}

// Get returns nil for a key that has no value.
func (r Records[T]) Get(key string) (value *T, err error) {
	err = r.File.view(r.Name, func(bucket *bolt.Bucket) (err error) {
		value, err = Decode[T](bucket.Get([]byte(key)))
		return err
	})
	return value, err
}

// Change replaces a key's value, durably and in one step. nil stands for none, both ways.
// change may be called more than once, and must use nothing that is stored.
func (r Records[T]) Change(key string, change func(old *T) (*T, error)) error {
	if r.File.Share != nil {
		return r.File.Share(r.Name, key, ChangeJSON(change))
	}
	return r.File.update(r.Name, key, ChangeJSON(change))
}

// Put is Change to a given value, which may be nil.
func (r Records[T]) Put(key string, value *T) error {
	return r.Change(key, func(*T) (*T, error) { return value, nil })
}

// Scan hands over the values whose keys follow after, in their order, until each returns false. each must use nothing that is stored.
func (r Records[T]) Scan(after string, each func(key string, value T) bool) error {
	return r.File.view(r.Name, func(bucket *bolt.Bucket) error {
		cursor := bucket.Cursor()
		for key, raw := cursor.Seek([]byte(after + "\x00")); key != nil; key, raw = cursor.Next() {
			var value T
			if err := json.Unmarshal(raw, &value); err != nil || !each(string(key), value) {
				return err
			}
		}
		return nil
	})
}

// Watch has changed called when a node of the cluster has changed a value, in place of any earlier function.
// changed may only read Records.
func (r Records[T]) Watch(changed func()) { r.File.watchers.Store(r.Name, changed) }
