package server_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
)

const modelfile = `FROM %s
PARAMETER num_predict 3
PARAMETER num_thread 1
TEMPLATE """{{ json .Tools }}{{ range .Messages }}<{{ .Role }}>{{ .Content }}` +
	`{{ range .ToolCalls }}<tool_call>{"name":"{{ .Function.Name }}","arguments":{{ .Function.Arguments }}}</tool_call>{{ end }}{{ end }}<assistant>"""
`

// startOllama starts Ollama's server, with the file that WERKBANK_TEST_GGUF names as the model "tiny", and returns its root.
func startOllama(t *testing.T) string {
	binary, model, port := localModelServer(t, "ollama")
	home := t.TempDir()
	command := func(arguments ...string) *exec.Cmd {
		cmd := exec.Command(binary, arguments...)
		cmd.Dir, cmd.Env = home, append(os.Environ(), "HOME="+home, "OLLAMA_HOST=127.0.0.1:"+port, "OLLAMA_NO_CLOUD=1")
		return cmd
	}
	output, exited := supervise(t, command("serve"))
	output.await(t, `Listening on`, exited)
	must(t, os.WriteFile(filepath.Join(home, "Modelfile"), fmt.Appendf(nil, modelfile, model), 0o600))
	if said, err := command("create", "tiny").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	t.Cleanup(func() { _ = command("stop", "tiny").Run() }) // its runner would outlive a killed server
	return "http://127.0.0.1:" + port
}

func TestOllamaGetsTheWholePromptInALargerWindow(t *testing.T) {
	root := startOllama(t)
	p := startServer(t, nil, "--model-url", root+"/v1", "--model", "tiny")
	id := p.NewConversation()
	ws := p.connect(id, "")
	ws.send("Say hello.")
	ws.until("message.assistant")

	for _, e := range p.Events(id) {
		// The model takes a byte for a token, so the tools alone are past Ollama's default of 4,096.
		if call, ok := e.Data.(*event.ModelCalled); ok && call.Purpose == "step" && (call.InputTokens < 6000 || call.Window != 32_768) {
			t.Errorf("got %+v", *call)
		}
	}
	loaded, err := http.Get(root + "/api/ps")
	must(t, err)
	defer loaded.Body.Close()
	if body := bodyOf(t, loaded); !strings.Contains(body, `"context_length":32768`) {
		t.Errorf("Ollama has loaded %s", body)
	}
}
