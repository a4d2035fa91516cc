package api

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/state"
)

// Visible leaves a member the memories that they have made, and those that come from their conversations. An administrator has all.
func Visible(store *session.Store, who auth.Identity, memories []recall.Memory) []recall.Memory {
	return slices.DeleteFunc(memories, func(m recall.Memory) bool {
		if who.Admin || m.Author == who.Name {
			return false
		}
		source, err := store.Conversation(m.Conversation, who.Name)
		return err != nil || source.ReadOnly()
	})
}

type spaceList struct {
	Spaces []agents.Space `json:"spaces"`
}

func (c Config) listSpaces(*call, none) (spaceList, error) {
	counts, err := c.Store.Spaces().Counts()
	if err != nil {
		return spaceList{}, err
	}
	spaces, err := c.Agents.Spaces(counts)
	return spaceList{spaces}, err
}

type memoryList struct {
	Memories []recall.Memory `json:"memories"`
}

func (c Config) listMemories(r *call, _ none) (memoryList, error) {
	found, err := c.Store.Memories(r.PathValue("space"), r.URL.Query().Get("q"))
	return memoryList{Visible(c.Store, r.who, found)}, err
}

type proposal struct {
	event.Audience
	Request string `json:"request"`
	Answer  string `json:"answer"`
}

func (c Config) proposeExample(r *call, _ none) (proposal, error) {
	example, err := r.conversation.Example(r.PathValue("run"))
	if err != nil {
		return proposal{}, err
	}
	readers, err := c.Agents.Readers(example.Space)
	return proposal{event.Audience{Space: example.Space, Readers: readers}, example.Request, example.Answer}, err
}

type newExample struct {
	Request      string `json:"request"`
	Answer       string `json:"answer"`
	Conversation string `json:"conversation,omitempty"`
	Run          string `json:"run,omitempty"`
}

// addExample stores only what is sent, so that nothing is stored unseen.
func (c Config) addExample(r *call, body newExample) (recall.Memory, error) {
	example := recall.Memory{Kind: "example", Author: r.who.Name}
	if body.Conversation != "" {
		conversation, err := c.Store.Conversation(body.Conversation, r.who.Name)
		if err != nil {
			return example, err
		}
		if example, err = conversation.Example(body.Run); err != nil {
			return example, err
		}
		example.Corrected = !sameWords(example.Answer, body.Answer)
	}
	if !r.who.Admin && example.Space != r.PathValue("space") {
		return example, fault.New(fault.Forbidden,
			"A member adds to a space from a run of an agent that has it. Name the conversation and the run.")
	}
	example.Space, example.Request, example.Answer = r.PathValue("space"), body.Request, body.Answer
	if earlier, err := c.Store.Spaces().Get(example.Space, example.ID); err == nil { // a run has one example, which this replaces
		example.Created = earlier.Created
	}
	return c.Store.Remember(example)
}

func (c Config) memory(r *call) (recall.Memory, error) {
	memory, err := c.Store.Spaces().Get(r.PathValue("space"), r.PathValue("id"))
	if err == nil && len(Visible(c.Store, r.who, []recall.Memory{memory})) == 0 {
		return recall.Memory{}, state.ErrNoMemory
	}
	return memory, err
}

type memoryChange struct {
	Request   *string         `json:"request,omitempty"`
	Answer    *string         `json:"answer,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

func (c Config) changeMemory(r *call, body memoryChange) (recall.Memory, error) {
	memory, err := c.memory(r)
	if err != nil {
		return memory, err
	}
	if body.Request != nil {
		memory.Request = *body.Request
	}
	if body.Answer != nil {
		memory.Corrected = memory.Corrected || memory.Kind == "example" && !sameWords(memory.Answer, *body.Answer)
		memory.Answer = *body.Answer
	}
	if body.Arguments != nil && memory.Arguments == nil {
		return memory, fault.New(fault.Invalid, "This memory has no form, so it takes no arguments.")
	} else if body.Arguments != nil {
		memory.Arguments = body.Arguments
	}
	return c.Store.Remember(memory)
}

func (c Config) confirmMemory(r *call, _ struct{}) (recall.Memory, error) {
	memory, err := c.memory(r)
	if err != nil || !memory.Dormant() {
		return memory, err
	}
	memory.Confirmed = true
	return c.Store.Remember(memory)
}

func (c Config) deleteMemory(r *call, _ none) (none, error) {
	memory, err := c.memory(r)
	if err != nil {
		return none{}, err
	}
	return none{}, c.Store.Spaces().Delete(memory.Space, memory.ID)
}

// sameWords ignores what a text box does to white space.
func sameWords(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }
