package harness

import (
	"context"

	"github.com/werkbank/werkbank/harness/event"
)

// Complete answers a text with one call of the agent's model, within its guardrails: with no run, tools or prompt of the agent's.
// It returns the meters of the calls that it has made, judges' too, also with an error.
func (a *Agent) Complete(ctx context.Context, text string) (string, []*event.ModelCalled, error) {
	resolved, err := a.resolve(event.ModelChosen{})
	if err != nil {
		return "", nil, err
	}
	return resolved.Complete(ctx, text)
}
