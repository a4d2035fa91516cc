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

type imageBlock struct {
	Type   string      `json:"type"`
	Source imageSource `json:"source"`
}

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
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
func (c *messagesClient) body(request *model.Request, history sentHistory, known quirkSet) *requestBody {
	body := newBody(request)
	// Writing to the cache costs extra, which a request that nothing follows would not earn back.
	cached := len(request.Tools) > 0 || request.Conversation != ""
	add := func(breakpoint bool, blocks []byte, err error) {
		if !cached || !breakpoint || err != nil {
			body.addItems(blocks, err)
			return
		}
		body.addItems(blocks[:len(blocks)-1], nil)
		body.addText(`,"cache_control":{"type":"ephemeral"}}`)
	}

	body.addField(`{"stream":true,"model":`, c.config.Name)
	body.addField(`,"max_tokens":`, c.maxTokens.Load())
	if !known.has(noAdaptiveThinking) {
		// Left to its default, Claude shows neither its reasoning nor its notes between tool calls.
		body.addText(`,"thinking":{"type":"adaptive","display":"summarized"}`)
	}
	if effort := known.effort(request); effort != "" {
		body.addField(`,"output_config":{"effort":`, effort)
		body.addText(`}`)
	}
	if len(request.Tools) > 0 {
		body.openArray([]byte(`,"tools":[`))
		for i, t := range request.Tools {
			encoded, err := t.Prepared.Bytes("messages", func() ([]byte, error) {
				return encodeItems(messagesTool{t.Name, t.Description, schemaOf(t)})
			})
			add(i == len(request.Tools)-1, encoded, err)
		}
		body.addText(`]`)
	}
	if strings.TrimSpace(request.System) != "" {
		body.openArray([]byte(`,"system":[`))
		encoded, err := encodeItems(messagesText{"text", request.System})
		add(true, encoded, err)
		body.addText(`]`)
	}

	body.addText(`,"messages":[`)
	messages, previous := request.Messages, previousEnd(request.Messages)
	for i, m := range messages {
		opening := openUser
		if m.Role == model.Assistant {
			opening = openAssistant
		}
		if i == 0 {
			body.openArray(opening[len(`]},`):])
		} else if (m.Role == model.Assistant) != (messages[i-1].Role == model.Assistant) { // results and what the user adds are one turn
			body.openArray(opening)
		}
		encoded, err := history.encode(i, c.origin, c.blocks)
		add(i == previous || i == len(messages)-1, encoded, err)
	}
	if len(messages) > 0 {
		body.addText(`]}`)
	}
	body.addText(`]}`)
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
	var blocks []any
	switch m.Role {
	case model.User:
		for _, image := range m.Images {
			blocks = append(blocks, imageBlock{"image", imageSource{"base64", image.MediaType, image.Data}})
		}
		return encodeItems(append(blocks, messagesText{"text", textOf(m)})...)
	case model.Result:
		return encodeItems(toolResult{"tool_result", plainID(m.CallID, messagesMaxID), []messagesText{{"text", textOf(m)}}, m.Failed})
	}
	for _, block := range arrange(m, kept[[]slot](c.origin, m)) {
		switch call := block.Call; {
		case block.Reasoning != nil:
			blocks = append(blocks, block.Reasoning)
		case call != nil:
			id := plainID(call.ID, messagesMaxID)
			blocks = append(blocks, toolUse{"tool_use", id, nameOf(*call), json.RawMessage(argumentsOf(*call))})
		default:
			blocks = append(blocks, messagesText{"text", block.Text})
		}
	}
	return encodeItems(blocks...)
}
