package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

// exitsWith runs the program to its end, and checks its exit status and that it printed part.
func (p *program) exitsWith(status int, part string) {
	p.t.Helper()
	p.launch()
	if got := p.Wait(); got != status || !strings.Contains(p.Output(), part) {
		p.t.Errorf("%v exited with %d, want %d and %q:\n%s", p.Args, got, status, part, p.Output())
	}
}

func TestStartUpSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	running := startServer(t, nil)
	several := servertest.NewModel(t)
	several.SetModels("small", "large")
	small := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data":[{"id":"m","meta":{"n_ctx":4096}}]}`)
	}))
	defer small.Close()
	file := filepath.Join(t.TempDir(), "werkbank.yaml")
	must(t, os.WriteFile(file, []byte("max-upload: 1MB\ncolour: x\n"), 0o600))
	for _, c := range []struct {
		args   []string
		status int
		part   string
	}{
		{[]string{"--help"}, 0, "serve"},
		{[]string{"serve", "--help"}, 0, "$WERKBANK_MODEL_URL"},
		{[]string{"--no-such-flag"}, 2, "--no-such-flag"},
		{[]string{"--config", file}, 2, `werkbank.yaml:2: unknown key "colour"`},
		{[]string{"--addr", strings.TrimPrefix(running.URL, "http://")}, 1, "choose another address with --addr"},
		{[]string{"--data", running.Data}, 1, "nother"},
		{[]string{"--data", file}, 1, file},
		{[]string{"--model-url", several.URL}, 1, "choose one with --model: large, small"},
		{[]string{"--model-url", small.URL + "/v1"}, 1, "4096 tokens is too small"},
	} {
		newProgram(t, c.args...).exitsWith(c.status, c.part)
	}
	running.NewConversation() // it has come to no harm
}

func TestHealthCommand(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil, "--public-url", "https://team.example/chat")
	probe := newProgram(t, "health")
	probe.Env = []string{"WERKBANK_ADDR=" + strings.Replace(p.URL, "http://127.0.0.1", "0.0.0.0", 1)}
	probe.exitsWith(0, "ok")
	p.Kill()
	probe.exitsWith(1, "no server answers")
}

func TestPlainCommandTakesAFileAndTheServersOnlyModel(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	model.SetModels("the-only-one")
	file := filepath.Join(t.TempDir(), "werkbank.yaml")
	must(t, os.WriteFile(file, []byte("model-url: "+model.URL+"\n"), 0o600))
	p := newProgram(t, "--config", file)
	p.Env = append(p.Env, "OPENAI_API_KEY=meant-for-openai", "ANTHROPIC_API_KEY=meant-for-anthropic")
	p.Start()
	p.ask(p.NewConversation(), "Hello.", "completed")
	if request := model.Steps()[0]; request.Model != "the-only-one" || strings.Contains(jsonText(request.Header), "meant-for") {
		t.Errorf("the request is for %q, with %v", request.Model, request.Header)
	}
}

func TestModelKeyIsSentAndNeverShown(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	model.RequireKey("sesame-0123")
	p := startServer(t, model, "--model-key", "sesame-0123")
	id := p.NewConversation()
	p.ask(id, "Hello.", "completed")
	model.RequireKey("another")
	if end := last(p.ask(id, "Hello.", "failed")); !strings.Contains(end.Data.Error, "key") {
		t.Errorf("got %s", end.Raw)
	}
	if shown := p.Output() + jsonText(p.Events(id)); strings.Contains(shown, "sesame-0123") {
		t.Errorf("the key is in:\n%s", shown)
	}
}
