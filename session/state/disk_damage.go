package state

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// ErrDamaged is in the error for a file that is not a whole bbolt file, or whose content makes no sense.
var ErrDamaged = errors.New("the file is damaged")

// GuardDamage keeps a damaged file from ending the process. bbolt meets one with a panic, or with a fault in its mapped memory.
func GuardDamage(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %.200v", ErrDamaged, cause)
		}
	}()
	return use()
}

// VerifyFile checks the pages of a file that is not open.
func VerifyFile(path string) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	db, err := OpenFile(path, false)
	if err != nil {
		return err
	}
	defer db.Close()
	return GuardDamage(func() error {
		return db.View(func(tx *bolt.Tx) (err error) {
			// bbolt's own check runs in a goroutine that is not guarded, so every page is visited here first.
			if err := tx.ForEach(func(_ []byte, bucket *bolt.Bucket) error { return visit(bucket) }); err != nil {
				return err
			}
			for fault := range tx.Check() {
				err = fmt.Errorf("%w: %s", ErrDamaged, strings.TrimPrefix(fault.Error(), "panic: "))
			}
			return err
		})
	})
}

func visit(bucket *bolt.Bucket) error {
	return bucket.ForEach(func(key, value []byte) error {
		if inner := bucket.Bucket(key); value == nil && inner != nil {
			return visit(inner)
		}
		return nil
	})
}
