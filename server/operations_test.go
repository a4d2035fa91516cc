package server_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func bodyOf(t testing.TB, answer *http.Response) string {
	t.Helper()
	raw, err := io.ReadAll(answer.Body)
	must(t, err)
	return string(raw)
}

func (p *program) exits(status int, parts ...string) {
	p.t.Helper()
	same(p.t, p.Wait(), status)
	holds(p.t, p.Output(), parts...)
}

func TestABackupTakenUnderLoadRestoresWhole(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model)
	p.publish("desk", "memory: {space: team}")
	p.API("POST", "/memory/team", `{"request": "invoice", "answer": "b"}`, nil)
	member := p.colleague("member")
	content := func(id string, n int) string { return strings.Repeat(fmt.Sprintln(id, n), 15_000) }
	ids, done := make([]string, 4), make([]atomic.Int64, 4)
	var stop atomic.Bool
	var load sync.WaitGroup
	for i := range ids {
		ids[i] = member.begin(`{"agent": "desk"}`)
		load.Go(func() {
			for n := 0; !stop.Load(); n++ {
				member.Upload(ids[i], fmt.Sprintf("/%d.txt", n), content(ids[i], n))
				member.API("POST", "/conversations/"+ids[i]+"/commands", sendCommand(fmt.Sprint(n), fmt.Sprintf("Message %d.", n)), nil)
				member.Upload(ids[i], "/purged.txt", "x")
				member.API("DELETE", "/conversations/"+ids[i]+"/files/purged.txt?purge=true", "", nil)
				done[i].Add(1)
			}
		})
	}
	acknowledged := make([]int, len(ids))
	for i := range ids {
		eventually(t, "some load", func() bool { return done[i].Load() >= 2 })
		acknowledged[i] = int(done[i].Load())
	}
	archive := filepath.Join(t.TempDir(), "backup.zip")
	command(t, p.Data, "backup", archive).exits(0, "conversations: 4")
	stop.Store(true)
	load.Wait()
	command(t, p.Data, "backup", archive).exits(1, "there already")
	command(t, p.Data, "restore", archive).exits(1, "not empty")
	command(t, p.Data, "check").exits(1, "in use")
	whole, err := os.ReadFile(archive)
	must(t, err)
	command(t, t.TempDir(), "restore", localFile(t, "cut.zip", string(whole[:len(whole)-30]))).exits(1, "cut off")

	restored := newProgram(t, p.Args...)
	command(t, restored.Data, "restore", archive).exits(0, "conversations checked: 4; damaged files: 0")
	restored.Start()
	copied, calls := restored.as(member.token), 0
	for i, id := range ids {
		eventually(t, "the run to end", func() bool { return strings.Contains(copied.Do("GET", conversationPath(id), "").Body, `"idle"`) })
		log := jsonText(copied.Events(id))
		for n := range acknowledged[i] {
			holds(t, log, fmt.Sprintf("Message %d.", n))
			same(t, copied.Do("GET", fmt.Sprintf("%s/files/%d.txt", conversationPath(id), n), "").Body == content(id, n), true)
		}
		calls += strings.Count(log, `"model.called"`)
	}
	same(t, copied.consumption("").Total.ModelCalls, calls)
	restored.Do("GET", "/api/v1/memory", "").expect(t, 200, `"readers":["desk"],"memories":1`)
	restored.Kill()
	command(t, restored.Data, "backup", archive+"2").exits(0, "conversations: 4")
}

func TestADamagedFileAffectsItsConversationAlone(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	model := servertest.NewModel(t, servertest.Say("Fine."), servertest.Reply{Hold: hold})
	p := startServer(t, model)
	sound, first := p.NewConversation(), p.NewConversation()
	p.ask(sound, "Hello.", "completed")
	p.Upload(first, "/a.txt", strings.Repeat("needle ", 2000))
	p.API("POST", "/conversations/"+first+"/commands", sendCommand("1", "Go."), nil)
	receive(t, hold.Reached(), "the run") // so that start-up has to open it
	p.Kill()
	file := func(id string) string { return filepath.Join(p.Data, "conversations", id+".db") }
	original, err := os.ReadFile(file(first))
	must(t, err)
	random, pages := rand.NewChaCha8([32]byte{}), len(bytes.TrimRight(original, "\x00"))/4096
	var damaged []string
	put := func(content []byte) {
		damaged = append(damaged, fmt.Sprint("damaged", len(damaged)))
		must(t, os.WriteFile(file(last(damaged)), content, 0o600))
	}
	for page := range pages + 1 {
		for _, from := range []int{0, 16} { // with the page's header, and after it
			content := bytes.Clone(original)
			_, _ = random.Read(content[page*4096+from : min((page+1)*4096, len(content))])
			put(content)
		}
	}
	put(original[:10_000])
	put(nil)
	must(t, os.WriteFile(file(first), bytes.ReplaceAll(original, []byte("needle needle"), []byte("needle noodle")), 0o600))
	command(t, p.Data, "check").exits(1, first+".db: the content", last(damaged)+".db", "!"+sound, "the catalogue is rebuilt")

	p.Start()
	for _, id := range damaged {
		for _, request := range []string{"GET /events", "GET /versions/a.txt", "PUT /files/b.txt", "DELETE "} {
			method, path, _ := strings.Cut(request, " ")
			if got := p.Do(method, conversationPath(id)+path, ""); got.Status == 500 || method == "DELETE" && got.Status != 204 && got.Status != 404 {
				t.Errorf("%s of %s gives %d %s", request, id, got.Status, got.Body)
			}
		}
	}
	p.ask(sound, "Again.", "completed")
	p.Do("GET", "/api/v1/conversations?q=again", "").expect(t, 200, sound)
	p.Kill()
	must(t, os.Truncate(filepath.Join(p.Data, "records.db"), 0))
	command(t, p.Data, "check").exits(1, "records.db", "it is empty")
}

func TestADrainLetsCallsFinishAndTheRunResumes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no SIGTERM")
	}
	t.Parallel()
	var calls atomic.Int32
	reached, release := make(chan struct{}), make(chan struct{})
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		close(reached)
		<-release
		_, _ = io.WriteString(w, "booked")
	}))
	defer service.Close()
	model := servertest.NewModel(t, servertest.Call("book", "{}"))
	p := startServer(t, model, "--drain-timeout", "1m")
	p.publish("desk", "tools: [{name: book, type: http, description: Books., url: '"+service.URL+"'}]")
	id := p.startJob("agent", "desk")
	receive(t, reached, "the call")
	p.Do("GET", "/readyz", "").expect(t, 200, "ok")
	must(t, p.cmd.Process.Signal(syscall.SIGTERM))
	eventually(t, "the server to be unready", func() bool { return p.Do("GET", "/readyz", "").Status == 503 })
	queued := p.startJob("input.a", "b") // by now the drain has begun for certain
	p.Do("GET", "/healthz", "").expect(t, 200, "ok")
	close(release)
	same(t, p.Wait(), 0)
	same(t, len(model.Steps()), 1)
	p.Start()
	p.job(queued, "completed")
	p.job(id, "completed")
	holds(t, jsonText(p.Events(id)), "booked", "!unknown")
	same(t, calls.Load(), 1)
}

func TestRetentionFreesTheDisk(t *testing.T) {
	t.Parallel()
	hold := servertest.Reply{Hold: servertest.NewHold()}
	p := startServer(t, servertest.NewModel(t, hold, hold, hold), "--retention", "30d")
	old, running := p.NewConversation(), p.startJob("input.a", "b")
	receive(t, hold.Hold.Reached(), "the job")
	p.Kill()
	p.Start()
	p.Do("GET", conversationPath(old), "").expect(t, 200, "")
	p.Kill()
	p.Args = append(p.Args, "--retention", "1ms")
	p.Start()
	p.Await("action=retention")
	_, err := os.Stat(filepath.Join(p.Data, "conversations", old+".db"))
	same(t, os.IsNotExist(err), true)
	p.job(running, "running")
	newProgram(t, "--retention", "90").exitsWith(2, "such as 90d")
	newProgram(t, "version").exitsWith(0, runtime.Version())
}

func TestMetricsTracesAndLogsHoldNoContent(t *testing.T) {
	t.Parallel()
	spans := &transcript{}
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/traces" {
			_, _ = io.Copy(spans, r.Body)
		}
	}))
	defer collector.Close()
	model := servertest.NewModel(t, servertest.Call("task", `{"description": "Find the wombat."}`), servertest.Call("the wombat", "{}"), servertest.Say("A wombat."))
	p := newProgram(t, "--model-url", model.URL, "--model-key", "wombat-key", "--otlp-endpoint", collector.URL, "--log-format", "json", "--log-level", "debug")
	p.Env = append(p.Env, "OTEL_BSP_SCHEDULE_DELAY=20")
	p.Start()
	id := p.NewConversation()
	p.Upload(id, "/wombat.txt", "wombat")
	p.ask(id, "A wombat?", "completed")
	holds(t, p.Do("GET", "/metrics", "").Body, `werkbank_runs_total{agent="advanced",status="completed"} 1`, `werkbank_tool_calls_total{failed="true"} 1`,
		`werkbank_model_calls_total{model="scripted",purpose="step",failure=""} 3`, fmt.Sprintf(`werkbank_input_tokens_total{model="scripted"} %d`, model.Counted().Input),
		`route="PUT /api/v1/conversations/{id}/files/{path...}",status="201"} 1`, "werkbank_open_sockets", "go_goroutines", "!wombat")
	eventually(t, "the run's span", func() bool { return strings.Contains(spans.String(), "invoke_agent advanced") })
	holds(t, spans.String(), "invoke_agent general-purpose", "execute_tool task", "chat scripted", "gen_ai.usage.input_tokens", id, "!wombat")
	holds(t, p.Output(), `"msg":"run finished"`, `"msg":"request"`, "!wombat", "!"+ownerToken)
}
