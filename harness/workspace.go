package harness

import (
	"io"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// StageFile stores content and describes it as the next version of the file at path, for a FileChanged event.
// The encoding may be empty.
func StageFile(w workspace.Workspace, path string, content io.Reader, encoding string) (event.File, error) {
	if err := workspace.CheckEncoding(encoding); err != nil {
		return event.File{}, err
	}
	old, _, err := workspace.Lookup(w, path)
	if err != nil {
		return event.File{}, err
	}
	file, err := workspace.Stage(w, old.Path, content)
	file.Encoding = encoding
	return file, err
}
