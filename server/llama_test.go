package server_test

import (
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
)

// startLlama starts llama.cpp's server on the model that WERKBANK_TEST_GGUF names, and returns its base URL.
func startLlama(t *testing.T) string {
	binary, model, port := localModelServer(t, "llama-server")
	output, exited := supervise(t, exec.Command(binary, "-m", model, "--host", "127.0.0.1", "--port", port,
		"-c", "32768", "-np", "1", "-n", "40", "-t", "1", "--jinja"))
	output.await(t, `server is listening on`, exited)
	return "http://127.0.0.1:" + port + "/v1"
}

// localModelServer finds a program, the model file for it and a free port, or skips the test.
func localModelServer(t *testing.T, program string) (binary, model, port string) {
	model = os.Getenv("WERKBANK_TEST_GGUF")
	if model == "" {
		t.Skip("WERKBANK_TEST_GGUF names no model file")
	}
	binary, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(program + " is not on PATH")
	}
	must(t, err)

	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port = strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	must(t, free.Close())
	return binary, model, port
}

func TestSecondTurnHitsLlamaCppsCache(t *testing.T) {
	p := startServer(t, nil, "--model-url", startLlama(t))
	id := p.NewConversation()
	p.Upload(id, "/uploads/lease.txt", "The notice period is 94 days.\n")
	for _, text := range []string{"Say hello.", "Say it again."} {
		frames := p.ask(id, text, "completed")
		if reply := last(ofType(frames, "message.assistant")); reply.Data.Text == "" || len(ofType(frames, "delta")) == 0 {
			t.Errorf("no text was streamed: %s", reply.Raw)
		}
	}
	var steps []*event.ModelCalled
	for _, e := range p.Events(id) {
		if call, ok := e.Data.(*event.ModelCalled); ok && call.Purpose == "step" {
			steps = append(steps, call)
			t.Logf("%+v", *call)
		}
	}
	// The first prompt is a prefix of the second, but for the end of the chat template.
	if first, second := steps[0], last(steps); first.InputTokens == 0 || first.OutputTokens == 0 || second.CachedTokens < first.InputTokens*9/10 {
		t.Errorf("the second turn should find the first in the cache: %+v, then %+v", *first, *second)
	}
}
