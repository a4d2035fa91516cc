package harness

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/provider"
)

// ModelConfig says which model to use and how to reach it. Only the usual proxy variables are read from the environment.
type ModelConfig struct {
	// Provider names the protocol: "compatible" (OpenAI-compatible Chat Completions), "openai" (OpenAI Responses),
	// "anthropic" (Anthropic Messages) or "ollama". The default is "compatible", which recognises Ollama by itself.
	Provider string
	// URL is the base URL, such as http://127.0.0.1:11434/v1. "compatible" and "ollama" require it;
	// the others default to the provider's own service.
	URL string
	// Key is the API key. Without one, no key is sent.
	Key string
	// Name is the model's name. "openai" and "anthropic" have a default.
	// With the others it may be empty, and the Model is then good for List alone.
	Name string
	// ContextWindow is the model's window in tokens. With 0 it comes from the provider's list, or else is a safe default.
	ContextWindow int
	// IdleTimeout is how long to wait for the model's next byte. With 0 it is ten minutes.
	IdleTimeout time.Duration
	// Concurrency is the most calls at once; more wait their turn. With 0 there is no limit.
	Concurrency int
	// RetryFor is how long a call outlasts a rate limit or an outage. With 0 it is ten minutes.
	RetryFor time.Duration
	// Vision marks a model that can see, so that it gets the scans and pictures of runs whose own model is not marked.
	Vision bool
	// Prices, if set, let calls be metered in money.
	Prices Prices
	// Tier, if it has a name, sets the units of a call. Otherwise its rate is 1.
	Tier Tier
}

// Tier is a class of models. A call's units are its Rate times the harness's factor.
type Tier struct {
	Name string
	Rate float64
}

// Prices are for a million tokens, in any one currency. Without Cached, cached tokens cost as much as other input.
type Prices struct{ Input, Cached, Output float64 }

// cacheWriteFactor is the price of a token that is written to a provider's cache, as a multiple of other input.
const cacheWriteFactor = 1.25

func (p Prices) cost(usage model.Usage) float64 {
	uncached := float64(usage.Input-usage.Cached-usage.CacheWrite) * p.Input
	read := float64(usage.Cached) * cmp.Or(p.Cached, p.Input)
	written := float64(usage.CacheWrite) * p.Input * cacheWriteFactor
	return (uncached + read + written + float64(usage.Output)*p.Output) / 1e6
}

// Model is a language model at a provider. It is safe for concurrent use.
type Model struct {
	client         model.Client
	name, provider string
	prices         Prices
	tier           Tier
	vision         bool
	queue          model.Queue

	window        int // as configured; 0 if it is to be found
	defaultWindow int
	found         foundWindow
}

// providers holds each protocol's client and its defaults.
var providers = map[string]struct {
	client    func(provider.Config) model.Client
	url, name string
	window    int
}{
	"compatible": {client: provider.NewCompatible},
	"ollama":     {client: provider.NewOllama},
	"openai":     {provider.NewResponses, "https://api.openai.com/v1", "gpt-6.1-sol", 128_000},
	"anthropic":  {provider.NewMessages, "https://api.anthropic.com", "claude-sonnet-5-5", 200_000},
}

// NewModel checks config and returns its Model. It does no I/O: Check tries the model out.
func NewModel(config ModelConfig) (*Model, error) {
	config.URL, config.Key, config.Name = strings.TrimSpace(config.URL), strings.TrimSpace(config.Key), strings.TrimSpace(config.Name)
	config.Provider = cmp.Or(config.Provider, "compatible")
	preset, ok := providers[config.Provider]
	if !ok {
		known := strings.Join(slices.Sorted(maps.Keys(providers)), ", ")
		return nil, fault.New(fault.Invalid, "The model's Provider is %q; use one of %s.", config.Provider, known)
	}
	config.URL, config.Name = cmp.Or(config.URL, preset.url), cmp.Or(config.Name, preset.name)
	if err := config.validate(); err != nil {
		return nil, err
	}
	reach := provider.Config{
		URL: config.URL, Key: config.Key, Name: config.Name, Window: config.ContextWindow, IdleTimeout: config.IdleTimeout,
	}
	return &Model{
		prices:        config.Prices,
		tier:          config.Tier,
		vision:        config.Vision,
		queue:         model.Queue{Concurrency: max(config.Concurrency, 0), RetryFor: config.RetryFor},
		client:        preset.client(reach),
		name:          config.Name,
		provider:      config.Provider,
		window:        config.ContextWindow,
		defaultWindow: preset.window,
	}, nil
}

// validate never quotes the URL or the key: either may hold a secret.
func (c ModelConfig) validate() error {
	address, err := url.Parse(c.URL)
	switch {
	case c.URL == "":
		return fault.New(fault.Invalid, "The model's URL is missing; give the server's base URL, such as http://127.0.0.1:11434/v1.")
	case err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https"):
		return fault.New(fault.Invalid,
			"The model's URL must begin with http:// or https:// and name a host, such as http://127.0.0.1:11434/v1.")
	case strings.ContainsFunc(c.Key, func(r rune) bool { return r < ' ' || r >= unicode.MaxASCII }):
		return fault.New(fault.Invalid, "The model's Key holds a line break or another character that no key has; copy it again.")
	case c.ContextWindow < 0:
		return fault.New(fault.Invalid, "The model's ContextWindow is negative; give a number of tokens, or 0 to ask the provider.")
	case tooSmall(c.ContextWindow):
		return fault.New(fault.Invalid, "%s", model.WindowTooSmall(c.ContextWindow))
	case c.RetryFor < 0:
		return fault.New(fault.Invalid, "The model's RetryFor is negative; give a duration, or 0 for ten minutes.")
	case c.IdleTimeout < 0:
		return fault.New(fault.Invalid, "The model's IdleTimeout is negative; give a duration, or 0 for ten minutes.")
	}
	return nil
}

// Name is the model's name at its provider.
func (m *Model) Name() string { return m.name }

// Vision reports whether the model is marked as one that can see.
func (m *Model) Vision() bool { return m.vision }

// List returns the sorted names of the models that the provider offers. Unless ctx ended, an error is an Error.
func (m *Model) List(ctx context.Context) ([]string, error) {
	infos, err := m.client.List(ctx)
	if err != nil {
		return nil, shownModelError(err)
	}
	names := make([]string, len(infos))
	for i, info := range infos {
		names[i] = info.Name
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func shownModelError(err error) error {
	failure, ok := errors.AsType[*model.Error](err)
	switch {
	case ok && failure.Transient:
		return fault.New(fault.Unavailable, "%s", failure.Message)
	case ok:
		return fault.New(fault.Invalid, "%s", failure.Message)
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Unavailable, "The model's server did not answer in time. If it is still loading the model, try again.")
	}
	return err
}

func (m *Model) forLoop() *loop.Model {
	rate := m.tier.Rate
	if m.tier.Name == "" {
		rate = 1
	}
	return &loop.Model{
		Client: m.client, Queue: &m.queue, Name: m.name, Provider: m.provider, Tier: m.tier.Name, Rate: rate,
		Window: m.contextWindow, LearnWindow: m.learnWindow, Cost: m.prices.cost,
	}
}
