package harness

import "context"

// Complete answers a text with one call of the agent's model, within its guardrails: with no run, tools or prompt of the agent's.
// It returns the meters of the calls that it has made, judges' too, also with an error.
func (a *Agent) Complete(ctx context.Context, text string) (string, []*ModelCalled, error) {
	resolved, err := a.resolve(ModelChosen{})
	if err != nil {
		return "", nil, err
	}
	return resolved.Complete(ctx, text)
}
