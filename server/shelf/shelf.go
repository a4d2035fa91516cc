// Package shelf owns where the server keeps its own small files: the owner's token, the saved models, and the saved agents.
// A single server has them in its data folder, and a cluster among its records.
package shelf

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session"
)

// Shelf holds files under names with slashes. It is safe for concurrent use.
type Shelf interface {
	// Read returns nil for a file that is not there.
	Read(name string) ([]byte, error)
	// Swap replaces a file whole and durably, if it still holds old. nil stands for none, both ways.
	// Within one process, its callers take turns at a name.
	Swap(name string, old, content []byte) error
	// List gives the names of the files in a folder, without that.
	List(folder string) ([]string, error)
}

// ErrChanged is the refusal of a Swap.
var ErrChanged = fault.New(fault.Conflict, "Somebody else has changed this just now. Look at it, and try again.")

// Names lists all files. Revisions come last, since they are never removed and the others refer to them.
func Names(s Shelf, each func(name string) error) error {
	err := errors.Join(each("token"), each("model.json"))
	for _, folder := range []string{"agents", "agents/revisions"} {
		names, failure := s.List(folder)
		for _, name := range names {
			if err == nil && path.Ext(name) == ".json" {
				err = each(folder + "/" + name)
			}
		}
		err = errors.Join(err, failure)
	}
	return err
}

// Folder is a Shelf on the disk. Its files have the mode 0600.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

// Read implements Shelf.
func (f Folder) Read(name string) ([]byte, error) {
	content, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// Swap implements Shelf.
func (f Folder) Swap(name string, old, content []byte) error {
	present, err := f.Read(name)
	switch {
	case err != nil:
	case !bytes.Equal(present, old):
		err = ErrChanged
	case content == nil:
		err = os.Remove(f.path(name))
	default:
		if err = os.MkdirAll(f.path(path.Dir(name)), 0o700); err == nil {
			err = atomic.WriteFile(f.path(name), bytes.NewReader(content))
		}
	}
	for ; err == nil && name != "."; name = path.Dir(name) { // the folders above may be new too
		err = syncFolder(f.path(path.Dir(name)))
	}
	return err
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot be asked for there; NTFS journals names
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// List implements Shelf.
func (f Folder) List(folder string) (names []string, err error) {
	entries, err := os.ReadDir(f.path(folder))
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return names, err
}

type shared struct{ files session.Records[[]byte] }

// Shared is the Shelf of a store's cluster.
func Shared(store *session.Store) Shelf {
	return shared{session.Records[[]byte]{Store: store, Name: "files"}}
}

// key sorts a folder's files together, and apart from those of the folders within.
func key(name string) string { return path.Dir(name) + ":" + path.Base(name) }

func (s shared) Read(name string) ([]byte, error) {
	content, err := s.files.Get(key(name))
	if content == nil {
		return nil, err
	}
	return *content, err
}

func (s shared) Swap(name string, old, content []byte) error {
	return s.files.Change(key(name), func(present *[]byte) (*[]byte, error) {
		if present == nil {
			present = new([]byte)
		}
		if !bytes.Equal(*present, old) && !bytes.Equal(*present, content) {
			return nil, ErrChanged
		} else if content == nil {
			return nil, nil
		}
		return &content, nil
	})
}

func (s shared) List(folder string) (names []string, err error) {
	err = s.files.Scan(folder+":", func(key string, _ []byte) bool {
		name, within := strings.CutPrefix(key, folder+":")
		if within {
			names = append(names, name)
		}
		return within
	})
	return names, err
}

// Copy makes one Shelf hold what another does, and nothing else. A token stays if from has none.
func Copy(to, from Shelf) error {
	level := func(name string) error {
		content, err := from.Read(name)
		old, failure := to.Read(name)
		if err := errors.Join(err, failure); err != nil || bytes.Equal(old, content) || name == "token" && content == nil {
			return err
		}
		return to.Swap(name, old, content)
	}
	return errors.Join(Names(to, level), Names(from, level))
}
