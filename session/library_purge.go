package session

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	reach "github.com/werkbank/werkbank/harness/purge"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// doomed lists what a purge is of. That is nothing if it only has an earlier one to finish.
func (w *libraryWriter) doomed(ref workspace.VersionRef) (doomed []*workspace.FileHistory, err error) {
	if ref.ID != 0 {
		history, err := w.file.History(ref, named(ref))
		if err != nil {
			return nil, err
		} else if history.ID == 0 {
			return nil, noSuchFile(ref.Path)
		}
		ref.Path = history.Path
	}
	path, err := workspace.CleanFile(ref.Path)
	if err != nil {
		return nil, err
	}
	for _, spelling := range workspace.Spellings(path) {
		around, err := w.file.IndexAround(spelling)
		if err != nil {
			return nil, err
		}
		for _, file := range around.Files() {
			if file.Path == spelling && !file.Purged {
				doomed = append(append(doomed, file), file.Unpacked()...)
			}
		}
	}
	if head := w.file.Head(); len(doomed) == 0 && !head.Purging && !head.Spreading() {
		return nil, noSuchFile(ref.Path)
	}
	return doomed, nil
}

func versionsOf(files []*workspace.FileHistory) map[event.Source]bool {
	versions := map[event.Source]bool{}
	for _, file := range files {
		for _, version := range file.Versions {
			versions[event.Source{Path: version.Path, Hash: version.Hash}] = true
		}
	}
	return versions
}

func purgeEvents(file *logfile.File, doomed []*workspace.FileHistory) ([]event.Data, error) {
	var ids []uint64
	for _, each := range doomed {
		ids = append(ids, each.ID)
	}
	return traced(file, reach.NewTrace(ids))
}

func traced(file *logfile.File, trace *reach.Trace) ([]event.Data, error) {
	for e, err := range file.Between(0, file.Head().LastSeq) {
		if err != nil {
			return nil, err
		}
		trace.Apply(e)
	}
	return trace.Events(), nil
}

// spreadPurges blanks, in every conversation, what tools have read from the files that a library has purged.
// The library stays active until it has recorded that, so a spreading that is cut off is done again.
func (s *Store) spreadPurges(id string) error {
	var head logfile.Head
	paths := map[string]bool{}
	err := s.with(id, func(_ *live, file *logfile.File) error {
		head = file.Head()
		for e, err := range file.Between(head.Library.Spread, head.LastPurge) {
			if err != nil {
				return err
			} else if change, ok := e.Data.(*event.FileChanged); ok && change.Purged {
				paths[change.Path] = true
			} else if purged, ok := e.Data.(*event.FilePurged); ok {
				paths[purged.Path] = true
			}
		}
		return nil
	})
	if err != nil || !head.Spreading() {
		return err
	}
	readers, err := s.usersOf(head.Library.Name)
	purged := &forgetting{slices.Sorted(maps.Keys(paths))}
	for _, reader := range readers {
		if failure := s.forget(reader, purged); !errors.Is(failure, state.ErrNoConversation) && !errors.Is(failure, state.ErrDamaged) {
			err = errors.Join(err, failure)
		}
	}
	if err != nil {
		return err
	}
	return s.carry(context.Background(), id, change{Spread: &event.PurgesSpread{Through: head.LastPurge}})
}

// usersOf lists the conversations that may have read from a library. The entry of one that is at work may lag.
func (s *Store) usersOf(library string) (ids []string, err error) {
	if err := s.Refresh(); err != nil {
		return nil, err
	}
	err = s.db.Catalogue.Each("", func(summary state.Summary) {
		if summary.Status != logfile.Idle || slices.Contains(summary.UsedLibraries, library) {
			ids = append(ids, summary.ID)
		}
	})
	return ids, err
}

// forget troubles a conversation's writer only if there may be something to do.
func (s *Store) forget(id string, purged *forgetting) error {
	var affected bool
	err := s.with(id, func(_ *live, file *logfile.File) error {
		head := file.Head()
		if !slices.Contains(head.UsedLibraries, workspace.LibraryOf(purged.Paths[0])) {
			return nil
		}
		events, err := traced(file, reach.NewForeignTrace(purged.Paths))
		affected = len(events) > 0 || head.Status != logfile.Idle || head.Purging
		return err
	})
	if err != nil || !affected {
		return err
	}
	return s.carry(context.Background(), id, change{Forget: purged})
}
