// Package fold owns what a log adds up to: each thread's context, what is left to do, and when and how to compact.
// It does no I/O. Applying the same events always gives the same state, which is all that resuming needs.
package fold

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/werkbank/werkbank/harness/event"
)

// State is a conversation after some number of events. It is not safe for concurrent use.
type State struct {
	Seq     uint64 // of the last event
	Created event.ConversationCreated
	// Titled says that the conversation has been given a title, or has completed a run without getting one.
	Titled bool
	// Run is the id of the unfinished run; empty between runs.
	Run       string
	Suspended bool
	Queued    bool
	Job       *Job // nil in a chat
	// Revision is the definition that the latest run began with, and Spent what it has used.
	Revision string
	Spent    Spent
	// Chosen is the model for the next run, and RunChoice the one that the latest run began with.
	Chosen, RunChoice event.ModelChosen
	// Libraries are those chosen for the next run, and Mounted those that the latest had.
	Libraries []string
	Mounted   event.LibrariesMounted
	// Encodings are those that calls have named for libraries' contents, by hash.
	Encodings map[string]string
	// TimeZone is the latest that a person has sent a message from.
	TimeZone string
	// Calling has the ModelStarted events that await their ModelCalled, by seq.
	Calling map[uint64]event.Event
	Main    *Thread
	// Requests are those that wait for a person.
	Requests []*Exchange

	// Sources are those of each deliverable's present version.
	Sources map[string][]event.Source

	threads map[string]*Thread // the unfinished ones
	callIDs map[string]bool
	leftOut map[string]bool // paths whose reading is no news, when it comes
}

// New returns the state of an empty log.
func New() *State {
	main := &Thread{ID: event.Main}
	return &State{
		Main: main, Calling: map[uint64]event.Event{}, Sources: map[string][]event.Source{}, Encodings: map[string]string{},
		threads: map[string]*Thread{main.ID: main}, callIDs: map[string]bool{}, leftOut: map[string]bool{},
	}
}

// Thread returns an unfinished thread.
func (s *State) Thread(id string) *Thread { return s.threads[id] }

// Apply folds in the next event. A ConversationRewound takes effect only in Load.
func (s *State) Apply(e event.Event) {
	s.notice(e)
	s.spend(e)
	if started, ok := e.Data.(*event.SubagentStarted); ok {
		s.threads[e.Thread] = s.threads[started.Parent].delegate(e, started)
		return
	}
	t := s.threads[e.Thread]
	switch data := e.Data.(type) {
	case *event.ConversationCreated:
		if s.Created = *data; data.Job != nil {
			s.Job = newJob()
		}
	case *event.RunStarted:
		s.Run, s.Revision = e.Run, data.Revision
		s.RunChoice = event.ModelChosen{Model: data.Model, Effort: data.Effort}
		t.beginRun()
	case *event.RunFinished:
		s.Run, s.Suspended, s.Queued = "", false, false
		t.endRun(data)
	case *event.RunSuspended:
		s.Suspended = true
	case *event.RunResumed:
		s.Suspended = false
	case *event.RunQueued:
		s.Queued = true
	case *event.RunDequeued:
		s.Queued = false
	case *event.BudgetWarned:
		t.Warned = true
		t.inbox.add(e.Seq, advised, warningNote(data))
	case *event.MemoryRecalled:
		t.fresh = false
		t.inbox.add(e.Seq, advised, examplesNote(data))
	case *event.DateTold:
		t.Today = *data
		t.inbox.setDate(e.Seq, dateNote(data))
	case *event.WorkspacePruned:
		t.inbox.add(e.Seq, changed, prunedNote)
	case *event.ModelCalled:
		t.meter(data)
	case *event.UserMessage:
		if data.Escalated == "" {
			t.inbox.addMessage(e.Seq, data)
		} else {
			t.escalated = append(t.escalated, e)
		}
		t.progress, t.requested = progress{}, requested{call: data.Call}
	case *event.FilesLeftOut:
		t.inbox.dropNews(data.Paths)
		for _, path := range data.Paths {
			s.leftOut[path] = true
		}
	case *event.FileChanged:
		delete(s.leftOut, data.Path)
		delete(s.Sources, data.Path)
		if len(data.Sources) > 0 && !data.Unpacked {
			s.Sources[data.Path] = data.Sources
		}
		if data.Call != "" {
			for up := t; up != nil; up = up.parent {
				up.progress.changed(data)
			}
		} else if e.Actor != "" {
			t.inbox.addChange(e.Seq, data)
		}
	case *event.FileEncodingSet:
		if data.Hash != "" {
			s.Encodings = maps.Clone(s.Encodings)
			s.Encodings[data.Hash] = data.Encoding
		}
	case *event.FileRead:
		if !s.leftOut[data.Path] {
			t.inbox.addReading(e.Seq, data)
		}
	case *event.AssistantMessage:
		t.reply(e.Seq, data)
	case *event.ReplyRejected:
		t.reject(e.Seq, data)
	case *event.ToolStarted:
		t.start(data)
	case *event.ToolFinished:
		t.finish(data)
	case *event.PlanUpdated:
		t.Plan = data.Todos
	case *event.ContextCompacted:
		t.compact(data)
	case *event.SubagentFinished:
		t.end(data)
		delete(s.threads, t.ID)
	case *event.ToolReleased:
		t.Call(data.Call).Released = true
	case *event.InputRequested:
		s.request(t, data)
	case *event.InputAnswered:
		s.answer(e.Seq, data)
	}
}

// notice keeps what holds even of an event that was rewound.
func (s *State) notice(e event.Event) {
	if s.Seq = e.Seq; s.Job != nil {
		s.Job.notice(e)
	}
	switch data := e.Data.(type) {
	case *event.ConversationRenamed:
		s.Titled = true
	case *event.ModelChosen:
		s.Chosen = *data
	case *event.LibrariesChosen:
		s.Libraries = data.Libraries
	case *event.LibrariesMounted:
		s.Mounted = *data
	case *event.UserMessage:
		s.TimeZone = cmp.Or(data.TimeZone, s.TimeZone)
	case *event.RunFinished:
		s.Titled = s.Titled || data.Status == event.Completed
	case *event.AssistantMessage:
		for _, call := range data.Calls {
			s.callIDs[call.ID] = true
		}
		if t := s.threads[e.Thread]; t != nil {
			t.replies++
		}
	}
}

// NameCalls gives each call of a new reply an id that the conversation has not seen.
// Some servers send no ids, or the same ones in every reply.
func (s *State) NameCalls(calls []event.Call) {
	taken := make(map[string]bool, len(calls))
	for i := range calls {
		id := calls[i].ID
		for n := 0; id == "" || taken[id] || s.callIDs[id]; n++ {
			id = fmt.Sprintf("call_%d_%d", s.Seq, i+n)
		}
		calls[i].ID, taken[id] = id, true
	}
}
