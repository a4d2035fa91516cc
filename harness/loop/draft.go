package loop

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
)

// draft is the reply that a thread is receiving. The zero value is none.
type draft struct {
	log             Log
	thread, message string
	seen            uint64
	muted           []event.DeltaKind // what must not stream, since a guardrail has yet to check it
	texts           map[event.DeltaKind]*draftText
}

type draftText struct {
	strings.Builder
	length int // in code points
}

func (d *draft) text(kind event.DeltaKind) string {
	if t := d.texts[kind]; t != nil {
		return t.String()
	}
	return ""
}

func (d *draft) add(piece model.Piece) {
	if !slices.Contains(d.muted, event.TextDelta) {
		d.extend(event.ReasoningDelta, piece.Reasoning)
		d.extend(event.TextDelta, piece.Text)
	}
	if slices.Contains(d.muted, event.ArgumentsDelta) {
		return
	}
	arguments := strings.ReplaceAll(piece.Arguments, "\n", " ")
	if piece.CallName != "" {
		arguments = piece.CallName + " " + arguments
		if d.texts[event.ArgumentsDelta] != nil {
			arguments = "\n" + arguments
		}
	}
	d.extend(event.ArgumentsDelta, arguments)
}

func (d *draft) extend(kind event.DeltaKind, more string) {
	if more == "" {
		return
	}
	if d.texts == nil {
		d.texts = map[event.DeltaKind]*draftText{}
	}
	t := d.texts[kind]
	if t == nil {
		t = &draftText{}
		d.texts[kind] = t
	}
	d.log.Show(event.Delta{Kind: kind, Thread: d.thread, Message: d.message, Offset: t.length, Text: more})
	t.WriteString(more)
	t.length += utf8.RuneCountInString(more)
}

// set makes the deltas of a kind add up to text.
func (d *draft) set(kind event.DeltaKind, text string) {
	rest, extends := strings.CutPrefix(text, d.text(kind))
	if !extends {
		delete(d.texts, kind)
	}
	if text == "" && !extends {
		d.log.Show(event.Delta{Kind: kind, Thread: d.thread, Message: d.message})
	}
	d.extend(kind, rest)
}

// takeBack withdraws what a failed attempt had streamed.
func (d *draft) takeBack() {
	for kind := range d.texts {
		d.set(kind, "")
	}
}

// finish ends the draft with the whole reply, but for its calls.
func (d *draft) finish(reply *model.Reply) *event.AssistantMessage {
	message := &event.AssistantMessage{
		Message: d.message, Seen: d.seen,
		Text: reply.Text, Reasoning: reply.Reasoning, Stop: string(reply.Stop), Native: reply.Native,
	}
	*d = draft{}
	return message
}

// cutOff ends the draft early. What people have read of it is kept.
func (d *draft) cutOff() []event.Data {
	if d.text(event.TextDelta) == "" {
		return nil
	}
	partial := &model.Reply{Text: d.text(event.TextDelta), Reasoning: d.text(event.ReasoningDelta), Stop: event.Cancelled}
	return []event.Data{d.finish(partial)}
}
