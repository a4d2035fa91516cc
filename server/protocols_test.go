package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
	"github.com/werkbank/werkbank/session"
)

// needs skips a test that lacks something, except in CI.
func needs(t testing.TB, has bool, what string) {
	t.Helper()
	if !has && os.Getenv("CI") != "" {
		t.Fatal(what + " is missing, and CI is set")
	} else if !has {
		t.Skip(what + " is missing")
	}
}

func TestTheProtocolsOwnClients(t *testing.T) {
	t.Parallel()
	needs(t, exec.Command("node", "-e", `require.resolve("@ag-ui/client"); require.resolve("openai")`).Run() == nil, "node, with @ag-ui/client and openai on NODE_PATH,")
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }))
	defer echo.Close()
	note, refusal := write("/note.md", "a note"), servertest.Reply{Status: 400, Text: "No."}
	note.Text = "Writing."
	model := servertest.NewModel(t,
		servertest.Reply{Text: "Hello th", Break: true}, servertest.Say("Hello there."),
		servertest.Call("read_file", `{"file_path": "/uploads/terms.txt"}`), servertest.Reply{Text: "Sixty", Break: true}, servertest.Say("Thirty days."),
		servertest.Call("task", `{"description": "Find the year."}`), servertest.Call("book", `{"amount": 5}`), servertest.Say("Booked."), refusal,

		note, servertest.Say("It is written."), servertest.Call("read_file", `{"file_path": "/note.md"}`), servertest.Call("ask_user", `{"question": "Aloud?"}`),
		servertest.Reply{From: func(r servertest.Request) servertest.Reply {
			_, rest, _ := strings.Cut(r.Text(), "Read it.")
			return servertest.Say("Read it." + rest)
		}}, refusal)
	model.AddSubagent("Find", servertest.Call("ask_user", `{"question": "Which year?"}`), fromResults(`\d{4}`, "It was %s."))
	p := startServer(t, model)
	p.publish("desk", "tools: [{name: book, type: http, description: Books., approval: true, url: '"+echo.URL+"', parameters: {type: object, properties: {amount: {type: number}}}}]")
	if said, err := exec.CommandContext(patient(t), "node", "testdata/clients.cjs", p.URL, ownerToken).CombinedOutput(); err != nil || len(said) > 0 {
		t.Errorf("%v\n%s", err, said)
	}
	same(t, len(decode[struct{ Conversations []any }](t, p.Do("GET", "/api/v1/conversations", "").Body).Conversations), 2)
}

func TestProtocolsRefuseClearlyAndRepeatNothing(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	const run = `{"threadId": "t", "runId": "r", "messages": [{"id": "0", "role": "assistant", "content": "Earlier."}, {"id": "1", "role": "user", "content": "Hello."}]}`
	p.play(t, "", []scenario{
		{"a run", "POST /api/v1/ag-ui/advanced", run, nil, 200, `"delta":"done"`},
		{"sent again", "POST /api/v1/ag-ui/advanced", run, nil, 200, `"delta":"done"`},
		{"no such agent", "POST /api/v1/ag-ui/oracle", run, nil, 400, "oracle"},
		{"no ids", "POST /api/v1/ag-ui/advanced", `{}`, nil, 400, "threadId"},
		{"no such interrupt", "POST /api/v1/ag-ui/advanced", `{"threadId": "t", "runId": "r", "resume": [{"interruptId": "x", "status": "cancelled"}]}`, nil, 409, "no interrupt"},
		{"no question", "POST /v1/chat/completions", `{"model": "advanced", "messages": []}`, nil, 400, "must end with"},
		{"an address", "POST /v1/chat/completions",
			`{"model": "advanced", "messages": [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "http://127.0.0.1:1/a.png"}}]}]}`, nil, 400, "fetches no address"},
		{"an empty message", "POST /v1/chat/completions", `{"model": "advanced", "messages": [{"role": "user", "content": " "}]}`, nil, 400, "empty"},
	})
	same(t, len(model.Steps()), 1)
	holds(t, model.Steps()[0].Text(), "Earlier.", "Hello.")
	same(t, len(decode[struct{ Conversations []any }](t, p.Do("GET", "/api/v1/conversations", "").Body).Conversations), 1)
}

func TestProtocolsLoseNoWordsAndKeepNoneThatWereWithdrawn(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t, servertest.Call("ask_user", `{"question": "Which?"}`), servertest.Say("That one, then."))
	p := startServer(t, model)
	run := func(more string) response {
		return p.Do("POST", "/api/v1/ag-ui/advanced", `{"threadId": "t", "runId": "r", `+more+`}`)
	}
	say := func(text string) response {
		return run(`"messages": [{"id": "1", "role": "user", "content": "` + text + `"}]`)
	}
	say(" ").expect(t, 400, "empty")
	holds(t, p.Do("GET", "/api/v1/conversations", "").Body, `"conversations":[]`)
	id := say("Choose.").Header.Get("X-Werkbank-Conversation")
	request := decode[struct{ Waiting []session.Waiting }](t, p.Do("GET", "/api/v1/inbox", "").Body).Waiting[0].Request.Data.(*event.InputRequested).Request
	p.API("POST", "/inbox/"+id+"/"+request, `{"decision": "respond", "text": "The first."}`, nil)
	holds(t, run(`"resume": [{"interruptId": "`+request+`", "status": "cancelled"}]`).Body, "The first.", "That one, then.", `"success"`)
	say("Choose again.").expect(t, 200, `"delta":"done"`)
	say("Choose.").expect(t, 409, "gone on")
	p.Do("POST", "/api/v1/ag-ui/standard", `{"threadId": "`+id+`", "runId": "r"}`).expect(t, 409, "advanced")

	const file = `{"type": "file", "file": {"filename": "a.txt", "file_data": "%s"}}`
	history := `{"model": "advanced", "messages": [{"role": "user", "content": [` + fmt.Sprintf(file+","+file, "b25l", "dHdv") + `]}`
	p.Do("POST", "/v1/chat/completions", history+"]}").expect(t, 200, "done")
	history += `, {"role": "assistant", "content": "done"}, {"role": "user", "content": "`
	model.Add(servertest.Reply{Status: 400})
	p.Do("POST", "/v1/chat/completions", history+`Withdrawn."}]}`).expect(t, 502, "")
	id = p.Do("POST", "/v1/chat/completions", history+`Edited."}]}`).Header.Get("X-Werkbank-Conversation")
	holds(t, last(model.Steps()).Text(), "Edited.", "!Withdrawn.")
	same(t, strings.Join(p.filePaths(id), " "), "/uploads/2/a.txt /uploads/a.txt")
}
