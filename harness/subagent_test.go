package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
)

func task(description string, more ...any) model.Call {
	return use("task", append([]any{"description", description}, more...)...)
}

func TestASubagentFindsTheUploadAndReturnsOnlyItsSummary(t *testing.T) {
	f := newFixture(t)
	f.policy = byTask(func(_ string, results []string) step {
		if len(results) == 0 {
			return call("read_file", "file_path", "/uploads/lease.txt")
		}
		return say(fmt.Sprint("found: ", strings.Contains(results[0], "bulky")))
	}, calls(task("How long is the notice period?")))
	f.upload("/uploads/lease.txt", "bulky")
	f.ask("parent-only")
	first := f.sent()[1]
	wantEqual(t, first.Purpose, "subagent")
	wantIn(t, textOf(first), "/uploads/lease.txt")
	wantNotIn(t, textOf(first), "parent-only")
	wantEqual(t, f.results()[0], "found: true")
	wantNotIn(t, textOf(f.lastRequest()), "bulky")
}

func TestNestedSubagentsKeepToTheLimitsWithoutDeadlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var working, most atomic.Int32
		f := newFixture(t)
		f.policy = byTask(func(description string, results []string) step {
			most.Store(max(most.Load(), working.Add(1)))
			defer working.Add(-1)
			time.Sleep(time.Second)
			switch {
			case len(results) > 0:
				return say(strings.Join(results, "+"))
			case description == "top":
				return calls(task("leaf"), task("leaf"))
			}
			return calls(task("too deep"))
		}, calls(slices.Repeat([]model.Call{task("top")}, 20)...))
		f.ask("Go.")
		wantEqual(t, most.Load() <= 8 && most.Load() > 1, true)
		wantEqual(t, len(dataOf[*event.SubagentFinished](f.Events())), 60)
		wantEqual(t, strings.Count(textOf(f.lastRequest()), `There is no tool "task"`), 40)
	})
}

func TestAFailingSubagentSparesItsSiblings(t *testing.T) {
	f := newFixture(t)
	f.policy = byTask(func(description string, _ []string) step {
		if description == "bad" {
			return fail("The key is wrong.")
		}
		return say("fine")
	}, calls(task("bad"), task("good"), task("odd", "subagent_type", "lawyer")))
	f.ask("Go.")
	wantEqual(t, fmt.Sprint(f.results()[:2]), "[Error: The sub-agent failed: The key is wrong. fine]")
	wantIn(t, f.results()[2], "Use general-purpose")
}

func TestASubagentsValueMustSatisfyItsSchema(t *testing.T) {
	days := map[string]any{"type": "object", "required": []string{"days"}, "properties": map[string]any{"days": map[string]any{"type": "integer"}}}
	learner := inOrder(say("Ninety days."), say(`{"days": "90"}`), say("Here it is:\n```json\n{\"days\": 90}\n```"))
	f := newFixture(t)
	f.policy = byTask(func(description string, _ []string) step {
		if description == "learner" {
			return learner
		}
		return say("no")
	}, calls(task("learner", "schema", days), task("stubborn", "schema", days), task("x", "schema", map[string]any{"$ref": "file:///etc/hostname"})))
	f.ask("Go.")
	results := f.results()
	wantEqual(t, results[0], `{"days": 90}`)
	wantIn(t, results[1], "After 4 tries")
	wantIn(t, results[2], "not a valid JSON Schema")
	wantIn(t, fmt.Sprint(dataOf[*event.ReplyRejected](f.Events())[0]), "not valid JSON")
}

func TestCancelStopsSubagentsAndClosesQuestions(t *testing.T) {
	reached := make(chan struct{})
	f := newFixture(t)
	f.policy = byTask(func(description string, _ []string) step {
		if description == "asks" {
			return call("ask_user", "question", "Well?")
		}
		return hold("thinking", reached, nil)
	}, calls(task("asks"), task("thinks")))
	f.send("Go.")
	<-reached
	f.Await(0, "input.requested")
	wantEqual(t, len(dataOf[*event.RunSuspended](f.Events())), 0) // one thread can still advance
	f.do(loop.Command{Type: "cancel"})
	events := f.Events()
	wantEqual(t, len(dataOf[*event.SubagentFinished](events)), 2)
	wantEqual(t, len(dataOf[*event.ToolFinished](events)), len(dataOf[*event.ToolStarted](events)))
	wantEqual(t, dataOf[*event.InputAnswered](events)[0].Decision, event.Cancelled)
	f.ask("Again.")
}

func TestAQuestionSuspendsTheRunAcrossARestart(t *testing.T) {
	f := newFixture(t, calls(use("ask_user", "question", "Which year?", "options", []string{"2024", "2025"}), use("ls")))
	f.send("Go.")
	f.Await(0, "run.suspended")
	wantEqual(t, f.runner.Busy(), false)
	f = f.restart()
	wantIn(t, fmt.Sprint(f.runner.Do("owner", loop.Command{Type: "answer", Request: "nonsense", Decision: "respond", Text: "x"})), "No request")
	f.answer("2025")
	f.end(0, event.Completed)
	wantEqual(t, f.results()[0], "The user answers: 2025")
	events := f.Events()
	wantEqual(t, len(dataOf[*event.InputRequested](events))+len(dataOf[*event.RunSuspended](events))+len(dataOf[*event.RunResumed](events)), 3)
}

func TestAMessageDeclinesTheOpenQuestions(t *testing.T) {
	f := newFixture(t, calls(use("ask_user", "question", "A?"), use("ask_user", "question", "B?")))
	f.send("Go.")
	f.Await(0, "run.suspended")
	f.send("Never mind.")
	f.end(0, event.Completed)
	wantEqual(t, strings.Count(textOf(f.lastRequest()), "declined"), 2)
	wantIn(t, textOf(f.lastRequest()), "Never mind.")
}

func TestARunWithSubagentsResumesFromAnyCommit(t *testing.T) {
	policy := func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		name, _, _ := strings.Cut(request.Messages[0].Text, "\n")
		results := resultsOf(request)
		switch {
		case len(results) > 0:
			return &model.Reply{Text: name + "(" + strings.Join(results, ",") + ")"}, nil
		case len(name) < 3:
			return calls(task(name+"a"), task(name+"b"))(ctx, request, emit)
		}
		return call("write_file", "file_path", "/"+name, "content", "x", "append", true)(ctx, request, emit)
	}
	whole := newFixture(t)
	whole.policy = policy
	whole.ask("m")
	commits := whole.Commits()
	for _, n := range commits[1 : len(commits)-1] {
		f := openFixture(t, whole.Cut(n), 200_000, policy)
		f.end(0, event.Completed)
		got, want := dataOf[*event.AssistantMessage](f.Events()), dataOf[*event.AssistantMessage](whole.Events())
		wantEqual(t, got[len(got)-1].Text, want[len(want)-1].Text)
		wantEqual(t, len(dataOf[*event.SubagentStarted](f.Events())), 6)
		wantEqual(t, f.Content("/mab"), "x")
	}
}

func TestAMessageIsNotStrandedBehindAQuestion(t *testing.T) {
	reached, release := make(chan struct{}), make(chan struct{})
	f := newFixture(t)
	f.policy = byTask(func(string, []string) step { return hold("slow", reached, release) }, calls(use("ask_user", "question", "A?"), task("Work.")))
	f.send("Go.")
	<-reached
	f.send("Never mind.")
	close(release)
	f.end(0, event.Completed)
	wantIn(t, textOf(f.lastRequest()), "declined", "Never mind.")
}

func TestTheSameTaskWithNewFilesIsProgress(t *testing.T) {
	f := newFixture(t)
	f.policy = byTask(func(_ string, results []string) step {
		if len(results) > 0 {
			return say("Done.")
		}
		return call("write_file", "file_path", "/log", "content", "x", "append", true)
	}, slices.Repeat([]step{calls(task("Do the next one."))}, 12)...)
	f.ask("Go.")
	wantEqual(t, len(f.Content("/log")), 12)
}
