package harness

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/spec"
)

func limited(limits spec.Limits) func(*Agent) {
	return func(a *Agent) {
		a.Definition, a.Model.prices = &spec.Definition{Limits: limits}, Prices{Input: 1000, Output: 1000}
	}
}

// endless never finishes: eight sub-agents, which all keep listing. Its provider counts twice what we estimate.
func endless(billed *atomic.Int64) step {
	var n atomic.Int64
	return func(_ context.Context, request *model.Request, _ func(model.Piece)) (*model.Reply, error) {
		time.Sleep(time.Second) // so that the calls overlap
		reply := &model.Reply{Calls: []model.Call{use("glob", "pattern", fmt.Sprint("/", n.Add(1)))}, Usage: model.Usage{Input: 2 * model.RequestTokens(request), Output: 50}}
		for i := 0; i < 8 && request.Purpose == "step"; i++ {
			reply.Calls = append(reply.Calls, use("task", "description", fmt.Sprint("part ", n.Add(1))))
		}
		billed.Add(int64(reply.Usage.Input + reply.Usage.Output))
		return reply, nil
	}
}

func TestBudgetsHoldForSubagentsSideBySide(t *testing.T) {
	for limit, limits := range map[string]spec.Limits{"model_calls": {ModelCalls: 30}, "tokens": {Tokens: 200_000}, "cost": {Cost: 200}} {
		synctest.Test(t, func(t *testing.T) {
			var billed atomic.Int64
			f := openFixture(t, harnesstest.NewStore(), 200_000, endless(&billed), limited(limits))
			wantEqual(t, f.end(f.send("Go."), event.Failed).Limit, limit)
			if limit == "model_calls" {
				wantEqual(t, len(f.sent()), 30)
			} else if spent := billed.Load(); spent > 200_000 || spent < 180_000 {
				t.Errorf("with a limit on %s, %d tokens of 200,000 were spent", limit, spent)
			}
			wantEqual(t, len(dataOf[*event.AssistantMessage](f.Events())), len(f.sent())) // no reply that was paid for is lost
			wantIn(t, textOf(f.lastRequest()), "near the end of its budget")
			wantNotIn(t, textOf(f.sent()[0]), "budget")
		})
	}
}

func TestAStoppedRunKeepsItsWorkAndGoesOn(t *testing.T) {
	f := openFixture(t, harnesstest.NewStore(), 200_000, inOrder(
		call("write_file", "file_path", "/draft.md", "content", "half"), call("ls", "path", "/"), call("read_file", "file_path", "/draft.md"),
	), limited(spec.Limits{ModelCalls: 2}))
	wantIn(t, f.end(f.send("Go."), event.Failed).Error, "limit of 2 model calls")
	f.ask("Go on.")
	wantIn(t, f.results()[2], "half")
}

func TestACallThatACrashCutsOffStillCounts(t *testing.T) {
	reached := make(chan struct{}, 1)
	f := openFixture(t, harnesstest.NewStore(), 200_000, hold("Thinking", reached, nil), limited(spec.Limits{ModelCalls: 3}))
	f.send("Go.")
	for range 3 {
		<-reached
		crashed := f.Cut(int(f.last()))
		f.close()
		f = openFixture(t, crashed, 200_000, f.policy, limited(spec.Limits{ModelCalls: 3}))
	}
	wantEqual(t, f.end(0, event.Failed).Limit, "model_calls")
	wantEqual(t, len(f.sent()), 0)
	wantEqual(t, len(dataOf[*event.ModelCalled](f.Events())), 3)
}

func TestAReplyThatOutgrowsTheBudgetIsCutOff(t *testing.T) {
	var written int
	f := openFixture(t, harnesstest.NewStore(), 200_000, func(ctx context.Context, _ *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		for ; ctx.Err() == nil && written < 1e6; written += 100 {
			emit(model.Piece{Text: strings.Repeat("word ", 20)})
		}
		return nil, ctx.Err()
	}, limited(spec.Limits{Tokens: 10_000}))
	wantEqual(t, f.end(f.send("Go."), event.Failed).Limit, "tokens")
	if written > 30_000 {
		t.Errorf("%d bytes were let through", written)
	}
	wantEqual(t, len(dataOf[*event.AssistantMessage](f.Events())[0].Text), written)
}

func TestAProviderThatCountsNothingIsHeldToEstimates(t *testing.T) {
	var n int
	f := openFixture(t, harnesstest.NewStore(), 200_000, func(ctx context.Context, r *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		n++
		return call("glob", "pattern", fmt.Sprint("/", n))(ctx, r, emit)
	}, limited(spec.Limits{Tokens: 20_000}))
	wantEqual(t, f.end(f.send("Go."), event.Failed).Limit, "tokens")
	wantEqual(t, dataOf[*event.ModelCalled](f.Events())[0].InputTokens, 0)
}

func TestMinutesLeaveOutWaitsAndEndASilentCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		minute := func(next step) step {
			return func(ctx context.Context, r *model.Request, emit func(model.Piece)) (*model.Reply, error) {
				time.Sleep(time.Minute)
				return next(ctx, r, emit)
			}
		}
		reached := make(chan struct{}, 2)
		policy := inOrder(minute(call("ask_user", "question", "Go on?")), minute(call("ls", "path", "/")), hold("", reached, nil), hold("", reached, nil))
		f := openFixture(t, harnesstest.NewStore(), 200_000, policy, limited(spec.Limits{Minutes: 5}))
		f.send("Go.")
		f.Await(0, "run.suspended")
		time.Sleep(time.Hour)
		f.answer("Yes.")
		<-reached
		f.close()
		time.Sleep(time.Hour) // the server is down
		began := time.Now()
		f = openFixture(t, f.Cut(int(f.last())), 200_000, policy, limited(spec.Limits{Minutes: 5}))
		wantEqual(t, f.end(0, event.Failed).Limit, "minutes")
		wantEqual(t, time.Since(began).Round(time.Second), 3*time.Minute)
	})
}

func TestALongReplyLeavesRoomForTheLastWord(t *testing.T) {
	long := reply(model.Reply{Calls: []model.Call{use("ls", "path", "/")}, Usage: model.Usage{Input: 3000, Output: 10_000}})
	f := openFixture(t, harnesstest.NewStore(), 200_000, inOrder(long), limited(spec.Limits{Tokens: 20_000}))
	wantEqual(t, f.end(f.send("Go."), event.Completed).Warned, "tokens")
}

func TestASpentRunNeitherWaitsForAPersonNorStartsMoreSubagents(t *testing.T) {
	var n atomic.Int64
	policy := func(description string, _ []string) step {
		if description == "ask" {
			return call("ask_user", "question", "Which?")
		}
		return call("glob", "pattern", fmt.Sprint("/", n.Add(1)))
	}
	for _, first := range []step{
		calls(use("task", "description", "ask"), use("task", "description", "work")),
		call("eval", "code", `for (;;) await tools.task({description: "work"}).catch(() => {})`),
	} {
		f := openFixture(t, harnesstest.NewStore(), 200_000, byTask(policy, first), limited(spec.Limits{ModelCalls: 10}))
		wantEqual(t, f.end(f.send("Go."), event.Failed).Limit, "model_calls")
		if f.last() > 100 {
			t.Errorf("it took %d events to stop", f.last())
		}
	}
}
