package provider

import (
	"context"

	"github.com/werkbank/werkbank/harness/model"
)

// OpenAI's Responses protocol. The provider stores nothing: each request carries the whole context, with the model's
// reasoning in encrypted form.

type responsesClient struct {
	endpoint *Endpoint
	name     string
	origin   Origin
	quirks   Quirks
}

// No list says which models and accounts may use the reasoning options.
const (
	noSummary   Quirk = "no summary"
	noReasoning Quirk = "no reasoning"
)

// NewResponses returns a client for the model that config names.
func NewResponses(config Config) model.Client {
	return &responsesClient{endpoint: openAI(config), name: config.Name, origin: newOrigin("responses", config.Name)}
}

func (c *responsesClient) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	attempt := func(known Known) (*model.Reply, error) {
		return withValidReasoning(request, staleReasoning, func(history History) (*model.Reply, error) {
			body := c.body(request, history, known)
			return c.endpoint.Complete(ctx, "responses", request.Purpose, body, &responsesDecoder{origin: c.origin, emit: emit})
		})
	}
	diagnose := func(err error) Quirk {
		switch {
		case mentions(err, "'reasoning' is not supported", "encrypted content is not supported"):
			return noReasoning
		case mentions(err, "reasoning.summary", "reasoning summaries"):
			return noSummary
		case request.Effort != "" && mentions(err, "effort", "'"+request.Effort+"' is not supported"):
			return noEffort(request.Effort)
		}
		return ""
	}
	return c.quirks.Try(attempt, diagnose)
}

func staleReasoning(err error) bool {
	return mentions(err, "encrypted content", "of type 'reasoning'") && !mentions(err, "is not supported")
}

func (c *responsesClient) List(ctx context.Context) ([]model.Info, error) {
	return listOpenAI(ctx, c.endpoint)
}
