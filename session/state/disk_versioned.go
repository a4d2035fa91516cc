package state

import (
	"errors"
	"fmt"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/werkbank/werkbank/harness/fault"
)

var metaBucket, formatKey = []byte("meta"), []byte("format")

// openVersioned opens a file that cannot be rebuilt from the logs, or makes it with its buckets. It refuses another format.
func openVersioned(path, format string, buckets ...[]byte) (*bolt.DB, error) {
	db, err := OpenFile(path, true)
	switch {
	case errors.Is(err, ErrDamaged):
		return nil, fault.New(fault.Conflict, "%v. Restore it from a backup, or move it away to start with an empty one.", err)
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, InUse(filepath.Dir(path))
	case err != nil:
		return nil, err
	}
	var found string
	err = db.View(func(tx *bolt.Tx) error {
		if meta := tx.Bucket(metaBucket); meta != nil {
			found = string(meta.Get(formatKey))
		}
		return nil
	})
	switch {
	case err != nil || found == format:
	case found != "":
		err = fault.New(fault.Conflict, "%s is stored in format %s, which a newer Werkbank wrote. Upgrade to open it.", filepath.Base(path), found)
	default:
		err = db.Update(func(tx *bolt.Tx) error {
			for _, name := range append(buckets, metaBucket) {
				if _, err := tx.CreateBucket(name); err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
			}
			return tx.Bucket(metaBucket).Put(formatKey, []byte(format))
		})
	}
	if err != nil {
		return nil, errors.Join(ExplainDisk(err), db.Close())
	}
	return db, nil
}

// eachWithin hands over the values of all the buckets within one, until each fails.
func eachWithin(db *bolt.DB, outer []byte, each func(bucket, key string, value []byte) error) error {
	return db.View(func(tx *bolt.Tx) error {
		return tx.Bucket(outer).ForEachBucket(func(name []byte) error {
			return tx.Bucket(outer).Bucket(name).ForEach(func(key, value []byte) error { return each(string(name), string(key), value) })
		})
	})
}
