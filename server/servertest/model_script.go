package servertest

import (
	"encoding/json"
	"sync"
)

// Reply is what the model does about one request.
type Reply struct {
	Reasoning string
	Text      string // streamed word by word
	// Hold, if set, stops the stream after Text until it is released. Rest and Calls follow.
	Hold  *Hold
	Rest  string
	Calls []ToolCall
	// CutOff ends the reply as the output limit does.
	CutOff bool
	// Break ends the stream after Text, as a lost connection does.
	Break bool
	// PromptTokens, if set, is reported in place of an estimate.
	PromptTokens int
	// Status, if set, makes the reply an error with Text as its message. It asks for a retry after a millisecond.
	Status int
	// From, if set, makes the reply from the request, in place of all the above.
	From func(Request) Reply
}

// ToolCall is a call in a Reply.
type ToolCall struct {
	Name      string
	Arguments string // JSON, unless the test is about broken JSON
}

// Say is a reply of text alone.
func Say(text string) Reply { return Reply{Text: text} }

// Call is a reply that calls one tool. The arguments are JSON text, or a value to encode.
func Call(name string, arguments any) Reply {
	text, ok := arguments.(string)
	if !ok {
		raw, err := json.Marshal(arguments)
		if err != nil {
			panic(err)
		}
		text = string(raw)
	}
	return Reply{Calls: []ToolCall{{name, text}}}
}

// Hold stops a reply mid-stream.
type Hold struct {
	reached, released chan struct{}
	reach, release    sync.Once
}

// NewHold returns a Hold that is not yet released.
func NewHold() *Hold {
	return &Hold{reached: make(chan struct{}), released: make(chan struct{})}
}

// Reached is closed once a reply has sent its Text and is waiting.
func (h *Hold) Reached() <-chan struct{} { return h.reached }

// Release lets the reply go on.
func (h *Hold) Release() { h.release.Do(func() { close(h.released) }) }

func (h *Hold) wait(gone <-chan struct{}) {
	h.reach.Do(func() { close(h.reached) })
	select {
	case <-h.released:
	case <-gone:
	}
}
