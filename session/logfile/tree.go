package logfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"path"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

// Stat implements workspace.Workspace.
func (f *File) Stat(name string) (file event.File, found bool, err error) {
	err = f.peek(func(tx *bolt.Tx) (err error) {
		file, found, err = stat(tx, name)
		return err
	})
	return file, found, err
}

func stat(tx *bolt.Tx, name string) (file event.File, found bool, err error) {
	value := tx.Bucket(filesBucket).Get([]byte(name))
	if value == nil {
		return file, false, nil
	}
	err = json.Unmarshal(value, &file)
	return file, err == nil, err
}

// List implements workspace.Workspace.
func (f *File) List(prefix string) ([]event.File, error) { return f.ListAfter(prefix, "", math.MaxInt) }

// ListAfter is List for at most some files, whose paths follow after.
func (f *File) ListAfter(prefix, after string, limit int) ([]event.File, error) {
	files := []event.File{}
	err := f.peek(func(tx *bolt.Tx) error {
		cursor, start := tx.Bucket(filesBucket).Cursor(), []byte(prefix)
		key, value := cursor.Seek([]byte(max(prefix, after+"\x00")))
		for ; key != nil && bytes.HasPrefix(key, start) && len(files) < limit; key, value = cursor.Next() {
			var file event.File
			if err := json.Unmarshal(value, &file); err != nil {
				return err
			}
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// Reading implements workspace.Workspace.
func (f *File) Reading(hash string) (reading *event.FileRead, err error) {
	err = f.peek(func(tx *bolt.Tx) (err error) {
		reading, err = readingOf(tx, hash)
		return err
	})
	return reading, err
}

func readingOf(tx *bolt.Tx, hash string) (reading *event.FileRead, err error) {
	seq := tx.Bucket(readingsBucket).Get([]byte(hash))
	if seq == nil {
		return nil, nil
	}
	err = scan(tx, binary.BigEndian.Uint64(seq)-1, func(e event.Event, _ int) bool {
		reading, _ = e.Data.(*event.FileRead)
		return false
	})
	return reading, err
}

func isWhole(tx *bolt.Tx, reading *event.FileRead) bool {
	return !slices.ContainsFunc(append(reading.Contents(), reading.Hash), func(hash string) bool { return !isStored(tx, hash) })
}

// admit refuses events that would leave the tree of files in a state that it must not have.
// Unless stored is set, their contents are yet to come.
func (f *File) admit(tx *bolt.Tx, events []event.Event, stored bool) error {
	tree := tx.Bucket(filesBucket)
	count := f.head.Files
	overlay := map[string]bool{} // whether a path is a file after the events so far
	isFile := func(name string) bool {
		if is, changed := overlay[name]; changed {
			return is
		}
		return tree.Get([]byte(name)) != nil
	}
	for _, e := range events {
		if reading, ok := e.Data.(*event.FileRead); ok && stored && !isWhole(tx, reading) {
			return ErrPurged
		}
		change, ok := e.Data.(*event.FileChanged)
		if !ok {
			continue
		}
		existed := isFile(change.Path)
		overlay[change.Path] = !change.Deleted
		switch {
		case change.Deleted && existed:
			count--
		case change.Deleted:
		case stored && !isStored(tx, change.Hash):
			return fault.New(fault.Unavailable, "The content of %s is no longer stored; try again.", change.Path)
		case !existed:
			count++
			if count > f.options.MaxFiles+reserve(change.Path, 1000) {
				return f.tooManyFiles()
			}
			if err := checkPlace(tree, change.Path, isFile); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *File) tooManyFiles() error {
	if f.head.IsLibrary() {
		return fault.New(fault.TooLarge, "The library has reached its limit of %d files. Delete some first.", f.options.MaxFiles)
	}
	return fault.New(fault.TooLarge, "The workspace has reached its limit of %d files. Delete some first.", f.options.MaxFiles)
}

// reserve is how far past a limit the harness's work log may go. Without room for that, a conversation
// whose context and workspace are both full could not even be asked to delete something.
func reserve(name string, amount int) int {
	if strings.HasPrefix(name, "/worklog/") {
		return amount
	}
	return 0
}

// checkPlace keeps one name from being both a file and a folder.
func checkPlace(tree *bolt.Bucket, name string, isFile func(string) bool) error {
	for folder := path.Dir(name); len(folder) > 1; folder = path.Dir(folder) {
		if isFile(folder) {
			return fault.New(fault.Conflict, "%s is a file, so it cannot be the folder of %s. Choose another path.", folder, name)
		}
	}
	cursor, inside := tree.Cursor(), []byte(name+"/")
	for key, _ := cursor.Seek(inside); bytes.HasPrefix(key, inside); key, _ = cursor.Next() {
		if isFile(string(key)) {
			return fault.New(fault.Conflict, "%s is a folder, so it cannot be a file too. Choose another path.", name)
		}
	}
	return nil
}

// index brings the tree of files up to date with an event.
func (f *File) index(tx *bolt.Tx, e event.Event) error {
	if err := f.trackUnread(tx, e); err != nil {
		return err
	}
	switch data := e.Data.(type) {
	case *event.FileRead:
		if data.Purged || !isWhole(tx, data) {
			return nil
		}
		return tx.Bucket(readingsBucket).Put([]byte(data.Hash), numberKey(e.Seq))
	case *event.FileChanged:
		tree := tx.Bucket(filesBucket)
		if tree.Get([]byte(data.Path)) != nil {
			f.head.Files--
		}
		if data.Deleted {
			return tree.Delete([]byte(data.Path))
		}
		f.head.Files++
		return putFile(tx, data.File)
	case *event.FileEncodingSet:
		file, found, err := stat(tx, data.Path)
		if !found {
			return err
		}
		file.Encoding = data.Encoding
		return putFile(tx, file)
	}
	return nil
}

func putFile(tx *bolt.Tx, file event.File) error {
	value, err := json.Marshal(file)
	if err != nil {
		return err
	}
	return tx.Bucket(filesBucket).Put([]byte(file.Path), value)
}
