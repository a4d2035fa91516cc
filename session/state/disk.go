package state

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/werkbank/werkbank/harness/fault"
)

// lockWait covers a predecessor that is just exiting.
const lockWait = time.Second

// OpenFile opens a bbolt file that only its owner may read. Unless create is set, the file must exist.
func OpenFile(path string, create bool) (db *bolt.DB, err error) {
	info, _ := os.Stat(path)
	if before, ok := unopenable.Load(path); ok && info != nil && os.SameFile(before.(os.FileInfo), info) {
		return nil, fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	returned := false
	err = GuardDamage(func() (err error) {
		if err = checkLength(path); err != nil {
			returned = true
			return err
		}
		db, err = bolt.Open(path, 0o600, &bolt.Options{
			Timeout: lockWait, NoStatistics: true,
			OpenFile: func(name string, flag int, mode os.FileMode) (*os.File, error) {
				if !create {
					flag &^= os.O_CREATE
				}
				return os.OpenFile(name, flag, mode)
			},
		})
		returned = true
		return err
	})
	if !returned && info != nil {
		unopenable.Store(path, info)
	}
	return db, err
}

// unopenable has the files at which opening has panicked. bbolt then keeps their locks until the process ends.
var unopenable sync.Map

// checkLength looks at a file's first pages alone. Opening a cut-off file for writing would kill the process with a bus error.
func checkLength(path string) error {
	info, _ := os.Stat(path)
	if info == nil {
		return nil // opening it creates it, or says why not
	} else if info.Size() == 0 {
		return fmt.Errorf("%s: %w: it is empty", path, ErrDamaged)
	}
	db, err := bolt.Open(path, 0, &bolt.Options{Timeout: lockWait, ReadOnly: true})
	if _, fromSystem := errors.AsType[syscall.Errno](err); fromSystem || errors.Is(err, bolterrors.ErrTimeout) {
		return err
	} else if err != nil {
		return fmt.Errorf("%s: %w: %w", path, ErrDamaged, err)
	}
	defer db.Close()
	return db.View(func(tx *bolt.Tx) error {
		if info, err = os.Stat(path); err == nil && info.Size() < tx.Size() { // it may have grown before we had the lock
			return fmt.Errorf("%s: %w: it has %d of its %d bytes", path, ErrDamaged, info.Size(), tx.Size())
		}
		return err
	})
}

// SyncFolder makes the names in a folder durable.
func SyncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot be asked for there; NTFS journals names
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// bbolt passes some of these on as text only.
var fullSigns = []string{
	"no space left on device", "quota exceeded", "file too large", "not enough space on the disk", bolterrors.ErrMaxSizeReached.Error(),
}

// ExplainDisk turns the errors of a full disk and of a damaged file into ones that people can be shown, and returns any other as it is.
func ExplainDisk(err error) error {
	if _, shown := errors.AsType[*fault.Error](err); err == nil || shown {
		return err
	}
	if errors.Is(err, ErrDamaged) {
		return errors.Join(fault.New(fault.Conflict,
			"This conversation's file is damaged. Others are not affected. Restore it from a backup, or delete it."), err)
	}
	for _, sign := range fullSigns {
		if strings.Contains(err.Error(), sign) {
			return fault.New(fault.NoSpace, "The server's disk is full. What was stored before is safe. Free some space and try again.")
		}
	}
	return err
}

// AddToZip writes one compressed entry of a backup, an archive or a download.
func AddToZip(archive *zip.Writer, name string, modified time.Time, content io.Reader) error {
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified})
	if err == nil {
		_, err = io.Copy(entry, content)
	}
	return err
}
