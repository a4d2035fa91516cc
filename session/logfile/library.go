package logfile

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Library is the part of a Head that only a library has.
type Library struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Writers     []string `json:"writers,omitempty"`
	Reader      string   `json:"reader,omitempty"` // as of the last LibraryReread
	Spread      uint64   `json:"spread,omitempty"` // as of the last PurgesSpread
}

func (h *Head) applyToLibraries(e event.Event) {
	switch data := e.Data.(type) {
	case *event.LibraryCreated:
		h.Owner, h.Created, h.Status, h.Library = data.Owner, e.Time, Idle, Library{Name: data.Name}
	case *event.LibraryChanged:
		h.Library.Description, h.Library.Writers, h.Readers = data.Description, data.Writers, data.Readers
	case *event.LibraryReread:
		h.Library.Reader = data.Reader
	case *event.PurgesSpread:
		h.Library.Spread = data.Through
	case *event.LibrariesChosen:
		h.Libraries = data.Libraries
	case *event.LibrariesMounted:
		for _, library := range data.Libraries {
			if !slices.Contains(h.UsedLibraries, library.Name) {
				h.UsedLibraries = append(slices.Clip(h.UsedLibraries), library.Name)
			}
		}
	}
}

// IsLibrary reports whether the log is a library's.
func (h Head) IsLibrary() bool { return h.Library.Name != "" }

// Spreading reports whether conversations may still hold what they have read from a file that this library has purged.
func (h Head) Spreading() bool { return h.IsLibrary() && h.Library.Spread < h.LastPurge }

// Stem is what the paths of a file and of all that is unpacked from it begin with.
func Stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// foldAround folds the events of the files at a path, and of what was unpacked from them. That is their whole history
// in a log without renames and rewinds. It looks at the other events without decoding them.
func foldAround(tx *bolt.Tx, name string) (*workspace.History, error) {
	quoted, _ := json.Marshal(Stem(name)) // a string always encodes
	mark, index := append([]byte(`"path":`), quoted[:len(quoted)-1]...), workspace.NewHistory()
	wanted := func(value []byte) bool {
		return (hasType(value, "file.changed") || hasType(value, "file.purged")) && bytes.Contains(value, mark)
	}
	return index, scanSome(tx, 0, wanted, func(e event.Event, _ int) bool { index.Apply(e); return true })
}

// IndexAround is Index for the files at one path of a library, and those that came out of them.
func (f *File) IndexAround(name string) (index *workspace.History, err error) {
	err = f.view(func(tx *bolt.Tx) (err error) {
		index, err = foldAround(tx, name)
		return err
	})
	return index, err
}

// viewAround is viewFiles for the files that a reference can mean in a library.
func (f *File) viewAround(ref workspace.VersionRef) func(func(*bolt.Tx, *workspace.History) error) error {
	return func(read func(*bolt.Tx, *workspace.History) error) error {
		return f.view(func(tx *bolt.Tx) error {
			name := ref.Path
			if ref.ID != 0 {
				first, _ := eventAt(tx, ref.ID) // no file has the ID of an event that is not there
				name, _ = ContentsOf(first)
			}
			index, err := foldAround(tx, name)
			if err != nil {
				return err
			}
			return read(tx, index)
		})
	}
}
