package recall

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
)

const maxExamples = 3

// Examples finds the examples that are most like a request.
func (s Spaces) Examples(space, request string) ([]Memory, error) {
	return s.Similar(space, Example, request, maxExamples)
}

// AsExample shortens a memory to about room bytes. A long answer leaves the request a third of them.
func (m Memory) AsExample(room int) event.Example {
	request := text.Abridge(m.Request, max(room/3, room-len(m.Answer)))
	answer := text.Abridge(m.Answer, room-len(request))
	return event.Example{Memory: m.ID, Request: request, Answer: answer, Corrected: m.Corrected}
}
