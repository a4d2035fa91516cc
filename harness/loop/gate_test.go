package loop

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// caller calls the tool "probe" n times in its first reply, and then answers with the results.
type caller struct{ n int }

func (caller) List(context.Context) ([]model.Info, error) { return nil, nil }

func (c caller) Complete(_ context.Context, request *model.Request, _ func(model.Piece)) (*model.Reply, error) {
	reply := &model.Reply{}
	for _, message := range request.Messages {
		if message.Role == model.Result {
			reply.Text += message.Text
		}
	}
	for len(request.Messages) == 1 && len(reply.Calls) < c.n {
		reply.Calls = append(reply.Calls, model.Call{Name: "probe"})
	}
	return reply, nil
}

func open(t *testing.T, store *harnesstest.Store, calls int, run func(context.Context, *tool.Env) (tool.Result, error)) *Runner {
	t.Helper()
	probe := tool.New(tool.Spec[struct{}]{Name: "probe", Run: func(ctx context.Context, env *tool.Env, _ struct{}) (tool.Result, error) {
		return run(ctx, env)
	}})
	agent := &Agent{
		Model: &Model{
			Client: caller{calls}, Window: func(context.Context) int { return 100_000 }, Cost: func(model.Usage) float64 { return 0 },
			Queue: &model.Queue{},
		},
		Prompt: func(json.RawMessage) string { return "" }, Limits: spec.Limits{ModelCalls: 10},
		Tools: func(context.Context, json.RawMessage) (*tool.Set, error) { return tool.NewSet(probe), nil },
	}
	r, err := Open(Config{Log: store, Files: store, Logger: slog.Default(), Agent: func(AgentRef) (*Agent, error) { return agent, nil }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func do(t *testing.T, r *Runner, commandType string) {
	t.Helper()
	if err := r.Do("owner", Command{Type: commandType, Text: "Go."}); err != nil {
		t.Fatal(err)
	}
}

// answer waits for a run's end and returns its last reply.
func answer(store *harnesstest.Store, after uint64) string {
	end := store.Await(after, "run.finished").Seq
	return store.Events()[end-2].Data.(*event.AssistantMessage).Text
}

func TestACallCutOffByACrashIsNotRunAgain(t *testing.T) {
	store, crashed := harnesstest.NewStore(), make(chan *harnesstest.Store, 1)
	var runs atomic.Int32
	probe := func(context.Context, *tool.Env) (tool.Result, error) {
		if runs.Add(1) == 1 {
			crashed <- store.Cut(len(store.Events()))
		}
		return tool.Result{Text: "paid"}, nil
	}
	do(t, open(t, store, 1, probe), "send")
	restarted := <-crashed
	open(t, restarted, 1, probe)
	if got := answer(restarted, 0); !strings.Contains(got, "outcome is unknown") || runs.Load() != 1 {
		t.Errorf("after %d runs the model was told %q", runs.Load(), got)
	}
}

func TestCallsRunSideBySide(t *testing.T) {
	var all sync.WaitGroup
	all.Add(3)
	store := harnesstest.NewStore()
	do(t, open(t, store, 3, func(context.Context, *tool.Env) (tool.Result, error) {
		all.Done()
		all.Wait()
		return tool.Result{Text: "met "}, nil
	}), "send")
	if got := answer(store, 0); got != "met met met " {
		t.Errorf("got %q", got)
	}
}

func TestCancelGivesEveryCallAnOutcome(t *testing.T) {
	store := harnesstest.NewStore()
	r := open(t, store, 2, func(ctx context.Context, _ *tool.Env) (tool.Result, error) {
		<-ctx.Done()
		return tool.Result{Text: "too late"}, nil
	})
	do(t, r, "send")
	store.Await(0, "tool.started")
	do(t, r, "cancel")
	cancelled := store.Await(0, "run.finished").Seq
	do(t, r, "send")
	if got := answer(store, cancelled); strings.Count(got, "was stopped") != 2 || strings.Contains(got, "too late") {
		t.Errorf("the model was told %q", got)
	}
}

func TestAChangeDuringACallMakesItRunAgain(t *testing.T) {
	store := harnesstest.NewStore()
	var r *Runner
	r = open(t, store, 1, func(_ context.Context, env *tool.Env) (tool.Result, error) {
		basis, found, err := workspace.Lookup(env.Files, "/f")
		seen := store.Content("/f")
		if !found {
			upload, _ := workspace.Stage(store, "/f", strings.NewReader("uploaded"))
			err = r.Record("owner", &event.FileChanged{File: upload})
		}
		file, _ := workspace.Stage(store, "/f", strings.NewReader(seen+", edited"))
		return tool.Result{Effects: []event.Data{&event.FileChanged{File: file}}, Basis: &basis}, err
	})
	do(t, r, "send")
	answer(store, 0)
	if got := store.Content("/f"); got != "uploaded, edited" {
		t.Errorf("the file is %q", got)
	}
}
