package responses

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/wire"
)

const maxID = 64 // for a call's id and for the cache key

type tool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      bool            `json:"strict"` // left out, it may be on, and every optional parameter required
}

type plainMessage struct {
	Type    string     `json:"type"`
	Role    model.Role `json:"role"`
	Content string     `json:"content"`
	Phase   string     `json:"phase,omitempty"`
}

// outputMessage is the form that has an id, by which the reasoning before it is tied to it.
type outputMessage struct {
	Type    string       `json:"type"`
	ID      string       `json:"id"`
	Role    model.Role   `json:"role"`
	Status  string       `json:"status"`
	Content []outputText `json:"content"`
	Phase   string       `json:"phase,omitempty"`
}

type outputText struct {
	Type        string      `json:"type"`
	Text        string      `json:"text"`
	Annotations [0]struct{} `json:"annotations"`
}

type functionCall struct {
	Type      string `json:"type"`
	ID        string `json:"id,omitempty"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type functionOutput struct {
	Type   string `json:"type"`
	CallID string `json:"call_id"`
	Output string `json:"output"`
}

type reasoningOptions struct {
	Summary string `json:"summary,omitempty"`
	Effort  string `json:"effort,omitempty"`
}

func (c *client) body(request *model.Request, history wire.History, known wire.Known) *wire.Body {
	body := wire.NewBody(request)
	body.Text(`{"stream":true,"store":false,"model":`)
	body.Value(c.name)
	if !known.Has(noReasoning) {
		body.Text(`,"include":["reasoning.encrypted_content"]`)
		options := reasoningOptions{Summary: "auto", Effort: known.Effort(request)}
		if known.Has(noSummary) {
			options.Summary = ""
		}
		if options != (reasoningOptions{}) {
			body.Text(`,"reasoning":`)
			body.Value(options)
		}
	}
	if request.Conversation != "" {
		body.Text(`,"prompt_cache_key":`)
		body.Value(wire.ShortID(request.Conversation, maxID))
	}
	if request.System != "" {
		body.Text(`,"instructions":`)
		body.Value(request.System)
	}
	if len(request.Tools) > 0 {
		body.Open([]byte(`,"tools":[`))
		for _, t := range request.Tools {
			body.Item(t.Prepared.Bytes("responses", func() ([]byte, error) {
				return wire.Items(tool{Type: "function", Name: t.Name, Description: t.Description, Parameters: wire.Schema(t)})
			}))
		}
		body.Text(`]`)
	}
	body.Open([]byte(`,"input":[`))
	for i := range request.Messages {
		body.Item(history.Encode(i, c.origin, c.items))
	}
	body.Text(`]}`)
	return body
}

func (c *client) items(m *model.Message) ([]byte, error) {
	switch m.Role {
	case model.User:
		if len(m.Images) > 0 {
			return wire.Items(withImages(m))
		}
		return wire.Items(plainMessage{Type: "message", Role: m.Role, Content: wire.Text(m)})
	case model.Result:
		return wire.Items(functionOutput{"function_call_output", wire.PlainID(m.CallID, maxID), wire.Text(m)})
	}
	var items []any
	for _, block := range wire.Arrange(m, wire.Kept[[]wire.Slot](c.origin, m)) {
		switch call := block.Call; {
		case block.Reasoning != nil:
			items = append(items, block.Reasoning)
		case call != nil:
			items = append(items, functionCall{"function_call", block.ID, wire.PlainID(call.ID, maxID), wire.Name(*call), wire.Arguments(*call)})
		case block.ID != "":
			items = append(items, outputMessage{"message", block.ID, m.Role, "completed", []outputText{{Type: "output_text", Text: block.Text}}, block.Phase})
		default:
			items = append(items, plainMessage{"message", m.Role, block.Text, block.Phase})
		}
	}
	return wire.Items(items...)
}
