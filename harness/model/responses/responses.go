// Package responses speaks OpenAI's Responses protocol. The provider stores nothing:
// each request carries the whole context, with the model's reasoning in encrypted form.
package responses

import (
	"context"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/wire"
)

type client struct {
	endpoint *wire.Endpoint
	name     string
	origin   wire.Origin
	quirks   wire.Quirks
}

// No list says which models and accounts may use the reasoning options.
const (
	noSummary   wire.Quirk = "no summary"
	noReasoning wire.Quirk = "no reasoning"
)

// New returns a client for the model that config names.
func New(config wire.Config) model.Client {
	return &client{endpoint: wire.OpenAI(config), name: config.Name, origin: wire.NewOrigin("responses", config.Name)}
}

func (c *client) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	attempt := func(known wire.Known) (*model.Reply, error) {
		return wire.WithValidReasoning(request, staleReasoning, func(history wire.History) (*model.Reply, error) {
			body := c.body(request, history, known)
			return c.endpoint.Complete(ctx, "responses", request.Purpose, body, &decoder{origin: c.origin, emit: emit})
		})
	}
	diagnose := func(err error) wire.Quirk {
		switch {
		case wire.Mentions(err, "'reasoning' is not supported", "encrypted content is not supported"):
			return noReasoning
		case wire.Mentions(err, "reasoning.summary", "reasoning summaries"):
			return noSummary
		case request.Effort != "" && wire.Mentions(err, "effort", "'"+request.Effort+"' is not supported"):
			return wire.NoEffort(request.Effort)
		}
		return ""
	}
	return c.quirks.Try(attempt, diagnose)
}

func staleReasoning(err error) bool {
	return wire.Mentions(err, "encrypted content", "of type 'reasoning'") && !wire.Mentions(err, "is not supported")
}

func (c *client) List(ctx context.Context) ([]model.Info, error) {
	return wire.ListOpenAI(ctx, c.endpoint)
}
