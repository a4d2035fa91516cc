package provider

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/werkbank/werkbank/harness/model"
)

// The types of item that we read.
const (
	messageItem   = "message"
	reasoningItem = "reasoning"
	callItem      = "function_call"
)

type responsesEvent struct {
	Type     string           `json:"type"`
	Delta    string           `json:"delta"`
	ItemID   string           `json:"item_id"`
	Item     json.RawMessage  `json:"item"`
	Response responsesOutcome `json:"response"`
}

type responsesOutcome struct {
	Status     string            `json:"status"`
	Output     []json.RawMessage `json:"output"`
	Error      json.RawMessage   `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input  int        `json:"input_tokens"`
		Output int        `json:"output_tokens"`
		Cache  cacheUsage `json:"input_tokens_details"`
	} `json:"usage"`
}

type itemFields struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Phase     string          `json:"phase"`
	CallID    string          `json:"call_id"`
	Name      string          `json:"name"`
	Arguments rawArguments    `json:"arguments"`
	Encrypted string          `json:"encrypted_content"`
	Summary   []responsesPart `json:"summary"`
	Content   []responsesPart `json:"content"`
}

type responsesPart struct {
	Text    string `json:"text"`
	Refusal string `json:"refusal"`
}

type responsesItem struct {
	itemFields
	streamed []byte          // its text, reasoning or arguments
	final    json.RawMessage // the item as it was when done
}

type responsesDecoder struct {
	partialReply
	items []*responsesItem
}

func (d *responsesDecoder) event(data []byte) (bool, error) {
	if string(data) == "[DONE]" { // not of this protocol, but gateways add it
		return true, nil
	}
	var e responsesEvent
	if err := json.Unmarshal(data, &e); err != nil {
		return false, err
	}
	switch e.Type {
	case "response.output_item.added":
		return false, d.beginItem(e.Item)
	case "response.output_item.done":
		return false, d.finishItem(e.Item)
	case "response.refusal.delta":
		d.stop = model.Refusal
		fallthrough
	case "response.output_text.delta":
		d.grow(d.find(messageItem, e.ItemID), e.Delta)
	case "response.reasoning_summary_part.added":
		if it := d.find(reasoningItem, e.ItemID); len(it.streamed) > 0 {
			d.grow(it, "\n\n")
		}
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		d.grow(d.find(reasoningItem, e.ItemID), e.Delta)
	case "response.function_call_arguments.delta":
		d.grow(d.find(callItem, e.ItemID), e.Delta)
	case "response.completed", "response.incomplete":
		return true, d.end(&e.Response)
	case "response.failed":
		return true, parseRefusal(e.Response.Error)
	case "error":
		return true, parseRefusal(data)
	case "":
		return false, reported(data)
	}
	return false, nil
}

func (d *responsesDecoder) whole(data []byte) error {
	var r responsesOutcome
	if err := json.Unmarshal(data, &r); err != nil || (r.Status != "completed" && r.Status != "incomplete") {
		return err
	}
	return d.end(&r)
}

// find returns the item with this id. Gateways change or omit ids, so failing that it is the open item of this type, or a new one.
func (d *responsesDecoder) find(kind, id string) *responsesItem {
	var open *responsesItem
	for _, it := range slices.Backward(d.items) {
		if it.Type == kind && it.final == nil {
			if it.ID == id {
				return it
			}
			open = cmp.Or(open, it)
		}
	}
	if open == nil {
		open = &responsesItem{itemFields: itemFields{Type: kind, ID: id}}
		d.items = append(d.items, open)
	}
	return open
}

func (d *responsesDecoder) beginItem(raw json.RawMessage) error {
	it := &responsesItem{}
	if err := json.Unmarshal(raw, &it.itemFields); err != nil {
		return err
	}
	d.items = append(d.items, it)
	if it.Type == callItem {
		d.emit(model.Piece{CallName: it.Name})
	}
	return nil
}

func (d *responsesDecoder) grow(it *responsesItem, more string) {
	it.streamed = append(it.streamed, more...)
	switch {
	case it.Type == messageItem:
		d.show(model.Piece{Text: more})
	case it.Type == reasoningItem:
		d.show(model.Piece{Reasoning: more})
	case it.Type == callItem && it == d.items[len(d.items)-1]:
		d.show(model.Piece{Arguments: more})
	}
}

func (d *responsesDecoder) finishItem(raw json.RawMessage) error {
	var fields itemFields
	if err := json.Unmarshal(raw, &fields); err != nil {
		return err
	}
	it := d.find(fields.Type, fields.ID)
	if it.Type == callItem && it.Name == "" {
		d.emit(model.Piece{CallName: fields.Name})
	}
	it.itemFields, it.final = fields, raw
	if len(it.streamed) > 0 {
		return nil
	}
	d.grow(it, string(it.Arguments))
	for _, p := range slices.Concat(it.Summary, it.Content) {
		if p.Refusal != "" {
			d.stop = model.Refusal
		}
		d.grow(it, p.Text+p.Refusal)
	}
	return nil
}

func (d *responsesDecoder) end(r *responsesOutcome) error {
	if !slices.ContainsFunc(d.items, func(it *responsesItem) bool { return it.final != nil }) {
		for _, raw := range r.Output {
			if err := d.finishItem(raw); err != nil {
				return err
			}
		}
	}
	switch {
	case r.Incomplete.Reason == "content_filter":
		d.stop = model.Refusal
	case r.Status == "incomplete":
		d.stop = model.Length
	}
	d.usage = r.Usage.Cache.within(r.Usage.Input, r.Usage.Output)
	d.complete = true
	return nil
}

func (d *responsesDecoder) finish(reply *model.Reply) any {
	var slots []slot
	reasoned, phased := false, false
	for _, it := range d.items {
		var id string
		if reasoned { // an id without its reasoning is refused
			id = it.ID
		}
		switch {
		case it.Type == reasoningItem && it.Encrypted != "" && it.final != nil:
			slots, reasoned = append(slots, slot{Reasoning: it.final}), true
		case it.Type == messageItem:
			slots = append(slots, slot{Text: len(it.streamed), ID: id, Phase: it.Phase})
			phased = phased || it.Phase != ""
		case it.Type == callItem:
			slots = append(slots, slot{Call: true, ID: id})
			arguments := string(it.streamed)
			if it.final != nil {
				arguments = cmp.Or(string(it.Arguments), arguments)
			}
			reply.Calls = append(reply.Calls, model.Call{ID: it.CallID, Name: it.Name, Arguments: arguments})
		}
	}
	if reasoned || phased {
		return slots
	}
	return nil
}
