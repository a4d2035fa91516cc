package ollama

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/wire"
)

type message struct {
	Role       model.Role `json:"role"`
	Content    string     `json:"content"`
	Thinking   string     `json:"thinking,omitempty"`
	Images     [][]byte   `json:"images,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolName   string     `json:"tool_name,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string   `json:"id,omitempty"`
	Function function `json:"function"`
}

type function struct {
	Index     int             `json:"index"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// body forbids both ways in which Ollama makes a long prompt fit, so that it reports an overflow instead.
func (c *client) body(request *model.Request, window int, effort string) *wire.Body {
	body := wire.NewBody(request)
	body.Text(`{"stream":true,"truncate":false,"shift":false,"model":`)
	body.Value(c.name)
	body.Text(`,"options":{"num_ctx":`)
	body.Value(window)
	body.Text(`}`)
	if effort != "" {
		body.Text(`,"think":`)
		body.Value(effort)
	}
	wire.AddFunctions(body, request.Tools)
	body.Open([]byte(`,"messages":[`))
	if request.System != "" {
		body.Item(wire.Items(message{Role: "system", Content: request.System}))
	}
	var calls []model.Call // of the latest reply
	for _, m := range request.Messages {
		if m.Role == model.Assistant {
			calls = m.Calls
		}
		body.Item(m.Prepared.Bytes(string(c.origin), func() ([]byte, error) { return wire.Items(c.message(m, calls)) }))
	}
	body.Text(`]}`)
	return body
}

func (c *client) message(m *model.Message, calls []model.Call) message {
	out := message{Role: m.Role, Content: wire.Text(m), Thinking: wire.Kept[string](c.origin, m), ToolCallID: m.CallID}
	for _, image := range m.Images {
		out.Images = append(out.Images, image.Data)
	}
	for i, call := range m.Calls {
		out.ToolCalls = append(out.ToolCalls, toolCall{call.ID, function{i, wire.Name(call), json.RawMessage(wire.Arguments(call))}})
	}
	for _, call := range calls {
		if m.Role == model.Result && call.ID == m.CallID {
			out.ToolName = wire.Name(call)
		}
	}
	return out
}
