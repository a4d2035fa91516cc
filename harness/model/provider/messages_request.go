package provider

import (
	"encoding/json"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
)

const messagesMaxID = 64

// These recur at every turn, so they are made once.
var (
	openUser      = []byte(`]},{"role":"user","content":[`)
	openAssistant = []byte(`]},{"role":"assistant","content":[`)
)

type messagesTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"input_schema"`
}

type messagesText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type toolUse struct {
	Type  string          `json:"type"`
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

type toolResult struct {
	Type      string         `json:"type"`
	ToolUseID string         `json:"tool_use_id"`
	Content   []messagesText `json:"content"`
	IsError   bool           `json:"is_error,omitempty"`
}

// body spends the four breakpoints on the tools, the system prompt, the end of the previous request and the end of this one.
// The third is needed because the provider looks only 20 blocks back for a cached prefix, and one step can add more.
func (c *messagesClient) body(request *model.Request, history History, known Known) *Body {
	body := newBody(request)
	// Writing to the cache costs extra, which a request that nothing follows would not earn back.
	cached := len(request.Tools) > 0 || request.Conversation != ""
	add := func(breakpoint bool, blocks []byte, err error) {
		if !cached || !breakpoint || err != nil {
			body.Item(blocks, err)
			return
		}
		body.Item(blocks[:len(blocks)-1], nil)
		body.Text(`,"cache_control":{"type":"ephemeral"}}`)
	}

	body.Text(`{"stream":true,"model":`)
	body.Value(c.name)
	body.Text(`,"max_tokens":`)
	body.Value(c.maxTokens.Load())
	if !known.Has(noAdaptiveThinking) {
		// Left to its default, Claude shows neither its reasoning nor its notes between tool calls.
		body.Text(`,"thinking":{"type":"adaptive","display":"summarized"}`)
	}
	if effort := known.Effort(request); effort != "" {
		body.Text(`,"output_config":{"effort":`)
		body.Value(effort)
		body.Text(`}`)
	}
	if len(request.Tools) > 0 {
		body.Open([]byte(`,"tools":[`))
		for i, t := range request.Tools {
			encoded, err := t.Prepared.Bytes("messages", func() ([]byte, error) {
				return Items(messagesTool{t.Name, t.Description, schema(t)})
			})
			add(i == len(request.Tools)-1, encoded, err)
		}
		body.Text(`]`)
	}
	if strings.TrimSpace(request.System) != "" {
		body.Open([]byte(`,"system":[`))
		encoded, err := Items(messagesText{"text", request.System})
		add(true, encoded, err)
		body.Text(`]`)
	}

	body.Text(`,"messages":[`)
	messages, previous := request.Messages, previousEnd(request.Messages)
	for i, m := range messages {
		opening := openUser
		if m.Role == model.Assistant {
			opening = openAssistant
		}
		if i == 0 {
			body.Open(opening[len(`]},`):])
		} else if (m.Role == model.Assistant) != (messages[i-1].Role == model.Assistant) { // results and what the user adds are one turn
			body.Open(opening)
		}
		encoded, err := history.Encode(i, c.origin, c.blocks)
		add(i == previous || i == len(messages)-1, encoded, err)
	}
	if len(messages) > 0 {
		body.Text(`]}`)
	}
	body.Text(`]}`)
	return body
}

// previousEnd is the position of the last message that the latest reply answered, or -1.
func previousEnd(messages []*model.Message) int {
	for i := len(messages) - 1; i > 0; i-- {
		if messages[i].Role == model.Assistant {
			return i - 1
		}
	}
	return -1
}

func (c *messagesClient) blocks(m *model.Message) ([]byte, error) {
	switch m.Role {
	case model.User:
		return Items(append(imageBlocks(m), messagesText{"text", Text(m)})...)
	case model.Result:
		return Items(toolResult{"tool_result", PlainID(m.CallID, messagesMaxID), []messagesText{{"text", Text(m)}}, m.Failed})
	}
	var blocks []any
	for _, block := range Arrange(m, kept[[]Slot](c.origin, m)) {
		switch call := block.Call; {
		case block.Reasoning != nil:
			blocks = append(blocks, block.Reasoning)
		case call != nil:
			blocks = append(blocks, toolUse{"tool_use", PlainID(call.ID, messagesMaxID), name(*call), json.RawMessage(Arguments(*call))})
		default:
			blocks = append(blocks, messagesText{"text", block.Text})
		}
	}
	return Items(blocks...)
}
