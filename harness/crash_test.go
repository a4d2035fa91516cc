package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/outside"
	"github.com/werkbank/werkbank/harness/spec"
)

// outsideWorld notes each effect, with the length that the durable log had at that moment.
type outsideWorld struct {
	mu      sync.Mutex
	effects map[string][]int
}

// playOn runs a store's log to its end, approving what is asked. The model goes by the log alone, as it would after a restart.
func playOn(t *testing.T, store *harnesstest.Store, approved *spec.Definition, connections *outside.Client) (*fixture, *outsideWorld) {
	world := &outsideWorld{effects: map[string][]int{}}
	effect := NewTool("effect", "Has an effect.", func(_ context.Context, in struct {
		Name string `json:"name"`
	}) (string, error) {
		world.mu.Lock()
		defer world.mu.Unlock()
		world.effects[in.Name] = append(world.effects[in.Name], len(store.Events()))
		return "done", nil
	})
	long := func(n int) step {
		return reply(model.Reply{Text: strings.Repeat("A long finding. ", 500), Calls: []model.Call{use("write_file", "file_path", fmt.Sprint("/note", n), "content", "x")}})
	}
	main := []step{
		calls(use("effect", "name", "direct"), use("task", "description", "first")),
		call("eval", "code", `await tools.effect({name: "code"}); await tools.write_file({file_path: "/code.txt", content: "x"});
			await Promise.all(["second", "third"].map((description) => tools.task({description})))`),
		long(1), long(2), long(3), long(4), long(5), long(6),
		call("lookup", "name", "approved"), say("All done."),
	}
	f := openFixture(t, store, 16_000, func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		next := say("A summary.")
		if description, _, _ := strings.Cut(request.Messages[0].Text, "\n"); request.Purpose == "subagent" && len(resultsOf(request)) == 0 {
			next = call("effect", "name", description)
		} else if request.Purpose == "step" {
			next = main[len(dataOf[*event.AssistantMessage](slices.DeleteFunc(slices.Clone(store.Events()), func(e event.Event) bool { return e.Thread != event.Main })))]
		}
		return next(ctx, request, emit)
	}, func(a *Agent) { a.Definition, a.Connections, a.Tools = approved, connections, []Tool{effect} })
	if len(store.Events()) == 1 {
		f.send("Go.")
	}
	if request := f.Await(0, "input.requested").Data.(*event.InputRequested).Request; len(dataOf[*event.InputAnswered](f.Events())) == 0 {
		f.do(loop.Command{Type: "answer", Request: request, Decision: "approve"})
	}
	f.end(0, event.Completed)
	return f, world
}

func TestARunResumesAfterEveryCommitWithoutRepeatingAnEffect(t *testing.T) {
	template, service := designed(t, "{limits: {model_calls: 100}, tools: [{name: lookup, approval: true, LOOKUP}]}", "")
	definition, connections := template.agent.Definition, template.agent.Connections
	whole, before := playOn(t, harnesstest.NewStore(), definition, connections)
	events := whole.Events()
	wantEqual(t, len(before.effects), 5)
	wantEqual(t, slices.ContainsFunc(dataOf[*event.ContextCompacted](events), func(c *event.ContextCompacted) bool { return c.Stage == "summary" }), true)
	released := 1 + slices.IndexFunc(events, func(e event.Event) bool { return e.Type() == "tool.released" })

	for _, cut := range whole.Commits() {
		t.Run(fmt.Sprint("after ", cut), func(t *testing.T) {
			approvedCalls := strings.Count(service.calls(), "approved")
			f, after := playOn(t, whole.Cut(cut), definition, connections)
			for name, moments := range after.effects {
				if len(moments) > 1 || before.effects[name][0] <= cut {
					t.Errorf("the effect %s happened twice", name)
				}
			}
			wantEqual(t, strings.Count(service.calls(), "approved") == approvedCalls, cut >= released)
			f.must(loop.Check(f.Replay))
			log := f.Events()
			wantEqual(t, len(dataOf[*event.ToolFinished](log)), len(dataOf[*event.ToolStarted](log)))
			wantEqual(t, len(dataOf[*event.SubagentFinished](log)), len(dataOf[*event.SubagentStarted](log)))
			wantEqual(t, len(dataOf[*event.ModelCalled](log)), len(dataOf[*event.ModelStarted](log)))
			wantEqual(t, len(dataOf[*event.RunFinished](log)), 1)
			wantEqual(t, f.Content("/note6"), "x")
		})
	}
}
