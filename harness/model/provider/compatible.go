package provider

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/werkbank/werkbank/harness/model"
)

// A model of which only an OpenAI-compatible URL is known is spoken to by Chat Completions, unless the server turns out
// to need another protocol: Ollama its own, and OpenAI's reasoning models Responses.

const (
	greetingTimeout = 5 * time.Second
	// maxUnidentified is how many replies a server may give while its root gives none, before we stop asking there.
	maxUnidentified = 2
	// hostedWindow is what the current models of the hosted services have at least. Their lists do not say.
	hostedWindow = 128_000
)

var hostedServices = []string{"api.openai.com", ".openai.azure.com", "generativelanguage.googleapis.com", "api.deepseek.com", "api.x.ai"}

type compatibleClient struct {
	config Config
	hosted bool
	root   *endpoint // nil unless the server may have an API of its own there

	chat, ollama, responses model.Client
	chosen                  atomic.Pointer[model.Client]
	unidentified            atomic.Int32
}

// NewCompatible returns a client for the model that config names.
func NewCompatible(config Config) model.Client {
	c := &compatibleClient{config: config, chat: NewChat(config), ollama: NewOllama(config), responses: NewResponses(config)}
	c.hosted = slices.ContainsFunc(hostedServices, func(host string) bool { return strings.HasSuffix(config.host(), host) })
	if root, found := config.root(); found && !c.hosted {
		c.root = newEndpoint("", root, nil)
	} else {
		c.chosen.Store(&c.chat)
	}
	return c
}

// identify returns the client to use. A server that does not answer yet is asked again next time,
// so that an Ollama which starts later is still recognised.
func (c *compatibleClient) identify(ctx context.Context) model.Client {
	if chosen := c.chosen.Load(); chosen != nil {
		return *chosen
	}
	ctx, cancel := context.WithTimeout(ctx, greetingTimeout)
	defer cancel()
	greeting, err := c.root.greeting(ctx)
	failure, refused := errors.AsType[*model.Error](err)
	switch {
	case greeting == ollamaGreeting:
		c.chosen.CompareAndSwap(nil, &c.ollama)
	case err == nil, refused && !failure.Transient, c.unidentified.Load() >= maxUnidentified:
		c.chosen.CompareAndSwap(nil, &c.chat)
	default:
		return c.chat
	}
	return *c.chosen.Load()
}

func (c *compatibleClient) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	protocol := c.identify(ctx)
	reply, err := protocol.Complete(ctx, request, emit)
	if err == nil && c.chosen.Load() == nil {
		c.unidentified.Add(1)
	}
	if protocol != c.chat || !wantsResponses(err) {
		return reply, err
	}
	refusal := err
	reply, err = c.responses.Complete(ctx, request, emit)
	if err == nil {
		c.chosen.Store(&c.responses)
	}
	if failure, ok := errors.AsType[*model.Error](err); ok && failure.NoAPI {
		return nil, final("%v That protocol is not served at this URL. On Azure, use https://NAME.openai.azure.com/openai/v1.", refusal)
	}
	return reply, err
}

func (c *compatibleClient) List(ctx context.Context) ([]model.Info, error) {
	return c.identify(ctx).List(ctx)
}

// Size implements model.Sizer.
func (c *compatibleClient) Size(ctx context.Context) (model.Info, error) {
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
