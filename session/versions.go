package session

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// History follows a reference to its file, whatever that is called now.
func (c *Conversation) History(ref workspace.VersionRef) (logfile.History, error) {
	return query(c, func(file *logfile.File) (logfile.History, error) {
		return file.History(func(index *workspace.History) *workspace.FileHistory { return index.Find(ref) })
	})
}

// DeletedFiles lists the files that can be restored, the oldest first, without their Versions.
func (c *Conversation) DeletedFiles() ([]logfile.History, error) {
	return query(c, (*logfile.File).Deleted)
}

// named picks the file for a change, which must never follow a path to a file that has left it.
func named(ref workspace.VersionRef) func(*workspace.History) *workspace.FileHistory {
	return func(index *workspace.History) *workspace.FileHistory {
		if ref.ID != 0 {
			return index.ByID(ref.ID)
		}
		return index.Named(ref.Path)
	}
}

// Versions returns the FileChanged events that stored a file's versions, the oldest first, also under its earlier names.
// It is the file at the path, or else the last that was deleted there. A purged one has none.
func (c *Conversation) Versions(path string) ([]event.Event, error) {
	history, err := query(c, func(file *logfile.File) (logfile.History, error) {
		return file.History(named(workspace.VersionRef{Path: path}))
	})
	return history.Versions, err
}

// RestoreVersion makes the version that has ref's hash a file's present one. Without an ID, the path means what it does to Versions.
// It replaces no other file.
func (c *Conversation) RestoreVersion(ref workspace.VersionRef) error {
	return c.write(change{Restore: &restoration{ref}})
}

type restoration struct {
	File workspace.VersionRef `json:"file"`
}

// version is nil if the file has that content already.
func (r restoration) version(file *logfile.File) (*event.FileChanged, error) {
	history, err := file.History(named(r.File))
	if err != nil {
		return nil, err
	}
	version := VersionOf(history.Versions, r.File.Hash)
	if version == nil {
		return nil, fault.New(fault.NotFound, "%.200s has no such version. It may have been purged.", r.File.Path)
	}
	present, taken, err := workspace.Lookup(file, history.Path)
	switch {
	case err != nil:
		return nil, err
	case taken && !history.Present:
		return nil, fault.New(fault.Conflict, "Another file is called %s now. Rename that one first.", present.Path)
	case present.Hash == version.Hash:
		return nil, nil
	}
	version.Path, version.Call, version.From, version.Unpacked, version.Restored = history.Path, "", "", false, true
	return version, nil
}

// VersionOf returns the last of a file's versions that has a hash, or nil. It has the citations and sources that were last
// recorded for that content, which a rename does not repeat.
func VersionOf(versions []event.Event, hash string) (found *event.FileChanged) {
	for _, e := range versions {
		version := *e.Data.(*event.FileChanged)
		if version.Hash != hash {
			continue
		}
		if found != nil && len(version.Citations)+len(version.Sources) == 0 {
			version.Citations, version.Sources = found.Citations, found.Sources
		}
		found = &version
	}
	return found
}
