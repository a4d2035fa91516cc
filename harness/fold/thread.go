package fold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
)

// Thread is one agent's context and its work in hand.
type Thread struct {
	ID    string
	Depth int // 0 for the main thread
	// Task and Outcome are a sub-agent's first and last event.
	Task    *event.SubagentStarted
	Outcome *event.SubagentFinished
	Plan    []event.Todo
	// Answer is the text of the last reply, joined to those before it that the output limit cut off.
	Answer string
	// Citations are those of Answer, but for any that the output limit cut in two.
	Citations []event.Citation
	// Shown are the lines of files that the model has seen, the latest last.
	Shown []cite.Shown
	// Sources are the versions that the thread's code has read, the latest last.
	Sources []event.Source
	// Gathered are those that its sub-agents have read, and for a sub-agent also those that it has read itself.
	Gathered []event.Source
	// Review is the request about a message or a reply that the thread is waiting for.
	Review *Exchange
	// Repairs counts the run's final replies that were sent back for their schema. Recited says that one was for its quotations.
	Repairs int
	Recited bool
	// Warned says that it has been told that the run is near a limit.
	Warned bool

	context
	parent    *Thread
	open      []*Call          // the last reply's calls, until all have finished
	nested    map[string]*Call // those below them, by id
	escalated []event.Event    // messages that have yet to be reviewed
	progress  progress
	requested requested
	replies   int
	fresh     bool       // its run has had no reply, and no examples
	stop      model.Stop // of the last reply
	used      []string   // the tools that have had an outcome
}

// Action is what a thread does next.
type Action int

// The actions of a thread.
const (
	AskModel Action = iota
	RunCalls
	AwaitReview
	Finish
	GiveUp // Stuck says why
)

// Next chooses the next action.
func (t *Thread) Next() Action {
	switch {
	case len(t.open) > 0:
		return RunCalls
	case t.Review != nil || len(t.escalated) > 0:
		return AwaitReview
	case t.Stuck() != "":
		return GiveUp
	case t.inbox.needsReply() || len(t.history) == 0 || t.history[len(t.history)-1].Role != model.Assistant:
		return AskModel
	}
	return Finish
}

// Stuck says why the thread cannot go on, if it cannot.
func (t *Thread) Stuck() string { return t.progress.verdict }

// NextMessage is the id of the reply to come. It is the same after a restart, so that its deltas replace the lost ones.
func (t *Thread) NextMessage() string { return fmt.Sprintf("%s-%d", t.ID, t.replies+1) }

func (t *Thread) beginRun() {
	t.Answer, t.Repairs, t.stop = "", 0, model.Whole
	t.Recited, t.Warned, t.fresh = false, false, true
}

// Opening is the request of a run that has just begun. Later it is empty.
func (t *Thread) Opening() string {
	if !t.fresh {
		return ""
	}
	return strings.Join(t.inbox.texts(said), "\n")
}

func (t *Thread) endRun(outcome *event.RunFinished) {
	t.inbox.dropAdvice()
	t.Review, t.escalated, t.requested = nil, nil, requested{}
	if outcome.Status == event.Completed { // otherwise the next message may be just "Go on."
		t.requests = nil
	}
}

// HasMessage reports whether a person has said something that the model has not seen.
func (t *Thread) HasMessage() bool {
	var seen uint64
	if t.Review != nil && t.Review.Reply != nil { // what a held reply answers is still in the inbox
		seen = t.Review.Reply.Seen
	}
	underReview := t.Review != nil && t.Review.Reply == nil
	return len(t.escalated) > 0 && !underReview || slices.ContainsFunc(t.inbox, func(n note) bool { return n.kind == said && n.seq > seen })
}

func (t *Thread) delegate(e event.Event, task *event.SubagentStarted) *Thread {
	child := &Thread{ID: e.Thread, Depth: t.Depth + 1, Task: task, parent: t}
	child.inbox.add(e.Seq, said, strings.TrimSpace(task.Description+"\n\n"+task.Briefing))
	for _, file := range task.Files {
		child.Gathered = JoinSources(child.Gathered, []event.Source{{Path: file.Path, Hash: file.Hash}})
	}
	t.Call(task.Call).Child = child
	return child
}

func (t *Thread) end(outcome *event.SubagentFinished) {
	if !t.Task.Worker {
		t.parent.Gathered = JoinSources(t.parent.Gathered, JoinSources(t.Sources, t.Gathered))
	}
	*t = Thread{ID: t.ID, Task: t.Task, Outcome: outcome, Shown: t.Shown, used: t.used} // its context is no longer needed
}

func (t *Thread) reply(seq uint64, data *event.AssistantMessage) {
	message := &model.Message{Role: model.Assistant, Text: data.Text, Native: data.Native}
	for i, call := range data.Calls {
		message.Calls = append(message.Calls, model.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments})
		t.open = append(t.open, &Call{Call: call, CutOff: model.Stop(data.Stop) == model.Length && i == len(data.Calls)-1})
	}
	t.addReply(seq, data.Seen, message)
	t.Review, t.fresh = nil, false
	t.requested.replied()
	if t.stop != model.Length {
		t.Answer, t.Citations = "", nil
	}
	t.Citations = append(slices.DeleteFunc(t.Citations, func(c event.Citation) bool { return c.Quote == "" }), data.Citations...)
	t.Answer, t.stop = t.Answer+data.Text, model.Stop(data.Stop)
	if len(data.Calls) > 0 {
		t.stop, t.progress.unfinished = model.Whole, 0
	} else if advice := t.progress.replied(data); advice != "" {
		t.inbox.add(seq, advised, advice)
	}
}

func (t *Thread) reject(seq uint64, data *event.ReplyRejected) {
	if data.Schema {
		t.Repairs++
	} else {
		t.Recited = true
	}
	t.stop = model.Whole
	t.inbox.add(seq, advised, "["+data.Reason+"]")
}
