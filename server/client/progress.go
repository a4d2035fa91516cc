package client

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/werkbank/werkbank/harness/event"
)

// show prints a line for an event that tells of progress. One that only a newer server knows is passed over.
func show(progress io.Writer, raw json.RawMessage) {
	var e event.Event
	if e.UnmarshalJSON(raw) != nil {
		return
	}
	words := describe(e.Data)
	if words != "" && e.Thread != event.Main {
		words = "[" + e.Thread + "] " + words
	}
	if words != "" {
		fmt.Fprintln(progress, " ", oneLine(words, 160))
	}
}

func describe(data event.Data) string {
	switch data := data.(type) {
	case *event.RunQueued:
		return "waiting for a turn"
	case *event.ToolStarted:
		if data.Parent == "" {
			return data.Name + " " + string(data.Arguments)
		}
	case *event.ToolFinished:
		if data.Parent == "" && data.Error != "" {
			return data.Name + " failed: " + data.Error
		}
	case *event.SubagentFinished:
		return data.Status
	case *event.ReplyRejected:
		return "sent back: " + data.Reason
	case *event.BudgetWarned:
		return "near its limit: " + data.Left + " are left"
	case *event.MemoryRecalled:
		return fmt.Sprintf("examples from the memory space %s: %d", data.Space, len(data.Examples))
	case *event.InputRequested:
		return data.Kind + ": " + data.Question
	case *event.InputAnswered:
		if data.Reused {
			return "answered from memory"
		}
		return "answered: " + data.Decision
	}
	return ""
}

// oneLine keeps a model's text from being taken for a terminal's commands.
func oneLine(text string, length int) string {
	line := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " "))
	if len(line) > length {
		return string(line[:length]) + "…"
	}
	return string(line)
}
