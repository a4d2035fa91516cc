package logfile

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/state"
)

// The values of Head.Status.
const (
	Idle      = "idle"
	Running   = "running"
	Suspended = "suspended"
)

// Head is the fold of a log that is kept beside it, so that nothing has to read the log to describe it.
type Head struct {
	Owner    string    `json:"owner"`
	Agent    string    `json:"agent"`
	Title    string    `json:"title"`
	Pinned   bool      `json:"pinned,omitempty"`
	Readers  []string  `json:"readers,omitempty"`
	Checkers []string  `json:"checkers,omitempty"`
	Alias    string    `json:"alias,omitempty"`
	Model    string    `json:"model,omitempty"`
	Effort   string    `json:"effort,omitempty"`
	Status   string    `json:"status"`
	Created  time.Time `json:"created"`
	Updated  time.Time `json:"updated"`
	LastSeq  uint64    `json:"last_seq"`
	// Requests are the events that wait for a person.
	Requests []Request   `json:"requests,omitempty"`
	Usage    state.Usage `json:"usage"`
	Metered  uint64      `json:"metered,omitempty"` // the last model call that counts
	Job      *Job        `json:"job,omitempty"`
	Library  Library     `json:"library,omitzero"`
	// Libraries are those that a conversation has chosen, and UsedLibraries all that its runs have had.
	Libraries     []string `json:"libraries,omitempty"`
	UsedLibraries []string `json:"used_libraries,omitempty"`

	Files int   `json:"files"`
	Bytes int64 `json:"bytes"` // of all versions of all files
	// Unread counts the documents that are still to be read in the background.
	Unread int `json:"unread,omitempty"`
	// Orphans says that a sweep may find something. Purging says that purged content has yet to be destroyed.
	Orphans bool `json:"orphans,omitempty"`
	Purging bool `json:"purging,omitempty"`
	Purged  bool `json:"purged,omitempty"` // ever
	// LastPurge is the latest event that has purged a file.
	LastPurge uint64 `json:"last_purge,omitempty"`
	// Blanking says that a replica's origin may still have events as they were before they were blanked.
	Blanking bool `json:"blanking,omitempty"`
	// Position is that of a replica's last commit at its origin.
	Position uint64 `json:"position,omitempty"`
}

// Request is the place of an open input.requested.
type Request struct {
	ID       string `json:"id"`
	Seq      uint64 `json:"seq"`
	Assignee string `json:"assignee,omitempty"`
}

// Job is the part of a Head that only a job has.
type Job struct {
	Key       string `json:"key,omitempty"`
	Queued    bool   `json:"queued,omitempty"`
	Suspended bool   `json:"suspended,omitempty"` // ever
	Finished  uint64 `json:"finished,omitempty"`  // its last run.finished or rewind
}

// after leaves j as it is, since the committed head shares it.
func (j Job) after(e event.Event) *Job {
	switch e.Data.(type) {
	case *event.RunQueued:
		j.Queued = true
	case *event.RunDequeued:
		j.Queued = false
	case *event.RunSuspended:
		j.Suspended = true
	case *event.RunFinished, *event.ConversationRewound:
		j.Queued, j.Finished = false, e.Seq
	}
	return &j
}

func (h *Head) apply(e event.Event) {
	h.LastSeq = e.Seq
	switch e.Data.(type) {
	case *event.FileRead, *event.EventsBlanked, *event.LibraryReread: // what nobody has done here must not put off retention
	default:
		h.Updated = e.Time
	}
	h.applyToLibraries(e)
	if h.Job != nil {
		h.Job = h.Job.after(e)
	}
	switch data := e.Data.(type) {
	case *event.ConversationCreated:
		h.Owner, h.Agent, h.Created, h.Status = data.Owner, data.Agent, e.Time, Idle
		if data.Job != nil {
			h.Job = &Job{Key: data.Job.Key}
		}
	case *event.ConversationRenamed:
		h.Title = data.Title
	case *event.ConversationPinned:
		h.Pinned = data.Pinned
	case *event.ModelChosen:
		h.Model, h.Effort = data.Model, data.Effort
	case *event.UserMessage:
		if h.Title == "" {
			h.Title = titleOf(data)
		}
	case *event.RunStarted, *event.RunResumed:
		h.Status = Running
	case *event.RunSuspended:
		h.Status = Suspended
	case *event.RunFinished:
		h.Status = Idle
	case *event.InputRequested:
		h.Requests = append(slices.Clip(h.Requests), Request{data.Request, e.Seq, data.Assignee})
	case *event.InputAssigned:
		if i := slices.IndexFunc(h.Requests, func(r Request) bool { return r.ID == data.Request }); i >= 0 {
			h.Requests = slices.Clone(h.Requests)
			h.Requests[i].Assignee = data.Assignee
		}
	case *event.ConversationShared:
		h.Readers, h.Checkers = data.Readers, data.Checkers
	case *event.ConversationAliased:
		h.Alias = data.Alias
	case *event.InputAnswered:
		h.Requests = slices.DeleteFunc(slices.Clone(h.Requests), func(r Request) bool { return r.ID == data.Request })
	case *event.FileChanged:
		if data.Purged {
			h.Purging, h.Purged, h.LastPurge = true, true, e.Seq
		}
	case *event.FilePurged:
		h.Purging, h.Purged, h.LastPurge = true, true, e.Seq
	case *event.EventsBlanked:
		h.Purging, h.Purged, h.Blanking = true, true, true
	case *event.ModelCalled:
		if !data.Copied {
			h.Usage, h.Metered = h.Usage.Plus(state.UsageOf(data)), e.Seq
		}
	}
}

// swept ends a purge.
func (h *Head) swept() { h.Purging, h.Blanking = false, false }

const titleLength = 80

func titleOf(message *event.UserMessage) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message.Text), "\n")
	if len(message.Files) > 0 {
		line = cmp.Or(line, path.Base(message.Files[0]))
	}
	title := []rune(strings.Join(strings.Fields(line), " "))
	if len(title) > titleLength {
		return strings.TrimSpace(string(title[:titleLength-1])) + "…"
	}
	return string(title)
}
