package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/sandbox"
	"github.com/werkbank/werkbank/harness/workspace"
)

// step answers one request.
type step func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error)

func reply(r model.Reply) step {
	return func(context.Context, *model.Request, func(model.Piece)) (*model.Reply, error) { return &r, nil }
}

func say(text string) step { return reply(model.Reply{Text: text}) }

// use makes a call from pairs of argument names and values.
func use(tool string, pairs ...any) model.Call {
	arguments := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		arguments[pair[0].(string)] = pair[1]
	}
	raw, _ := json.Marshal(arguments)
	return model.Call{Name: tool, Arguments: string(raw)}
}

func calls(all ...model.Call) step        { return reply(model.Reply{Calls: all}) }
func call(tool string, pairs ...any) step { return calls(use(tool, pairs...)) }

// hold streams text, reports that on reached, and then waits for release or for the run's end.
func hold(text string, reached chan<- struct{}, release <-chan struct{}) step {
	return func(ctx context.Context, _ *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		emit(model.Piece{Text: text})
		reached <- struct{}{}
		select {
		case <-release:
			return &model.Reply{Text: text}, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// inOrder plays steps, and then says "done".
func inOrder(steps ...step) step {
	var mu sync.Mutex
	return func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		mu.Lock()
		next := say("done")
		if len(steps) > 0 {
			next, steps = steps[0], steps[1:]
		}
		mu.Unlock()
		return next(ctx, request, emit)
	}
}

// byTask plays the main thread's steps in order, and answers each sub-agent with what sub makes of its description and results.
func byTask(sub func(description string, results []string) step, main ...step) step {
	steps := inOrder(main...)
	return func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		if request.Purpose == "step" {
			return steps(ctx, request, emit)
		}
		description, _, _ := strings.Cut(request.Messages[0].Text, "\n")
		return sub(description, resultsOf(request))(ctx, request, emit)
	}
}

func fail(message string) step {
	return func(context.Context, *model.Request, func(model.Piece)) (*model.Reply, error) {
		return nil, &model.Error{Message: message}
	}
}

// fixture is a Runner on a store in memory, with a model that fails the test if a call is parted from its result.
type fixture struct {
	*testing.T
	*harnesstest.Store
	runner  *loop.Runner
	sandbox *Sandbox
	close   func()
	agent   *Agent
	policy  step

	mu       sync.Mutex
	requests []*model.Request
}

func newFixture(t *testing.T, steps ...step) *fixture {
	return openFixture(t, harnesstest.NewStore(), 200_000, inOrder(steps...))
}

func openFixture(t *testing.T, store *harnesstest.Store, window int, policy step, settings ...func(*Agent)) *fixture {
	t.Helper()
	return openFixtureWith(t, document.Programs{}, store, window, policy, settings...)
}

func openFixtureWith(
	t *testing.T, programs document.Programs, store *harnesstest.Store, window int, policy step, settings ...func(*Agent),
) *fixture {
	t.Helper()
	f := &fixture{T: t, Store: store, policy: policy, sandbox: NewSandbox(SandboxLimits{Cell: sandbox.Limits{Calls: 3000}}, programs)}
	t.Cleanup(f.sandbox.Close)
	f.agent = &Agent{Model: &Model{client: fixtureModel{f}, name: "scripted", window: window}}
	for _, set := range settings {
		set(f.agent)
	}
	runner, err := f.sandbox.OpenRunner(loop.Config{
		Conversation: "c", Log: store, Files: store, Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}, func(loop.AgentRef) (*Agent, error) { return f.agent, nil })
	if err != nil {
		t.Fatal(err)
	}
	f.runner, f.close = runner, sync.OnceFunc(func() { _ = runner.Close() })
	t.Cleanup(f.close)
	return f
}

type fixtureModel struct{ *fixture }

func (fixtureModel) List(context.Context) ([]model.Info, error) { return nil, nil }

func (m fixtureModel) Complete(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
	if fault := pairingFault(request.Messages); fault != "" {
		m.Errorf("a request is not well paired: %s", fault)
	}
	m.mu.Lock()
	m.requests = append(m.requests, request)
	m.mu.Unlock()
	return m.policy(ctx, request, emit)
}

func pairingFault(messages []*model.Message) string {
	var open []model.Call
	for i, message := range messages {
		switch {
		case message.Role == model.Result && (len(open) == 0 || open[0].ID != message.CallID):
			return fmt.Sprintf("message %d answers no call", i)
		case message.Role == model.Result:
			open = open[1:]
		case len(open) > 0:
			return fmt.Sprintf("message %d comes before a result", i)
		case i == 0 && message.Role != model.User, i > 0 && message.Role == messages[i-1].Role:
			return fmt.Sprintf("message %d is out of turn", i)
		default:
			open = message.Calls
		}
	}
	if len(open) > 0 || len(messages) == 0 || messages[len(messages)-1].Role == model.Assistant {
		return "the last message asks for nothing"
	}
	return ""
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) upload(path, content string) {
	f.Helper()
	file, err := workspace.StageUpload(f.Store, path, strings.NewReader(content), "")
	f.must(err)
	f.must(f.runner.Record("owner", &event.FileChanged{File: file}))
}

func (f *fixture) last() uint64 { return uint64(len(f.Events())) }

// do carries out a command and returns the last event before it.
func (f *fixture) do(command loop.Command) uint64 {
	f.Helper()
	before := f.last()
	command.ID = fmt.Sprint("c", before)
	f.must(f.runner.Do("owner", command))
	return before
}

func (f *fixture) send(text string) uint64 {
	f.Helper()
	return f.do(loop.Command{Type: "send", Text: text})
}

// end waits for the first run that ends after an event, and checks how it ended.
func (f *fixture) end(after uint64, status string) *event.RunFinished {
	f.Helper()
	finished := f.Await(after, "run.finished").Data.(*event.RunFinished)
	if finished.Status != status {
		f.Fatalf("the run ended as %+v, want %s", finished, status)
	}
	return finished
}

func (f *fixture) ask(text string) {
	f.Helper()
	f.end(f.send(text), event.Completed)
}

func (f *fixture) sent() []*model.Request {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.requests)
}

func (f *fixture) lastRequest() *model.Request { return f.sent()[len(f.sent())-1] }

// results are those in the last request, as the model saw them.
func (f *fixture) results() (texts []string) { return resultsOf(f.lastRequest()) }

func resultsOf(request *model.Request) (texts []string) {
	for _, message := range request.Messages {
		if message.Role == model.Result {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

func textOf(request *model.Request) string {
	var all strings.Builder
	for _, message := range request.Messages {
		all.WriteString(message.Text + "\n")
	}
	return all.String()
}

func dataOf[T event.Data](events []event.Event) (all []T) {
	for _, e := range events {
		if data, ok := e.Data.(T); ok {
			all = append(all, data)
		}
	}
	return all
}

func wantIn(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%.600q lacks %q", got, part)
		}
	}
}

func wantNotIn(t testing.TB, got, part string) {
	t.Helper()
	if strings.Contains(got, part) {
		t.Errorf("%.600q holds %q", got, part)
	}
}

func wantEqual[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// restart returns the fixture that a crash at this moment and a new start would give.
func (f *fixture) restart() *fixture {
	f.close()
	return openFixture(f.T, f.Cut(int(f.last())), f.agent.Model.window, f.policy, func(a *Agent) {
		a.Definition, a.Connections = f.agent.Definition, f.agent.Connections
	})
}

// answer responds to the first question.
func (f *fixture) answer(text string) {
	f.Helper()
	f.do(loop.Command{Type: "answer", Request: f.Await(0, "input.requested").Data.(*event.InputRequested).Request, Decision: "respond", Text: text})
}
