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
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
)

type keyed struct {
	key, tool string
	arguments map[string]string
}

// fanOut is a tool that makes its calls side by side, and reports how each went.
func fanOut(all ...keyed) Tool {
	run := func(ctx context.Context, env *tool.Env, _ struct{}) (tool.Result, error) {
		lines := make([]string, len(all))
		var group sync.WaitGroup
		for i, c := range all {
			group.Go(func() {
				output, err := env.Host.Call(ctx, c.key, c.tool, c.arguments)
				lines[i] = fmt.Sprint(c.key, ": ", output, " ", err)
			})
		}
		group.Wait()
		return tool.Result{Text: strings.Join(lines, "\n")}, nil
	}
	return Tool{tool.New(tool.Spec[struct{}]{Name: "fan_out", Repeatable: true, Run: run})}
}

// payments is a tool that cannot be repeated. It notes how long the durable log was at each payment.
type payments struct {
	mu   sync.Mutex
	made map[string][]int
}

func (p *payments) tool(store *harnesstest.Store, name string, traits tool.Traits) Tool {
	type input struct {
		To string `json:"to"`
	}
	return Tool{tool.New(tool.Spec[input]{Name: name, Traits: traits, Run: func(_ context.Context, _ *tool.Env, in input) (tool.Result, error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.made[in.To] = append(p.made[in.To], len(store.Events()))
		return tool.Result{Text: "paid " + in.To}, nil
	}})}
}

// nest opens a store whose model makes one call and then ends. A sub-agent answers with its task.
func nest(t *testing.T, store *harnesstest.Store, first step, nested ...keyed) (*fixture, *payments) {
	paid := &payments{made: map[string][]int{}}
	policy := func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		if description, _, _ := strings.Cut(request.Messages[0].Text, "\n"); request.Purpose == "subagent" {
			return say("did "+description)(ctx, request, emit)
		} else if len(resultsOf(request)) == 0 {
			return first(ctx, request, emit)
		}
		return say("Done.")(ctx, request, emit)
	}
	return openFixture(t, store, 200_000, policy, func(a *Agent) {
		a.Tools = []Tool{fanOut(nested...), paid.tool(store, "pay", tool.Traits{}), paid.tool(store, "pay_much", tool.Traits{NeedsApproval: true})}
	}), paid
}

func wantAllClosed(t *testing.T, f *fixture) {
	t.Helper()
	f.must(loop.Check(f.Replay))
	log := f.Events()
	wantEqual(t, len(dataOf[*event.ToolFinished](log)), len(dataOf[*event.ToolStarted](log)))
	wantEqual(t, len(dataOf[*event.SubagentFinished](log)), len(dataOf[*event.SubagentStarted](log)))
	wantEqual(t, len(dataOf[*event.InputAnswered](log)), len(dataOf[*event.InputRequested](log)))
}

func outcomeOf(f *fixture, name string) string {
	for _, finished := range dataOf[*event.ToolFinished](f.Events()) {
		if finished.Name == name {
			return finished.Output + finished.Error
		}
	}
	return ""
}

var (
	payAlder = keyed{"alder", "pay", map[string]string{"to": "Alder"}}
	payBirch = keyed{"birch", "pay_much", map[string]string{"to": "Birch"}}
	rowA     = keyed{"/a b.pdf", "task", map[string]string{"description": "row a"}}
	rowB     = keyed{"/b.pdf", "task", map[string]string{"description": "row b"}}
)

func TestANestedCallResumesAfterEveryCommitAndNeverRunsTwice(t *testing.T) {
	play := func(t *testing.T, store *harnesstest.Store) (*fixture, *payments) {
		f, paid := nest(t, store, call("fan_out"), payAlder, payAlder, rowA, rowB, payBirch, keyed{"typo", "pya", nil})
		if len(store.Events()) == 1 {
			f.send("Go.")
		}
		request := f.Await(0, "input.requested").Data.(*event.InputRequested).Request
		if len(dataOf[*event.InputAnswered](f.Events())) == 0 {
			f.do(loop.Command{Type: "answer", Request: request, Decision: "approve"})
		}
		f.end(0, event.Completed)
		wantAllClosed(t, f)
		wantEqual(t, len(dataOf[*event.ToolStarted](f.Events())), 6)
		wantEqual(t, len(dataOf[*event.SubagentStarted](f.Events())), 2)
		wantIn(t, outcomeOf(f, "fan_out"), "/a b.pdf: did row a", "/b.pdf: did row b", `"pya"`)
		return f, paid
	}
	whole, before := play(t, harnesstest.NewStore())
	wantIn(t, outcomeOf(whole, "fan_out"), "alder: paid Alder <nil>\nalder: paid Alder <nil>", "birch: paid Birch")
	wantEqual(t, len(before.made["Alder"]), 1)
	for _, cut := range whole.Commits() {
		t.Run(fmt.Sprint("after ", cut), func(t *testing.T) {
			f, after := play(t, whole.Cut(cut))
			for to, moments := range after.made {
				if len(moments) > 1 || before.made[to][0] <= cut {
					t.Errorf("%s was paid twice", to)
				}
			}
			report := outcomeOf(f, "fan_out")
			wantEqual(t, strings.Count(report, "paid ")+strings.Count(report, "outcome is unknown"), 3)
		})
	}
}

func TestNestedCallsBelowACellEndAfterEveryCommit(t *testing.T) {
	first := call("eval", "code", "await tools.fan_out({})")
	whole, paid := nest(t, harnesstest.NewStore(), first, rowA, rowB, payBirch)
	whole.ask("Go.")
	wantIn(t, whole.results()[0], "did row a", "did row b", "pay_much")
	wantEqual(t, len(paid.made), 0) // code waits for no approval, by way of another tool either
	for _, cut := range whole.Commits()[1:] {
		f, _ := nest(t, whole.Cut(cut), first, rowA, rowB, payBirch)
		if cut == 1 {
			f.send("Go.")
		}
		f.end(0, event.Completed)
		wantAllClosed(t, f)
		for _, finished := range dataOf[*event.SubagentFinished](f.Events()) {
			wantEqual(t, finished.Status, event.Completed)
		}
	}
}

func TestANestedCallThatIsNotAskedForAgainIsClosed(t *testing.T) {
	f, _ := nest(t, harnesstest.NewStore(), call("fan_out"), payBirch)
	f.send("Go.")
	suspended := f.Await(0, "run.suspended").Seq
	f, paid := nest(t, f.Cut(int(suspended)), call("fan_out"), payAlder)
	f.end(0, event.Completed)
	wantAllClosed(t, f)
	wantIn(t, outcomeOf(f, "pay_much"), "before this call began")
	wantEqual(t, len(paid.made["Birch"]), 0)
}

func TestCancelClosesNestedCalls(t *testing.T) {
	f, _ := nest(t, harnesstest.NewStore(), call("fan_out"), payBirch, rowA)
	f.send("Go.")
	f.Await(0, "input.requested")
	f.do(loop.Command{Type: "cancel"})
	f.end(0, event.Cancelled)
	wantAllClosed(t, f)
}

func TestAGuardrailSeesANestedCall(t *testing.T) {
	f, paid := nest(t, harnesstest.NewStore(), call("fan_out"), payAlder)
	definition, err := spec.Parse([]byte("guardrails: [{scope: tool, tools: [pay], rule: {regex: Alder}, action: block}]"))
	f.must(err)
	f.agent.Definition = definition
	f.ask("Go.")
	wantIn(t, f.results()[0], "guardrail")
	wantEqual(t, len(paid.made), 0)
}

func TestAPurgeReachesWhatANestedCallHasRead(t *testing.T) {
	f, _ := nest(t, harnesstest.NewStore(), call("fan_out"), keyed{"a", "read_file", map[string]string{"file_path": "/a.txt"}}, rowA)
	f.upload("/a.txt", "The fee is 4711.")
	f.ask("Go.")
	f.purge("/a.txt")
	blanked := dataOf[*event.EventsBlanked](f.Events())[0].Events
	holding := 0
	for _, e := range f.Events() {
		if finished, ok := e.Data.(*event.ToolFinished); ok && finished.Name != "task" {
			holding++
			wantEqual(t, slices.Contains(blanked, e.Seq), true)
		}
	}
	wantEqual(t, holding, 2)
}
