package harness

import (
	"io"

	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Workspace is a conversation's files. A store implements it.
type Workspace = workspace.Workspace

// LookupFile finds the file that path means, as the tools do. If there is none, the File has only the path, cleaned.
// A path that climbs or names no file is an Error.
func LookupFile(w Workspace, path string) (file File, found bool, err error) {
	return workspace.Lookup(w, path)
}

// StageFile stores content and describes it as the next version of the file at path, for a FileChanged event.
// The encoding may be empty.
func StageFile(w Workspace, path string, content io.Reader, encoding string) (File, error) {
	if err := text.CheckEncoding(encoding); err != nil {
		return File{}, err
	}
	old, _, err := workspace.Lookup(w, path)
	if err != nil {
		return File{}, err
	}
	file, err := workspace.Stage(w, old.Path, content)
	file.Encoding = encoding
	return file, err
}
