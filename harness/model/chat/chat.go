// Package chat speaks OpenAI's Chat Completions protocol, with the variations of the servers
// that are compatible with it: llama.cpp, LM Studio, vLLM, OpenRouter, Gemini, Mistral, DeepSeek and xAI.
package chat

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/model/wire"
)

type client struct {
	endpoint *wire.Endpoint
	name     string
	origin   wire.Origin
	gemini   bool
	quirks   wire.Quirks
}

const (
	noStreamOptions  wire.Quirk = "no stream options"        // Mistral, which reports usage unasked
	nineCharacterIDs wire.Quirk = "nine-character ids"       // Mistral
	replyAfterResult wire.Quirk = "reply after result"       // Mistral and its chat templates refuse a user's message after a result
	alwaysReasoning  wire.Quirk = "always reasoning_content" // DeepSeek wants it on every reply, empty or not
	noReasoningBack  wire.Quirk = "no reasoning back"        // Groq and others refuse the fields that they have sent
)

// New returns a client for the model that config names.
func New(config wire.Config) model.Client {
	return &client{
		endpoint: wire.OpenAI(config),
		name:     config.Name,
		origin:   wire.NewOrigin("chat", config.Name),
		gemini:   strings.HasPrefix(strings.TrimPrefix(config.Name, "models/"), "gemini-"),
	}
}

func (c *client) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	attempt := func(known wire.Known) (*model.Reply, error) {
		return c.endpoint.Complete(ctx, "chat/completions", request.Purpose, c.body(request, known), &decoder{origin: c.origin, emit: emit})
	}
	return c.quirks.Try(attempt, func(err error) wire.Quirk { return diagnose(err, request.Effort) })
}

func diagnose(err error, effort string) wire.Quirk {
	switch {
	case WantsResponses(err): // leaving the effort out might get past it, but would not be what was asked for
		return ""
	case wire.Mentions(err, "stream_options"):
		return noStreamOptions
	case wire.Mentions(err, "with a length of 9"):
		return nineCharacterIDs
	case wire.Mentions(err, "role 'user' after role 'tool'", "roles must alternate"):
		return replyAfterResult
	case wire.Mentions(err, "reasoning_content") && wire.Mentions(err, "passed back", "missing"):
		return alwaysReasoning
	case wire.Mentions(err, "reasoning_content"):
		return noReasoningBack
	case effort != "" && wire.Mentions(err, "effort", "does not support thinking"):
		return wire.NoEffort(effort)
	}
	return ""
}

// WantsResponses reports whether a server has refused a request that it would take by the Responses protocol.
// OpenAI and Azure do so when a reasoning model is offered tools.
func WantsResponses(err error) bool { return wire.Mentions(err, "v1/responses", "responses api") }

func (c *client) List(ctx context.Context) ([]model.Info, error) {
	return wire.ListOpenAI(ctx, c.endpoint)
}

// thoughts are the fields of a message that go back as they came.
type thoughts struct {
	ReasoningContent *string           `json:"reasoning_content,omitempty"` // llama.cpp, DeepSeek
	Reasoning        string            `json:"reasoning,omitempty"`         // Ollama, vLLM, OpenRouter
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"` // OpenRouter
	ExtraContent     json.RawMessage   `json:"extra_content,omitempty"`     // Gemini
}

// native is what a reply keeps for later requests.
type native struct {
	thoughts
	// CallExtras holds Gemini's thought signatures by the call's position, since the loop may replace its id.
	CallExtras map[int]json.RawMessage `json:"call_extras,omitempty"`
	// Thinking came as parts of the content, from Mistral, and goes back so.
	Thinking string `json:"thinking,omitempty"`
}
