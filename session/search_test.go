package session

import (
	"bytes"
	"os"
	"testing"
	"time"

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

func say(t *testing.T, c *Conversation, text string) {
	must(t, c.Rename("Talk"))
	must(t, c.store.with(c.id, func(_ *live, file *logfile.File) error {
		last := file.Head().LastSeq
		must(t, file.Append(last, event.Event{Seq: last + 1, Time: time.Now(), Thread: event.Main, Data: &event.UserMessage{Text: text}}))
		return file.Sync()
	}))
}

func countFound(t *testing.T, store *Store, text string) int {
	return len(ok(store.List(state.ListQuery{Owner: "owner", Text: text}))(t).Conversations)
}

func TestSearchOpensOnlyWhatHasChangedOrIsShown(t *testing.T) {
	dir := t.TempDir()
	store := openStore(t, dir, StoreLimits{})
	c, other := create(t, store), create(t, store)
	say(t, other, "A barge.")
	wantEqual(t, countFound(t, store, "eppel"), 0)
	say(t, c, "A Zeppelin.") // its writer is still open, so the catalogue lags
	wantEqual(t, countFound(t, store, "eppel"), 1)
	must(t, store.Close())

	store = openStore(t, dir, StoreLimits{})
	must(t, os.Remove(store.folder.Log(other.id))) // to open it now is to take it off the list
	wantEqual(t, countFound(t, store, "eppel"), 1)
	wantEqual(t, countFound(t, store, ""), 2)

	must(t, ok(store.Conversation(c.id, "owner"))(t).Delete())
	if all := stored(t, dir); bytes.Contains(all, []byte("zeppelin")) || !bytes.Contains(all, []byte("barge")) {
		t.Error("the index has kept the deleted conversation's words, or lost the other's")
	}
}

func TestADeletionReachesTheIndexOfAnotherNode(t *testing.T) {
	url := startNATS(t).ClientURL()
	here, there := openWith(t, Config{Dir: t.TempDir(), NATS: url}), openWith(t, Config{Dir: t.TempDir(), NATS: url})
	isIndexed := func() bool {
		file, _ := os.ReadFile(there.folder.Path("index/messages.db"))
		ahead, _ := os.ReadFile(there.folder.Path("index/messages.db-wal"))
		return bytes.Contains(append(file, ahead...), []byte("zeppelin"))
	}
	for _, evicted := range []bool{false, true} {
		c := create(t, here)
		say(t, c, "A Zeppelin.")
		must(t, there.Refresh())
		wantEqual(t, countFound(t, there, "zeppelin"), 1)
		wantEqual(t, isIndexed(), true)
		if evicted {
			must(t, os.Remove(there.folder.Log(c.id)))
		}
		must(t, c.Delete())
		for deadline := time.Now().Add(time.Minute); isIndexed(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the words are still in the other node's index")
			}
		}
	}
}
