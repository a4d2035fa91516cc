package session

import (
	"testing"

	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/state"
)

func TestAnEntryIsMarkedUntilTheLedgerHasItsCalls(t *testing.T) {
	store := openStore(t, t.TempDir(), StoreLimits{})
	id := create(t, store).id
	l, head := &listing{store: store, id: id}, logfile.Head{Owner: "owner", LastSeq: 2, Metered: 2}
	must(t, l.announce(head))
	wantEqual(t, len(ok(store.db.Catalogue.Active())(t)), 1)

	store.db.Ledger.Note(state.ModelCall{Owner: "owner", Conversation: id, Seq: 2})
	wantEqual(t, ok(store.db.Ledger.Cursor(id))(t), 0)
	l.confirm(head)
	wantEqual(t, len(ok(store.db.Catalogue.Active())(t)), 0)
	wantEqual(t, ok(store.db.Ledger.Cursor(id))(t), 2)
}

func TestAChangeThatCannotBeAnnouncedIsNotCommitted(t *testing.T) {
	store := openStore(t, t.TempDir(), StoreLimits{})
	c := create(t, store)
	must(t, c.Rename("Kept"))
	must(t, store.db.Close())
	if c.Rename("Unannounced") == nil {
		t.Error("the log has a change that start-up would not look for")
	}
	_ = store.Close() // it reports the catalogue too
}
