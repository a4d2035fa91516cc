package provider

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
)

type chatChunk struct {
	Choices []struct {
		Delta        chatDelta  `json:"delta"`
		Message      *chatDelta `json:"message"`
		FinishReason string     `json:"finish_reason"`
	} `json:"choices"`
	Usage *struct {
		Prompt     int        `json:"prompt_tokens"`
		Completion int        `json:"completion_tokens"`
		Total      int        `json:"total_tokens"`
		Cache      cacheUsage `json:"prompt_tokens_details"`
	} `json:"usage"`
	Error json.RawMessage `json:"error"`
}

type chatDelta struct {
	Content   chatContent    `json:"content"`
	Refusal   string         `json:"refusal"`
	ToolCalls []callFragment `json:"tool_calls"`
	thoughts
}

type chatDecoder struct {
	partialReply
	asContent bool // the reasoning came as reasoning_content, even if it was empty
	asParts   bool // it came as parts of the content
	details   reasoningDetails
	extra     json.RawMessage
	calls     chatCalls
	begun     bool
}

func (d *chatDecoder) event(data []byte) (bool, error) {
	if string(data) == "[DONE]" {
		d.complete = d.begun
		return true, nil
	}
	return false, d.add(data, false)
}

func (d *chatDecoder) whole(data []byte) error {
	err := d.add(data, true)
	d.complete = d.begun
	return err
}

func (d *chatDecoder) add(data []byte, whole bool) error {
	var c chatChunk
	if err := unmarshalEvent(data, &c); err != nil {
		return err
	}
	if c.Error != nil {
		if err := reported(data); err != nil {
			return err
		}
	}
	if u := c.Usage; u != nil {
		// Gemini counts its thinking in the total alone.
		d.usage = u.Cache.within(u.Prompt, max(u.Completion, u.Total-u.Prompt))
	}
	if len(c.Choices) == 0 {
		return nil
	}
	choice := &c.Choices[0]
	if whole && choice.Message != nil {
		choice.Delta = *choice.Message
		for i := range choice.Delta.ToolCalls {
			choice.Delta.ToolCalls[i].Index = i
		}
	}
	d.begun = true
	d.addDelta(&choice.Delta)
	reason, _, _ := strings.Cut(choice.FinishReason, ":") // Gemini adds a cause
	switch reason {
	case "":
		return nil
	case "error", "abort":
		return parseRefusal(data)
	case "insufficient_system_resource", "function_call_filter": // DeepSeek; Gemini, for a call that is malformed
		return unfinished(choice.FinishReason)
	case "length", "model_length":
		d.stop = model.Length
	case "content_filter":
		d.stop = model.Refusal
	}
	d.complete = true
	return nil
}

func (d *chatDecoder) addDelta(delta *chatDelta) {
	readable := d.details.add(delta.ReasoningDetails)
	if delta.ReasoningContent != nil {
		d.asContent = true
		readable = cmp.Or(*delta.ReasoningContent, readable)
	}
	d.asParts = d.asParts || delta.Content.Thinking != ""
	d.show(model.Piece{Reasoning: cmp.Or(delta.Reasoning, readable, delta.Content.Thinking)})
	d.show(model.Piece{Text: delta.Content.Text + delta.Refusal})
	if delta.Refusal != "" {
		d.stop = model.Refusal
	}
	if present(delta.ExtraContent) {
		d.extra = delta.ExtraContent
	}
	for _, fragment := range delta.ToolCalls {
		d.show(d.calls.add(fragment))
	}
}

func (d *chatDecoder) finish(reply *model.Reply) any {
	kept := chatNative{thoughts: thoughts{ReasoningDetails: d.details.joined(), ExtraContent: d.extra}}
	reply.Calls, kept.CallExtras = d.calls.finished()
	switch {
	case d.asParts:
		kept.Thinking = reply.Reasoning
	case d.asContent:
		kept.ReasoningContent = &reply.Reasoning
	case kept.ReasoningDetails == nil && len(reply.Calls) > 0: // templates drop it once the turn is over
		kept.Reasoning = reply.Reasoning
	}
	reasoned := d.asParts || d.asContent || kept.Reasoning != "" || kept.ReasoningDetails != nil
	if reasoned || kept.ExtraContent != nil || kept.CallExtras != nil {
		return kept
	}
	return nil
}

func present(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }
