package session

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

// JobSummary describes a job as of its latest run.
type JobSummary struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Agent string `json:"agent"`
	// Status is running, suspended, completed, failed or cancelled. Queued says that a running one waits for its turn.
	Status string          `json:"status"`
	Queued bool            `json:"queued"`
	Input  json.RawMessage `json:"input"`
	Output json.RawMessage `json:"output"`
	Error  string          `json:"error,omitempty"`
	// Warned is the limit for which a completed job was told to wrap up. Its work may be unfinished.
	Warned string `json:"warned,omitempty"`
	// Unverified are the citations of its output and its deliverables that are not verified.
	Unverified []event.Unverified `json:"unverified,omitempty"`
	// Requests are the input.requested events that wait for a person.
	Requests    []event.Event `json:"requests"`
	Attachments []Attachment  `json:"attachments"`
	Usage       state.Usage   `json:"usage"`
	Created     time.Time     `json:"created"`
	Updated     time.Time     `json:"updated"`
}

// Attachment is a file of a job. One file may be listed both for its role and as a part of the workspace.
type Attachment struct {
	Name string `json:"name"` // its path without the first slash; for the role workspace, that word and its path
	Role string `json:"role"` // input, output or workspace
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// JobPage is a part of a list of jobs, by latest activity.
type JobPage struct {
	Jobs []JobSummary `json:"jobs"`
	Next string       `json:"next,omitempty"` // empty on the last page
}

// Jobs returns a page of an owner's jobs.
func (s *Store) Jobs(query state.ListQuery) (JobPage, error) {
	query.Jobs = true
	page, err := s.List(query)
	jobs := JobPage{Jobs: []JobSummary{}, Next: page.Next}
	for _, summary := range page.Conversations {
		if job, err := s.Job(summary.ID, query.Owner); err == nil {
			jobs.Jobs = append(jobs.Jobs, job)
		} else {
			s.config.Logger.Warn("a job was left out of the list", "conversation", summary.ID, "error", err)
		}
	}
	return jobs, err
}

// Job describes one of actor's jobs.
func (s *Store) Job(id, actor string) (JobSummary, error) {
	c, err := s.Conversation(id, actor)
	if err != nil {
		return JobSummary{}, err
	}
	return query(c.Workspace, func(file *logfile.File) (JobSummary, error) {
		head := file.Head()
		if head.Job == nil {
			return JobSummary{}, fault.New(fault.NotFound, "There is no such job.")
		}
		if head.Purging { // so that the space is free by the time that a job is seen to have ended
			c.store.freeScratch(c.id)
		}
		job := JobSummary{
			ID: c.id, Title: head.Title, Agent: head.Agent, Status: head.Status, Queued: head.Job.Queued,
			Usage: head.Usage, Created: head.Created, Updated: head.Updated,
		}
		created, err := createdIn(file)
		if err != nil {
			return job, err
		}
		finished := &event.RunFinished{}
		job.Input = created.Input
		if head.Status == logfile.Idle {
			if finished, err = endOfRun(file, head.Job.Finished); err != nil {
				return job, err
			}
			job.Status, job.Output, job.Error, job.Warned = finished.Status, finished.Output, finished.Error, finished.Warned
			job.Unverified = finished.Unverified
		}
		if job.Requests, err = openRequests(file, head); err != nil {
			return job, err
		}
		files, err := file.List("/")
		if err != nil {
			return job, err
		}
		job.Attachments = attachments(files, head, created.Job.Files, finished.Files)
		return job, file.Flush()
	})
}

// createdIn reads a conversation's first event.
func createdIn(file *logfile.File) (*event.ConversationCreated, error) {
	first, err := file.Event(1)
	if created, ok := first.Data.(*event.ConversationCreated); ok {
		return created, nil
	}
	return nil, cmp.Or(err, state.ErrDamaged)
}

// endOfRun finds the end of the run that was the latest at an event. A rewind may have left none.
func endOfRun(file *logfile.File, seq uint64) (*event.RunFinished, error) {
	for seq > 0 {
		e, err := file.Event(seq)
		if finished, ok := e.Data.(*event.RunFinished); ok || err != nil {
			return finished, err
		}
		seq = e.Previous()
	}
	return &event.RunFinished{Status: event.Cancelled}, nil
}

// attachments lists the rest of the workspace too, unless the job is at work. Once that was pruned, there is no rest as a rule.
func attachments(files []event.File, head logfile.Head, inputs, named []string) []Attachment {
	all, rest := []Attachment{}, []Attachment{}
	for _, file := range files {
		var role string
		if strings.HasPrefix(file.Path, "/outputs/") || slices.Contains(named, file.Path) && !slices.Contains(inputs, file.Path) {
			role = "output"
		} else if slices.Contains(inputs, file.Path) {
			role = "input"
		}
		if role != "" {
			all = append(all, Attachment{file.Path[1:], role, file.Path, file.Size})
		}
		if len(head.Requests) > 0 || head.Status == logfile.Idle && (role == "" || head.Job.Suspended) {
			rest = append(rest, Attachment{"workspace" + file.Path, "workspace", file.Path, file.Size})
		}
	}
	return append(all, rest...)
}
