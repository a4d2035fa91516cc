package provider

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/model"
)

type ollamaMessage struct {
	Role       model.Role       `json:"role"`
	Content    string           `json:"content"`
	Thinking   string           `json:"thinking,omitempty"`
	Images     [][]byte         `json:"images,omitempty"`
	ToolCalls  []ollamaToolCall `json:"tool_calls,omitempty"`
	ToolName   string           `json:"tool_name,omitempty"`
	ToolCallID string           `json:"tool_call_id,omitempty"`
}

type ollamaToolCall struct {
	ID       string         `json:"id,omitempty"`
	Function ollamaFunction `json:"function"`
}

type ollamaFunction struct {
	Index     int             `json:"index"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// body forbids both ways in which Ollama makes a long prompt fit, so that it reports an overflow instead.
func (c *ollamaClient) body(request *model.Request, window int, effort string) *Body {
	body := newBody(request)
	body.Text(`{"stream":true,"truncate":false,"shift":false,"model":`)
	body.Value(c.name)
	body.Text(`,"options":{"num_ctx":`)
	body.Value(window)
	body.Text(`}`)
	if effort != "" {
		body.Text(`,"think":`)
		body.Value(effort)
	}
	addFunctions(body, request.Tools)
	body.Open([]byte(`,"messages":[`))
	if request.System != "" {
		body.Item(Items(ollamaMessage{Role: "system", Content: request.System}))
	}
	var calls []model.Call // of the latest reply
	for _, m := range request.Messages {
		if m.Role == model.Assistant {
			calls = m.Calls
		}
		body.Item(m.Prepared.Bytes(string(c.origin), func() ([]byte, error) { return Items(c.message(m, calls)) }))
	}
	body.Text(`]}`)
	return body
}

func (c *ollamaClient) message(m *model.Message, calls []model.Call) ollamaMessage {
	out := ollamaMessage{Role: m.Role, Content: Text(m), Thinking: kept[string](c.origin, m), ToolCallID: m.CallID}
	for _, image := range m.Images {
		out.Images = append(out.Images, image.Data)
	}
	for i, call := range m.Calls {
		out.ToolCalls = append(out.ToolCalls, ollamaToolCall{call.ID, ollamaFunction{i, name(call), json.RawMessage(Arguments(call))}})
	}
	for _, call := range calls {
		if m.Role == model.Result && call.ID == m.CallID {
			out.ToolName = name(call)
		}
	}
	return out
}
