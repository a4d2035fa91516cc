package fold

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/tool"
)

// Call is a call of a thread's last reply, or one that is nested in it.
type Call struct {
	event.Call
	Parent string // the call of the cell or the tool that made it, if it is nested
	// CutOff says that the output limit ended the reply within this call or just after it.
	CutOff  bool
	Started bool
	Outcome *event.ToolFinished

	// Released says that it has begun to run after its approval.
	Released bool
	// Edit is the arguments that a person has last put in place of the model's.
	Edit json.RawMessage

	Child     *Thread // the sub-agent that it started
	exchanges []*Exchange
	// Nested are the calls that its code or its tool made, in order.
	Nested []*Call
	// Live is set by the loop while the cell's code runs, which the log does not show.
	// Awaited is then how many calls the code is stopped for, or 0 if it is not.
	Live    bool
	Awaited int
	running map[string]*Call // those of Nested that have no outcome
}

// Unfinished returns the last reply's calls that have no outcome yet, in the order given.
func (t *Thread) Unfinished() []*Call { return unfinished(t.open) }

// Unfinished returns the nested calls that have no outcome yet, in order.
func (c *Call) Unfinished() []*Call { return unfinished(c.Nested) }

func unfinished(calls []*Call) []*Call {
	return slices.DeleteFunc(slices.Clone(calls), func(call *Call) bool { return call.Outcome != nil })
}

// Used reports whether a call of that tool has had an outcome in this thread.
func (t *Thread) Used(tool string) bool { return slices.Contains(t.used, tool) }

// HasUsedTools reports whether any call has had an outcome in this thread.
func (t *Thread) HasUsedTools() bool { return len(t.used) > 0 }

// JoinSources returns a list with those of more that it lacks, up to the last tool.MaxSources. It changes neither.
func JoinSources(list, more []event.Source) []event.Source {
	list = slices.Clip(list)
	for _, source := range more {
		if !slices.Contains(list, source) {
			list = append(list, source)
		}
	}
	return list[max(len(list)-tool.MaxSources, 0):]
}

// Call returns a call of the last reply, or one that is nested in it.
func (t *Thread) Call(id string) *Call {
	for _, call := range t.open {
		if call.ID == id {
			return call
		}
	}
	return t.nested[id]
}

func (t *Thread) start(data *event.ToolStarted) {
	if data.Parent == "" {
		t.Call(data.Call).Started = true
		return
	}
	parent := t.Call(data.Parent)
	if parent.running == nil {
		parent.running = map[string]*Call{}
	}
	if t.nested == nil {
		t.nested = map[string]*Call{}
	}
	written := event.Unbound(data.Arguments, data.Fixed) // the model may be told of them, and never sees what is bound
	nested := &Call{Call: event.Call{ID: data.Call, Name: data.Name, Arguments: string(written)}, Parent: data.Parent, Started: true}
	parent.Nested = append(parent.Nested, nested)
	parent.running[data.Call], t.nested[data.Call] = nested, nested
}

func (t *Thread) finish(data *event.ToolFinished) {
	t.Call(data.Call).Outcome = data
	if data.Parent != "" {
		delete(t.Call(data.Parent).running, data.Call)
		t.Sources = append(t.Sources, data.Sources...)
		t.Sources = t.Sources[max(len(t.Sources)-tool.MaxSources, 0):]
		return
	}
	t.noteShown(t.Call(data.Call))
	if t.parent != nil {
		t.Gathered = JoinSources(t.Gathered, data.Sources)
	}
	if !t.Used(data.Name) {
		t.used = append(t.used, data.Name)
	}
	if slices.ContainsFunc(t.open, func(call *Call) bool { return call.Outcome == nil }) {
		return
	}
	nudge := t.progress.stepped(t.open)
	for i, call := range t.open {
		result := &model.Message{Role: model.Result, CallID: call.ID, Text: cmp.Or(call.Outcome.Output, "[No output.]")}
		if call.Outcome.Error != "" {
			result.Text, result.Failed = "Error: "+strings.TrimPrefix(call.Outcome.Error, "Error: "), true
		}
		if nudge != "" && i == len(t.open)-1 {
			result.Text += "\n\n" + nudge
		}
		t.addResult(result)
	}
	t.open, t.nested = nil, nil
}

// Blocked reports whether nothing in the thread can advance until a person answers.
func (t *Thread) Blocked() bool {
	waiting, queue := t.Review != nil && t.Review.Answer == nil, false // calls may be queued behind a cell or an approval
	for _, call := range t.open {
		switch {
		case call.Outcome != nil, !call.Started && queue:
		case call.Blocked():
			waiting, queue = true, queue || len(call.Nested) > 0 || call.Escalated != "" || call.Exchange(event.Review) != nil
		default:
			return false
		}
	}
	return waiting
}

// Blocked reports whether all that the call is waiting for is a person.
func (c *Call) Blocked() bool {
	if c.Live && c.Awaited != len(c.running) {
		return false
	}
	for _, nested := range c.running {
		if !nested.Blocked() {
			return false
		}
	}
	return len(c.running) > 0 || c.asking() || c.Child != nil && c.Child.Blocked()
}
