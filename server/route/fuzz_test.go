package route_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
)

// A frame goes the way of a socket's, into a real conversation. It is carried out or refused in words, and the log stays readable.
func FuzzCommand(f *testing.F) {
	for _, seed := range []string{
		`{"type": "send", "id": "1", "text": "Hello.", "files": ["/a"]}`, `{"type": "send", "id": "2", "text": "\ud800\u0000"}`, `{"type": "cancel", "id": "3"}`, `{"type": "rewind", "id": "4", "seq": 1}`,
		`{"type": "answer", "id": "5", "request": "request-1", "decision": "edit", "arguments": {"a": [1e999]}, "remember": true}`, `{"seq": -1}{`,
	} {
		f.Add([]byte(seed))
	}
	store, err := session.Open(session.Config{Dir: f.TempDir(), Agent: func(loop.AgentRef) (*harness.Agent, error) { return harness.Tour().Agent, nil }})
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { store.Close() })
	f.Fuzz(func(t *testing.T, frame []byte) {
		var command loop.Command
		err := route.DecodeJSON(frame, &command)
		if err == nil {
			summary, _ := store.Start("owner", session.Start{Agent: "tour"})
			conversation, failure := store.Conversation(summary.ID, "owner")
			if failure != nil {
				t.Fatal(failure)
			}
			defer func() { _ = conversation.Delete() }()
			err = conversation.Do(command)
			if events, failure := conversation.Events(0); failure != nil || !json.Valid(frame) {
				t.Fatalf("%q leaves %v and %v", frame, events, failure)
			}
		}
		if err != nil && route.ProblemOf(err, "").Status >= http.StatusInternalServerError {
			t.Fatalf("%q gives %v", frame, err)
		}
	})
}
