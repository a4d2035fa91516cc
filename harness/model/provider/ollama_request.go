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
func (c *ollamaClient) body(request *model.Request, window int, effort string) *requestBody {
	body := newBody(request)
	body.addField(`{"stream":true,"truncate":false,"shift":false,"model":`, c.config.Name)
	body.addField(`,"options":{"num_ctx":`, window)
	body.addText(`}`)
	if effort != "" {
		body.addField(`,"think":`, effort)
	}
	body.addTools(request.Tools, "function", asChatTool)
	body.openArray([]byte(`,"messages":[`))
	if request.System != "" {
		body.addItems(encodeItems(ollamaMessage{Role: "system", Content: request.System}))
	}
	var calls []model.Call // of the latest reply
	for _, m := range request.Messages {
		if m.Role == model.Assistant {
			calls = m.Calls
		}
		body.addItems(m.Prepared.Bytes(string(c.origin), func() ([]byte, error) { return encodeItems(c.message(m, calls)) }))
	}
	body.addText(`]}`)
	return body
}

func (c *ollamaClient) message(m *model.Message, calls []model.Call) ollamaMessage {
	out := ollamaMessage{Role: m.Role, Content: textOf(m), Thinking: kept[string](c.origin, m), ToolCallID: m.CallID}
	for _, image := range m.Images {
		out.Images = append(out.Images, image.Data)
	}
	for i, call := range m.Calls {
		out.ToolCalls = append(out.ToolCalls, ollamaToolCall{call.ID, ollamaFunction{i, nameOf(call), json.RawMessage(argumentsOf(call))}})
	}
	for _, call := range calls {
		if m.Role == model.Result && call.ID == m.CallID {
			out.ToolName = nameOf(call)
		}
	}
	return out
}
