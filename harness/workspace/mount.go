package workspace

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

const libraries = "/library/"

// LibraryFolder is where a library's files are, with a slash at the end. They have the same paths in its own log.
func LibraryFolder(name string) string { return libraries + name + "/" }

// LibraryOf returns the name of the library in whose folder a path is, or "".
func LibraryOf(path string) string {
	rest, within := strings.CutPrefix(path, libraries)
	if !within {
		return ""
	}
	name, _, _ := strings.Cut(rest, "/")
	return name
}

// Library is files that a conversation reads and does not own. Once the person may no longer read them,
// each method fails with ErrNoLibrary. Stage always fails.
type Library interface {
	Workspace
	// Read returns a document's reading, and waits until it is whole.
	Read(ctx context.Context, file event.File) (*event.FileRead, error)
}

// ErrNoLibrary is also the refusal of a library that the person may not read.
var ErrNoLibrary = fault.New(fault.NotFound, "There is no such library, or you may not read it.")

// Mounted is a conversation's workspace with libraries in their folders. Its own file hides a library's at the same path.
type Mounted struct {
	Workspace
	Libraries map[string]Library // by name
	// Encodings, which may be nil, gives those that the conversation has named for libraries' contents, by hash.
	Encodings func() map[string]string
}

// Holder returns the library that a path leads into, or nil if it is the conversation's own. It asks no library.
func (m Mounted) Holder(path string) (Library, error) {
	library := m.Libraries[LibraryOf(path)]
	if library == nil {
		return nil, nil
	}
	if _, own, err := m.Workspace.Stat(path); own || err != nil {
		return nil, err
	}
	return library, nil
}

// Stat implements Workspace.
func (m Mounted) Stat(path string) (event.File, bool, error) {
	file, found, err := m.Workspace.Stat(path)
	if library := m.Libraries[LibraryOf(path)]; library != nil && !found && err == nil {
		file, found, err = library.Stat(path)
		file = m.encoded(file)[0]
	}
	return file, found, err
}

func (m Mounted) encoded(files ...event.File) []event.File {
	if m.Encodings == nil {
		return files
	}
	named := m.Encodings()
	for i, file := range files {
		if encoding, has := named[file.Hash]; has {
			files[i].Encoding = encoding
		}
	}
	return files
}

// List implements Workspace. A library that is no longer there fails only a list of something within it.
func (m Mounted) List(prefix string) ([]event.File, error) {
	files, err := m.Workspace.List(prefix)
	own := len(files)
	for name, library := range m.Libraries {
		folder := LibraryFolder(name)
		within := strings.HasPrefix(prefix, folder)
		if err != nil || !within && !strings.HasPrefix(folder, prefix) {
			continue
		}
		more, failure := library.List(prefix)
		if within || !fault.Is(failure, fault.NotFound) {
			files, err = append(files, m.encoded(more...)...), failure
		}
	}
	if len(files) == own || err != nil {
		return files, err
	}
	slices.SortStableFunc(files, func(a, b event.File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b event.File) bool { return a.Path == b.Path }), nil
}

// Open implements Workspace.
func (m Mounted) Open(hash string) (io.ReadSeeker, error) {
	content, missing := m.Workspace.Open(hash)
	if !fault.Is(missing, fault.NotFound) {
		return content, missing
	}
	for _, library := range m.Libraries {
		if content, err := library.Open(hash); !fault.Is(err, fault.NotFound) {
			return content, err
		}
	}
	return nil, missing
}

// Reading implements Workspace.
func (m Mounted) Reading(hash string) (*event.FileRead, error) {
	reading, err := m.Workspace.Reading(hash)
	for _, library := range m.Libraries {
		if reading != nil || err != nil {
			break
		}
		if reading, err = library.Reading(hash); fault.Is(err, fault.NotFound) {
			err = nil
		}
	}
	return reading, err
}

// Stage implements Workspace.
func (m Mounted) Stage(path string, content io.Reader) (string, int64, error) {
	if err := m.CheckWritable(path); err != nil {
		return "", 0, err
	}
	return m.Workspace.Stage(path, content)
}

// CheckWritable refuses a path in a library.
func (m Mounted) CheckWritable(path string) error {
	library, err := m.Holder(path)
	if library != nil {
		return fault.New(fault.Forbidden, "%s is in a library, which is read-only here, so nothing was changed. "+
			"Work on a copy in /outputs/; a person can save that to the library.", path)
	}
	return err
}
