package providertest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tidwall/gjson"
)

// Provider is a server that behaves as a real provider's docs and source say, and refuses what that one refuses.
// Its model calls a tool a number of times, and then says "done".
type Provider struct {
	URL string // of its root

	mux      *http.ServeMux
	recorder // of the model calls, refused or not
	steps    int
	made     int
	refusals []string
}

func newProvider(t *testing.T, steps int) *Provider {
	p := &Provider{mux: http.NewServeMux(), steps: steps}
	server := httptest.NewServer(p.mux)
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// answer handles a model call. The Provider's mu is held.
type answer func(r *http.Request, body gjson.Result) http.HandlerFunc

func (p *Provider) post(path string, handle answer) {
	p.mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // half a body is refused like any other that is wrong
		p.mu.Lock()
		p.requests = append(p.requests, Request{r.URL.String(), r.Header, string(body)})
		respond := handle(r, gjson.ParseBytes(body))
		p.mu.Unlock()
		respond(w, r)
	})
}

func (p *Provider) get(path, body string) { p.mux.Handle("GET "+path, Answer(http.StatusOK, body)) }

func (p *Provider) refuse(status int, body string) http.HandlerFunc {
	p.refusals = append(p.refusals, body)
	return Answer(status, body)
}

// next is the tool that the model calls now, with its arguments and a number for its id. Without a name, it says "done".
func (p *Provider) next(body gjson.Result) (name, arguments string, number int) {
	switch tools := body.Get("tools"); {
	case tools.Get("#").Int() == 1:
		return "ready", `{"word":"OK"}`, 0
	case !tools.Exists() || p.made >= p.steps:
		return "", "", 0
	}
	p.made++
	return "read_file", fmt.Sprintf(`{"file_path":"/long.txt","offset":%d,"limit":40}`, p.made), p.made
}

// More lets the model make so many more calls.
func (p *Provider) More(steps int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.steps += steps
}

// Refusals returns the bodies of the errors that it has answered with.
func (p *Provider) Refusals() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.refusals
}

func tokensOf(body gjson.Result) int { return len(body.Raw) / 4 }

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

// Said is an error's body in OpenAI's form.
func Said(message string) string { return `{"error":{"message":` + quoted(message) + `}}` }

// chatReply streams the model's next step by Chat Completions, after a first delta with the given fields.
func (p *Provider) chatReply(body gjson.Result, first, idFormat string) http.HandlerFunc {
	last, reason := `"content":"done"`, "stop"
	if name, arguments, number := p.next(body); name != "" {
		id := fmt.Sprintf(idFormat, number)
		last = fmt.Sprintf(`"tool_calls":[{"index":0,"id":%q,"function":{"name":%q,"arguments":%s}}]`, id, name, quoted(arguments))
		reason = "tool_calls"
	}
	return Events(
		`{"choices":[{"delta":{`+first+`}}]}`,
		fmt.Sprintf(`{"choices":[{"delta":{%s},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":9}}`,
			last, reason, tokensOf(body)),
		"[DONE]")
}
