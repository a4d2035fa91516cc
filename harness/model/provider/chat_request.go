package provider

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/model"
)

const (
	chatMaxID = 40 // OpenAI's limit
	// unsigned is what Gemini takes in place of a thought signature, on a call that another model made.
	unsigned = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`
)

type chatMessage struct {
	Role       model.Role     `json:"role"`
	Content    *chatContent   `json:"content"`
	ToolCalls  []chatToolCall `json:"tool_calls,omitempty"`
	ToolCallID string         `json:"tool_call_id,omitempty"`
	thoughts
}

type chatToolCall struct {
	ID           string          `json:"id"`
	Type         string          `json:"type"`
	Function     chatFunction    `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

type chatFunction struct {
	Name      string       `json:"name"`
	Arguments rawArguments `json:"arguments"`
}

// bridge stands between a result and a user's message, for servers that want a reply there.
var bridge = []byte(`,{"role":"assistant","content":"(no text)"}`)

func (c *chatClient) body(request *model.Request, known quirkSet) *requestBody {
	body := newBody(request)
	body.addField(`{"stream":true,"model":`, c.config.Name)
	if !known.has(noStreamOptions) {
		body.addText(`,"stream_options":{"include_usage":true}`)
	}
	if effort := known.effort(request); effort != "" {
		body.addField(`,"reasoning_effort":`, effort)
	}
	body.addTools(request.Tools, "function", asChatTool)
	body.openArray([]byte(`,"messages":[`))
	if request.System != "" {
		body.addItems(encodeItems(chatMessage{Role: "system", Content: &chatContent{Text: request.System}}))
	}
	form := known.form(c.origin)
	for i, m := range request.Messages {
		afterResult := i > 0 && request.Messages[i-1].Role == model.Result
		if afterResult && m.Role == model.User && known.has(replyAfterResult) {
			body.addItems(bridge, nil)
		}
		body.addItems(m.Prepared.Bytes(form, func() ([]byte, error) { return encodeItems(c.message(m, known)) }))
	}
	body.addText(`]}`)
	return body
}

func (c *chatClient) message(m *model.Message, known quirkSet) chatMessage {
	kept := kept[chatNative](c.origin, m)
	out := chatMessage{Role: m.Role, thoughts: kept.thoughts}
	if text := textOf(m); text != "" || kept.Thinking != "" {
		out.Content = &chatContent{Text: text, Thinking: kept.Thinking, Images: m.Images}
	}
	switch {
	case known.has(noReasoningBack):
		out.ReasoningContent = nil
	case known.has(alwaysReasoning) && m.Role == model.Assistant && out.ReasoningContent == nil:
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
		out.ToolCalls = append(out.ToolCalls, chatToolCall{
			ID:           callID(call.ID, known),
			Type:         "function",
			Function:     chatFunction{nameOf(call), rawArguments(argumentsOf(call))},
			ExtraContent: extra,
		})
	}
	return out
}

func callID(id string, known quirkSet) string {
	if known.has(nineCharacterIDs) {
		return nineCharacterID(id)
	}
	return shortID(id, chatMaxID)
}
