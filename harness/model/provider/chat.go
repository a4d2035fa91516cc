package provider

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
)

// OpenAI's Chat Completions protocol, with the variations of the servers that are compatible with it:
// llama.cpp, LM Studio, vLLM, OpenRouter, Gemini, Mistral, DeepSeek and xAI.

type chatClient struct {
	openAIClient
	gemini bool
}

const (
	noStreamOptions  quirk = "no stream options"        // Mistral, which reports usage unasked
	nineCharacterIDs quirk = "nine-character ids"       // Mistral
	replyAfterResult quirk = "reply after result"       // Mistral and its chat templates refuse a user's message after a result
	alwaysReasoning  quirk = "always reasoning_content" // DeepSeek wants it on every reply, empty or not
	noReasoningBack  quirk = "no reasoning back"        // Groq and others refuse the fields that they have sent
)

// NewChat returns a client for the model that config names.
func NewChat(config Config) model.Client {
	gemini := strings.HasPrefix(strings.TrimPrefix(config.Name, "models/"), "gemini-")
	return &chatClient{newOpenAI("chat", config), gemini}
}

func (c *chatClient) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	attempt := func(known quirkSet) (*model.Reply, error) {
		decoder := &chatDecoder{partialReply: partialReply{emit: emit}}
		return c.complete(ctx, "chat/completions", request.Purpose, c.body(request, known), decoder, serverSentEvents)
	}
	return c.quirks.try(attempt, func(err error) quirk { return chatQuirk(err, request.Effort) })
}

func chatQuirk(err error, effort string) quirk {
	switch {
	case wantsResponses(err): // leaving the effort out might get past it, but would not be what was asked for
		return ""
	case mentions(err, "stream_options"):
		return noStreamOptions
	case mentions(err, "with a length of 9"):
		return nineCharacterIDs
	case mentions(err, "role 'user' after role 'tool'", "roles must alternate"):
		return replyAfterResult
	case mentions(err, "reasoning_content") && mentions(err, "passed back", "missing"):
		return alwaysReasoning
	case mentions(err, "reasoning_content"):
		return noReasoningBack
	case effort != "" && mentions(err, "effort", "does not support thinking"):
		return noEffort(effort)
	}
	return ""
}

// wantsResponses reports whether a server has refused a request that it would take by the Responses protocol.
// OpenAI and Azure do so when a reasoning model is offered tools.
func wantsResponses(err error) bool { return mentions(err, "v1/responses", "responses api") }

// thoughts are the fields of a message that go back as they came.
type thoughts struct {
	ReasoningContent *string           `json:"reasoning_content,omitempty"` // llama.cpp, DeepSeek
	Reasoning        string            `json:"reasoning,omitempty"`         // Ollama, vLLM, OpenRouter
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"` // OpenRouter
	ExtraContent     json.RawMessage   `json:"extra_content,omitempty"`     // Gemini
}

// chatNative is what a reply keeps for later requests.
type chatNative struct {
	thoughts
	// CallExtras holds Gemini's thought signatures by the call's position, since the loop may replace its id.
	CallExtras map[int]json.RawMessage `json:"call_extras,omitempty"`
	// Thinking came as parts of the content, from Mistral, and goes back so.
	Thinking string `json:"thinking,omitempty"`
}
