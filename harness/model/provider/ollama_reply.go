package provider

import (
	"encoding/json"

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
	partialReply
	calls []model.Call
}

func (d *ollamaDecoder) event(data []byte) (bool, error) {
	var c ollamaChunk
	if err := unmarshalEvent(data, &c); err != nil {
		return false, err
	}
	if c.Error != nil {
		return true, parseRefusal(data)
	}
	d.show(model.Piece{Text: c.Message.Content, Reasoning: c.Message.Thinking})
	for _, whole := range c.Message.ToolCalls {
		call := model.Call{ID: whole.ID, Name: whole.Function.Name, Arguments: string(whole.Function.Arguments)}
		if call.Arguments == "null" {
			call.Arguments = "{}"
		}
		d.calls = append(d.calls, call)
		d.emit(model.Piece{CallName: call.Name, Arguments: call.Arguments})
	}
	d.usage, d.complete = model.Usage{Input: c.Input, Cached: c.Cached, Output: c.Output}, c.Done
	if c.DoneReason == "length" {
		d.stop = model.Length
	}
	return c.Done, nil
}

func (d *ollamaDecoder) whole(data []byte) error {
	_, err := d.event(data)
	return err
}

func (d *ollamaDecoder) finish(reply *model.Reply) any {
	reply.Calls = d.calls
	if reply.Reasoning == "" || len(reply.Calls) == 0 { // templates drop it once the turn is over
		return nil
	}
	return reply.Reasoning
}
