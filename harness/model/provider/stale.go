package provider

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/werkbank/werkbank/harness/model"
)

// Signed reasoning is bound to the account and to all that came before it, so a new key, a compaction or a change of the
// system prompt makes it stale. The first reply that was made without it says so in its Native. That goes into the log,
// so every later request leaves out the same blocks: also after a restart, in a fork and on another node.

// freshStart opens the Native of such a reply. It is stored in conversations, so its form is fixed.
const freshStart = `{"fresh_start":true`

// History is a request's messages, and the place from which their reasoning is sent.
type History struct {
	messages  []*model.Message
	validFrom int
}

// Encode returns the wire form of the message at position i.
func (h History) Encode(i int, origin Origin, encode func(*model.Message) ([]byte, error)) ([]byte, error) {
	m := h.messages[i]
	if i >= h.validFrom || len(m.Native) == 0 {
		return m.Prepared.Bytes(string(origin), func() ([]byte, error) { return encode(m) })
	}
	return m.Prepared.Bytes(string(origin)+" without reasoning", func() ([]byte, error) {
		return encode(&model.Message{Role: m.Role, Text: m.Text, Calls: m.Calls})
	})
}

// withValidReasoning makes the attempt with the reasoning that is thought to be valid and, if that is stale, with none.
func withValidReasoning(request *model.Request, stale func(error) bool, attempt func(History) (*model.Reply, error)) (*model.Reply, error) {
	history := History{request.Messages, lastFreshStart(request.Messages)}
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
