package logfile

import (
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/state"
)

// Summary is the catalogue's entry for the conversation that has this head.
func (h Head) Summary(id string) state.Summary {
	summary := state.Summary{
		ID: id, Title: h.Title, Owner: h.Owner, Agent: h.Agent, Pinned: h.Pinned, Status: h.Status, Created: h.Created, Updated: h.Updated,
		LastSeq: h.LastSeq, Bytes: h.Bytes, Readers: h.Readers, Alias: h.Alias, Model: h.Model, Effort: h.Effort,
		Libraries: h.Libraries, UsedLibraries: h.UsedLibraries, Checkers: h.Checkers,
	}
	if h.IsLibrary() {
		summary.Library = &state.Library{Name: h.Library.Name, Description: h.Library.Description, Writers: h.Library.Writers}
	}
	for _, request := range h.Requests {
		for _, person := range []string{h.Owner, request.Assignee} {
			if person != "" && !slices.Contains(summary.WaitingFor, person) {
				summary.WaitingFor = append(summary.WaitingFor, person)
			}
		}
	}
	if h.Job != nil {
		summary.IsJob, summary.Key = true, h.Job.Key
	}
	return summary
}

// Active reports whether there is work that a restart must take up.
func (h Head) Active() bool { return h.Status == Running || h.Purging || h.Unread > 0 || h.Spreading() }

// Chosen is the model and the effort for the next run.
func (h Head) Chosen() event.ModelChosen { return event.ModelChosen{Model: h.Model, Effort: h.Effort} }

// Meter brings the ledger level with a log that has just been opened.
func (f *File) Meter(id string, ledger *state.Ledger) error {
	head := f.Head()
	after, err := ledger.Cursor(id)
	if err != nil {
		return err
	}
	for e, err := range f.Between(after, head.Metered) {
		if err != nil {
			return err
		}
		ledger.NoteEvents(id, head.Owner, head.Agent, e)
	}
	return nil
}
