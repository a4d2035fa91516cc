package transcript

import (
	"slices"

	"github.com/werkbank/werkbank/harness"
)

// asOnThePage puts events in the order in which the page shows them. A reply stands above the messages that were sent while it
// was being written, a question directly above its answer or the message that has declined it, and an open question at the end.
func asOnThePage(events []harness.Event) []harness.Event {
	var ordered, open []harness.Event
	for _, e := range events {
		at, entry := len(ordered), []harness.Event{e}
		switch data := e.Data.(type) {
		case *harness.InputRequested:
			open = append(open, e)
			continue
		case *harness.InputAnswered:
			asked := slices.IndexFunc(open, func(r harness.Event) bool { return r.Data.(*harness.InputRequested).Request == data.Request })
			if asked >= 0 {
				entry = []harness.Event{open[asked], e}
				open = slices.Delete(open, asked, asked+1)
			}
			if data.Decision == "declined" {
				at = lastMessage(ordered)
			}
		case *harness.AssistantMessage:
			if data.Seen > 0 {
				at = firstUnseen(ordered, data.Seen)
			}
		}
		ordered = slices.Insert(ordered, at, entry...)
	}
	return append(ordered, open...)
}

// lastMessage is the index of a person's last message, or else the end.
func lastMessage(events []harness.Event) int {
	for i, e := range slices.Backward(events) {
		if _, ok := e.Data.(*harness.UserMessage); ok {
			return i
		}
	}
	return len(events)
}

// firstUnseen is the index of a person's first message after the event seen, or else the end.
func firstUnseen(events []harness.Event, seen uint64) int {
	at := lastMessage(events)
	first := len(events)
	for at < first && events[at].Seq > seen {
		first = at
		at = lastMessage(events[:at])
	}
	return first
}
