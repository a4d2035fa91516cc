package markdown

import (
	"slices"

	"github.com/werkbank/werkbank/harness/event"
)

// asOnThePage puts events in the order in which the page shows them. A reply stands above the messages that were sent while it
// was being written, a question directly above its answer or the message that has declined it, and an open question at the end.
func asOnThePage(events []event.Event) []event.Event {
	var ordered, open []event.Event
	for _, e := range events {
		at, entry := len(ordered), []event.Event{e}
		switch data := e.Data.(type) {
		case *event.InputRequested:
			open = append(open, e)
			continue
		case *event.InputAnswered:
			asked := slices.IndexFunc(open, func(r event.Event) bool { return r.Data.(*event.InputRequested).Request == data.Request })
			if asked >= 0 {
				entry = []event.Event{open[asked], e}
				open = slices.Delete(open, asked, asked+1)
			}
			if data.Decision == "declined" {
				at = lastMessage(ordered)
			}
		case *event.AssistantMessage:
			if data.Seen > 0 {
				at = firstUnseen(ordered, data.Seen)
			}
		}
		ordered = slices.Insert(ordered, at, entry...)
	}
	return append(ordered, open...)
}

// lastMessage is the index of a person's last message, or else the end.
func lastMessage(events []event.Event) int {
	for i, e := range slices.Backward(events) {
		if _, ok := e.Data.(*event.UserMessage); ok {
			return i
		}
	}
	return len(events)
}

// firstUnseen is the index of a person's first message after the event seen, or else the end.
func firstUnseen(events []event.Event, seen uint64) int {
	at := lastMessage(events)
	first := len(events)
	for at < first && events[at].Seq > seen {
		first = at
		at = lastMessage(events[:at])
	}
	return first
}
