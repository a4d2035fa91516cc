package chat

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/wire"
)

const (
	maxID = 40 // OpenAI's limit
	// unsigned is what Gemini takes in place of a thought signature, on a call that another model made.
	unsigned = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`
)

type message struct {
	Role       model.Role `json:"role"`
	Content    *content   `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	thoughts
}

type toolCall struct {
	ID           string          `json:"id"`
	Type         string          `json:"type"`
	Function     function        `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

type function struct {
	Name      string            `json:"name"`
	Arguments wire.RawArguments `json:"arguments"`
}

// bridge stands between a result and a user's message, for servers that want a reply there.
var bridge = []byte(`,{"role":"assistant","content":"(no text)"}`)

func (c *client) body(request *model.Request, known wire.Known) *wire.Body {
	body := wire.NewBody(request)
	body.Text(`{"stream":true,"model":`)
	body.Value(c.name)
	if !known.Has(noStreamOptions) {
		body.Text(`,"stream_options":{"include_usage":true}`)
	}
	if effort := known.Effort(request); effort != "" {
		body.Text(`,"reasoning_effort":`)
		body.Value(effort)
	}
	wire.AddFunctions(body, request.Tools)
	body.Open([]byte(`,"messages":[`))
	if request.System != "" {
		body.Item(wire.Items(message{Role: "system", Content: &content{Text: request.System}}))
	}
	form := known.Form(c.origin)
	for i, m := range request.Messages {
		afterResult := i > 0 && request.Messages[i-1].Role == model.Result
		if afterResult && m.Role == model.User && known.Has(replyAfterResult) {
			body.Item(bridge, nil)
		}
		body.Item(m.Prepared.Bytes(form, func() ([]byte, error) { return wire.Items(c.message(m, known)) }))
	}
	body.Text(`]}`)
	return body
}

func (c *client) message(m *model.Message, known wire.Known) message {
	kept := wire.Kept[native](c.origin, m)
	out := message{Role: m.Role, thoughts: kept.thoughts}
	if text := wire.Text(m); text != "" || kept.Thinking != "" {
		out.Content = &content{Text: text, Thinking: kept.Thinking, Images: m.Images}
	}
	switch {
	case known.Has(noReasoningBack):
		out.ReasoningContent = nil
	case known.Has(alwaysReasoning) && m.Role == model.Assistant && out.ReasoningContent == nil:
		out.ReasoningContent = new("")
	}
	if m.Role == model.Result {
		out.ToolCallID = callID(m.CallID, known)
	}
	for i, call := range m.Calls {
		extra := kept.CallExtras[i]
		if c.gemini && i == 0 && extra == nil {
			extra = json.RawMessage(unsigned)
		}
		out.ToolCalls = append(out.ToolCalls, toolCall{
			ID:           callID(call.ID, known),
			Type:         "function",
			Function:     function{wire.Name(call), wire.RawArguments(wire.Arguments(call))},
			ExtraContent: extra,
		})
	}
	return out
}

func callID(id string, known wire.Known) string {
	if known.Has(nineCharacterIDs) {
		return wire.NineCharacterID(id)
	}
	return wire.ShortID(id, maxID)
}
