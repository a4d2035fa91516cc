package session

import (
	"testing"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/session/internal/logfile"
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
		"brought":        {3, "Brought back."},
		"net amount":     {7, "The net amount is 2**3 euros."},
		"**net** amount": {7, "The net amount is 2**3 euros."},
		"GROSS  is":      {8, "Is the amount gross or net?"},
		"köln gross":     {8, "Is the amount gross or net?"},
		`"or net"`:       {8, "Is the amount gross or net?"},
		`"gross is"`:     {},
		"gross euros":    {},
		"fiscal":         {10, "Which fiscal year?"},
		"previous":       {10, "The previous one."},
		"currency":       {11, "Which currency?"},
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
