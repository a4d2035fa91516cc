package server_test

import (
	"bytes"
	"encoding/json"
	"mime/multipart"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
	"github.com/werkbank/werkbank/session"
)

const reviewer = `
prompt: Review {{input.contract}} for {{input.region}}.
input: {type: object, required: [contract], properties: {contract: {type: string, format: file}, region: {type: string}, pages: {type: integer}}}
output: {type: object, required: [ok], properties: {ok: {type: boolean}, report: {type: string, format: file}}}
`

// multipartOf takes names and values in turn. A name such as contract@a.txt is a file.
func multipartOf(pairs ...string) (body string, header []string) {
	var out bytes.Buffer
	form := multipart.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		if name, file, isFile := strings.Cut(pair[0], "@"); isFile {
			part, _ := form.CreateFormFile(name, file)
			_, _ = part.Write([]byte(pair[1]))
		} else {
			_ = form.WriteField(name, pair[1])
		}
	}
	_ = form.Close()
	return out.String(), []string{"Content-Type", form.FormDataContentType()}
}

func (p *program) postJob(pairs ...string) response {
	p.t.Helper()
	body, header := multipartOf(pairs...)
	return p.Do("POST", "/api/v1/jobs", body, header...)
}

func (p *program) startJob(pairs ...string) string {
	p.t.Helper()
	answer := p.postJob(pairs...)
	answer.expect(p.t, 201, "")
	return filepath.Base(answer.Header.Get("Location"))
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for ctx := patient(t); !holds(); time.Sleep(10 * time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (p *program) job(id, status string) (job session.JobSummary) {
	p.t.Helper()
	eventually(p.t, "the job to be "+status, func() bool {
		job = session.JobSummary{}
		if p.API("GET", "/jobs/"+id, "", &job); job.Status == "failed" && status != "failed" {
			p.t.Fatal(job.Error)
		}
		return job.Status == status
	})
	return job
}

func (p *program) answerJob(id, fields string) {
	p.t.Helper()
	request := p.job(id, "suspended").Requests[0].Data.(*event.InputRequested).Request
	p.API("POST", "/conversations/"+id+"/commands", `{"type": "answer", "id": "`+request+`", "request": "`+request+`", `+fields+`}`, nil)
}

func attached(job session.JobSummary) string {
	var names []string
	for _, attachment := range job.Attachments {
		names = append(names, attachment.Name)
	}
	return strings.Join(names, " ")
}

func write(path, content string) servertest.Reply {
	return servertest.Call("write_file", map[string]string{"file_path": path, "content": content})
}

func same[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("%q does not hold for %.2000q", part, text)
		}
	}
}

func TestAJobGetsItsFilesRepairsItsOutputAndFreesItsSpace(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t,
		servertest.Call("read_file", `{"file_path": "/uploads/売上.txt"}`),
		servertest.Call("eval", map[string]string{"code": `for (const name of ["big", "gone"])
			await tools.write_file({file_path: "/tmp/" + name, content: Array.from({length: 3000}, (_, i) => (name + "-secret" + i).padEnd(1000)).join("\n")});
			await tools.delete_file({file_path: "/tmp/gone"})`}),
		write("/outputs/a.md", "A"), write("/notes/named.md", "B"),
		servertest.Say("All is well."), servertest.Say(`{"ok": "yes"}`), servertest.Say(`{"ok": true, "report": "/notes/none.md"}`),
		servertest.Say("```json\n"+`{"ok": true, "report": "/notes/named.md"}`+"\n```"),
	)
	p := startServer(t, model)
	p.publish("review", reviewer)
	id := p.startJob(`contract@C:\in\売上.txt`, "Net 30.", "input", `{"region": "Tirol"}`, "input.pages", "12", "agent", "review")
	job := p.job(id, "completed")
	same(t, string(job.Input), `{"contract":"/uploads/売上.txt","pages":12,"region":"Tirol"}`)
	same(t, string(job.Output), `{"ok":true,"report":"/notes/named.md"}`)
	same(t, attached(job), "notes/named.md outputs/a.md uploads/売上.txt")
	same(t, job.Usage.ModelCalls, 8)
	steps := model.Steps()
	holds(t, steps[0].Text(), "Review /uploads/売上.txt for Tirol.", `"required":["ok"]`, "!Net 30.")
	holds(t, steps[1].Results()[0], "Net 30.")
	holds(t, steps[7].Text(), "not valid JSON", "want boolean", `no "/notes/none.md"`)
	stored, err := os.ReadFile(filepath.Join(p.Data, "conversations", id+".db"))
	must(t, err)
	if len(stored) > 1<<20 || bytes.Contains(stored, []byte("big-secret1500")) || bytes.Contains(stored, []byte("gone-secret1500")) {
		t.Errorf("the working files are not freed: the job takes %d bytes", len(stored))
	}
	holds(t, p.Do("GET", "/api/v1/jobs", "").Body, id)
	holds(t, p.Do("GET", "/api/v1/conversations", "").Body, "!"+id)
	holds(t, p.Do("POST", conversationPath(id)+"/fork", "").Body, `"id"`, `!"job"`)

	end := len(p.Events(id))
	model.Add(servertest.Say(`{"ok": false}`))
	p.ask(id, "Thanks.", "completed")
	same(t, attached(p.job(id, "completed")), attached(job))
	p.API("POST", "/conversations/"+id+"/commands", `{"type": "rewind", "id": "r", "seq": `+jsonText(end)+`}`, nil)
	same(t, string(p.job(id, "completed").Output), string(job.Output))

	model.Add(servertest.Say("a"), servertest.Say("b"), servertest.Say("c"), servertest.Say("d"))
	job = p.job(p.startJob("agent", "review", "contract@a.txt", ""), "failed")
	holds(t, job.Error, "After 4 tries")
}

func TestWhichJobsKeepTheirWorkspace(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	p.publish("always", "keep_workspace: always")
	p.publish("short", "limits: {model_calls: 1}")

	model.Add(write("/draft.md", "half"), servertest.Say("Plain words."))
	job := p.job(p.startJob("agent", "always"), "completed")
	same(t, attached(job)+" "+string(job.Output), `workspace/draft.md "Plain words."`)

	model.Add(write("/draft.md", "half"))
	id := p.startJob("agent", "short")
	same(t, attached(p.job(id, "failed")), "workspace/draft.md")
	model.Add(servertest.Reply{Status: 401, Text: "No."})
	p.ask(id, "Go on.", "failed")
	same(t, attached(p.job(id, "failed")), "workspace/draft.md")
	p.ask(id, "Go on.", "completed")
	same(t, attached(p.job(id, "completed")), "")

	model.Add(write("/draft.md", "half"), servertest.Call("ask_user", `{"question": "Go on?"}`), servertest.Call("read_file", `{"file_path": "/draft.md"}`))
	id = p.startJob("a@a.txt", "1", "b@a.txt", "2")
	const all = "uploads/2/a.txt uploads/a.txt workspace/draft.md workspace/uploads/2/a.txt workspace/uploads/a.txt"
	same(t, attached(p.job(id, "suspended")), all)
	p.Kill()
	p.Start()
	holds(t, p.Do("GET", "/api/v1/inbox", "").Body, id)
	p.answerJob(id, `"decision": "respond", "text": "Yes."`)
	same(t, attached(p.job(id, "completed")), all)
	holds(t, last(model.Steps()).Results()[0], "half")

	model.Add(write("/draft.md", "half"))
	chat := p.NewConversation()
	p.ask(chat, "Write.", "completed")
	same(t, strings.Join(p.filePaths(chat), ""), "/draft.md")
	p.Do("GET", "/api/v1/jobs/"+chat, "").expect(t, 404, "no such job")
}

func TestTheQueueBoundsJobsAcrossWaitsAndRestarts(t *testing.T) {
	t.Parallel()
	first, again, second := servertest.NewHold(), servertest.NewHold(), servertest.NewHold()
	question := servertest.Call("ask_user", `{"question": "Go on?"}`)
	question.Hold = again
	model := servertest.NewModel(t, servertest.Reply{Hold: first}, question, servertest.Reply{Text: "B", Hold: second}, servertest.Say("A"), servertest.Say("D"))
	p := startServer(t, model, "--max-jobs", "1", "--max-queued-jobs", "3")
	a := p.startJob("input.name", "a")
	receive(t, first.Reached(), "the first job")
	b, c, d := p.startJob("input.name", "b"), p.startJob("input.name", "c"), p.startJob("input.name", "d")
	p.postJob("input.name", "e").expect(t, 503, "limit of 3 jobs")
	same(t, p.job(b, "running").Queued, true)
	p.API("POST", "/conversations/"+c+"/commands", `{"type": "cancel", "id": "1"}`, nil)
	p.Kill()
	p.Start()
	receive(t, again.Reached(), "the first job, resumed")
	same(t, len(model.Steps()), 2)
	again.Release()
	receive(t, second.Reached(), "the second job, while the first waits for a person")
	p.answerJob(a, `"decision": "respond", "text": "Yes."`)
	same(t, p.job(a, "running").Queued, true)
	second.Release()
	same(t, string(p.job(b, "completed").Output)+string(p.job(a, "completed").Output)+string(p.job(d, "completed").Output), `"B""A""D"`)
	same(t, p.job(c, "cancelled").Usage.ModelCalls, 0)
}

func TestAKeyStartsOneJob(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	post := func(body string) response { return p.Do("POST", "/api/v1/jobs", body, "Idempotency-Key", "k") }
	answers := make([]response, 6)
	var all sync.WaitGroup
	for i := range answers {
		all.Go(func() { answers[i] = post(`{"input": {"a": 1, "b": 2}}`) })
	}
	all.Wait()
	id := filepath.Base(answers[0].Header.Get("Location"))
	p.job(id, "completed")
	same(t, len(slices.DeleteFunc(answers, func(r response) bool { return r.Status == 200 && strings.Contains(r.Body, id) })), 1)
	p.Kill()
	must(t, os.Remove(filepath.Join(p.Data, "catalogue.db")))
	p.Start()
	post(`{"input":{"b":2,"a":1}}`).expect(t, 200, id)
	post(`{"input": {"a": 2}}`).expect(t, 409, id)
	same(t, len(model.Steps()), 1)
	p.API("DELETE", "/conversations/"+id, "", nil)
	post(`{"input": {"a": 2}}`).expect(t, 201, "")
}

func TestAWrongJobIsRefusedAndLeavesNothing(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t), "--max-upload", "1KB")
	p.publish("review", reviewer)
	p.postJob("agent", "review").expect(t, 400, "contract")
	p.postJob("agent", "review", "input.contract", "/uploads/a.txt").expect(t, 400, "Send the file itself")
	p.postJob("agent", "review", "contract@a.txt", "x", "input.pages", "many").expect(t, 400, "pages")
	p.postJob("agent", "review", "contract@a.txt", strings.Repeat("x", 2000)).expect(t, 413, "upload limit")
	p.postJob("agent", "review", "contract@..", "x").expect(t, 400, "")
	p.postJob("agent", "review", "contract@a.txt", "x", "input.regoin", "EU").expect(t, 400, "did you mean region")
	p.postJob("agent", "nobody").expect(t, 400, "no agent")
	p.postJob("region", "EU").expect(t, 400, "input.NAME")
	p.postJob("input", "{").expect(t, 400, "not valid JSON")
	p.postJob("input", "[]").expect(t, 400, "object")
	body, header := multipartOf("agent", "review", "contract@a.txt", "The whole of it.")
	for _, cut := range []int{3, 70, 75} {
		p.Do("POST", "/api/v1/jobs", body[:len(body)-cut], header...).expect(t, 400, "no job was started")
	}
	same(t, p.Do("GET", "/api/v1/jobs", "").Body, `{"jobs":[]}`+"\n")
	eventually(t, "an empty spool", func() bool { return allFiles(t, os.DirFS(filepath.Join(p.Data, "spool"))) == "" })
}

func TestAJobDoesNotShowTheModelWhatIsBound(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	p.publish("desk", `tools: [{name: ask, type: escalation, description: Asks., parameters: {type: object, properties: {tenant: {type: string}}}, bind: {tenant: {input: org.tenant}}}]`)
	var job struct{ ID string }
	p.API("POST", "/jobs", `{"agent": "desk", "input": {"org": {"tenant": "t-771", "city": "Graz"}}}`, &job)
	holds(t, string(p.job(job.ID, "completed").Input), "t-771")
	holds(t, model.Steps()[0].Body, "Graz", "!t-771")
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}
