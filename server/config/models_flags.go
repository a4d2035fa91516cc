package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness"
)

const (
	listTimeout = 20 * time.Second
	maxChoices  = 30
)

// configured is the model that flags and the environment name, or nil if they name none.
func configured(ctx context.Context, flags Model, getenv func(string) string) (*Model, error) {
	ownServer := flags.URL != ""
	if ownServer {
		// The providers' variables are not looked at: their keys were not meant for this server.
		flags.Provider = cmp.Or(flags.Provider, "compatible")
	} else if err := fromVariables(&flags, getenv); err != nil || flags.Provider == "" {
		return nil, err
	}
	if flags.Name == "" && (ownServer || flags.Provider == "compatible") {
		var err error
		if flags.Name, err = onlyModel(ctx, flags); err != nil {
			return nil, err
		}
	}
	return &flags, nil
}

// fromVariables fills flags in from the variables that the providers' own tools read.
func fromVariables(flags *Model, getenv func(string) string) error {
	switch {
	case flags.Provider == "ollama":
		return errors.New("--provider ollama needs --model-url, such as http://127.0.0.1:11434/v1")
	case flags.Provider != "":
	case flags.Key != "":
		return errors.New("--model-key does not say whose key it is; add --provider or --model-url")
	case getenv("OPENAI_API_KEY") != "":
		flags.Provider = "openai"
	case getenv("ANTHROPIC_API_KEY") != "":
		flags.Provider = "anthropic"
	case flags.Name != "":
		return errors.New("--model does not say where the model is; add --model-url, or set OPENAI_API_KEY or ANTHROPIC_API_KEY")
	default:
		return nil
	}
	prefix := "OPENAI"
	if flags.Provider == "anthropic" {
		prefix = "ANTHROPIC"
	}
	flags.URL = getenv(prefix + "_BASE_URL")
	flags.Key = cmp.Or(flags.Key, getenv(prefix+"_API_KEY"))
	switch {
	case flags.URL != "":
	case flags.Provider == "compatible":
		return errors.New("--provider compatible needs --model-url, such as http://127.0.0.1:11434/v1")
	case flags.Key == "":
		return fmt.Errorf("--provider %s needs a key; set %s_API_KEY or --model-key", flags.Provider, prefix)
	}
	return nil
}

func onlyModel(ctx context.Context, flags Model) (string, error) {
	model, err := harness.NewModel(harness.ModelConfig{Provider: flags.Provider, URL: flags.URL, Key: flags.Key})
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	names, err := model.List(ctx)
	switch {
	case err != nil:
		return "", fmt.Errorf("--model is not given, and the model's server did not list its models: %w", err)
	case len(names) == 0:
		return "", errors.New("the model's server lists no models; load one there, or name one with --model")
	case len(names) == 1:
		return names[0], nil
	case len(names) > maxChoices:
		names = append(names[:maxChoices], fmt.Sprintf("and %d more", len(names)-maxChoices))
	}
	return "", fmt.Errorf("the model's server has several models; choose one with --model: %s", strings.Join(names, ", "))
}
