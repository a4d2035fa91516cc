// Package event owns the vocabulary of a conversation's log and its JSON form.
// That form is both stored and sent to clients, so a name here is never changed or reused.
package event

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// Main is the thread of the agent that the person talks to.
const Main = "main"

// Event is one immutable entry of a conversation's log.
type Event struct {
	Seq     uint64 // counts from 1 without gaps
	Time    time.Time
	Run     string // empty between runs
	Thread  string
	Actor   string // who caused it, if a person did
	Command string // the id of the command that caused it, if one did
	Data    Data
}

// Data is what an Event says: a pointer to one of this package's payload structs.
type Data interface {
	eventType() string
}

// Type is the event's name in the contract, such as "message.user".
func (e Event) Type() string { return e.Data.eventType() }

// BetweenRuns reports whether a conversation can be rewound to, or forked at, the point just after the event.
func (e Event) BetweenRuns() bool {
	switch e.Data.(type) {
	case *RunFinished:
		return true
	case *FileChanged:
		return e.Run == "" && e.Command == "" // with a command, it is a part of a rewind
	}
	return e.Run == ""
}

// Envelope is an event as JSON has it.
type Envelope[D any] struct {
	Seq     uint64    `json:"seq"`
	Time    time.Time `json:"time"`
	Type    string    `json:"type"`
	Run     string    `json:"run"`
	Thread  string    `json:"thread"`
	Actor   string    `json:"actor,omitempty"`
	Command string    `json:"command,omitempty"`
	Data    D         `json:"data"`
}

// MarshalJSON writes the event as the contract gives it.
func (e Event) MarshalJSON() ([]byte, error) {
	return json.Marshal(Envelope[Data]{e.Seq, e.Time, e.Type(), e.Run, e.Thread, e.Actor, e.Command, e.Data})
}

// UnmarshalJSON reads what MarshalJSON wrote. A type that this build does not know is an error.
func (e *Event) UnmarshalJSON(raw []byte) error {
	var in Envelope[json.RawMessage]
	if err := json.Unmarshal(raw, &in); err != nil {
		return err
	}
	payload, ok := payloads[in.Type]
	if !ok {
		return fmt.Errorf("event %d has the unknown type %q: it was written by a newer Werkbank", in.Seq, in.Type)
	}
	data := reflect.New(payload).Interface().(Data)
	if err := json.Unmarshal(in.Data, data); err != nil {
		return fmt.Errorf("event %d: %w", in.Seq, err)
	}
	*e = Event{in.Seq, in.Time, in.Run, in.Thread, in.Actor, in.Command, data}
	return nil
}

var payloads = byType(
	&ConversationCreated{}, &ConversationRenamed{}, &ConversationPinned{}, &ConversationShared{}, &ConversationAliased{}, &InputAssigned{},
	&UserMessage{}, &AssistantMessage{}, &ModelCalled{}, &ModelChosen{}, &DateTold{},
	&RunStarted{}, &RunFinished{},
	&ToolStarted{}, &ToolFinished{},
	&FileChanged{}, &FileEncodingSet{}, &FileRead{}, &FilePurged{}, &FilesLeftOut{}, &EventsBlanked{},
	&SubagentStarted{}, &SubagentFinished{}, &ReplyRejected{}, &PlanUpdated{},
	&ToolReleased{}, &GuardrailTripped{}, &InputRequested{}, &InputAnswered{}, &RunSuspended{}, &RunResumed{},
	&ConversationRewound{}, &ContextCompacted{},
	&ModelStarted{}, &BudgetWarned{}, &RunClocked{}, &RunRestarted{}, &RunQueued{}, &RunDequeued{}, &WorkspacePruned{}, &MemoryRecalled{},
	&LibraryCreated{}, &LibraryChanged{}, &LibraryReread{}, &PurgesSpread{}, &LibrariesChosen{}, &LibrariesMounted{},
	&ReviewDefined{}, &ReviewAnswered{}, &ReviewChecked{},
)

func byType(all ...Data) map[string]reflect.Type {
	types := make(map[string]reflect.Type, len(all))
	for _, data := range all {
		types[data.eventType()] = reflect.TypeOf(data).Elem()
	}
	return types
}
