package protocol

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
)

// aguiEvent has the fields of all the AG-UI events that are sent.
type aguiEvent struct {
	Type            string   `json:"type"`
	ThreadID        string   `json:"threadId,omitempty"`
	RunID           string   `json:"runId,omitempty"`
	Version         string   `json:"protocolVersion,omitempty"`
	Subagent        string   `json:"subagentRunId,omitempty"`
	ParentSubagent  string   `json:"parentSubagentRunId,omitempty"`
	ParentToolCall  string   `json:"parentToolCallId,omitempty"`
	ParentMessageID string   `json:"parentMessageId,omitempty"`
	MessageID       string   `json:"messageId,omitempty"`
	ToolCallID      string   `json:"toolCallId,omitempty"`
	ToolCallName    string   `json:"toolCallName,omitempty"`
	Role            string   `json:"role,omitempty"`
	Name            string   `json:"name,omitempty"`
	Description     string   `json:"description,omitempty"`
	Delta           string   `json:"delta,omitempty"`
	Content         *string  `json:"content,omitempty"`
	Message         string   `json:"message,omitempty"`
	Result          string   `json:"result,omitempty"`
	Value           any      `json:"value,omitempty"`
	Outcome         *outcome `json:"outcome,omitempty"`
}

type outcome struct {
	Type         string      `json:"type"`
	Interrupts   []interrupt `json:"interrupts,omitempty"`
	InterruptIDs []string    `json:"interruptIds,omitempty"`
}

type interrupt struct {
	ID         string                `json:"id"`
	Reason     string                `json:"reason"`
	Message    string                `json:"message"`
	ToolCallID string                `json:"toolCallId,omitempty"`
	Subagent   string                `json:"subagentRunId,omitempty"`
	Schema     json.RawMessage       `json:"responseSchema"`
	Metadata   *event.InputRequested `json:"metadata"`
}

// aguiRun turns a conversation's frames into one AG-UI run. One of ours is several of those if it is interrupted.
type aguiRun struct {
	conversation string
	in           RunInput
	stream       *eventStream // nil while the log is recalled

	subagents []event.Event // those that are open, parents first
	requests  []event.Event // the open ones
	answered  map[string]bool
	workers   map[string]string // the parents of the open threads of reviews' rows, of which a client hears only requests
	calls     map[string]bool   // those of models, that are open; a client hears nothing of calls from code
	drafts    map[string]*aguiDraft
	replies   map[string]*answer
	finished  *event.RunFinished
}

// aguiDraft is a thread's reply under way. Each try at it is a message of its own.
type aguiDraft struct {
	growing
	id    string // of the message that is open, if one is
	tries int
}

func newAGUIRun(conversation string, in RunInput) *aguiRun {
	return &aguiRun{
		conversation: conversation, in: in, workers: map[string]string{},
		answered: map[string]bool{}, calls: map[string]bool{}, drafts: map[string]*aguiDraft{}, replies: map[string]*answer{},
	}
}

// recall finds what is open in a run that earlier requests have begun.
func (a *aguiRun) recall(conversation *session.Conversation, last uint64) error {
	err := conversation.Scan(last, func(e event.Event) { a.take(session.Frame{Event: &e}) })
	a.finished = nil
	return err
}

func (a *aguiRun) open(stream *eventStream) {
	a.stream = stream
	stream.send(aguiEvent{Type: "RUN_STARTED", ThreadID: a.in.ThreadID, RunID: a.in.RunID, Version: "1.0"})
	for _, e := range a.subagents {
		a.announce(e)
	}
}

func isRequest(id string) func(event.Event) bool {
	return func(e event.Event) bool { return e.Data.(*event.InputRequested).Request == id }
}

func subagentOf(thread string) string {
	if thread == event.Main {
		return ""
	}
	return thread
}

func (a *aguiRun) send(thread string, event aguiEvent) {
	event.Subagent = subagentOf(thread)
	if a.stream != nil {
		a.stream.send(event)
	}
}

// ofWorker keeps a review's thousands of workers from a client. Their requests become those of the thread that reviews.
func (a *aguiRun) ofWorker(e *event.Event) (hidden bool) {
	if started, ok := e.Data.(*event.SubagentStarted); ok && started.Worker {
		a.workers[e.Thread] = started.Parent
	}
	parent, isWorker := a.workers[e.Thread]
	if !isWorker {
		return false
	}
	switch e.Data.(type) {
	case *event.InputRequested, *event.InputAnswered, *event.FileChanged:
		e.Thread = parent
		return false
	case *event.SubagentFinished:
		delete(a.workers, e.Thread)
	}
	return true
}

func (a *aguiRun) take(frame session.Frame) {
	if d := frame.Delta; d != nil {
		if d.Kind == event.TextDelta && a.workers[d.Thread] == "" {
			news, afresh := a.draft(d.Thread).add(d.Offset, d.Text)
			a.write(d.Thread, d.Message, news, afresh)
		}
		return
	}
	e := *frame.Event
	if a.ofWorker(&e) {
		return
	}
	switch data := e.Data.(type) {
	case *event.AssistantMessage:
		a.reply(e.Thread, data)
	case *event.ToolFinished:
		if a.calls[data.Call] {
			delete(a.calls, data.Call)
			id, content := fmt.Sprint(a.conversation, "-", e.Seq), cmp.Or(data.Error, data.Output)
			a.send(e.Thread, aguiEvent{Type: "TOOL_CALL_RESULT", MessageID: id, ToolCallID: data.Call, Role: "tool", Content: &content})
		}
	case *event.SubagentStarted:
		a.subagents = append(a.subagents, e)
		a.announce(e)
	case *event.SubagentFinished:
		a.subagents = slices.DeleteFunc(a.subagents, func(open event.Event) bool { return open.Thread == e.Thread })
		a.endMessage(e.Thread)
		if data.Status == event.Completed {
			a.send(e.Thread, aguiEvent{Type: "SUBAGENT_FINISHED", Result: data.Summary})
		} else {
			a.send(e.Thread, aguiEvent{Type: "SUBAGENT_ERROR", Message: cmp.Or(data.Error, "It was cancelled.")})
		}
	case *event.InputRequested:
		a.requests = append(a.requests, e)
	case *event.InputAnswered:
		a.answered[data.Request] = true
		a.requests = slices.DeleteFunc(a.requests, isRequest(data.Request))
	case *event.FileChanged, *event.PlanUpdated:
		a.send(e.Thread, aguiEvent{Type: "CUSTOM", Name: "werkbank." + e.Type(), Value: data})
	case *event.RunStarted:
		a.finished = nil
	case *event.RunFinished:
		if cutOff := a.replies[e.Thread]; cutOff != nil {
			a.write(e.Thread, fmt.Sprint("warning-", e.Seq), cutOff.end(), true)
			a.endMessage(e.Thread)
		}
		a.finished = data
	}
}

func (a *aguiRun) announce(e event.Event) {
	task := e.Data.(*event.SubagentStarted)
	name := cmp.Or(task.Type, "general-purpose")
	event := aguiEvent{Type: "SUBAGENT_STARTED", Name: name, Description: task.Description, ParentSubagent: subagentOf(task.Parent)}
	if a.calls[task.Call] {
		event.ParentToolCall = task.Call
	}
	a.send(e.Thread, event)
}

func (a *aguiRun) draft(thread string) *aguiDraft {
	if a.drafts[thread] == nil {
		a.drafts[thread] = &aguiDraft{}
	}
	return a.drafts[thread]
}

func (a *aguiRun) write(thread, message, text string, afresh bool) {
	d := a.draft(thread)
	if afresh {
		a.endMessage(thread)
	}
	if text == "" {
		return
	}
	if d.id == "" {
		d.tries++
		d.id = fmt.Sprint(a.in.RunID, "-", message, "-", d.tries)
		a.send(thread, aguiEvent{Type: "TEXT_MESSAGE_START", MessageID: d.id, Role: "assistant"})
	}
	a.send(thread, aguiEvent{Type: "TEXT_MESSAGE_CONTENT", MessageID: d.id, Delta: text})
}

func (a *aguiRun) endMessage(thread string) {
	if d := a.draft(thread); d.id != "" {
		a.send(thread, aguiEvent{Type: "TEXT_MESSAGE_END", MessageID: d.id})
		d.id = ""
	}
}

func (a *aguiRun) reply(thread string, reply *event.AssistantMessage) {
	d := a.draft(thread)
	news, afresh := d.end(reply.Text)
	a.write(thread, reply.Message, news, afresh)
	if a.replies[thread] == nil {
		a.replies[thread] = &answer{}
	}
	if warning := a.replies[thread].add(reply); warning != "" {
		a.write(thread, reply.Message, "\n\n"+warning, false)
	}
	parent := cmp.Or(d.id, a.in.RunID+"-"+reply.Message)
	a.endMessage(thread)
	delete(a.drafts, thread)
	for _, call := range reply.Calls {
		a.calls[call.ID] = true
		name := cmp.Or(call.Name, "unnamed")
		a.send(thread, aguiEvent{Type: "TOOL_CALL_START", ToolCallID: call.ID, ToolCallName: name, ParentMessageID: parent})
		a.send(thread, aguiEvent{Type: "TOOL_CALL_ARGS", ToolCallID: call.ID, Delta: cmp.Or(call.Arguments, "{}")})
		a.send(thread, aguiEvent{Type: "TOOL_CALL_END", ToolCallID: call.ID})
	}
}

// finish closes all that is open, as the protocol requires.
func (a *aguiRun) finish(failure error, pattern string) {
	for _, thread := range slices.Sorted(maps.Keys(a.drafts)) {
		a.endMessage(thread)
	}
	end := &outcome{Type: "success"}
	switch {
	case failure != nil:
		a.stream.send(aguiEvent{Type: "RUN_ERROR", Message: route.ProblemOf(failure, pattern).Detail})
		return
	case a.finished != nil && a.finished.Status == event.Failed:
		a.stream.send(aguiEvent{Type: "RUN_ERROR", Message: a.finished.Error})
		return
	case a.finished != nil && a.finished.Status == event.Cancelled:
		end.Type = "cancelled"
	}
	raised := map[string][]string{}
	for _, e := range a.requests {
		asked := e.Data.(*event.InputRequested)
		next := interrupt{asked.Request, "input_required", asked.Question, "", subagentOf(e.Thread), responseSchema(asked), asked}
		switch asked.Kind {
		case "approval":
			next.Reason, next.ToolCallID = "tool_call", asked.Call
		case "review":
			next.Reason = "confirmation"
		}
		end.Type, end.Interrupts, raised[e.Thread] = "interrupt", append(end.Interrupts, next), append(raised[e.Thread], asked.Request)
	}
	for _, e := range slices.Backward(a.subagents) {
		a.send(e.Thread, aguiEvent{Type: "SUBAGENT_FINISHED", Outcome: &outcome{Type: "suspended", InterruptIDs: raised[e.Thread]}})
	}
	a.stream.send(aguiEvent{Type: "RUN_FINISHED", ThreadID: a.in.ThreadID, RunID: a.in.RunID, Outcome: end})
}
