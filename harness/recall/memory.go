// Package recall owns what an agent memory is, and when an earlier case is close enough to answer a new one.
// Storing and finding memories is the business of whoever provides the Spaces.
package recall

import (
	"encoding/json"
	"time"

	"github.com/werkbank/werkbank/harness/event"
)

// Example is the kind of Memory that shows how a request was well answered.
// The other kinds are resolutions, and have the kind of the request that they resolved.
const Example = "example"

// Memory is something that a person has taught the agents of a space.
type Memory struct {
	ID    string `json:"id"`
	Space string `json:"space"`
	Kind  string `json:"kind"` // example, escalation or question
	// Request is what was asked: a message, a question, or the JSON of an escalation tool's arguments.
	Request   string `json:"request"`
	Answer    string `json:"answer"`
	Corrected bool   `json:"corrected,omitempty"` // an example whose answer a person has changed

	// Tool, Decision and Arguments, which are the values of a form, are a resolution's.
	Tool      string          `json:"tool,omitempty"`
	Decision  string          `json:"decision,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Confirmed says that an escalation's resolution is meant for other cases too.
	Confirmed bool `json:"confirmed,omitempty"`

	Agent        string    `json:"agent,omitempty"`
	Conversation string    `json:"conversation,omitempty"`
	Author       string    `json:"author"`
	Created      time.Time `json:"created"`
	Updated      time.Time `json:"updated"`
}

// Dormant reports whether it is a resolution that decides nothing until a person confirms it.
// Earlier releases stored rejections, and answers given on a draft, without anybody's choosing that.
func (m Memory) Dormant() bool { return m.Kind == event.Escalation && !m.Confirmed }

// Spaces reaches the stored memories. The zero value has none, and stores none.
type Spaces struct {
	// Similar returns up to n of a space's memories of one kind, whose requests are the most like text, the best first.
	Similar func(space, kind, text string, n int) ([]Memory, error)
	// Store keeps a memory, durably, and returns it with its id. It replaces the one whose ID it has.
	Store func(Memory) (Memory, error)
}
