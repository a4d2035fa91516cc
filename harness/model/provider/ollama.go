package provider

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/werkbank/werkbank/harness/model"
)

// Ollama's own protocol. Its OpenAI-compatible one cannot ask for a context window, drops the oldest messages of a long
// prompt without a word, and overrides the model's temperature.

// ollamaGreeting is what Ollama answers at its root.
const ollamaGreeting = "Ollama is running"

type ollamaClient struct {
	*endpoint
	// chosenWindow is the num_ctx of every request. It is chosen once, since a change makes Ollama load the model again.
	chosenWindow atomic.Int64
}

// NewOllama returns a client for the model that config names. The URL may end in /v1 or leave it out.
func NewOllama(config Config) model.Client {
	config, _ = config.root() // any other path is a proxy's prefix
	return &ollamaClient{endpoint: newEndpoint("ollama", config, nil)}
}

func (c *ollamaClient) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	for {
		window, err := c.window(ctx)
		if err != nil {
			return nil, err
		}
		reply, err := c.tryWindow(ctx, request, window, emit)
		failure, failed := errors.AsType[*model.Error](err)
		outOfMemory := mentions(err, "requires more system memory", "out of memory", "unable to allocate", "failed to allocate")
		switch {
		case outOfMemory && c.halveWindow(window):
			continue
		case outOfMemory:
			return nil, final("Ollama has too little memory for %s with a context window of %d tokens. "+
				"Choose a smaller model or a smaller window. %s", c.config.Name, window, failure.Message)
		case failed && failure.Overflow && !failure.Contended && failure.Window == 0:
			failure.Window = window
		}
		return reply, err
	}
}

func (c *ollamaClient) tryWindow(ctx context.Context, request *model.Request, window int, emit func(model.Piece)) (*model.Reply, error) {
	attempt := func(known quirkSet) (*model.Reply, error) {
		body := c.body(request, window, known.effort(request))
		return c.complete(ctx, "api/chat", request.Purpose, body, &ollamaDecoder{partialReply: partialReply{emit: emit}}, jsonLines)
	}
	return c.quirks.try(attempt, func(err error) quirk {
		if mentions(err, "does not support thinking", "think value", "chatrequest.think") {
			return noEffort(request.Effort)
		}
		return ""
	})
}

// Size implements model.Sizer.
func (c *ollamaClient) Size(ctx context.Context) (model.Info, error) {
	window, err := c.window(ctx)
	return model.Info{Name: c.config.Name, ContextWindow: window}, err
}

type ollamaList struct {
	Models []struct {
		Name          string `json:"name"`
		ContextLength int    `json:"context_length"` // of a loaded model
	} `json:"models"`
}

func (c *ollamaClient) List(ctx context.Context) ([]model.Info, error) {
	var list ollamaList
	if err := c.get(ctx, "api/tags", &list); err != nil {
		return nil, err
	}
	var infos []model.Info
	for _, entry := range list.Models {
		infos = append(infos, model.Info{Name: entry.Name})
	}
	return infos, nil
}
