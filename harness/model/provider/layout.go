package provider

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/model"
)

// Slot is one block of a reply. Reasoning must go back in its place among the text and the calls,
// so a list of slots records the order without a second copy of either.
type Slot struct {
	Reasoning json.RawMessage `json:"reasoning,omitempty"` // the block as it came
	Text      int             `json:"text,omitempty"`      // this many bytes of the message's text
	Call      bool            `json:"call,omitempty"`      // the message's next call
	ID        string          `json:"id,omitempty"`
	Phase     string          `json:"phase,omitempty"`
}

// Block is a Slot filled from a message: it has Reasoning, Text or a Call.
type Block struct {
	Reasoning json.RawMessage
	Text      string
	Call      *model.Call
	ID, Phase string
}

// Arrange lays an assistant's message out in slots, which may be nil. What the message says wins over
// the slots. The result is not empty, has no blank text and does not end in reasoning: providers refuse all three.
func Arrange(message *model.Message, slots []Slot) []Block {
	var blocks []Block
	text, calls := Text(message), message.Calls
	recorded := 0
	for _, slot := range slots {
		recorded += slot.Text
	}
	edited := recorded != len(text)
	for _, slot := range slots {
		block := Block{Reasoning: slot.Reasoning, ID: slot.ID, Phase: slot.Phase}
		switch {
		case slot.Call && len(calls) > 0:
			block.Call, calls = &calls[0], calls[1:]
		case slot.Text > 0:
			size := slot.Text
			if edited || size >= len(text) || !utf8.RuneStart(text[size]) {
				size = len(text)
			}
			block.Text, text = text[:size], text[size:]
		}
		if block.Reasoning != nil || block.Call != nil || strings.TrimSpace(block.Text) != "" {
			blocks = append(blocks, block)
		}
	}
	for len(blocks) > 0 && blocks[len(blocks)-1].Reasoning != nil {
		blocks = blocks[:len(blocks)-1]
	}
	if strings.TrimSpace(text) != "" {
		blocks = append(blocks, Block{Text: text})
	}
	for i := range calls {
		blocks = append(blocks, Block{Call: &calls[i]})
	}
	return blocks
}
