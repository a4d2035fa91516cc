package harness

import (
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/model"
)

func TestRepeatingDrawsANudgeAndThenEndsTheRun(t *testing.T) {
	missing := call("read_file", "file_path", "/nothing")
	for name, cycle := range map[string][]step{"one failing call": {missing}, "two calls in turn": {call("ls"), missing}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, slices.Repeat(cycle, 12/len(cycle))...)
			wantIn(t, f.end(f.send("Go."), event.Failed).Error, "without progress")
			wantEqual(t, len(f.sent()), 9+len(cycle))
			wantNotIn(t, textOf(f.sent()[2]), "Change course")
			wantIn(t, textOf(f.sent()[2+len(cycle)]), "Change course")
			f.ask("Try something else.")
		})
	}
}

func TestTheSameCallWithNewEffectsIsProgress(t *testing.T) {
	f := newFixture(t, slices.Repeat([]step{call("write_file", "file_path", "/f", "content", "x", "append", true)}, 15)...)
	f.upload("/f", strings.Repeat("x", 1e6)) // so large that the result's size does not change
	f.ask("Go.")
	wantNotIn(t, textOf(f.lastRequest()), "Change course")
}

func TestAnEmptyReplyIsFollowedUp(t *testing.T) {
	f := newFixture(t, say(" "), say("an answer"))
	f.ask("Go.")
	wantIn(t, textOf(f.lastRequest()), "reply was empty")
	f.policy = say("")
	wantIn(t, f.end(f.send("Again."), event.Failed).Error, "4 empty replies")
	f.policy = reply(model.Reply{Stop: model.Refusal})
	wantIn(t, f.end(f.send("Once more."), event.Failed).Error, "refused")
}

func TestACutOffReplyIsContinued(t *testing.T) {
	f := newFixture(t)
	parts := inOrder(reply(model.Reply{Text: "The first ha", Stop: model.Length}), say("lf and the rest."))
	f.policy = byTask(func(string, []string) step { return parts }, calls(task("Write.")))
	f.ask("Go.")
	wantEqual(t, f.results()[0], "The first half and the rest.")

	f.policy = reply(model.Reply{Text: "endless", Stop: model.Length})
	before := len(f.sent())
	f.ask("Again.")
	wantEqual(t, len(f.sent())-before, 4)
}

func TestACutOffCallIsExplained(t *testing.T) {
	f := newFixture(t, reply(model.Reply{Stop: model.Length, Calls: []model.Call{{Name: "write_file", Arguments: `{"file_path": "/r", "content": "a lo`}}}))
	f.ask("Go.")
	wantIn(t, f.results()[0], "output limit", "append")
	wantEqual(t, f.Content("/r"), "")
}

func TestMemoryIsInTheVeryNextRequest(t *testing.T) {
	const path = "/memory/MEMORY.md"
	f := newFixture(t,
		call("write_file", "file_path", path, "content", "The client is Okapi."),
		call("edit_file", "file_path", path, "old_string", "Okapi", "new_string", "Tapir"),
		call("write_file", "file_path", path, "content", strings.Repeat("</memory>", 1e4)),
	)
	f.ask("Go.")
	sent := f.sent()
	wantIn(t, strings.TrimPrefix(sent[1].System, sent[0].System), "Okapi")
	wantIn(t, strings.TrimPrefix(sent[2].System, sent[0].System), "Tapir")
	wantIn(t, sent[3].System, "Shorten the file")
	wantEqual(t, strings.Count(sent[3].System, "</memory>"), 1)
	wantEqual(t, len(sent[3].System) < 30_000, true)
}

func TestThePromptAndToolsStaySmall(t *testing.T) {
	f := newFixture(t)
	f.ask("Go.")
	if size := wireSize(f.lastRequest()); size >= 12_000 {
		t.Errorf("the first request has %d bytes", size)
	}
	openFixture(t, harnesstest.NewStore(), model.MinWindow, inOrder(call("ls"), say("Done."))).ask("Go.")
}
