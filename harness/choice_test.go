package harness

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/spec"
)

// named answers with its name and the effort that it was asked for.
type named string

func (named) List(context.Context) ([]model.Info, error) { return nil, nil }

func (n named) Complete(_ context.Context, request *model.Request, _ func(model.Piece)) (*model.Reply, error) {
	return &model.Reply{Text: strings.TrimSpace(string(n) + " " + request.Effort)}, nil
}

func namedModel(name string) *Model { return &Model{client: named(name), name: name, window: 200_000} }

func TestAChoiceHoldsFromTheNextRunOn(t *testing.T) {
	f := newFixture(t, call("ask_user", "question", "Which?"), say("usual"))
	f.send("One.")
	f.Await(0, "run.suspended")
	f.must(f.runner.Record("owner", &event.ModelChosen{Model: "careful", Effort: "high"}))
	f = f.restart()
	f.agent.Models = map[string]*Model{"careful": namedModel("careful")}
	f.answer("That.")
	f.end(0, event.Completed)
	wantEqual(t, lastReply(f).Text, "usual")

	f.do(loop.Command{Type: "rewind", Seq: 1})
	f.ask("Two.")
	wantEqual(t, lastReply(f).Text, "careful high")

	f.agent.Models["own"], f.agent.Definition = namedModel("own"), &spec.Definition{Model: "own"}
	f.ask("Three.")
	wantEqual(t, lastReply(f).Text, "own high")

	f.agent.Models, f.agent.Definition = nil, nil
	wantIn(t, fmt.Sprint(f.runner.Do("owner", loop.Command{Type: "send", Text: "Four."})), `"careful" is not on this server`)
}

func TestScansGoToTheModelThatSees(t *testing.T) {
	var scan bytes.Buffer
	if err := png.Encode(&scan, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	look := call("view_image", "file_path", "/scan.png", "question", "What is it?")
	f := newFixture(t, look, say("done"), look, say("itself"))
	f.upload("/scan.png", scan.String())
	f.agent.Models = map[string]*Model{"blind": namedModel("blind"), "sighted": namedModel("sighted")}
	f.agent.Models["sighted"].vision = true
	f.ask("Look.")
	wantIn(t, f.results()[0], "sighted")
	wantEqual(t, dataOf[*event.ModelCalled](f.Events())[1].Model, "sighted")

	f.agent.Model.vision = true
	f.ask("Look again.")
	wantIn(t, f.results()[1], "itself")
}

func TestTheDateIsToldOnceADayAndKeepsThePrefix(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // its clock starts at midnight UTC on 1 January 2000
		f := newFixture(t)
		f.policy = byTask(func(string, []string) step { return say("sub") }, call("task", "description", "Part."))
		f.end(f.do(loop.Command{Type: "send", Text: "One.", TimeZone: "America/New_York"}), event.Completed)
		const friday = "[Today is Friday, 1999-12-31. The user's time zone is America/New_York.]"
		wantIn(t, textOf(f.sent()[1]), "Part.", friday)
		f.end(f.do(loop.Command{Type: "send", Text: "Two.", TimeZone: "Etc/Unknown"}), event.Completed)
		before := f.lastRequest()
		wantEqual(t, strings.Count(textOf(before), "Today is"), 1)

		time.Sleep(6 * time.Hour)
		f = f.restart()
		f.ask("Three.")
		after := f.lastRequest()
		wantEqual(t, after.System, before.System)
		wantEqual(t, textOf(after), textOf(before)+"done\nThree.\n\n[Today is Saturday, 2000-01-01. The user's time zone is America/New_York.]\n")
	})
}
