package session

import (
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

func TestSearchFindsWhatThePageShows(t *testing.T) {
	store := openStore(t, t.TempDir(), StoreLimits{})
	c := create(t, store)
	must(t, c.Rename("Lease in Köln"))
	log := []event.Data{
		3:  &event.UserMessage{Text: "Brought back."},
		4:  &event.ConversationRewound{Seq: 2},
		5:  &event.UserMessage{Text: "A zeppelin, taken back."},
		6:  &event.ConversationRewound{Seq: 3},
		7:  &event.AssistantMessage{Text: "The **net** amount is 2**3 euros."},
		8:  &event.UserMessage{Text: "Is the amount gross or net?"},
		9:  &event.InputRequested{Request: "a", Question: "Which fiscal year?"},
		10: &event.InputAnswered{Request: "a", Decision: "respond", Text: "The previous one."},
		11: &event.InputRequested{Request: "b", Question: "Which currency?"},
	}
	must(t, store.with(c.id, func(_ *live, file *logfile.File) error {
		for seq := uint64(3); seq < uint64(len(log)); seq++ {
			must(t, file.Append(seq-1, event.Event{Seq: seq, Thread: event.Main, Data: log[seq]}))
		}
		return file.Sync()
	}))
	for query, want := range map[string]state.SearchMatch{
		"zeppelin":       {},
		"brought":        {Seq: 3, Excerpt: "Brought back."},
		"net amount":     {Seq: 7, Excerpt: "The net amount is 2**3 euros."},
		"**net** amount": {Seq: 7, Excerpt: "The net amount is 2**3 euros."},
		"GROSS  is":      {Seq: 8, Excerpt: "Is the amount gross or net?"},
		"köln gross":     {Seq: 8, Excerpt: "Is the amount gross or net?"},
		`"or net"`:       {Seq: 8, Excerpt: "Is the amount gross or net?"},
		`"gross is"`:     {},
		"gross euros":    {},
		"fiscal":         {Seq: 10, Excerpt: "Which fiscal year?"},
		"previous":       {Seq: 10, Excerpt: "The previous one."},
		"currency":       {Seq: 11, Excerpt: "Which currency?"},
	} {
		var got state.SearchMatch
		for _, found := range ok(store.List(state.ListQuery{Owner: "owner", Text: query}))(t).Conversations {
			got = *found.Match
		}
		if got != want {
			t.Errorf("%s: got %v, want %v", query, got, want)
		}
	}
}
