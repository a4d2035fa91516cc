package harness

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
)

func TestTheModelHearsOfUploadsButNotTheirContent(t *testing.T) {
	f := newFixture(t)
	f.upload("/uploads/売上_今週.txt", "confidential")
	f.do(loop.Command{Type: "send", Text: "Sum it.", Files: []string{"/uploads/売上_今週.txt"}})
	f.end(0, event.Completed)
	wantIn(t, textOf(f.lastRequest()), "/uploads/売上_今週.txt (text/plain, 12 bytes)", "Sum it.")
	wantNotIn(t, textOf(f.lastRequest()), "confidential")
}

func TestAFolderOfUploadsDoesNotFillTheContext(t *testing.T) {
	f := newFixture(t)
	for n := range 1000 {
		f.upload(fmt.Sprintf("/uploads/%d.txt", n), "x")
	}
	f.ask("Go.")
	text := textOf(f.lastRequest())
	wantIn(t, text, "/uploads/0.txt", " more]")
	wantEqual(t, len(text) < 6000, true)
}

func TestEachRequestExtendsTheOneBefore(t *testing.T) {
	f := newFixture(t, call("write_file", "file_path", "/a", "content", "1"), call("ls"), say("first"), call("ls"))
	f.upload("/uploads/a.txt", "a")
	f.ask("One.")
	f.upload("/uploads/b.txt", "b")
	f.ask("Two.")
	requests := f.sent()
	wantEqual(t, len(requests), 5)
	for i, request := range requests[1:] {
		if before := requests[i]; !strings.HasPrefix(textOf(request), textOf(before)) || request.System != before.System {
			t.Errorf("request %d does not begin with the one before", i+1)
		}
	}
	// The very same messages, so that their wire forms are used again.
	wantEqual(t, requests[4].Messages[1], requests[1].Messages[1])
}

func TestAQuickStepIsOneCommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var steps []step
		for n := range 20 {
			steps = append(steps, call("write_file", "file_path", "/a", "content", fmt.Sprint(n)))
		}
		f := newFixture(t, steps...)
		f.ask("Go.")
		wantEqual(t, len(f.Commits()), 1+1+20+1) // creation, the message, the steps, the answer
	})
}

func TestAMessageDuringARunReachesTheNextStep(t *testing.T) {
	reached, release := make(chan struct{}), make(chan struct{})
	f := newFixture(t, hold("In English.", reached, release))
	f.send("Summarise.")
	<-reached
	f.send("In German!")
	close(release)
	f.end(0, event.Completed)
	wantEqual(t, textOf(f.lastRequest()), textOf(f.sent()[0])+"In English.\nIn German!\n")
	wantEqual(t, len(dataOf[*event.RunStarted](f.Events())), 1)
}

func TestCancelKeepsTheTextSoFar(t *testing.T) {
	reached := make(chan struct{})
	f := newFixture(t, hold("Half an ans", reached, nil))
	f.send("Go.")
	<-reached
	f.do(loop.Command{Type: "cancel"})
	f.end(0, event.Cancelled)
	message := dataOf[*event.AssistantMessage](f.Events())[0]
	wantEqual(t, message.Text+"|"+message.Stop, "Half an ans|cancelled")

	before := f.do(loop.Command{Type: "cancel"})
	wantEqual(t, f.last(), before)
	f.ask("Again.")
}

func TestARunResumesFromAnyEvent(t *testing.T) {
	// The policy depends on the request alone, as a model's does.
	policy := func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
		if n := len(resultsOf(request)); n < 6 {
			return calls(
				use("write_file", "file_path", "/log", "content", fmt.Sprint(n), "append", true),
				use("write_file", "file_path", "/log", "content", fmt.Sprint(n+1), "append", true),
			)(ctx, request, emit)
		}
		return &model.Reply{Text: "done"}, nil
	}
	whole := newFixture(t)
	whole.policy = policy
	whole.ask("Go.")
	events := whole.Events()
	for n := 3; n < len(events); n++ {
		if events[n-1].Type() == "file.changed" {
			continue // it shares an append with its outcome
		}
		f := openFixture(t, whole.Cut(n), 200_000, policy)
		f.end(0, event.Completed)
		if got, finished := f.Content("/log"), len(dataOf[*event.ToolFinished](f.Events())); got != "012345" || finished != 6 {
			t.Errorf("resumed after event %d: the file is %q, with %d outcomes", n, got, finished)
		}
	}
}

func TestAProviderThatStaysDownFailsTheRunButNotTheConversation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.policy = func(context.Context, *model.Request, func(model.Piece)) (*model.Reply, error) {
			return nil, &model.Error{Message: "The provider answered 503.", Transient: true}
		}
		wantIn(t, f.end(f.send("One."), event.Failed).Error, "503")
		f.policy = say("back")
		f.ask("Two.")
		wantIn(t, textOf(f.lastRequest()), "One.", "Two.")
	})
}

func TestDeltasAddUpAcrossARetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, func(_ context.Context, _ *model.Request, emit func(model.Piece)) (*model.Reply, error) {
			emit(model.Piece{Text: "a false start"})
			return nil, &model.Error{Message: "Cut off.", Transient: true}
		}, func(_ context.Context, _ *model.Request, emit func(model.Piece)) (*model.Reply, error) {
			emit(model.Piece{Text: "Grüße 😀"})
			emit(model.Piece{Text: " an"})
			return &model.Reply{Text: "Grüße 😀 an alle"}, nil
		})
		f.ask("Go.")
		var shown []rune
		var notices []string
		for _, delta := range f.Deltas() {
			if delta.Kind == event.TextDelta {
				shown = append(shown[:delta.Offset], []rune(delta.Text)...)
			} else {
				notices = append(notices, delta.Text)
			}
		}
		wantEqual(t, string(shown), "Grüße 😀 an alle")
		wantIn(t, fmt.Sprint(notices), "Cut off. Trying again")
	})
}

func TestAFullDiskFailsTheRunOnceThereIsRoomToSaySo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var f *fixture
		f = newFixture(t, func(ctx context.Context, request *model.Request, emit func(model.Piece)) (*model.Reply, error) {
			f.FailSyncs(fault.New(fault.NoSpace, "The disk is full."))
			return call("write_file", "file_path", "/a", "content", "half")(ctx, request, emit)
		})
		f.send("Go.")
		synctest.Wait()
		err := f.runner.Do("owner", loop.Command{Type: "send", ID: "x", Text: "Refused."})
		wantEqual(t, fault.Is(err, fault.NoSpace), true)

		f.FailSyncs(nil)
		wantEqual(t, f.end(0, event.Failed).Error, "The disk is full.")
		wantEqual(t, f.Content("/a"), "")
		f.ask("Again.")
		wantNotIn(t, textOf(f.lastRequest()), "Refused.")
	})
}

func TestTheLimitOfModelCallsEndsARun(t *testing.T) {
	f := newFixture(t, call("ls"), call("glob", "pattern", "*"), call("ls"))
	f.agent.Limits.ModelCalls = 2
	wantIn(t, f.end(f.send("Go."), event.Failed).Error, "limit of 2 model calls")
	wantEqual(t, len(f.sent()), 2)
	f.ask("Go on.")
}

func TestCallIDsAreMadeUnique(t *testing.T) {
	same := model.Call{ID: "call_0", Name: "ls"}
	f := newFixture(t, calls(same, same, model.Call{Name: "ls"}), calls(same))
	f.ask("Go.")
	ids := map[string]bool{}
	for _, finished := range dataOf[*event.ToolFinished](f.Events()) {
		ids[finished.Call] = true
	}
	wantEqual(t, len(ids), 4)
}

func TestBadCommandsAreRefusedAndLeaveNoEvent(t *testing.T) {
	f := newFixture(t)
	for want, command := range map[string]loop.Command{
		"unknown":        {Type: "shout"},
		"empty":          {Type: "send", Text: " \n"},
		"does not exist": {Type: "send", Text: "x", Files: []string{"/nothing"}},
	} {
		wantIn(t, fmt.Sprint(f.runner.Do("owner", command)), want)
	}
	f.agent = &Agent{}
	wantIn(t, fmt.Sprint(f.runner.Do("owner", loop.Command{Type: "send", Text: "x"})), "No model is set up")
	wantEqual(t, f.last(), 1)
}

func TestAPanicFailsTheRunWithoutItsDetails(t *testing.T) {
	f := newFixture(t, func(context.Context, *model.Request, func(model.Piece)) (*model.Reply, error) { panic("/secret/path") })
	reason := f.end(f.send("Go."), event.Failed).Error
	wantIn(t, reason, "internal error")
	wantNotIn(t, reason, "secret")
}

func TestTheToursFiguresComeFromTheFile(t *testing.T) {
	tour := Tour()
	f := newFixture(t)
	f.agent = tour.Agent
	sample := string(tour.Sample) + "2025-12-31 Boiler failed for 999 minutes.\n2025-12-31 Cause: a test.\n"
	f.upload(tour.Path, sample)
	f.ask(tour.Question)
	wantIn(t, f.Content("/outputs/boiler-report.md"), fmt.Sprintf("**%d times**", strings.Count(sample, "Boiler failed")), "**999 minutes**: a test")
	wantIn(t, f.Content("/outputs/boiler-outages.svg"), "2025-12-31")
	replies, files, plans := dataOf[*event.AssistantMessage](f.Events()), dataOf[*event.FileChanged](f.Events()), dataOf[*event.PlanUpdated](f.Events())
	for _, citations := range [][]event.Citation{replies[len(replies)-1].Citations, files[len(files)-1].Citations} {
		wantEqual(t, len(citations), 1)
		wantEqual(t, citations[0].Verified, true)
		wantEqual(t, citations[0].Line, strings.Count(sample, "\n"))
	}
	wantEqual(t, plans[len(plans)-1].Todos[2].Status, "completed")

	f.ask("And the weather?")
	replies = dataOf[*event.AssistantMessage](f.Events())
	wantIn(t, replies[len(replies)-1].Text, "is a script")
}
