package session

import (
	"testing"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/session/logfile"
)

func TestSearchFindsWhatThePageShows(t *testing.T) {
	store := openStore(t, t.TempDir(), Limits{})
	c := create(t, store)
	must(t, c.Rename("Lease in Köln"))
	log := []harness.EventData{
		3:  &harness.UserMessage{Text: "Brought back."},
		4:  &harness.ConversationRewound{Seq: 2},
		5:  &harness.UserMessage{Text: "A zeppelin, taken back."},
		6:  &harness.ConversationRewound{Seq: 3},
		7:  &harness.AssistantMessage{Text: "The **net** amount is 2**3 euros."},
		8:  &harness.UserMessage{Text: "Is the amount gross or net?"},
		9:  &harness.InputRequested{Request: "a", Question: "Which fiscal year?"},
		10: &harness.InputAnswered{Request: "a", Decision: "respond", Text: "The previous one."},
		11: &harness.InputRequested{Request: "b", Question: "Which currency?"},
	}
	must(t, store.with(c.id, func(_ *live, file *logfile.File) error {
		for seq := uint64(3); seq < uint64(len(log)); seq++ {
			must(t, file.Append(seq-1, harness.Event{Seq: seq, Thread: harness.MainThread, Data: log[seq]}))
		}
		return file.Sync()
	}))
	for query, want := range map[string]Match{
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
		var got Match
		for _, found := range ok(store.List(Query{Owner: "owner", Text: query}))(t).Conversations {
			got = *found.Match
		}
		if got != want {
			t.Errorf("%s: got %v, want %v", query, got, want)
		}
	}
}
