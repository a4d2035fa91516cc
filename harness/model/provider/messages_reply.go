package provider

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

type messagesEvent struct {
	Type    string           `json:"type"`
	Index   int              `json:"index"`
	Message *messagesMessage `json:"message"`
	Block   *messagesContent `json:"content_block"`
	Delta   messagesContent  `json:"delta"`
	Usage   messagesUsage    `json:"usage"`
}

type messagesMessage struct {
	Content    []messagesContent `json:"content"`
	StopReason string            `json:"stop_reason"`
	Usage      messagesUsage     `json:"usage"`
}

// messagesContent has the fields of every block and every delta that we read.
type messagesContent struct {
	Type        string          `json:"type"`
	Text        string          `json:"text"`
	Thinking    string          `json:"thinking"`
	Signature   string          `json:"signature"`
	Data        string          `json:"data"`
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	PartialJSON string          `json:"partial_json"`
	StopReason  string          `json:"stop_reason"`
}

type messagesUsage struct {
	Uncached   int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	Cached     int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
}

type thinking struct {
	Type      string `json:"type"`
	Thinking  string `json:"thinking"`
	Signature string `json:"signature"`
}

type redactedThinking struct {
	Type string `json:"type"`
	Data string `json:"data"`
}

type messagesBlock struct {
	messagesContent
	index     int
	streamed  []byte // its text, thinking or arguments
	signature string
}

type messagesDecoder struct {
	partialReply
	blocks     []*messagesBlock
	counts     messagesUsage
	stopReason string
}

func (d *messagesDecoder) event(data []byte) (bool, error) {
	if string(data) == "[DONE]" { // not of this protocol, but gateways add it
		return true, nil
	}
	var e messagesEvent
	if err := json.Unmarshal(data, &e); err != nil {
		return false, err
	}
	switch {
	case e.Type == "message_start" && e.Message != nil:
		d.counts = e.Message.Usage
	case e.Type == "content_block_start" && e.Block != nil:
		d.begin(e.Index, e.Block)
	case e.Type == "content_block_delta":
		for _, b := range slices.Backward(d.blocks) {
			if b.index == e.Index {
				d.grow(b, &e.Delta)
				break
			}
		}
	case e.Type == "message_delta":
		now, was := e.Usage, d.counts // these are totals, and those that it leaves out stand
		d.counts = messagesUsage{
			cmp.Or(now.Uncached, was.Uncached), cmp.Or(now.Output, was.Output),
			cmp.Or(now.Cached, was.Cached), cmp.Or(now.CacheWrite, was.CacheWrite),
		}
		d.stopReason = cmp.Or(e.Delta.StopReason, d.stopReason)
		d.complete = d.stopReason != ""
	case e.Type == "message_stop":
		d.complete = true
		return true, nil
	case e.Type == "error":
		return true, parseRefusal(data)
	case e.Type == "":
		return false, reported(data)
	}
	return false, nil
}

func (d *messagesDecoder) whole(data []byte) error {
	var m messagesMessage
	if err := json.Unmarshal(data, &m); err != nil {
		return err
	}
	for i := range m.Content {
		d.begin(i, &m.Content[i])
	}
	d.counts, d.stopReason, d.complete = m.Usage, m.StopReason, m.Content != nil
	return nil
}

func (d *messagesDecoder) begin(index int, start *messagesContent) {
	b := &messagesBlock{messagesContent: *start, index: index}
	d.blocks = append(d.blocks, b)
	if b.Type == "tool_use" {
		d.emit(model.Piece{CallName: b.Name})
	}
	d.grow(b, start)
}

func (d *messagesDecoder) grow(b *messagesBlock, delta *messagesContent) {
	var piece model.Piece
	switch b.Type {
	case "text":
		piece.Text = delta.Text
		b.streamed = append(b.streamed, delta.Text...)
	case "thinking":
		piece.Reasoning = delta.Thinking
		if laterBlock := len(b.streamed) == 0 && d.reasoning.Len() > 0; laterBlock && delta.Thinking != "" {
			piece.Reasoning = "\n\n" + delta.Thinking
		}
		b.streamed = append(b.streamed, delta.Thinking...)
		b.signature += delta.Signature
	case "tool_use":
		b.streamed = append(b.streamed, delta.PartialJSON...)
		if b == d.blocks[len(d.blocks)-1] {
			piece.Arguments = delta.PartialJSON
		}
	}
	d.show(piece)
}

func (d *messagesDecoder) finish(reply *model.Reply) any {
	u := d.counts
	reply.Usage = model.Usage{Input: u.Uncached + u.Cached + u.CacheWrite, Output: u.Output, Cached: u.Cached, CacheWrite: u.CacheWrite}
	switch d.stopReason {
	case "max_tokens", "model_context_window_exceeded":
		reply.Stop = model.Length
	case "refusal":
		reply.Stop = model.Refusal
	}

	var slots []slot
	thought := false
	keep := func(block any) {
		slots, thought = append(slots, slot{Reasoning: text.JSON(block)}), true
	}
	for _, b := range d.blocks {
		switch {
		case b.Type == "thinking" && b.signature != "": // one that was cut short has no signature, and would be refused
			keep(thinking{b.Type, string(b.streamed), b.signature})
		case b.Type == "redacted_thinking":
			keep(redactedThinking{b.Type, b.Data})
		case b.Type == "text":
			slots = append(slots, slot{Text: len(b.streamed)})
		case b.Type == "tool_use":
			slots = append(slots, slot{Call: true})
			reply.Calls = append(reply.Calls, model.Call{ID: b.ID, Name: b.Name, Arguments: cmp.Or(string(b.streamed), string(b.Input))})
		}
	}
	if thought {
		return slots
	}
	return nil
}
