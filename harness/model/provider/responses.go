package provider

import (
	"context"

	"github.com/werkbank/werkbank/harness/model"
)

// OpenAI's Responses protocol. The provider stores nothing: each request carries the whole context, with the model's
// reasoning in encrypted form.

type responsesClient struct{ openAIClient }

// No list says which models and accounts may use the reasoning options.
const (
	noSummary   quirk = "no summary"
	noReasoning quirk = "no reasoning"
)

// NewResponses returns a client for the model that config names.
func NewResponses(config Config) model.Client {
	return &responsesClient{newOpenAI("responses", config)}
}

func (c *responsesClient) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	attempt := func(known quirkSet) (*model.Reply, error) {
		return withValidReasoning(request, staleReasoning, func(history sentHistory) (*model.Reply, error) {
			decoder := &responsesDecoder{partialReply: partialReply{emit: emit}}
			return c.complete(ctx, "responses", request.Purpose, c.body(request, history, known), decoder, serverSentEvents)
		})
	}
	diagnose := func(err error) quirk {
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
	return c.quirks.try(attempt, diagnose)
}

func staleReasoning(err error) bool {
	return mentions(err, "encrypted content", "of type 'reasoning'") && !mentions(err, "is not supported")
}
