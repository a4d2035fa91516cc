// Package web owns the page's HTML: whole pages, of which its packages fill in the parts. It does no I/O.
package web

import (
	"context"
	"strings"

	"github.com/werkbank/werkbank/web/i18n"
)

// A preset only fills the set-up form.
type preset struct {
	name, provider, url string
	needsKey            bool
	hint                string
}

// ownPart stands in a preset's URL for what each customer has to fill in.
const ownPart = "NAME"

// The last one stands for any server that the others do not describe.
func presets(ctx context.Context) []preset {
	callsTools := i18n.T(ctx, "Pick a model that can call tools.")
	return []preset{
		{"Ollama", "ollama", "http://127.0.0.1:11434/v1", false, i18n.T(ctx, "Pull a model that can call tools.")},
		{"LM Studio", "compatible", "http://127.0.0.1:1234/v1", false,
			i18n.T(ctx, "Start LM Studio’s server, and load a model that can call tools with a context length of 32,000 or more.")},
		{"llama.cpp", "compatible", "http://127.0.0.1:8081/v1", false,
			i18n.T(ctx, "Start llama-server with --jinja, and with --port 8081: its default port is Werkbank’s too.")},
		{"vLLM", "compatible", "http://127.0.0.1:8000/v1", false,
			i18n.T(ctx, "Start vLLM with --enable-auto-tool-choice and the --tool-call-parser for your model.")},
		{"OpenAI", "openai", "", true, i18n.T(ctx, "Leave the URL empty for OpenAI’s own service.")},
		{"Anthropic", "anthropic", "", true, i18n.T(ctx, "Leave the URL empty for Anthropic’s own service.")},
		{"Azure", "openai", "https://" + ownPart + ".openai.azure.com/openai/v1", true,
			i18n.T(ctx, "Replace NAME in the URL with your resource’s name. The model name is that of your deployment.")},
		{"Gemini", "compatible", "https://generativelanguage.googleapis.com/v1beta/openai", true,
			i18n.T(ctx, "Uses Gemini’s OpenAI-compatible endpoint. Fill in the context window below.")},
		{"Mistral", "compatible", "https://api.mistral.ai/v1", true, callsTools},
		{"DeepSeek", "compatible", "https://api.deepseek.com/v1", true, callsTools},
		{"xAI", "compatible", "https://api.x.ai/v1", true, callsTools},
		{"OpenRouter", "compatible", "https://openrouter.ai/api/v1", true, callsTools},
		{i18n.T(ctx, "Other"), "compatible", "", false,
			i18n.T(ctx, "Any server that speaks OpenAI’s Chat Completions. Its URL usually ends in /v1.")},
	}
}

// presetOf is the preset that describes a saved model, or the first for a new one. It always has the saved model's provider.
func presetOf(ctx context.Context, saved Model) preset {
	presets := presets(ctx)
	if saved.Provider == "" {
		return presets[0]
	}
	for _, p := range presets {
		if p.provider == saved.Provider && p.hasURL(saved.URL) {
			return p
		}
	}
	for _, p := range presets {
		if p.provider == saved.Provider && p.provider != "compatible" {
			return p
		}
	}
	return presets[len(presets)-1]
}

func (p preset) hasURL(url string) bool {
	if _, end, own := strings.Cut(p.url, ownPart); own {
		return strings.HasSuffix(url, end)
	}
	return url == p.url
}
