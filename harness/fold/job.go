package fold

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Job is what decides which files a job keeps.
type Job struct {
	HasSuspended bool
	// Stopped says that a limit has ended a run, and that none has completed since.
	Stopped bool
	// Named are the files that the outputs so far have named.
	Named []string
	Files *workspace.History
	// Inputs has the IDs of the files that came from a person, or were unpacked from one that did.
	Inputs map[uint64]bool
	// Cited has the citations of the Markdown that was delivered, by its hash.
	Cited map[string][]event.Citation
}

func newJob() *Job {
	return &Job{Files: workspace.NewHistory(), Inputs: map[uint64]bool{}, Cited: map[string][]event.Citation{}}
}

func (j *Job) notice(e event.Event) {
	changed := j.Files.Apply(e)
	switch data := e.Data.(type) {
	case *event.RunSuspended:
		j.HasSuspended = true
	case *event.RunFinished:
		j.Stopped, j.Named = data.Limit != "" || j.Stopped && data.Status != event.Completed, data.Files
	case *event.FileChanged:
		if len(data.Citations) > 0 {
			j.Cited[data.Hash] = data.Citations
		}
		if !data.Deleted && j.isInput(e, data) {
			j.Inputs[changed[0].ID] = true
		}
	}
}

func (j *Job) isInput(e event.Event, change *event.FileChanged) bool {
	if e.Actor != "" && e.Command == "" { // with a command, a rewind has put it back
		return true
	}
	if !change.Unpacked {
		return false
	}
	archive := j.Files.Find(workspace.VersionRef{Path: change.Sources[0].Path, Hash: change.Sources[0].Hash, Seq: e.Seq})
	return archive != nil && j.Inputs[archive.ID]
}
