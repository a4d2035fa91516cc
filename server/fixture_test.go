package server_test

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server"
	"github.com/werkbank/werkbank/server/servertest"
)

const (
	ownerToken = "test-token-0123456789abcdef"
	// patience bounds every wait, so that a hang fails with the server's output. Nothing is timed by it.
	patience = 60 * time.Second
	asServer = "TEST_BINARY_IS_WERKBANK"
)

// TestMain lets the test binary stand in for the program.
func TestMain(m *testing.M) {
	if os.Getenv(asServer) == "" {
		os.Exit(m.Run())
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // ends if the tests die, so that no server outlives them
		os.Exit(1)
	}()
	if len(os.Args) == 3 && os.Args[1] == "nats" {
		serveNATS(os.Args[2])
	}
	if path := os.Getenv("CPU_PROFILE"); path != "" { // the kills that end most servers leave no time to write it
		profile, _ := os.Create(path)
		_ = pprof.StartCPUProfile(profile)
		length, _ := time.ParseDuration(os.Getenv("CPU_PROFILE_TIME"))
		time.AfterFunc(length, pprof.StopCPUProfile)
	}
	os.Exit(server.Main(os.Args[1:]))
}

// program is the real server in a child process: this binary, or WERKBANK_BINARY if that is set.
type program struct {
	t    testing.TB
	Args []string // for the next Start; --addr and --data go by the environment, so flags here override them
	Env  []string // for the next Start
	Data string   // the data folder
	URL  string   // http://127.0.0.1:PORT, the same after a restart
	Base string   // the prefix under which Do and API find the routes; set it along with --public-url

	// Front, if set, is the URL of a proxy that browsers go through.
	Front string

	token  string // for Do and sockets, if it is not the owner's
	cmd    *exec.Cmd
	output *transcript
	exited chan struct{}
}

// startServer starts a server with ownerToken. With a nil model it has none set up.
func startServer(t testing.TB, model *servertest.Model, flags ...string) *program {
	t.Helper()
	p := newProgram(t, "serve")
	if model != nil {
		p.Args = append(p.Args, "--model-url", model.URL, "--model", servertest.ModelName)
	}
	p.Args = append(p.Args, flags...)
	p.Start()
	return p
}

// newProgram prepares a server without starting it.
func newProgram(t testing.TB, args ...string) *program {
	return &program{t: t, Args: args, Env: []string{"WERKBANK_TOKEN=" + ownerToken}, Data: t.TempDir()}
}

// Start starts the server, or starts it again on the same port and folder, and waits until it is ready.
func (p *program) Start() {
	p.t.Helper()
	p.launch()
	p.URL = p.Await(`listening on (http://\S+)\n`)
}

func (p *program) launch() {
	p.t.Helper()
	self, err := os.Executable()
	must(p.t, err)
	cmd := exec.Command(cmp.Or(os.Getenv("WERKBANK_BINARY"), self), p.Args...)
	// The developer's own keys and settings must not reach the server.
	cmd.Env = slices.DeleteFunc(os.Environ(), regexp.MustCompile(`^(WERKBANK|OPENAI|ANTHROPIC)_`).MatchString)
	addr := cmp.Or(strings.TrimPrefix(p.URL, "http://"), "127.0.0.1:0")
	cmd.Env = append(cmd.Env, asServer+"=1", "WERKBANK_ADDR="+addr, "WERKBANK_DATA="+p.Data)
	cmd.Env = append(cmd.Env, p.Env...)
	_, err = cmd.StdinPipe()
	must(p.t, err)
	p.cmd = cmd
	p.output, p.exited = supervise(p.t, cmd)
}

// supervise starts cmd and kills it when the test ends.
func supervise(t testing.TB, cmd *exec.Cmd) (output *transcript, exited chan struct{}) {
	t.Helper()
	output, exited = &transcript{grew: make(chan struct{}, 1)}, make(chan struct{})
	cmd.Stdout, cmd.Stderr = output, output
	must(t, cmd.Start())
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-exited
		if said := output.String(); strings.Contains(said, "DATA RACE") || strings.Contains(said, "panic") {
			t.Errorf("the program raced or panicked:\n%s", said)
		} else if t.Failed() {
			t.Logf("the program said:\n%s", said)
		}
	})
	return output, exited
}

// Await waits for the server to print something that matches pattern, and returns the last group.
func (p *program) Await(pattern string) string {
	p.t.Helper()
	return p.output.await(p.t, pattern, p.exited)
}

// Output is what the server has printed since its last start.
func (p *program) Output() string { return p.output.String() }

// Kill ends the server without warning.
func (p *program) Kill() {
	p.t.Helper()
	must(p.t, p.cmd.Process.Kill())
	p.Wait()
}

// Wait waits for the program to end and returns its exit status.
func (p *program) Wait() int {
	p.t.Helper()
	receive(p.t, p.exited, "the program to end")
	return p.cmd.ProcessState.ExitCode()
}

// SignInLink is the address that signs a browser in.
func (p *program) SignInLink() string { return p.site() + "/?token=" + ownerToken }

func (p *program) site() string { return cmp.Or(p.Front, p.URL) + p.Base }

type response struct {
	Status int
	Header http.Header
	Body   string
}

var plainClient = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true}, // a kept connection would not survive a restart
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       patience,
}

// Do sends a request as the owner, to a path below Base. The header is names and values in turn; an empty value removes one.
func (p *program) Do(method, path, body string, header ...string) response {
	p.t.Helper()
	request, err := http.NewRequest(method, p.URL+p.Base+path, strings.NewReader(body))
	must(p.t, err)
	request.Header = p.header(header...)
	request.Host = request.Header.Get("Host")
	answer, err := plainClient.Do(request)
	must(p.t, err)
	defer answer.Body.Close()
	if answer.StatusCode == http.StatusSwitchingProtocols { // its body is the socket
		return response{answer.StatusCode, answer.Header, ""}
	}
	raw, err := io.ReadAll(answer.Body)
	must(p.t, err)
	return response{answer.StatusCode, answer.Header, string(raw)}
}

func (p *program) header(changes ...string) http.Header {
	header := http.Header{"Authorization": {"Bearer " + cmp.Or(p.token, ownerToken)}}
	for pair := range slices.Chunk(changes, 2) {
		header.Set(pair[0], pair[1])
		if pair[1] == "" {
			header.Del(pair[0])
		}
	}
	return header
}

// API calls a route below /api/v1, which must succeed, and decodes the answer into out unless that is nil.
func (p *program) API(method, path, body string, out any) {
	p.t.Helper()
	answer := p.Do(method, "/api/v1"+path, body)
	if answer.Status >= 300 {
		p.t.Fatalf("%s %s answered %d: %s", method, path, answer.Status, answer.Body)
	}
	if out != nil {
		must(p.t, json.Unmarshal([]byte(answer.Body), out))
	}
}

// NewConversation creates a conversation and returns its id.
func (p *program) NewConversation() string {
	p.t.Helper()
	var created struct{ ID string }
	p.API("POST", "/conversations", "", &created)
	return created.ID
}

// Upload puts a file into a conversation's workspace.
func (p *program) Upload(id, path, content string) {
	p.t.Helper()
	p.API("PUT", "/conversations/"+id+"/files"+(&url.URL{Path: path}).EscapedPath(), content, nil)
}

// Events is a conversation's whole log.
func (p *program) Events(id string) []event.Event {
	p.t.Helper()
	var events []event.Event
	for _, raw := range p.rawEvents(id) {
		var event event.Event
		must(p.t, json.Unmarshal(raw, &event))
		events = append(events, event)
	}
	return events
}

func (p *program) rawEvents(id string) (events []json.RawMessage) {
	p.t.Helper()
	for {
		var page struct{ Events []json.RawMessage }
		p.API("GET", "/conversations/"+id+"/events?after="+jsonText(len(events)), "", &page)
		if len(page.Events) == 0 {
			return events
		}
		events = append(events, page.Events...)
	}
}

// transcript is a child's output, which can be waited on.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
	grew chan struct{}
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.grew <- struct{}{}:
	default:
	}
	return s.text.Write(p)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (s *transcript) await(t testing.TB, pattern string, exited <-chan struct{}) string {
	t.Helper()
	wanted, ctx := regexp.MustCompile(pattern), patient(t)
	for over := false; ; {
		if found := wanted.FindStringSubmatch(s.String()); found != nil {
			return found[len(found)-1]
		}
		if over {
			t.Fatalf("the program never printed %s", pattern)
		}
		select {
		case <-s.grew:
		case <-exited:
			over = true
		case <-ctx.Done():
			over = true
		}
	}
}

// patient is a context that ends with the test, or when patience runs out.
func patient(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// receive waits for a value from channel, or for it to be closed.
func receive[T any](t testing.TB, channel <-chan T, what string) (value T) {
	t.Helper()
	select {
	case value = <-channel:
	case <-patient(t).Done():
		t.Fatalf("gave up waiting for %s", what)
	}
	return value
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func jsonText(value any) string {
	raw, _ := json.Marshal(value)
	return string(raw)
}
