package fold

import "github.com/werkbank/werkbank/harness/internal/event"

// Job is what decides which files a job keeps.
type Job struct {
	HasSuspended bool
	// Stopped says that a limit has ended a run, and that none has completed since.
	Stopped bool
	// Named are the files that the outputs so far have named.
	Named []string
	// Stored has each path with versions that are not purged, and whether it is an input: from a person, or unpacked from what was.
	Stored map[string]bool
	// Cited has the citations of the Markdown that was delivered, by its hash.
	Cited map[string][]event.Citation
}

func (j *Job) notice(e event.Event) {
	switch data := e.Data.(type) {
	case *event.RunSuspended:
		j.HasSuspended = true
	case *event.RunFinished:
		j.Stopped, j.Named = data.Limit != "" || j.Stopped && data.Status != event.Completed, data.Files
	case *event.FileChanged:
		if len(data.Citations) > 0 {
			j.Cited[data.Hash] = data.Citations
		}
		if data.Purged {
			delete(j.Stored, data.Path)
		} else if !data.Deleted {
			uploaded := e.Actor != "" && e.Command == "" // with a command, a rewind has put it back
			j.Stored[data.Path] = j.Stored[data.Path] || uploaded || data.Unpacked && j.Stored[data.Sources[0].Path]
		}
	}
}
