package provider

import (
	"encoding/json"

	"github.com/werkbank/werkbank/harness/model"
)

const responsesMaxID = 64 // for a call's id and for the cache key

type responsesTool struct {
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

func (c *responsesClient) body(request *model.Request, history History, known Known) *Body {
	body := newBody(request)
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
		body.Value(shortID(request.Conversation, responsesMaxID))
	}
	if request.System != "" {
		body.Text(`,"instructions":`)
		body.Value(request.System)
	}
	if len(request.Tools) > 0 {
		body.Open([]byte(`,"tools":[`))
		for _, t := range request.Tools {
			body.Item(t.Prepared.Bytes("responses", func() ([]byte, error) {
				return Items(responsesTool{Type: "function", Name: t.Name, Description: t.Description, Parameters: schema(t)})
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

func (c *responsesClient) items(m *model.Message) ([]byte, error) {
	switch m.Role {
	case model.User:
		if len(m.Images) > 0 {
			return Items(withImages(m))
		}
		return Items(plainMessage{Type: "message", Role: m.Role, Content: Text(m)})
	case model.Result:
		return Items(functionOutput{"function_call_output", PlainID(m.CallID, responsesMaxID), Text(m)})
	}
	var items []any
	for _, block := range Arrange(m, kept[[]Slot](c.origin, m)) {
		switch call := block.Call; {
		case block.Reasoning != nil:
			items = append(items, block.Reasoning)
		case call != nil:
			items = append(items, functionCall{"function_call", block.ID, PlainID(call.ID, responsesMaxID), name(*call), Arguments(*call)})
		case block.ID != "":
			items = append(items, outputMessage{"message", block.ID, m.Role, "completed", []outputText{{Type: "output_text", Text: block.Text}}, block.Phase})
		default:
			items = append(items, plainMessage{"message", m.Role, block.Text, block.Phase})
		}
	}
	return Items(items...)
}
