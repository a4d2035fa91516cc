package harness

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/model/providertest"
)

func modelAt(t *testing.T, server *providertest.Server, config ModelConfig) *Model {
	t.Helper()
	config.URL = server.Config.URL
	m, err := NewModel(config)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestNewModelNamesWhatIsWrong(t *testing.T) {
	const local = "http://127.0.0.1:1/v1"
	for says, config := range map[string]ModelConfig{
		"anthropic, compatible, ollama, openai": {Provider: "other"},
		"URL is missing":                        {Provider: "compatible"},
		"http://":                               {Provider: "compatible", URL: "secret@127.0.0.1:1"},
		"line break":                            {Provider: "compatible", URL: local, Key: "secret\nx"},
		"ContextWindow":                         {Provider: "compatible", URL: local, ContextWindow: -1},
		"IdleTimeout":                           {Provider: "compatible", URL: local, IdleTimeout: -1},
	} {
		if _, err := NewModel(config); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", says, err)
		}
	}
}

func TestModelCheckNeedsAToolCall(t *testing.T) {
	for _, c := range []struct{ provider, name, path, answer string }{
		{"compatible", "m", "/v1/chat/completions", `{"choices":[{"finish_reason":"stop"}]}`},
		{"openai", "", "/v1/responses", `{"type":"response.completed"}`},
		{"anthropic", "", "/v1/messages", `{"type":"message_stop"}`},
	} {
		server := providertest.Serve(t, providertest.Events(c.answer))
		m := modelAt(t, server, ModelConfig{Provider: c.provider, Name: c.name})
		wantIn(t, fmt.Sprint(m.Check(t.Context())), "did not call the tool")
		providertest.Equal(t, server.Last().URL, c.path)
		server.Last().Want(t, "model", `"`+m.Name()+`"`)
		server.Last().Want(t, "tools.#", "1")
		for status, code := range map[int]fault.Code{401: fault.Invalid, 503: fault.Unavailable} {
			m := modelAt(t, providertest.Serve(t, providertest.Answer(status, "")), ModelConfig{Provider: c.provider, Name: c.name})
			if failure, ok := errors.AsType[*fault.Error](m.Check(t.Context())); !ok || failure.Code != code {
				t.Errorf("%s: got %#v, want %v", c.provider, failure, code)
			}
		}
	}
}

func TestModelWithoutANameOnlyLists(t *testing.T) {
	m := modelAt(t, providertest.Serve(t, providertest.Answer(200, `{"data":[{"id":"b"},{"id":"a"},{"id":"b"}]}`)), ModelConfig{Provider: "compatible"})
	names, err := m.List(t.Context())
	providertest.Equal(t, err, nil)
	providertest.Equal(t, names, []string{"a", "b"})
	if err := m.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "No model is named") {
		t.Errorf("got %v", err)
	}
}

func TestModelContextWindow(t *testing.T) {
	const two = `{"data":[{"id":"other","context_length":1},{"id":"m","context_length":8192}]}`
	for name, c := range map[string]struct {
		list                       string
		configured, want, requests int
	}{
		"configured":              {two, 9999, 9999, 0},
		"listed":                  {two, 0, 8192, 2},
		"the server's only model": {`{"data":[{"id":"file.gguf","meta":{"n_ctx":9000}}]}`, 0, 9000, 2},
		"no list":                 {"<html>", 0, 32_768, 2},
	} {
		t.Run(name, func(t *testing.T) {
			server := providertest.Serve(t, providertest.Answer(200, c.list))
			m := modelAt(t, server, ModelConfig{Provider: "compatible", Name: "m", ContextWindow: c.configured})
			providertest.Equal(t, m.contextWindow(t.Context()), c.want)
			providertest.Equal(t, m.contextWindow(t.Context()), c.want)
			providertest.Equal(t, len(server.Requests()), c.requests)
		})
	}
}

func TestCheckWindowSparesTheFirstRunItsQuestion(t *testing.T) {
	server := providertest.Serve(t, providertest.Answer(200, `{"data":[{"id":"m","context_length":8192}]}`))
	m := modelAt(t, server, ModelConfig{Name: "m"})
	providertest.Equal(t, m.CheckWindow(t.Context()), nil)
	asked := len(server.Requests())
	providertest.Equal(t, m.contextWindow(t.Context()), 8192)
	providertest.Equal(t, len(server.Requests()), asked)
}
