// Package purge owns the reach of a purge: which events and which files of the work log hold what tools read from a file.
// It goes by the log alone, and in doubt takes a result to hold something of the file.
// It also decides which of a job's files are purged at its end.
package purge

import (
	"maps"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Trace follows some files' content through a log, which it is given from the first event on.
type Trace struct {
	files    *workspace.History
	doomed   map[uint64]bool   // the files to purge, by ID
	paths    map[uint64]string // where they are at present, folded
	foreign  []string          // the paths of a library's files that are purged, folded
	reviews  []string          // the paths at which the reviews read as tables that have answers from the files
	briefed  bool              // a sub-agent has been given the text of one
	calls    map[string]*call  // the unfinished ones
	results  map[string]bool   // the calls whose results are to be blanked
	threads  map[string]*thread
	readings map[string][]uint64 // the FileRead events of each content
	blanks   []uint64
}

type thread struct {
	reply uint64 // its last
	// since is the first reply from which on its context holds something of the files, or 0.
	since uint64
	// code says that its code has read them. Variables outlast a cell, so every later cell may print them.
	code bool
	// works says that it is a worker on one of them. All that it writes is made from that.
	works bool
}

// NewTrace begins to trace the files that have these IDs.
func NewTrace(ids []uint64) *Trace {
	t := &Trace{
		files: workspace.NewHistory(), doomed: map[uint64]bool{}, paths: map[uint64]string{}, calls: map[string]*call{},
		results: map[string]bool{}, threads: map[string]*thread{}, readings: map[string][]uint64{},
	}
	for _, id := range ids {
		t.doomed[id] = true
	}
	return t
}

// NewForeignTrace begins to trace all that a library has ever had at some paths.
func NewForeignTrace(paths []string) *Trace {
	t := NewTrace(nil)
	for _, path := range paths {
		t.foreign = append(t.foreign, workspace.Fold(path))
	}
	return t
}

func (t *Trace) thread(id string) *thread {
	if t.threads[id] == nil {
		t.threads[id] = &thread{}
	}
	return t.threads[id]
}

// Apply takes in the next event.
func (t *Trace) Apply(e event.Event) {
	changed, in := t.files.Apply(e), t.thread(e.Thread)
	for _, file := range changed {
		t.track(file)
	}
	switch data := e.Data.(type) {
	case *event.FileChanged:
		if !data.Deleted {
			t.stored(e, data, changed[0])
		}
	case *event.FileRead:
		if !data.Purged && len(data.Notes)+len(data.Sections) > 0 {
			t.readings[data.Hash] = append(t.readings[data.Hash], e.Seq)
		}
	case *event.AssistantMessage:
		in.reply = e.Seq
		t.blankIf(in.works, e)
	case *event.SubagentFinished:
		t.blankIf(in.works, e)
	case *event.ReviewAnswered:
		if t.givenAny(e, data.Files) {
			t.blanks = append(t.blanks, e.Seq)
			if path := workspace.Fold("/reviews/" + data.Review); !slices.Contains(t.reviews, path) {
				t.reviews = append(t.reviews, path)
			}
		}
	case *event.ToolStarted:
		t.started(e, data)
	case *event.InputRequested:
		t.requested(e, data)
	case *event.ToolFinished:
		t.finished(e, data)
	case *event.SubagentStarted:
		if c := t.calls[data.Call]; c != nil && c.fed {
			in.since = e.Seq
			t.blanks = append(t.blanks, e.Seq)
		} else if c != nil {
			c.noteNested(e)
		}
		if t.givenAny(e, data.Files) {
			t.briefed, in.since, in.works = true, e.Seq, data.Worker
			t.blankIf(data.Worker, e)
		}
	case *event.PlanUpdated:
		t.planned(e)
	case *event.ContextCompacted:
		t.compacted(e, data)
	case *event.ConversationRewound: // it drops every scope
		for _, each := range t.threads {
			each.code = false
		}
	}
}

func (t *Trace) blankIf(holds bool, e event.Event) {
	if holds {
		t.blanks = append(t.blanks, e.Seq)
	}
}

// isDoomed reports whether a version that an event names is of one of the files.
func (t *Trace) isDoomed(e event.Event, path, hash string) bool {
	file := t.files.Find(workspace.VersionRef{Path: path, Hash: hash, Seq: e.Seq})
	if file != nil && t.doomed[file.ID] {
		return true
	}
	isOwn := file != nil && t.files.At(path) == file // it hides the library's
	return !isOwn && slices.Contains(t.foreign, workspace.Fold(path))
}

func (t *Trace) givenAny(e event.Event, files []event.Attachment) bool {
	return slices.ContainsFunc(files, func(file event.Attachment) bool { return t.isDoomed(e, file.Path, file.Hash) })
}

func (t *Trace) track(file *workspace.FileHistory) {
	if !t.doomed[file.ID] || !file.Present {
		delete(t.paths, file.ID)
		return
	}
	path := workspace.Fold(file.Path)
	t.paths[file.ID] = path
	for _, c := range t.calls { // a call may look the path up at any time until it ends
		c.meet(path)
	}
}

func (t *Trace) doom(file *workspace.FileHistory) {
	if file != nil {
		t.doomed[file.ID] = true
		t.track(file)
	}
}

func (t *Trace) stored(e event.Event, change *event.FileChanged, file *workspace.FileHistory) {
	if t.doomed[file.ID] && len(change.Citations) > 0 {
		t.blanks = append(t.blanks, e.Seq)
	}
	if e.Actor != "" || !strings.HasPrefix(change.Path, fold.HistoryFolder) {
		return
	}
	if c := t.calls[change.Call]; c != nil && !slices.Contains(writers, c.name) {
		c.spilled = append(c.spilled, file)
	} else if strings.HasPrefix(change.Path, fold.HistoryFolder+"calls-") && t.thread(e.Thread).code {
		t.doom(file)
	}
}

func (t *Trace) compacted(e event.Event, data *event.ContextCompacted) {
	since := t.thread(e.Thread).since
	holds := slices.ContainsFunc(data.Results, func(stub event.Stub) bool { return t.results[stub.Call] })
	switch data.Stage {
	case event.StageSummary:
		holds = since != 0 && since <= data.Through
	case event.StageMessage: // before any reply, that is a sub-agent's task
		holds = since != 0 && t.thread(e.Thread).reply == 0
	}
	if holds {
		t.blanks = append(t.blanks, e.Seq)
		t.doom(t.files.At(data.Path))
	}
}

// tombstones returns the events that purge the files, and those of the work log that hold something of them.
func (t *Trace) tombstones() (events []event.Data) {
	for _, id := range slices.Sorted(maps.Keys(t.doomed)) {
		if file := t.files.ByID(id); file != nil && !file.Purged {
			events = append(events, t.files.Tombstone(file))
		}
	}
	return events
}

// toBlank returns the events to blank, in order. A reading stays while another file has the content.
func (t *Trace) toBlank() []uint64 {
	unshared := map[string]bool{}
	for id := range t.doomed {
		if file := t.files.ByID(id); file != nil {
			for _, version := range file.Versions {
				unshared[version.Hash] = true
			}
		}
	}
	for _, file := range t.files.Files() {
		if !file.Purged && !t.doomed[file.ID] {
			for _, version := range file.Versions {
				delete(unshared, version.Hash)
			}
		}
	}
	blanks := slices.Clone(t.blanks)
	for hash := range unshared {
		blanks = append(blanks, t.readings[hash]...)
	}
	slices.Sort(blanks)
	return slices.Compact(blanks)
}

// Events returns what a purge appends: the tombstones, and then the list of the events to blank.
func (t *Trace) Events() []event.Data {
	events, blanks := t.tombstones(), t.toBlank()
	if len(blanks) == 0 || len(events) == 0 && t.foreign == nil { // the files were purged before
		return events
	}
	return append(events, &event.EventsBlanked{Events: blanks})
}

// InContext reports whether a model may have been given something of the files.
func (t *Trace) InContext() bool { return len(t.blanks) > 0 || t.briefed }

// InUse reports whether a call that has yet to finish may have read the files.
func (t *Trace) InUse() bool {
	for _, c := range t.calls {
		if c.named || c.searched || c.fed {
			return true
		}
	}
	return false
}

// InCode reports whether a variable of some thread's code may hold something of the files.
func (t *Trace) InCode() bool {
	for _, each := range t.threads {
		if each.code {
			return true
		}
	}
	return false
}
