// Package state owns the data folder, and what is stored there beside the logs: the catalogue of conversations, the ledger of
// model calls, the agents' memory spaces, records, and the server's own files. It also opens every bbolt file, the logs' too.
package state

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/werkbank/werkbank/harness/fault"
)

// The names of a DB's files.
const (
	LedgerFile    = "ledger.db"
	MemoryFile    = "memory.db"
	RecordsFile   = "records.db"
	catalogueFile = "catalogue.db"
)

// DBFiles are those that cannot be rebuilt from the logs.
var DBFiles = []string{LedgerFile, MemoryFile, RecordsFile}

// DB is the open bbolt files of a data folder, but for the logs.
type DB struct {
	Catalogue *Catalogue
	Ledger    *Ledger
	Memory    *Spaces
	Records   *RecordFile

	files map[string]*bolt.DB // by name
}

// Open opens and locks DBFiles, or makes them. OpenCatalogue may follow.
func Open(folder Folder) (*DB, error) {
	db := &DB{files: map[string]*bolt.DB{}}
	buckets := map[string][][]byte{
		LedgerFile: {callsBucket, cursorsBucket, monthsBucket}, MemoryFile: {spacesBucket}, RecordsFile: {collectionsBucket},
	}
	for _, name := range DBFiles { // the first file's lock is what keeps a second process out of the folder
		file, err := openVersioned(folder.Path(name), buckets[name]...)
		if err != nil {
			return nil, errors.Join(err, db.closeFiles())
		}
		db.files[name] = file
	}
	db.Ledger = &Ledger{db: db.files[LedgerFile]}
	db.Memory = &Spaces{File: &RecordFile{db: db.files[MemoryFile], outer: spacesBucket}}
	db.Records = &RecordFile{db: db.files[RecordsFile], outer: collectionsBucket}
	return db, nil
}

// OpenCatalogue opens and locks the catalogue. If it is missing or unreadable, or if anew is set, it is built from all,
// which yields each conversation and whether start-up must look at it.
func (db *DB) OpenCatalogue(folder Folder, anew bool, all iter.Seq2[Summary, bool]) (err error) {
	if db.Catalogue, err = openCatalogue(folder.Path(catalogueFile), anew, all); err == nil {
		db.files[catalogueFile] = db.Catalogue.db
	}
	return err
}

// Unsync spares files that do not outlast their process the syncs.
func (db *DB) Unsync() {
	for _, file := range db.files {
		file.NoSync, file.NoGrowSync = true, true
	}
}

// Copy writes one of DBFiles as it is after its last commit.
func (db *DB) Copy(name string, w io.Writer) error {
	return db.files[name].View(func(tx *bolt.Tx) error {
		_, err := tx.WriteTo(w)
		return err
	})
}

// Close flushes the ledger, and closes the files.
func (db *DB) Close() error {
	db.Memory.closeIndex()
	return errors.Join(db.Ledger.Flush(), db.closeFiles())
}

// closeFiles keeps the folder's lock to the last.
func (db *DB) closeFiles() (err error) {
	for _, name := range []string{catalogueFile, RecordsFile, MemoryFile, LedgerFile} {
		if file := db.files[name]; file != nil {
			err = errors.Join(err, file.Close())
		}
	}
	return err
}

// format is that of the files that cannot be rebuilt from the logs.
const format = "1"

var metaBucket, formatKey = []byte("meta"), []byte("format")

// openVersioned opens a file that cannot be rebuilt from the logs, or makes it with its buckets. It refuses another format.
func openVersioned(path string, buckets ...[]byte) (*bolt.DB, error) {
	db, err := OpenFile(path, true)
	switch {
	case errors.Is(err, ErrDamaged):
		return nil, fault.New(fault.Conflict, "%v. Restore it from a backup, or move it away to start with an empty one.", err)
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, Folder(filepath.Dir(path)).ErrInUse()
	case err != nil:
		return nil, err
	}
	found, err := formatOf(db)
	switch {
	case err != nil || found == format:
	case found != "":
		err = fault.New(fault.Conflict,
			"%s is stored in format %s, which a newer Werkbank wrote. Upgrade to open it.", filepath.Base(path), found)
	default:
		err = db.Update(func(tx *bolt.Tx) error {
			if err := CreateBuckets(tx, append(buckets, metaBucket)...); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			return tx.Bucket(metaBucket).Put(formatKey, []byte(format))
		})
	}
	if err != nil {
		return nil, errors.Join(ExplainDisk(err), db.Close())
	}
	return db, nil
}

// Now is the time as it is stored.
func Now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// formatOf is empty for a new file.
func formatOf(db *bolt.DB) (found string, err error) {
	err = db.View(func(tx *bolt.Tx) error {
		if meta := tx.Bucket(metaBucket); meta != nil {
			found = string(meta.Get(formatKey))
		}
		return nil
	})
	return found, err
}

// CreateBuckets makes those of a new file.
func CreateBuckets(tx *bolt.Tx, names ...[]byte) error {
	for _, name := range names {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	return nil
}
