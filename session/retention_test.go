package session

import (
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

func TestRetentionSparesWhatIsPinnedOrWaitsForAPerson(t *testing.T) {
	store := openStore(t, t.TempDir(), StoreLimits{})
	idle, pinned, waiting := create(t, store), create(t, store), create(t, store)
	must(t, pinned.record(&event.ConversationPinned{Pinned: true}))
	must(t, waiting.record(&event.InputRequested{Request: "r", Kind: "review"}))

	wantEqual(t, ok(store.DeleteIdleSince(time.Now().Add(time.Hour)))(t), 1)
	_, err := store.Conversation(idle.id, "owner")
	wantCode(t, err, fault.NotFound)
	ok(pinned.Summary())(t)
	ok(waiting.Summary())(t)
}
