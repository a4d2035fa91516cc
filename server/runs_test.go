package server_test

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"github.com/werkbank/werkbank/server/servertest"
)

func TestRunResumesAfterTheServerEnds(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Kill, os.Interrupt, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			if signal != os.Kill && runtime.GOOS == "windows" {
				t.Skip("Windows cannot send this signal")
			}
			model := servertest.NewModel(t,
				servertest.Call("write_file", `{"file_path":"/a.md","content":"kept"}`),
				servertest.Reply{Text: "Half of ", Hold: servertest.NewHold()},
				servertest.Say("The whole answer."),
			)
			p := startServer(t, model)
			id := p.NewConversation()
			ws := p.connect(id, "")
			ws.send("Go.")
			seen := stored(ws.untilText("Half of "))

			must(t, p.cmd.Process.Signal(signal))
			if closed, exit := ws.closeStatus(), p.Wait(); signal != os.Kill && (closed != websocket.StatusGoingAway || exit != 0) {
				t.Errorf("the socket closed with %d and the program exited with %d", closed, exit)
			}
			p.Start()

			seen = append(seen, stored(p.connect(id, fmt.Sprint("after=", last(seen).Seq)).until("run.finished"))...)
			if last(seen).Data.Status != "completed" || last(ofType(seen, "message.assistant")).Data.Text != "The whole answer." || len(ofType(seen, "tool.finished")) != 1 {
				t.Errorf("the run did not go on where it was: %+v", seen)
			}
			events := p.rawEvents(id)
			for i, event := range seen {
				if event.Raw != string(events[i]) {
					t.Errorf("event %d was %s and is now %s", i+1, event.Raw, events[i])
				}
			}
			p.ask(id, "And now?", "completed") // the model fails the test if a call lacks its result
			if told := last(model.Steps()).Text(); !strings.Contains(told, "The whole answer.") || strings.Contains(told, "Half of") {
				t.Errorf("the next request holds:\n%s", told)
			}
			p.Do("GET", conversationPath(id)+"/files/a.md", "").expect(t, 200, "kept")
		})
	}
}

func TestKillAmidToolCallsLeavesNoCallWithoutItsResult(t *testing.T) {
	t.Parallel()
	// Searches that take long enough for the kill to fall among them. The test holds wherever it falls.
	search := servertest.ToolCall{Name: "grep", Arguments: `{"pattern":"\\w+ \\w+ \\d{9}"}`}
	model := servertest.NewModel(t, servertest.Reply{Calls: slices.Repeat([]servertest.ToolCall{search}, 4)})
	p := startServer(t, model)
	id := p.NewConversation()
	p.Upload(id, "/uploads/long.txt", strings.Repeat("nothing of note in clause 12345678\n", 20_000))
	ws := p.connect(id, "")
	ws.send("Search.")
	ws.until("message.assistant")
	p.Kill()
	p.Start()

	ws = p.connect(id, "")
	ws.send("Still there?")
	for !slices.ContainsFunc(model.Steps(), func(r servertest.Request) bool { return strings.Contains(r.Text(), "Still there?") }) {
		if end := last(ws.until("run.finished")); end.Data.Status != "completed" {
			t.Fatalf("got %s", end.Raw)
		}
	}
	results := slices.DeleteFunc(slices.Clone(last(model.Steps()).Messages), func(m servertest.Message) bool { return m.Role != "tool" })
	if len(results) != 4 {
		t.Errorf("four calls have %d results", len(results))
	}
}

func TestProviderThatIsDownFailsTheRunAlone(t *testing.T) {
	t.Parallel()
	recovered := make(chan struct{})
	flaky := servertest.Reply{From: func(servertest.Request) servertest.Reply {
		select {
		case <-recovered:
			return servertest.Say("Back again.")
		default:
			return servertest.Reply{Status: 503, Text: "The engine is overloaded."}
		}
	}}
	model := servertest.NewModel(t, slices.Repeat([]servertest.Reply{flaky}, 100)...)
	p := startServer(t, model, "--model-retry-for", "1s")
	id := p.NewConversation()
	if end := last(p.ask(id, "Anybody there?", "failed")); !strings.Contains(end.Data.Error, "overloaded") || len(model.Steps()) < 2 {
		t.Errorf("want retries and then the reason; got %d tries and %s", len(model.Steps()), end.Raw)
	}
	p.Do("GET", conversationPath(id), "").expect(t, 200, `"status":"idle"`)

	close(recovered)
	if reply := last(ofType(p.ask(id, "And now?", "completed"), "message.assistant")); reply.Data.Text != "Back again." {
		t.Errorf("got %s", reply.Raw)
	}
	if told := last(model.Steps()).Text(); !strings.Contains(told, "Anybody there?") {
		t.Errorf("the first message was lost:\n%s", told)
	}
}

func TestSteeringAndCancelling(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	look := servertest.Call("ls", `{"path":"/"}`)
	look.Hold = hold
	model := servertest.NewModel(t, look, servertest.Reply{Text: "On and ", Hold: servertest.NewHold()})
	p := startServer(t, model)
	id := p.NewConversation()
	ws := p.connect(id, "")
	ws.send("Look around.")
	receive(t, hold.Reached(), "the first step")
	p.Do("GET", conversationPath(id), "").expect(t, 200, `"status":"running"`)
	p.API("POST", "/conversations/"+id+"/commands", sendCommand("steer", "In French, please."), nil)
	hold.Release()
	ws.untilText("On and ")
	if told := last(model.Steps()).Text(); !strings.Contains(told, "In French, please.") {
		t.Errorf("the next step did not get the message:\n%s", told)
	}
	ws.write(`{"type":"cancel","id":"stop"}`)
	if end := last(ws.until("run.finished")); end.Data.Status != "cancelled" {
		t.Errorf("got %s", end.Raw)
	}
	p.ask(id, "Again.", "completed")
}

func TestRunStopsAtItsLimitAndIsMetered(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t, slices.Repeat([]servertest.Reply{servertest.Call("ls", `{"path":"/"}`)}, 5)...)
	p := startServer(t, model, "--max-model-calls", "3")
	id := p.NewConversation()
	if end := last(p.ask(id, "Go.", "failed")); !strings.Contains(end.Data.Error, "3") || len(model.Steps()) != 3 {
		t.Errorf("after %d steps: %s", len(model.Steps()), end.Raw)
	}
	var usage struct {
		Calls int `json:"model_calls"`
		Input int `json:"input_tokens"`
	}
	p.API("GET", "/conversations/"+id+"/usage", "", &usage)
	if usage.Calls != len(model.Requests()) || usage.Input == 0 {
		t.Errorf("the model got %d requests, and the usage is %+v", len(model.Requests()), usage)
	}
}

func TestSendWithoutAModelIsRefused(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	p.Do("POST", conversationPath(p.NewConversation())+"/commands", sendCommand("1", "Hello.")).expect(t, 503, "model")
}
