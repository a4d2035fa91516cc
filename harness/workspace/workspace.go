// Package workspace owns what the agent knows of a conversation's files: their paths, kinds and text, which versions
// belong to one file through renames, deletions and rewinds, and the interface through which a store offers them.
package workspace

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/gabriel-vasile/mimetype"

	"github.com/werkbank/werkbank/harness/event"
)

// Workspace is a conversation's files as of the last appended event, synced or not.
// Only events change it. It is safe for concurrent use.
type Workspace interface {
	// Stat returns the present version of the file at path, if there is one.
	Stat(path string) (file event.File, found bool, err error)
	// List returns the files whose paths begin with prefix, sorted by path.
	List(prefix string) ([]event.File, error)
	// Open reads the content that has this hash, which may be an earlier version's.
	Open(hash string) (io.ReadSeeker, error)
	// Reading returns the latest FileRead of the content that has this hash, or nil.
	Reading(hash string) (*event.FileRead, error)
	// Stage stores content for a FileChanged or FileRead event at path to refer to. Content that none comes to refer to is swept.
	Stage(path string, content io.Reader) (hash string, size int64, err error)
}

// sniffSize is how much of a file's start decides its kind.
const sniffSize = 4096

// Stage stores content and describes it as a version of the file at path. It appends no event.
func Stage(w Workspace, path string, content io.Reader) (event.File, error) {
	var head prefix
	hash, size, err := w.Stage(path, io.TeeReader(content, &head))
	if err != nil {
		return event.File{}, err
	}
	kind, binary := judge(head)
	return event.File{Path: path, Size: size, Hash: hash, Kind: kind, Binary: binary}, nil
}

type prefix []byte

func (p *prefix) Write(b []byte) (int, error) {
	*p = append(*p, b[:min(len(b), sniffSize-len(*p))]...)
	return len(b), nil
}

func judge(head []byte) (kind string, binary bool) {
	detected := mimetype.Detect(head)
	kind, _, _ = strings.Cut(detected.String(), ";") // the charset is a guess, and we never guess
	for m := detected; m != nil; m = m.Parent() {
		if m.Is("text/plain") {
			return kind, false
		}
	}
	// Prose can begin with a short signature such as "MZ", and logs hold stray control characters.
	controls := 0
	for _, b := range head {
		if b < ' ' && !unicode.IsSpace(rune(b)) {
			controls++
		}
	}
	if !detected.Is("application/pdf") && bytes.IndexByte(head, 0) < 0 && controls <= len(head)/20 {
		return "text/plain", false
	}
	return kind, true
}

// Pinned returns a workspace in which some paths have given versions, whatever they have now.
func Pinned(w Workspace, versions []event.File) Workspace { return pinned{w, versions} }

type pinned struct {
	Workspace
	versions []event.File
}

func (p pinned) Stat(path string) (event.File, bool, error) {
	if at := slices.IndexFunc(p.versions, func(file event.File) bool { return file.Path == path }); at >= 0 {
		return p.versions[at], true, nil
	}
	return p.Workspace.Stat(path)
}
