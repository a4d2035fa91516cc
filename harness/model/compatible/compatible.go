// Package compatible serves a model of which only an OpenAI-compatible URL is known. It speaks Chat Completions,
// unless the server turns out to need another protocol: Ollama its own, and OpenAI's reasoning models Responses.
package compatible

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/chat"
	"github.com/werkbank/werkbank/harness/model/ollama"
	"github.com/werkbank/werkbank/harness/model/responses"
	"github.com/werkbank/werkbank/harness/model/wire"
)

const (
	greetingTimeout = 5 * time.Second
	// maxUnidentified is how many replies a server may give while its root gives none, before we stop asking there.
	maxUnidentified = 2
	// hostedWindow is what the current models of the hosted services have at least. Their lists do not say.
	hostedWindow = 128_000
)

var hostedServices = []string{"api.openai.com", ".openai.azure.com", "generativelanguage.googleapis.com", "api.deepseek.com", "api.x.ai"}

type client struct {
	config wire.Config
	hosted bool
	root   *wire.Endpoint // nil unless the server may have an API of its own there

	chat, ollama, responses model.Client
	chosen                  atomic.Pointer[model.Client]
	unidentified            atomic.Int32
}

// New returns a client for the model that config names.
func New(config wire.Config) model.Client {
	c := &client{config: config, chat: chat.New(config), ollama: ollama.New(config), responses: responses.New(config)}
	c.hosted = slices.ContainsFunc(hostedServices, func(host string) bool { return strings.HasSuffix(config.Host(), host) })
	if root, found := config.Root(); found && !c.hosted {
		c.root = wire.NewEndpoint(root, nil)
	} else {
		c.chosen.Store(&c.chat)
	}
	return c
}

// identify returns the client to use. A server that does not answer yet is asked again next time,
// so that an Ollama which starts later is still recognised.
func (c *client) identify(ctx context.Context) model.Client {
	if chosen := c.chosen.Load(); chosen != nil {
		return *chosen
	}
	ctx, cancel := context.WithTimeout(ctx, greetingTimeout)
	defer cancel()
	greeting, err := c.root.Greeting(ctx)
	failure, refused := errors.AsType[*model.Error](err)
	switch {
	case greeting == ollama.Greeting:
		c.chosen.CompareAndSwap(nil, &c.ollama)
	case err == nil, refused && !failure.Transient, c.unidentified.Load() >= maxUnidentified:
		c.chosen.CompareAndSwap(nil, &c.chat)
	default:
		return c.chat
	}
	return *c.chosen.Load()
}

func (c *client) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	protocol := c.identify(ctx)
	reply, err := protocol.Complete(ctx, request, emit)
	if err == nil && c.chosen.Load() == nil {
		c.unidentified.Add(1)
	}
	if protocol != c.chat || !chat.WantsResponses(err) {
		return reply, err
	}
	refusal := err
	reply, err = c.responses.Complete(ctx, request, emit)
	if err == nil {
		c.chosen.Store(&c.responses)
	}
	if wire.Mentions(err, "no model api at this url") {
		return nil, &model.Error{Message: refusal.Error() + " That protocol is not served at this URL. On Azure, use https://NAME.openai.azure.com/openai/v1."}
	}
	return reply, err
}

func (c *client) List(ctx context.Context) ([]model.Info, error) { return c.identify(ctx).List(ctx) }

// Size implements model.Sizer.
func (c *client) Size(ctx context.Context) (model.Info, error) {
	info, err := model.Size(ctx, c.identify(ctx), c.config.Name)
	switch {
	case info.ContextWindow > 0:
		return info, nil
	case c.hosted:
		return model.Info{Name: c.config.Name, ContextWindow: hostedWindow}, nil
	case err == nil && c.root != nil:
		return sizeInLMStudio(ctx, c.root, c.config.Name), nil
	}
	return info, err
}
