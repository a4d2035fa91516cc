package wire_test

import (
	"testing"

	"github.com/werkbank/werkbank/harness/model/chat"
	wt "github.com/werkbank/werkbank/harness/model/wiretest"
)

func TestAPassingFailureTeachesNoQuirk(t *testing.T) {
	for status, want := range map[int]string{400: "", 500: `"high"`} {
		server := wt.Serve(t, wt.Answer(status, wt.Said("The call with reasoning_effort=high failed.")), endingWith("stop"))
		client, request := chat.New(server.Config), wt.Ask()
		request.Effort = "high"
		wt.Complete(t, client, request)
		wt.Complete(t, client, request)
		server.Last().Want(t, "reasoning_effort", want)
	}
}
