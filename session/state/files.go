package state

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/werkbank/werkbank/harness/fault"
)

// Files are the server's own small files, under names with slashes: the owner's token, the saved models, and the saved agents.
// A single server has them in its Folder, with the mode 0600, and a cluster among its records.
// They are safe for concurrent use.
type Files interface {
	// Read returns nil for a file that is not there.
	Read(name string) ([]byte, error)
	// Swap replaces a file whole and durably, if it still holds old. nil stands for none, both ways.
	// Within one process, its callers take turns at a name.
	Swap(name string, old, content []byte) error
	// List gives the names of the files in a folder, without that.
	List(folder string) ([]string, error)
}

// The files that have fixed names.
const (
	TokenFile  = "token"
	ModelsFile = "model.json"
)

// ErrChanged is the refusal of a Swap.
var ErrChanged = fault.New(fault.Conflict, "Somebody else has changed this just now. Look at it, and try again.")

// EachFile hands over the names of all files. Revisions come last, since they are never removed and the others refer to them.
func EachFile(s Files, each func(name string) error) error {
	err := errors.Join(each(TokenFile), each(ModelsFile))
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

// Read implements Files.
func (f Folder) Read(name string) ([]byte, error) {
	content, err := os.ReadFile(f.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// Swap implements Files.
func (f Folder) Swap(name string, old, content []byte) error {
	present, err := f.Read(name)
	switch {
	case err != nil:
	case !bytes.Equal(present, old):
		err = ErrChanged
	case content == nil:
		err = os.Remove(f.Path(name))
	default:
		if err = os.MkdirAll(f.Path(path.Dir(name)), 0o700); err == nil {
			err = atomic.WriteFile(f.Path(name), bytes.NewReader(content))
		}
	}
	for ; err == nil && name != "."; name = path.Dir(name) { // the folders above may be new too
		err = SyncFolder(f.Path(path.Dir(name)))
	}
	return err
}

// List implements Files.
func (f Folder) List(folder string) (names []string, err error) {
	entries, err := os.ReadDir(f.Path(folder))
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

type sharedFiles struct{ files Records[[]byte] }

// SharedFiles are those of a cluster.
func SharedFiles(records *RecordFile) Files {
	return sharedFiles{Records[[]byte]{records, "files"}}
}

// fileKey sorts a folder's files together, and apart from those of the folders within.
func fileKey(name string) string { return path.Dir(name) + ":" + path.Base(name) }

func (s sharedFiles) Read(name string) ([]byte, error) {
	content, err := s.files.Get(fileKey(name))
	if content == nil {
		return nil, err
	}
	return *content, err
}

func (s sharedFiles) Swap(name string, old, content []byte) error {
	return s.files.Change(fileKey(name), func(present *[]byte) (*[]byte, error) {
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

func (s sharedFiles) List(folder string) (names []string, err error) {
	err = s.files.Scan(folder+":", func(key string, _ []byte) bool {
		name, within := strings.CutPrefix(key, folder+":")
		if within {
			names = append(names, name)
		}
		return within
	})
	return names, err
}

// CopyFiles makes to hold what from does, and nothing else. A token stays if from has none.
func CopyFiles(to, from Files) error {
	level := func(name string) error {
		content, err := from.Read(name)
		old, failure := to.Read(name)
		if err := errors.Join(err, failure); err != nil || bytes.Equal(old, content) || name == TokenFile && content == nil {
			return err
		}
		return to.Swap(name, old, content)
	}
	return errors.Join(EachFile(to, level), EachFile(from, level))
}
