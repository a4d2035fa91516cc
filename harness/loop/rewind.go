package loop

import (
	"maps"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/sandbox"
	"github.com/werkbank/werkbank/harness/workspace"
)

// rewind puts the context and the files back as they were just after the event seq. The caller holds mu.
func (r *Runner) rewind(from origin, seq uint64) error {
	switch {
	case r.state.Run != "":
		return fault.New(fault.Conflict, "A conversation can be rewound only while it is idle. Cancel the run first.")
	case seq == 0 || seq > r.state.Seq:
		return fault.New(fault.Invalid, "To rewind, give a seq from 1 to %d. 1 is the empty conversation.", r.state.Seq)
	}
	index := workspace.NewHistory()
	then, between, err := r.filesAt(seq, index)
	if err != nil {
		return err
	}
	if !between {
		return fault.New(fault.Invalid,
			"Event %d is within a run or a rewind. Rewind to a run.finished, or to the event before a run's first message.", seq)
	}
	now, err := r.Files.List("/")
	if err != nil {
		return err
	}
	var changes []event.Data
	for _, file := range now { // removals first: a name may have turned from a file into a folder
		if old, existed := then[file.Path]; !existed || index.At(file.Path) != index.ByID(old.ID) {
			changes = append(changes, &event.FileChanged{File: event.File{Path: file.Path}, Deleted: true})
		} else if old.File == file {
			delete(then, file.Path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(then)) {
		restored := then[path]
		if _, err := r.Files.Open(restored.Hash); fault.Is(err, fault.NotFound) { // a fork lacks it
			continue
		}
		restored.Call, restored.From, restored.Restored = "", "", false
		changes = append(changes, &restored)
	}
	if err := r.commit(from, append(changes, &event.ConversationRewound{Seq: seq})...); err != nil {
		return err
	}
	r.Interpreter.Drop(sandbox.Scope{Conversation: r.Conversation})
	return r.refold()
}

// filesAt returns the workspace just after an event, less what has been purged since, and whether no run was open then.
// Each version has its file's ID. It folds the whole log into index.
func (r *Runner) filesAt(seq uint64, index *workspace.History) (files map[string]event.FileChanged, between bool, err error) {
	files = map[string]event.FileChanged{}
	unpacking := map[string]bool{} // an archive that was there but not yet read keeps its files
	err = r.Log.Replay(func(e event.Event) {
		if e.Seq == seq {
			between = e.BetweenRuns()
		}
		changed := index.Apply(e)
		switch data := e.Data.(type) {
		case *event.FileChanged:
			_, taken := files[data.Path]
			late := data.Unpacked && e.Command == "" && !taken && unpacking[data.Sources[0].Path+data.Sources[0].Hash]
			if data.Deleted && e.Seq <= seq {
				delete(files, data.Path)
			} else if !data.Deleted && (e.Seq <= seq || late) {
				version := *data
				version.ID = changed[0].ID
				files[data.Path] = version
				unpacking[data.Path+data.Hash] = true
			}
		case *event.FileRead:
			delete(unpacking, data.Path+data.Hash)
		case *event.FileEncodingSet:
			if file, ok := files[data.Path]; ok && e.Seq <= seq {
				file.Encoding = data.Encoding
				files[data.Path] = file
			}
		}
		if e.Seq == seq {
			for path, version := range files { // only now is it settled whose they are, if they come from a rewind
				if file := index.At(path); file != nil {
					version.ID = file.ID
					files[path] = version
				}
			}
		}
	})
	maps.DeleteFunc(files, func(_ string, version event.FileChanged) bool { return index.ByID(version.ID).Purged })
	return files, between, err
}
