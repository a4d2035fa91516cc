package provider

import "github.com/werkbank/werkbank/harness/model"

const responsesMaxID = 64 // for a call's id and for the cache key

type responsesTool struct {
	Type string `json:"type"`
	function
	Strict bool `json:"strict"` // left out, it may be on, and every optional parameter required
}

type responsesMessage struct {
	Type    string     `json:"type"`
	ID      string     `json:"id,omitempty"` // ties the reasoning before it to it
	Role    model.Role `json:"role"`
	Status  string     `json:"status,omitempty"`
	Content any        `json:"content"` // a string, or a list of inputPart or of outputText
	Phase   string     `json:"phase,omitempty"`
}

type inputPart struct {
	Type   string `json:"type"`
	Text   string `json:"text,omitempty"`
	URL    string `json:"image_url,omitempty"`
	Detail string `json:"detail,omitempty"`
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

func (c *responsesClient) body(request *model.Request, history sentHistory, known quirkSet) *requestBody {
	body := newBody(request)
	body.addField(`{"stream":true,"store":false,"model":`, c.config.Name)
	if !known.has(noReasoning) {
		body.addText(`,"include":["reasoning.encrypted_content"]`)
		options := reasoningOptions{Summary: "auto", Effort: known.effort(request)}
		if known.has(noSummary) {
			options.Summary = ""
		}
		if options != (reasoningOptions{}) {
			body.addField(`,"reasoning":`, options)
		}
	}
	if request.Conversation != "" {
		body.addField(`,"prompt_cache_key":`, shortID(request.Conversation, responsesMaxID))
	}
	if request.System != "" {
		body.addField(`,"instructions":`, request.System)
	}
	body.addTools(request.Tools, "responses", func(f function) any { return responsesTool{Type: "function", function: f} })
	body.openArray([]byte(`,"input":[`))
	for i := range request.Messages {
		body.addItems(history.encode(i, c.origin, c.items))
	}
	body.addText(`]}`)
	return body
}

func (c *responsesClient) items(m *model.Message) ([]byte, error) {
	switch m.Role {
	case model.User:
		return encodeItems(responsesMessage{Type: "message", Role: m.Role, Content: userContent(m)})
	case model.Result:
		return encodeItems(functionOutput{"function_call_output", plainID(m.CallID, responsesMaxID), textOf(m)})
	}
	var items []any
	for _, block := range arrange(m, kept[[]slot](c.origin, m)) {
		switch call := block.Call; {
		case block.Reasoning != nil:
			items = append(items, block.Reasoning)
		case call != nil:
			id := plainID(call.ID, responsesMaxID)
			items = append(items, functionCall{"function_call", block.ID, id, nameOf(*call), argumentsOf(*call)})
		case block.ID != "":
			content := []outputText{{Type: "output_text", Text: block.Text}}
			items = append(items, responsesMessage{"message", block.ID, m.Role, "completed", content, block.Phase})
		default:
			items = append(items, responsesMessage{Type: "message", Role: m.Role, Content: block.Text, Phase: block.Phase})
		}
	}
	return encodeItems(items...)
}

func userContent(m *model.Message) any {
	if len(m.Images) == 0 {
		return textOf(m)
	}
	var parts []inputPart
	for _, image := range m.Images {
		parts = append(parts, inputPart{Type: "input_image", URL: image.URL(), Detail: "high"})
	}
	return append(parts, inputPart{Type: "input_text", Text: m.Text})
}
