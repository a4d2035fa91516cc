package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/session/agents"
)

var providers = []string{"compatible", "ollama", "openai", "anthropic"}

// Model is a model's settings. The configuration file, the API and the saved models have the same fields.
type Model struct {
	Provider      string `yaml:"provider" json:"provider,omitempty"`
	URL           string `yaml:"url" json:"url,omitempty"`
	Name          string `yaml:"name" json:"name"`
	Key           string `yaml:"key" json:"key,omitempty"`
	ContextWindow int    `yaml:"context-window" json:"context-window,omitempty"`
	Concurrency   int    `yaml:"concurrency" json:"concurrency,omitempty"`
	Prices        Prices `yaml:"prices" json:"prices,omitzero"`
	Tier          string `yaml:"tier" json:"tier,omitempty"`
	Vision        bool   `yaml:"vision" json:"vision,omitempty"`
}

// modelEntry is a Model in the configuration file, which alone may say where on the server its key is.
type modelEntry struct {
	Model   `yaml:",inline"`
	KeyEnv  string `yaml:"key-env"`
	KeyFile string `yaml:"key-file"`
}

func (m modelEntry) check(name string) error {
	switch {
	case name == agents.DefaultModel:
		return errors.New("this is the name of the model that --model sets; choose another")
	case m.Name == "":
		return errors.New("give name, the model's name at its provider")
	case given(m.Key, m.KeyEnv, m.KeyFile) > 1:
		return errors.New("give only one of key, key-env and key-file")
	case m.Concurrency < 0:
		return errors.New("concurrency is negative; give a number of calls, or 0 for no limit")
	}
	return nil
}

func checkProvider(provider string) error {
	if provider != "" && !slices.Contains(providers, provider) {
		return fmt.Errorf("--provider is %q; use one of %s", provider, strings.Join(providers, ", "))
	}
	return nil
}

// revealModels are the named models with their keys.
func (n Named) revealModels() (map[string]Model, error) {
	models := map[string]Model{}
	for _, name := range slices.Sorted(maps.Keys(n.Models)) {
		entry := n.Models[name]
		key, err := reveal(entry.Key, entry.KeyEnv, entry.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("models.%s: %w", name, err)
		}
		entry.Key, entry.Provider = key, cmp.Or(entry.Provider, "compatible")
		models[name] = entry.Model
	}
	return models, nil
}

// DefaultModel is what the flags say of the default model. Any of it may be empty.
func (s *Serve) DefaultModel() Model {
	return Model{
		Provider: s.Provider, URL: s.ModelURL, Name: s.Model, Key: s.ModelKey, ContextWindow: s.ContextWindow,
		Concurrency: s.ModelConcurrency, Prices: s.ModelPrices, Tier: s.ModelTier, Vision: s.ModelVision,
	}
}
