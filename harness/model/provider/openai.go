package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
)

// openAI returns a server that speaks one of OpenAI's protocols.
func openAI(config Config) *Endpoint {
	header := http.Header{}
	azure := strings.HasSuffix(config.Host(), ".azure.com") || strings.Contains(config.URL, "/openai/deployments/")
	if azure && config.Key != "" {
		header.Set("Api-Key", config.Key)
	}
	return newEndpoint(config, header)
}

type openAIFunction struct {
	Type     string     `json:"type"`
	Function definition `json:"function"`
}

type definition struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
}

// addFunctions adds the field "tools" in the form of Chat Completions, unless there are none.
func addFunctions(body *Body, tools []*model.Tool) {
	if len(tools) == 0 {
		return
	}
	body.Open([]byte(`,"tools":[`))
	for _, t := range tools {
		body.Item(t.Prepared.Bytes("function", func() ([]byte, error) {
			return Items(openAIFunction{"function", definition{t.Name, t.Description, schema(t)}})
		}))
	}
	body.Text(`]`)
}

// listOpenAI reads a model list in OpenAI's form, to which each server adds the window under a name of its own.
func listOpenAI(ctx context.Context, endpoint *Endpoint) ([]model.Info, error) {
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
	if err := endpoint.Get(ctx, "models", &list); err != nil {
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
