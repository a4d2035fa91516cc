package logfile

import (
	"encoding/binary"
	"slices"
	"sync"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// identities is the fold of the committed file events. It is made at first use, and from then on reads only what is new.
type identities struct {
	mu      sync.Mutex // it comes before the File's swap
	index   *workspace.History
	through uint64
}

func (i *identities) catchUp(tx *bolt.Tx) error {
	if i.index == nil {
		i.index = workspace.NewHistory()
	}
	err := scanTypes(tx, i.through, []string{"file.changed", "file.purged", "conversation.rewound"}, func(e event.Event, _ int) bool {
		i.index.Apply(e)
		i.through = e.Seq
		return true
	})
	if last, _ := tx.Bucket(eventsBucket).Cursor().Last(); err == nil && last != nil {
		i.through = binary.BigEndian.Uint64(last)
	}
	return err
}

// foldFiles is for a transaction that may yet be dropped.
func foldFiles(tx *bolt.Tx) (*workspace.History, error) {
	var fresh identities
	err := fresh.catchUp(tx)
	return fresh.index, err
}

func (f *File) viewFiles(read func(*bolt.Tx, *workspace.History) error) error {
	f.identities.mu.Lock()
	defer f.identities.mu.Unlock()
	return f.view(func(tx *bolt.Tx) error {
		if err := f.identities.catchUp(tx); err != nil {
			return err
		}
		return read(tx, f.identities.index)
	})
}

// Index lends read the identities of the committed files. It must not keep or change them, or call the File.
func (f *File) Index(read func(*workspace.History)) error {
	return f.viewFiles(func(_ *bolt.Tx, index *workspace.History) error {
		read(index)
		return nil
	})
}

// History is what is stored of one file. It is zero if there is no such file.
type History struct {
	ID      uint64
	Path    string // its latest
	Present bool
	// Unpacked is how many files that came out of it are still stored.
	Unpacked int
	// Versions are the FileChanged events whose content is stored, the oldest first. A purged file has none.
	Versions []event.Event
}

func describe(file *workspace.FileHistory) History {
	return History{ID: file.ID, Path: file.Path, Present: file.Present, Unpacked: len(file.Unpacked())}
}

// storedVersions leaves out what has no content: a fork lacks some, and so may a log in which a purge went by paths.
func storedVersions(tx *bolt.Tx, file *workspace.FileHistory) (seqs []uint64) {
	for _, version := range file.Versions {
		if !file.Purged && isStored(tx, version.Hash) {
			seqs = append(seqs, version.Seq)
		}
	}
	return slices.Compact(seqs)
}

// History returns the history of the file that find picks, which may be nil. In a library it picks among those that ref can mean.
func (f *File) History(ref workspace.VersionRef, find func(*workspace.History) *workspace.FileHistory) (found History, err error) {
	view := f.viewFiles
	if f.Head().IsLibrary() {
		view = f.viewAround(ref)
	}
	err = view(func(tx *bolt.Tx, index *workspace.History) error {
		file := find(index)
		if file == nil {
			return nil
		}
		found = describe(file)
		for _, seq := range storedVersions(tx, file) {
			e, err := eventAt(tx, seq)
			if err != nil {
				return err
			}
			e.Data.(*event.FileChanged).ID = file.ID
			found.Versions = append(found.Versions, e)
		}
		return nil
	})
	return found, err
}

// Deleted lists the files that can be restored, the oldest first, without their Versions.
func (f *File) Deleted() (deleted []History, err error) {
	err = f.viewFiles(func(tx *bolt.Tx, index *workspace.History) error {
		for _, file := range index.Files() {
			if !file.Present && len(storedVersions(tx, file)) > 0 {
				deleted = append(deleted, describe(file))
			}
		}
		return nil
	})
	return deleted, err
}
