package protocol

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/state"
)

// RunInput is the part of AG-UI's RunAgentInput that means something here.
type RunInput struct {
	ThreadID string    `json:"threadId"`
	RunID    string    `json:"runId"`
	Messages []Message `json:"messages"`
	Resume   []Resume  `json:"resume,omitempty"`
	// ForwardedProps may be any value. Of an object, the member input is the agent's input, if that is an object too.
	ForwardedProps json.RawMessage `json:"forwardedProps,omitempty"`
}

func (in RunInput) input() json.RawMessage {
	if input := member(in.ForwardedProps, "input"); bytes.HasPrefix(input, []byte("{")) {
		return input
	}
	return nil
}

// Resume answers an interrupt.
type Resume struct {
	InterruptID string          `json:"interruptId"`
	Status      string          `json:"status"`
	Payload     json.RawMessage `json:"payload,omitempty"`
}

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("ag-ui:%x", sum[:16])
}

// thread finds the conversation that a thread is, or starts it. A thread may also be named by a conversation's own id.
func (c Config) thread(actor, agent string, in RunInput) (*session.Conversation, state.Summary, error) {
	conversation, err := c.Store.Conversation(in.ThreadID, actor)
	if err != nil || conversation.ReadOnly() {
		summary, err := c.Store.Start(actor, session.Start{Agent: agent, Input: in.input(), Alias: digest(agent, in.ThreadID)})
		if err != nil {
			return nil, summary, err
		}
		conversation, err = c.Store.Conversation(summary.ID, actor)
		return conversation, summary, err
	}
	summary, err := conversation.Summary()
	if err == nil && summary.Agent != agent {
		err = fault.New(fault.Conflict, "This thread is a conversation with the agent %s. Name that in the address.", summary.Agent)
	}
	return conversation, summary, err
}

// AGUI runs the agent that the path names, and streams that as AG-UI's events.
func (c Config) AGUI(w http.ResponseWriter, r *http.Request) error {
	var in RunInput
	files, release, err := read(w, r, &in)
	if err != nil {
		return err
	}
	defer release()
	if in.ThreadID == "" || in.RunID == "" {
		return fault.New(fault.Invalid, "A run needs a threadId and a runId.")
	}
	messages, err := readMessages(in.Messages, files)
	if err != nil {
		return err
	}
	conversation, before, err := c.thread(auth.Actor(r), r.PathValue("name"), in)
	if err != nil {
		return err
	}
	run, t, err := c.beginAGUI(r, conversation, before, in, messages)
	release()
	if err != nil {
		if before.Title == "" && before.Bytes == 0 && before.ID != in.ThreadID {
			_ = conversation.Delete() // nothing was said in it
		}
		return err
	}
	defer t.close()
	w.Header().Set("X-Werkbank-Conversation", before.ID)
	run.open(openStream(w))
	defer run.stream.close()
	if err := t.follow(run.take); r.Context().Err() == nil {
		run.finish(err, r.Pattern)
	}
	return nil
}

// beginAGUI carries out what is new in a request. If nothing is, the turn is the one that has answered it before.
func (c Config) beginAGUI(r *http.Request, conversation *session.Conversation, before state.Summary,
	in RunInput, messages []said,
) (*aguiRun, *turn, error) {
	run, from := newAGUIRun(before.ID, in), before.LastSeq
	if before.Status != "idle" || len(in.Resume) > 0 {
		if err := run.recall(conversation, from); err != nil {
			return nil, nil, err
		}
	}
	commands, err := run.answers(in.Resume)
	if err != nil {
		return nil, nil, err
	}
	history, news := split(messages)
	if before.Title != "" { // something has been said in it, so it has its own history
		history = nil
	}
	var id string
	for _, s := range news {
		id = digest(cmp.Or(s.id, in.RunID), s.text)
		if sent, err := conversation.HasCommand(id); err != nil {
			return nil, nil, err
		} else if !sent {
			command, err := send(conversation, id, history, []said{s})
			if err != nil {
				return nil, nil, err
			}
			commands, history = append(commands, command), nil
		}
	}
	if len(commands) == 0 && len(news)+len(in.Resume) > 0 {
		if from, err = repeated(conversation, before.LastSeq, id, in.Resume); err != nil {
			return nil, nil, err
		}
		run = newAGUIRun(before.ID, in)
		if err := run.recall(conversation, from); err != nil {
			return nil, nil, err
		}
	}
	t, err := c.begin(r, conversation, from, commands...)
	return run, t, err
}

// repeated finds the event before those that a message, by its command's id, or some answers have led to.
func repeated(conversation *session.Conversation, last uint64, command string, entries []Resume) (before uint64, err error) {
	err = conversation.Scan(last, func(e event.Event) {
		switch data := e.Data.(type) {
		case *event.UserMessage:
			before = 0
			if e.Command == command && len(entries) == 0 {
				before = e.Seq
			}
		case *event.InputAnswered:
			if before == 0 && slices.ContainsFunc(entries, func(entry Resume) bool { return entry.InterruptID == data.Request }) {
				before = e.Seq - 1
			}
		}
	})
	if err == nil && before == 0 {
		err = fault.New(fault.Conflict, "All of this was sent before, and the thread has gone on since. Send a new message.")
	}
	return before, err
}

// answers turns the entries into commands. One that was answered before, as when a request is sent again, is passed over.
func (a *aguiRun) answers(entries []Resume) (commands []loop.Command, err error) {
	for _, entry := range entries {
		at := slices.IndexFunc(a.requests, isRequest(entry.InterruptID))
		if at < 0 && !a.answered[entry.InterruptID] {
			return nil, fault.New(fault.Conflict, "This thread has no interrupt %.80q.", entry.InterruptID)
		} else if at >= 0 {
			command, err := answerOf(a.requests[at].Data.(*event.InputRequested), entry)
			if err != nil {
				return nil, err
			}
			commands = append(commands, command)
		}
	}
	return commands, nil
}

const (
	textSchema     = `{"type":"object","required":["answer"],"properties":{"answer":{"type":"string"}}}`
	decisionSchema = `{"type":"object","required":["approved"],"properties":{"approved":{"type":"boolean"},"reason":{"type":"string"}%s}}`
)

func responseSchema(asked *event.InputRequested) json.RawMessage {
	switch {
	case asked.Kind == "approval":
		return fmt.Appendf(nil, decisionSchema, `,"editedArgs":`+string(asked.Schema))
	case asked.Kind == "review":
		return fmt.Appendf(nil, decisionSchema, "")
	case len(asked.Schema) > 0 && asked.Schema[0] == '{':
		return asked.Schema
	}
	return json.RawMessage(textSchema)
}

// answerOf remembers nothing, since such a client has not shown who would read that.
func answerOf(asked *event.InputRequested, entry Resume) (loop.Command, error) {
	command := loop.Command{Type: "answer", ID: digest(entry.InterruptID), Request: asked.Request}
	command.Decision, command.Remember = "respond", new(false)
	var payload struct {
		Approved       *bool
		EditedArgs     json.RawMessage
		Reason, Answer string
	}
	for _, form := range []any{&payload.Answer, &payload.Approved, &payload} { // a bare string or boolean will do too
		if json.Unmarshal(entry.Payload, form) != nil && form == any(&payload.Approved) {
			payload.Approved = nil
		}
	}
	decides := asked.Kind == "approval" || asked.Kind == "review"
	switch {
	case entry.Status == "cancelled" && asked.Kind == "question":
		command.Text = "I will not answer that."
	case entry.Status == "cancelled", entry.Status == "resolved" && decides && payload.Approved != nil && !*payload.Approved:
		command.Decision, command.Text = "reject", payload.Reason
	case entry.Status != "resolved", decides && payload.Approved == nil:
		return command, fault.New(fault.Invalid,
			"The interrupt %s needs the status cancelled, or resolved with a payload that satisfies its responseSchema.", asked.Request)
	case decides && payload.EditedArgs != nil && string(payload.EditedArgs) != "null":
		command.Decision, command.Arguments = "edit", payload.EditedArgs
	case decides:
		command.Decision = "approve"
	case asked.Schema != nil:
		command.Arguments = entry.Payload
	default:
		command.Text = payload.Answer
	}
	return command, nil
}
