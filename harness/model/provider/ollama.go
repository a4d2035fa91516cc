package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/werkbank/werkbank/harness/model"
)

// Ollama's own protocol. Its OpenAI-compatible one cannot ask for a context window, drops the oldest messages of a long
// prompt without a word, and overrides the model's temperature.

// Greeting is what Ollama answers at its root.
const Greeting = "Ollama is running"

type ollamaClient struct {
	endpoint *Endpoint
	name     string
	origin   Origin
	quirks   Quirks
	window   window
}

// NewOllama returns a client for the model that config names. The URL may end in /v1 or leave it out.
func NewOllama(config Config) model.Client {
	config, _ = config.Root() // any other path is a proxy's prefix
	endpoint := newEndpoint(config, nil)
	return &ollamaClient{
		endpoint: endpoint,
		name:     config.Name,
		origin:   newOrigin("ollama", config.Name),
		window:   window{endpoint: endpoint, name: config.Name, configured: config.Window},
	}
}

func (c *ollamaClient) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	for {
		window, err := c.window.get(ctx)
		if err != nil {
			return nil, err
		}
		reply, err := c.complete(ctx, request, window, emit)
		failure, failed := errors.AsType[*model.Error](err)
		outOfMemory := mentions(err, "requires more system memory", "out of memory", "unable to allocate", "failed to allocate")
		switch {
		case outOfMemory && c.window.halve(window):
			continue
		case outOfMemory:
			return nil, &model.Error{Message: fmt.Sprintf("Ollama has too little memory for %s with a context window of %d tokens. "+
				"Choose a smaller model or a smaller window. %s", c.name, window, failure.Message)}
		case failed && failure.Overflow && !failure.Contended && failure.Window == 0:
			failure.Window = window
		}
		return reply, err
	}
}

func (c *ollamaClient) complete(ctx context.Context, request *model.Request, window int, emit func(model.Piece)) (*model.Reply, error) {
	attempt := func(known Known) (*model.Reply, error) {
		body := c.body(request, window, known.Effort(request))
		return c.endpoint.CompleteLines(ctx, "api/chat", request.Purpose, body, &ollamaDecoder{origin: c.origin, emit: emit})
	}
	return c.quirks.Try(attempt, func(err error) Quirk {
		if mentions(err, "does not support thinking", "think value", "chatrequest.think") {
			return noEffort(request.Effort)
		}
		return ""
	})
}

// Size implements model.Sizer.
func (c *ollamaClient) Size(ctx context.Context) (model.Info, error) {
	window, err := c.window.get(ctx)
	return model.Info{Name: c.name, ContextWindow: window}, err
}

type modelList struct {
	Models []struct {
		Name          string `json:"name"`
		ContextLength int    `json:"context_length"` // of a loaded model
	} `json:"models"`
}

func (c *ollamaClient) List(ctx context.Context) ([]model.Info, error) {
	var list modelList
	if err := c.endpoint.Get(ctx, "api/tags", &list); err != nil {
		return nil, err
	}
	var infos []model.Info
	for _, entry := range list.Models {
		infos = append(infos, model.Info{Name: entry.Name})
	}
	return infos, nil
}
