package recall

import (
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/text"
)

const maxCandidates = 20 // resolutions that are compared with a request

// CaseOf is what a request's resolution is remembered by. Approvals and reviews have none: each is a decision on one act.
func CaseOf(request *event.InputRequested) string {
	switch {
	case request.Kind == event.Question:
		return strings.Join(append([]string{request.Question}, request.Options...), "\n- ")
	case request.Kind == event.Escalation && string(request.Arguments) != "{}":
		arguments, _ := schema.Parse(request.Arguments) // the gate has made them
		return text.IndentedJSON(arguments)
	}
	return ""
}

// Precedent finds the stored resolution of the same case in the request's space, if there is one.
func (s Spaces) Precedent(request *event.InputRequested) (*Memory, error) {
	asked := CaseOf(request)
	candidates, err := s.Similar(request.Memory.Space, request.Kind, asked, maxCandidates)
	for _, candidate := range candidates {
		if candidate.Tool == request.Name && Close(candidate.Request, asked) {
			return &candidate, nil
		}
	}
	return nil, err
}

// KeptByDefault reports whether an answer is remembered if the person does not say. Only a real escalation's resolution is:
// a rejection may mean "not now", and an answer on a draft may be made up.
func KeptByDefault(request *event.InputRequested, answer *event.InputAnswered, draft bool) bool {
	return request.Kind == event.Escalation && answer.Decision == event.Respond && !draft
}

// Origin is where an answer was given, and by whom.
type Origin struct{ Agent, Conversation, Author string }

// Remember stores the answer to a request, in place of its precedent.
func (s Spaces) Remember(request *event.InputRequested, answer *event.InputAnswered, from Origin) (Memory, error) {
	memory := Memory{
		Space: request.Memory.Space, Kind: request.Kind, Request: CaseOf(request), Tool: request.Name,
		Decision: answer.Decision, Answer: answer.Text, Arguments: answer.Arguments, Confirmed: request.Kind == event.Escalation,
		Agent: from.Agent, Conversation: from.Conversation, Author: from.Author,
	}
	earlier, err := s.Precedent(request)
	if err != nil {
		return Memory{}, err
	}
	if earlier != nil {
		memory.ID = earlier.ID
	}
	return s.Store(memory)
}
