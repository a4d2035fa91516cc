package state

import (
	"bytes"
	"sync"

	bolt "go.etcd.io/bbolt"
)

// Each collection is a bucket within this one.
var collectionsBucket = []byte("collections")

// RecordFile is safe for concurrent use.
type RecordFile struct {
	*bolt.DB
	// Share, if set, makes each Change, and returns once the value has come back to Put.
	Share    func(collection, key string, change func(old []byte) ([]byte, error)) error
	watchers sync.Map
}

// OpenRecords opens the file, or makes it.
func OpenRecords(path string) (*RecordFile, error) {
	db, err := openVersioned(path, "1", collectionsBucket)
	return &RecordFile{DB: db}, err
}

// Get returns nil for a key that has no value.
func (f *RecordFile) Get(collection, key string) (value []byte, err error) {
	err = f.View(func(tx *bolt.Tx) error {
		if bucket := tx.Bucket(collectionsBucket).Bucket([]byte(collection)); bucket != nil {
			value = bytes.Clone(bucket.Get([]byte(key)))
		}
		return nil
	})
	return value, err
}

// Change replaces a value, durably and in one step. nil stands for none, both ways.
func (f *RecordFile) Change(collection, key string, change func(old []byte) ([]byte, error)) error {
	if f.Share != nil {
		return f.Share(collection, key, change)
	}
	return f.change(collection, key, change)
}

// Put stores a value, or with nil removes it.
func (f *RecordFile) Put(collection, key string, value []byte) error {
	err := f.change(collection, key, func([]byte) ([]byte, error) { return value, nil })
	if changed, watched := f.watchers.Load(collection); watched && err == nil {
		changed.(func())()
	}
	return err
}

// Watch has changed called after each Put into a collection, in place of any earlier function.
func (f *RecordFile) Watch(collection string, changed func()) { f.watchers.Store(collection, changed) }

// Each hands over every value, until each fails.
func (f *RecordFile) Each(each func(collection, key string, value []byte) error) error {
	return eachWithin(f.DB, collectionsBucket, each)
}

func (f *RecordFile) change(collection, key string, change func(old []byte) ([]byte, error)) error {
	return ExplainDisk(f.Update(func(tx *bolt.Tx) error {
		bucket, err := tx.Bucket(collectionsBucket).CreateBucketIfNotExists([]byte(collection))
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

// Scan hands over the values whose keys follow after, in their order, until each returns false.
func (f *RecordFile) Scan(collection, after string, each func(key string, value []byte) bool) error {
	return f.View(func(tx *bolt.Tx) error {
		bucket := tx.Bucket(collectionsBucket).Bucket([]byte(collection))
		if bucket == nil {
			return nil
		}
		cursor := bucket.Cursor()
		for key, value := cursor.Seek([]byte(after + "\x00")); key != nil && each(string(key), value); {
			key, value = cursor.Next()
		}
		return nil
	})
}
