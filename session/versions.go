package session

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// History follows a reference to its file, whatever that is called now.
func (c *Workspace) History(ref workspace.VersionRef) (logfile.History, error) {
	return query(c, func(file *logfile.File) (logfile.History, error) {
		return file.History(ref, func(index *workspace.History) *workspace.FileHistory { return index.Find(ref) })
	})
}

// DeletedFiles lists the files that can be restored, the oldest first, without their Versions.
func (c *Workspace) DeletedFiles() ([]logfile.History, error) {
	return query(c, (*logfile.File).Deleted)
}

// Versions returns the FileChanged events that stored a file's versions, the oldest first, also under its earlier names.
// It is the file at the path, or else the last that was deleted there. A purged one has none.
func (c *Workspace) Versions(path string) ([]event.Event, error) {
	history, err := query(c, func(file *logfile.File) (logfile.History, error) {
		ref := workspace.VersionRef{Path: path}
		return file.History(ref, named(ref))
	})
	return history.Versions, err
}

// RestoreVersion makes the version that has ref's hash a file's present one. Without an ID, the path means what it does to Versions.
// It replaces no other file.
func (c *Workspace) RestoreVersion(ref workspace.VersionRef) error {
	return c.write(change{Restore: &restoration{ref}})
}
