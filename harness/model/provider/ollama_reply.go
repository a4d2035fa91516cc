package provider

import (
	"encoding/json"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
)

type ollamaChunk struct {
	Message    ollamaMessage   `json:"message"`
	Done       bool            `json:"done"`
	DoneReason string          `json:"done_reason"`
	Input      int             `json:"prompt_eval_count"`
	Cached     int             `json:"prompt_eval_cached_count"`
	Output     int             `json:"eval_count"`
	Error      json.RawMessage `json:"error"`
}

type ollamaDecoder struct {
	origin Origin
	emit   func(model.Piece)

	text, reasoning strings.Builder
	calls           []model.Call
	last            ollamaChunk
}

func (d *ollamaDecoder) Event(data []byte) (bool, error) {
	var c ollamaChunk
	if err := unmarshal(data, &c); err != nil {
		return false, err
	}
	if c.Error != nil {
		return true, failed(data)
	}
	d.text.WriteString(c.Message.Content)
	d.reasoning.WriteString(c.Message.Thinking)
	if c.Message.Content != "" || c.Message.Thinking != "" {
		d.emit(model.Piece{Text: c.Message.Content, Reasoning: c.Message.Thinking})
	}
	for _, whole := range c.Message.ToolCalls {
		call := model.Call{ID: whole.ID, Name: whole.Function.Name, Arguments: string(whole.Function.Arguments)}
		if call.Arguments == "null" {
			call.Arguments = "{}"
		}
		d.calls = append(d.calls, call)
		d.emit(model.Piece{CallName: call.Name, Arguments: call.Arguments})
	}
	d.last = c
	return c.Done, nil
}

func (d *ollamaDecoder) Whole(data []byte) error {
	_, err := d.Event(data)
	return err
}

func (d *ollamaDecoder) Reply() *model.Reply {
	if !d.last.Done {
		return nil
	}
	reply := &model.Reply{
		Text:      d.text.String(),
		Reasoning: d.reasoning.String(),
		Calls:     d.calls,
		Usage:     model.Usage{Input: d.last.Input, Cached: d.last.Cached, Output: d.last.Output},
	}
	if d.last.DoneReason == "length" {
		reply.Stop = model.Length
	}
	if reply.Reasoning != "" && len(reply.Calls) > 0 { // templates drop it once the turn is over
		reply.Native = Keep(d.origin, reply.Reasoning)
	}
	return reply
}
