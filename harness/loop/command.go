package loop

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Command is what a person asks of a conversation. docs/api.md describes each type.
type Command struct {
	Type  string   `json:"type"`
	ID    string   `json:"id"`
	Text  string   `json:"text,omitempty"`
	Files []string `json:"files,omitempty"`
	// TimeZone is the IANA name of the sender's, for send.
	TimeZone string `json:"time_zone,omitempty"`
	// Call, for send, is made in the model's place.
	Call *event.RequestedCall `json:"call,omitempty"`

	Request   string          `json:"request,omitempty"`   // answer
	Decision  string          `json:"decision,omitempty"`  // answer
	Arguments json.RawMessage `json:"arguments,omitempty"` // answer
	Remember  *bool           `json:"remember,omitempty"`  // answer
	Seq       uint64          `json:"seq,omitempty"`       // rewind

	// These are for check, with Decision. The store carries that out.
	Review   string          `json:"review,omitempty"`
	Path     string          `json:"path,omitempty"`
	Column   string          `json:"column,omitempty"`
	Value    json.RawMessage `json:"value,omitempty"`
	Note     string          `json:"note,omitempty"`
	Revision string          `json:"revision,omitempty"`
}

// Do carries out a command, and returns once its events are durable. It does not look at whether the id was used before.
func (r *Runner) Do(actor string, command Command) error {
	from := origin{actor: actor, command: command.ID}
	switch command.Type {
	case "send":
		return r.send(from, command)
	case "cancel":
		return r.exclusively(func() error { return r.cancel(from, "") })
	case "answer":
		return r.answer(from, command)
	case "leave_out":
		return r.exclusively(func() error { return r.leaveOut(from, command.Files) })
	case "rewind":
		return r.exclusively(func() error { return r.rewind(from, command.Seq) })
	}
	return fault.New(fault.Invalid, "The command type %.40q is unknown; use send, cancel, answer, check, leave_out or rewind.", command.Type)
}

// Record commits something that a person did beside the run, such as an upload.
func (r *Runner) Record(actor string, data event.Data) error {
	if change, ok := data.(*event.FileChanged); ok {
		return r.recordFile(actor, change)
	}
	return r.exclusively(func() error { return r.commit(origin{actor: actor}, data) })
}

// Decide commits the event that decide returns, for a command. Nothing is written between the two, and all before is synced.
func (r *Runner) Decide(actor, command string, decide func() (event.Data, error)) error {
	return r.exclusively(func() error {
		if err := r.sync(); err != nil {
			return err
		}
		data, err := decide()
		if err != nil {
			return err
		}
		return r.commit(origin{actor: actor, command: command}, data)
	})
}

func (r *Runner) exclusively(do func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.isClosed() {
		return fault.New(fault.Unavailable, "The conversation is being closed; try again.")
	}
	if r.broken != nil {
		if err := r.reload(); err != nil {
			return err
		}
	}
	return do()
}

func (r *Runner) send(from origin, command Command) error {
	if strings.TrimSpace(command.Text) == "" && len(command.Files) == 0 {
		return fault.New(fault.Invalid, "The message is empty; give it text or files.")
	}
	message := &event.UserMessage{Text: command.Text, TimeZone: knownZone(command.TimeZone)}
	for _, name := range command.Files {
		file, err := workspace.Find(r.Files, name)
		if err != nil {
			return err
		}
		message.Files = append(message.Files, file.Path)
	}
	agent, verdict, err := r.screenInput(from.actor, "the message", command.Text)
	if err != nil {
		return err
	}
	message.Text = verdict.Text
	if verdict.Action == spec.Escalate && command.Call != nil {
		return blocked("the message", verdict)
	} else if verdict.Action == spec.Escalate {
		message.Escalated = reasons(verdict)
	}
	if message.Call, err = r.screenCall(from.actor, command.Call); err != nil {
		return err
	}
	return r.exclusively(func() error {
		if r.state.Run != "" && message.Call != nil {
			return fault.New(fault.Conflict, "The agent is at work. Wait until it has finished, or stop it.")
		} else if r.state.Run != "" {
			return r.commit(from, message)
		}
		from.run = RunID(r.state.Seq + 1)
		started := &event.RunStarted{
			Revision: agent.Revision, Version: agent.Version, Memory: r.space(agent),
			Model: agent.Choice.Model, Effort: agent.Choice.Effort,
		}
		date := r.dateNews(r.state.Main, cmp.Or(message.TimeZone, r.state.TimeZone)) // here, it costs no commit of its own
		if err := r.commit(from, append([]event.Data{message, started}, date...)...); err != nil {
			return err
		}
		r.start(agent)
		guarded := agent.Guard.Watches(modelOutput, agentOutput) // a title would be a reply that no guardrail has checked
		if r.run != nil && agent.Titles && !r.state.Titled && message.Escalated == "" && !guarded {
			r.askTitle(message)
		}
		return nil
	})
}
