package provider_test

import (
	"testing"

	"github.com/werkbank/werkbank/harness/model/provider"
	"github.com/werkbank/werkbank/harness/model/providertest"
)

func TestAPassingFailureTeachesNoQuirk(t *testing.T) {
	for status, want := range map[int]string{400: "", 500: `"high"`} {
		server := providertest.Serve(t, providertest.Answer(status, providertest.Said("The call with reasoning_effort=high failed.")),
			endingWith("stop"))
		client, request := provider.NewChat(server.Config), providertest.Ask()
		request.Effort = "high"
		providertest.Complete(t, client, request)
		providertest.Complete(t, client, request)
		server.Last().Want(t, "reasoning_effort", want)
	}
}
