package workspace

import (
	"io"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
)

// IsUpload reports whether a path is where people's own files go.
func IsUpload(path string) bool { return strings.HasPrefix(path, "/uploads/") }

// ChangedUpload is what a tool adds to its result when it has written over a file there.
const ChangedUpload = "This changes a file in /uploads/, where the person's own files are. " +
	"Tell them so, and that they can restore the earlier content under Versions."

// StageUpload stores content and describes it as the next version of the file at path, for a FileChanged event.
// The encoding may be empty.
func StageUpload(w Workspace, path string, content io.Reader, encoding string) (event.File, error) {
	if err := text.CheckEncoding(encoding); err != nil {
		return event.File{}, err
	}
	old, _, err := Lookup(w, path)
	if err != nil {
		return event.File{}, err
	}
	file, err := Stage(w, old.Path, content)
	file.Encoding = encoding
	return file, err
}
