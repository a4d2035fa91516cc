package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
)

// openAIClient is what OpenAI's two protocols share.
type openAIClient struct{ *endpoint }

func newOpenAI(protocol string, config Config) openAIClient {
	header := http.Header{}
	azure := strings.HasSuffix(config.host(), ".azure.com") || strings.Contains(config.URL, "/openai/deployments/")
	if azure && config.Key != "" {
		header.Set("Api-Key", config.Key)
	}
	return openAIClient{newEndpoint(protocol, config, header)}
}

// function is a tool as all of OpenAI's protocols, and Ollama's, describe it.
type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
}

type chatTool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

func asChatTool(f function) any { return chatTool{"function", f} }

// cacheUsage is the part of a prompt's tokens that was read from a cache, or written to one.
type cacheUsage struct {
	Cached  int `json:"cached_tokens"`
	Written int `json:"cache_write_tokens"`
}

func (c cacheUsage) within(input, output int) model.Usage {
	return model.Usage{Input: input, Output: output, Cached: c.Cached, CacheWrite: c.Written}
}

// List reads a model list in OpenAI's form, to which each server adds the window under a name of its own.
func (c openAIClient) List(ctx context.Context) ([]model.Info, error) {
	var list struct {
		Data []struct {
			ID         string `json:"id"`
			OpenRouter int    `json:"context_length"`
			VLLM       int    `json:"max_model_len"`
			Groq       int    `json:"context_window"`
			Mistral    int    `json:"max_context_length"`
			Meta       struct {
				LlamaCPP int `json:"n_ctx"`
			} `json:"meta"`
		} `json:"data"`
	}
	if err := c.get(ctx, "models", &list); err != nil {
		return nil, err
	}
	var infos []model.Info
	for _, entry := range list.Data {
		if entry.ID != "" {
			window := cmp.Or(entry.Meta.LlamaCPP, entry.VLLM, entry.OpenRouter, entry.Groq, entry.Mistral)
			infos = append(infos, model.Info{Name: entry.ID, ContextWindow: max(window, 0)})
		}
	}
	return infos, nil
}

// rawArguments is a call's arguments, whether they arrive in a string or, from some servers, as the object itself.
type rawArguments string

// UnmarshalJSON implements json.Unmarshaler.
func (a *rawArguments) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(a))
	}
	*a = rawArguments(data)
	return nil
}
