package provider

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/model"
)

// A reply keeps its reasoning in its Native, to send it back in later requests.

// origin names a protocol and a model. Signed or encrypted reasoning is good only where it came from.
type origin string

// native is stored in conversations, so its form is fixed.
type native[T any] struct {
	Origin origin `json:"origin"`
	Data   T      `json:"data"`
}

// kept returns what a decoder kept of message, or the zero value if that came from elsewhere.
func kept[T any](origin origin, message *model.Message) (data T) {
	var kept native[T]
	if len(message.Native) > 0 && json.Unmarshal(message.Native, &kept) == nil && kept.Origin == origin {
		return kept.Data
	}
	return data
}

// Signed reasoning is bound to the account and to all that came before it, so a new key, a compaction or a change of the
// system prompt makes it stale. The first reply that was made without it says so in its Native. That goes into the log,
// so every later request leaves out the same blocks: also after a restart, in a fork and on another node.

// freshStart opens the Native of such a reply. It is stored in conversations, so its form is fixed.
const freshStart = `{"fresh_start":true`

// sentHistory is a request's messages, and the place from which their reasoning is sent.
type sentHistory struct {
	messages  []*model.Message
	validFrom int
}

// encode returns the wire form of the message at position i.
func (h sentHistory) encode(i int, origin origin, encode func(*model.Message) ([]byte, error)) ([]byte, error) {
	m := h.messages[i]
	if i >= h.validFrom || len(m.Native) == 0 {
		return m.Prepared.Bytes(string(origin), func() ([]byte, error) { return encode(m) })
	}
	return m.Prepared.Bytes(string(origin)+" without reasoning", func() ([]byte, error) {
		return encode(&model.Message{Role: m.Role, Text: m.Text, Calls: m.Calls})
	})
}

// withValidReasoning makes the attempt with the reasoning that is thought to be valid and, if that is stale, with none.
func withValidReasoning(request *model.Request, stale func(error) bool,
	attempt func(sentHistory) (*model.Reply, error)) (*model.Reply, error) {
	history := sentHistory{request.Messages, lastFreshStart(request.Messages)}
	reply, err := attempt(history)
	hasReasoning := func(m *model.Message) bool { return len(m.Native) > 0 }
	if err == nil || !stale(err) || !slices.ContainsFunc(history.messages[history.validFrom:], hasReasoning) {
		return reply, err
	}
	history.validFrom = len(history.messages)
	reply, err = attempt(history)
	if err != nil {
		return nil, err
	}
	rest := "}"
	if len(reply.Native) > 0 {
		rest = "," + string(reply.Native[len("{"):])
	}
	reply.Native = json.RawMessage(freshStart + rest)
	return reply, nil
}

func lastFreshStart(messages []*model.Message) int {
	for i, m := range slices.Backward(messages) {
		if bytes.HasPrefix(m.Native, []byte(freshStart)) {
			return i
		}
	}
	return 0
}

// slot is one block of a reply. Reasoning must go back in its place among the text and the calls,
// so a list of slots records the order without a second copy of either.
type slot struct {
	Reasoning json.RawMessage `json:"reasoning,omitempty"` // the block as it came
	Text      int             `json:"text,omitempty"`      // this many bytes of the message's text
	Call      bool            `json:"call,omitempty"`      // the message's next call
	ID        string          `json:"id,omitempty"`
	Phase     string          `json:"phase,omitempty"`
}

// filledSlot is a slot filled from a message: it has Reasoning, Text or a Call.
type filledSlot struct {
	Reasoning json.RawMessage
	Text      string
	Call      *model.Call
	ID, Phase string
}

// arrange lays an assistant's message out in slots, which may be nil. What the message says wins over
// the slots. The result is not empty, has no blank text and does not end in reasoning: providers refuse all three.
func arrange(message *model.Message, slots []slot) []filledSlot {
	var blocks []filledSlot
	text, calls := textOf(message), message.Calls
	recorded := 0
	for _, slot := range slots {
		recorded += slot.Text
	}
	edited := recorded != len(text)
	for _, slot := range slots {
		block := filledSlot{Reasoning: slot.Reasoning, ID: slot.ID, Phase: slot.Phase}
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
		blocks = append(blocks, filledSlot{Text: text})
	}
	for i := range calls {
		blocks = append(blocks, filledSlot{Call: &calls[i]})
	}
	return blocks
}
