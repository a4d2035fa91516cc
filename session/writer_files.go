package session

import (
	"math"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// The writer's part in deleting, purging and restoring a file.

func (r removal) apply(file *logfile.File, runner *loop.Runner, actor string) error {
	stored, err := presentFile(file, r.Path)
	if err != nil {
		return err
	}
	return runner.Record(actor, deletion(stored))
}

func deletion(file event.File) event.Data {
	return &event.FileChanged{File: event.File{Path: file.Path}, Deleted: true}
}

func (p purge) apply(l *live, file *logfile.File, runner *loop.Runner, actor string) error {
	stored, _, err := workspace.Lookup(file, p.File.Path)
	if err != nil {
		return err
	}
	if err := file.Flush(); err != nil {
		return err
	}
	p.File.Path = stored.Path
	unfinished := file.Head().Purging
	var doomed []workspace.FileHistory
	if err := file.Index(func(index *workspace.History) { doomed = p.choose(index, unfinished) }); err != nil {
		return err
	}
	if len(doomed) > 0 {
		err = runner.Purge(actor, doomed)
	} else if !unfinished {
		err = noSuchFile(stored.Path)
	}
	if err != nil {
		return err
	}
	return l.destroy(file)
}

// destroy is tidy for a person who has asked for a purge.
func (l *live) destroy(file *logfile.File) error {
	err := l.tidy(file)
	if fault.Is(err, fault.NoSpace) {
		return fault.New(fault.NoSpace, "The file is deleted, but its content is not yet destroyed: "+
			"the server's disk is too full to rewrite the conversation. Free some space and purge again.")
	}
	return err
}

func (p purge) choose(index *workspace.History, unfinished bool) (doomed []workspace.FileHistory) {
	target := named(p.File)(index)
	if target == nil || target.Purged {
		return nil
	}
	// Repeating a purge that failed halfway must not reach an earlier file of that name.
	last := index.Find(workspace.VersionRef{Path: target.Path, Seq: math.MaxUint64})
	if unfinished && p.File.ID == 0 && last.Purged {
		return nil
	}
	doomed = append(doomed, *target)
	if p.Unpacked {
		for _, member := range target.Unpacked() {
			doomed = append(doomed, *member)
		}
	}
	return doomed
}

// version is nil if the file has that content already.
func (r restoration) version(file *logfile.File) (*event.FileChanged, error) {
	history, err := file.History(r.File, named(r.File))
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

// named picks the file for a change, which must never follow a path to a file that has left it.
func named(ref workspace.VersionRef) func(*workspace.History) *workspace.FileHistory {
	return func(index *workspace.History) *workspace.FileHistory {
		if ref.ID != 0 {
			return index.ByID(ref.ID)
		}
		return index.Named(ref.Path)
	}
}

func presentFile(file *logfile.File, path string) (event.File, error) {
	stored, found, err := workspace.Lookup(file, path)
	if err == nil && !found {
		err = noSuchFile(stored.Path)
	}
	return stored, err
}

func noSuchFile(path string) error {
	return fault.New(fault.NotFound, "The workspace has no file %s.", path)
}
