package providertest

import (
	"cmp"
	"fmt"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"
)

// OllamaMachine describes an Ollama with the model "m". Sizes are context windows in tokens.
type OllamaMachine struct {
	Largest   int // that the model supports
	Modelfile int // its num_ctx parameter, if it has one
	Loaded    int // with which it is in memory, if it is
	Memory    int // the most that fits, if that is limited
}

// Ollama runs a window of 4,096 tokens unless it is asked for more. Where it would cut a prompt without a word, the test fails.
func Ollama(t *testing.T, steps int, machine OllamaMachine) *Provider {
	p := newProvider(t, steps)
	p.get("/{$}", "Ollama is running")
	p.get("/api/tags", `{"models":[{"name":"m:latest"}]}`)
	p.get("/api/ps", fmt.Sprintf(`{"models":[{"name":"other","context_length":99999},{"name":"m:latest","context_length":%d}]}`,
		machine.Loaded))
	parameters := "temperature                    0.6\n"
	if machine.Modelfile > 0 {
		parameters += fmt.Sprintf("num_ctx                        %d", machine.Modelfile)
	}
	p.mux.Handle("POST /api/show", Answer(http.StatusOK, fmt.Sprintf(`{"parameters":%s,"model_info":{"general.architecture":"qwen3",
		"qwen3.context_length":%d,"qwen3.rope.scaling.original_context_length":1}}`, quoted(parameters), machine.Largest)))
	p.post("/v1/chat/completions", func(*http.Request, gjson.Result) http.HandlerFunc {
		t.Error("Ollama's /v1 was used, which cuts long prompts")
		return Answer(http.StatusBadRequest, "")
	})
	p.post("/api/chat", func(_ *http.Request, body gjson.Result) http.HandlerFunc {
		window := min(cmp.Or(int(body.Get("options.num_ctx").Int()), 4096), machine.Largest)
		switch {
		case machine.Memory > 0 && window > machine.Memory:
			return p.refuse(http.StatusInternalServerError,
				`{"error":"model requires more system memory (9.1 GiB) than is available (6.0 GiB)"}`)
		case body.Get("think").Exists():
			return p.refuse(http.StatusBadRequest, `{"error":"\"m\" does not support thinking"}`)
		case tokensOf(body) > window && body.Get("truncate").Raw != "false":
			t.Error("Ollama would have dropped the oldest messages")
		case tokensOf(body) > window:
			return p.refuse(http.StatusBadRequest,
				`{"error":"the prompt is longer than the context length currently available to the model"}`)
		}
		for _, arguments := range body.Get("messages.#.tool_calls.#.function.arguments|@flatten").Array() {
			if !arguments.IsObject() {
				return p.refuse(http.StatusBadRequest, `{"error":"json: cannot unmarshal string into the arguments"}`)
			}
		}
		message := `"content":"done"`
		if name, arguments, _ := p.next(body); name != "" {
			message = fmt.Sprintf(`"content":"","tool_calls":[{"function":{"name":%q,"arguments":%s}}]`, name, arguments)
		}
		return Answer(http.StatusOK, fmt.Sprintf(`{"message":{"role":"assistant","content":"","thinking":"hm"},"done":false}
{"message":{"role":"assistant",%s},"done":false}
{"message":{"role":"assistant","content":""},"done":true,"done_reason":"stop","prompt_eval_count":%d,"eval_count":9}
`, message, tokensOf(body)))
	})
	return p
}

// LMStudio has the model "m" loaded with a window, which only its own list shows. version is that list's: v0 or v1.
// With any other version it shows the window nowhere.
func LMStudio(t *testing.T, steps, window int, version string) *Provider {
	p := newProvider(t, steps)
	p.mux.Handle("/", Answer(http.StatusOK, `{"error":"Unexpected endpoint or method. Returning 200 anyway"}`))
	p.get("/v1/models", `{"data":[{"id":"m","owned_by":"organization_owner"},{"id":"embedder"}]}`)
	switch version {
	case "v0":
		p.get("/api/v0/models", fmt.Sprintf(`{"data":[{"id":"m","state":"loaded","max_context_length":262144,"loaded_context_length":%d}]}`,
			window))
	case "v1":
		p.get("/api/v1/models", fmt.Sprintf(`{"models":[{"key":"m","max_context_length":262144,
			"loaded_instances":[{"id":"m","config":{"context_length":%d}}]}]}`, window))
	}
	p.post("/v1/chat/completions", func(_ *http.Request, body gjson.Result) http.HandlerFunc {
		if tokensOf(body) >= window {
			return p.refuse(http.StatusBadRequest, fmt.Sprintf(`{"error":"The number of tokens to keep from the initial prompt `+
				`is greater than the context length (n_keep: %d>= n_ctx: %d)."}`, tokensOf(body), window))
		}
		return p.chatReply(body, `"role":"assistant"`, "%d")
	})
	return p
}
