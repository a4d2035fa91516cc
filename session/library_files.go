package session

import (
	"cmp"
	"context"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/index"
	"github.com/werkbank/werkbank/session/logfile"
)

// Folder is where the library's files are, with a slash at the end.
func (l *Library) Folder() string { return workspace.LibraryFolder(l.Name) }

// LibraryStatus says what a library holds.
type LibraryStatus struct {
	LibraryEntry
	Files int `json:"files"`
	// Pending files cannot be found yet. Unread ones lack some or all of their text.
	Pending int       `json:"pending"`
	Unread  int       `json:"unread"`
	Bytes   int64     `json:"bytes"` // with all versions
	Updated time.Time `json:"updated"`
}

// Status is as of the last commit.
func (l *Library) Status() (status LibraryStatus, err error) {
	l.store.keepIndexed(l.id)
	err = l.store.with(l.id, func(open *live, file *logfile.File) error {
		head := file.Head()
		counts, err := open.index.Status()
		status = LibraryStatus{l.LibraryEntry, head.Files, counts.Pending, counts.Unread, head.Bytes, head.Updated}
		return err
	})
	return status, err
}

// FilesAfter lists at most some files whose paths begin with prefix and follow after.
func (l *Library) FilesAfter(prefix, after string, limit int) ([]event.File, error) {
	return query(l.Workspace, func(file *logfile.File) ([]event.File, error) { return file.ListAfter(prefix, after, limit) })
}

// States says of the files in a folder whether they can be found, and why not. It is paged as FilesAfter is.
func (l *Library) States(folder, after string, only index.Filter, limit int) (states []index.State, err error) {
	err = l.store.with(l.id, func(open *live, _ *logfile.File) (err error) {
		states, err = open.index.States(folder, after, only, limit)
		return err
	})
	return states, err
}

// SetEncoding stores a file's present content again, as text in an encoding. It stays with the archive that it came out of.
func (l *Library) SetEncoding(path, encoding string) error {
	if err := cmp.Or(l.mayWrite(), text.CheckEncoding(encoding)); err != nil {
		return err
	}
	return l.store.with(l.id, func(_ *live, file *logfile.File) error {
		present, content, err := l.OpenFile(path)
		if err != nil {
			return err
		}
		defer content.Close()
		stored, err := workspace.StageUpload(file.Uploads(), present.Path, content, encoding)
		if err != nil {
			return err
		}
		stored.Within = present.Within
		return l.write(change{Upload: &stored})
	})
}

// searchPatience is how long a person's search waits for files that are about to be indexed.
const searchPatience = 500 * time.Millisecond

// Search ranks the library's passages.
func (l *Library) Search(ctx context.Context, asked workspace.Query) (found workspace.Found, err error) {
	l.store.awaitIndexed(ctx, searchPatience, l.id)
	err = l.store.with(l.id, func(open *live, file *logfile.File) (err error) {
		if asked.Path, err = workspace.Place(file, asked.Path); err == nil {
			found, err = index.Search(ctx, asked, open.index)
		}
		return err
	})
	return found, err
}
