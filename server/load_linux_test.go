package server_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

// The benchmarks here are a load generator on loopback. Each does a fixed amount of work, so run them with -benchtime 1x.

// kilobytes reads a field of the server's status, such as RssAnon.
func (p *program) kilobytes(field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	must(p.t, err)
	n, _ := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s+(\d+)`).FindSubmatch(status)[1]), 64)
	return n
}

func percentile(all []time.Duration, share float64) float64 {
	slices.Sort(all)
	return all[int(share*float64(len(all)-1))].Seconds() * 1000
}

// ticker is a model that streams to many requests from one goroutine, so that it leaves the processors to the server.
// Each token is the time at which it was sent, in microseconds since began.
func ticker(b *testing.B, began time.Time, requests, perSecond, seconds int) *httptest.Server {
	const end = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"
	arrived := make(chan net.Conn, requests)
	go func() {
		var all []net.Conn
		for range requests {
			all = append(all, <-arrived)
		}
		var chunk []byte
		for n, start := 0, time.Now(); n < requests*perSecond*seconds; n++ {
			if ahead := time.Until(start.Add(time.Duration(n) * time.Second / time.Duration(requests*perSecond))); ahead > time.Millisecond {
				time.Sleep(ahead)
			}
			chunk = fmt.Appendf(chunk[:0], `data: {"id":"r","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,"delta":{"content":"%d "},"finish_reason":null}]}`+"\n\n", time.Since(began).Microseconds())
			_, _ = all[n%requests].Write(chunk) // a token that fails is counted as dropped
		}
		for _, conn := range all {
			_, _ = io.WriteString(conn, end)
			conn.Close()
		}
	}()
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); r.Header.Get("X-Werkbank-Purpose") != "step" {
			fmt.Fprint(w, end)
		} else if conn, _, err := w.(http.Hijacker).Hijack(); err != nil {
			b.Error(err)
		} else {
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n")
			arrived <- conn
		}
	}))
}

// A further socket on every tenth conversation is never read.
func BenchmarkLoadStreams(b *testing.B) {
	for _, conversations := range []int{250, 500, 1000} {
		b.Run(fmt.Sprint(conversations), func(b *testing.B) { streams(b, conversations) })
	}
}

func streams(b *testing.B, conversations int) {
	const perSecond, seconds = 30, 15
	began := time.Now()
	model := ticker(b, began, conversations, perSecond, seconds)
	defer model.Close()
	p := startServer(b, nil, "--model-url", model.URL, "--model", "m", "--context-window", "100000", "--log-level", "warn")
	delays := make([][]time.Duration, conversations)
	var readers sync.WaitGroup
	for i := range conversations {
		id := p.NewConversation()
		if i%10 == 0 {
			p.connect(id, "")
		}
		ws := p.connect(id, "")
		ws.send("Go.")
		readers.Go(func() {
			for buffer := new(bytes.Buffer); !bytes.Contains(buffer.Bytes(), []byte(`"run.finished"`)); {
				_, frame, err := ws.conn.Reader(context.Background())
				if err != nil {
					b.Error(err)
					return
				}
				buffer.Reset()
				_, _ = buffer.ReadFrom(frame)
				if _, text, _ := bytes.Cut(buffer.Bytes(), []byte(`"text":"`)); bytes.HasPrefix(buffer.Bytes(), []byte(`{"type":"delta"`)) {
					for token := range bytes.FieldsSeq(text[:bytes.IndexByte(text, '"')]) {
						sent, _ := strconv.Atoi(string(token))
						delays[i] = append(delays[i], time.Since(began)-time.Duration(sent)*time.Microsecond)
					}
				}
			}
		})
	}
	streaming := time.Now()
	readers.Wait()
	all := slices.Concat(delays...)
	b.ReportMetric(float64(conversations*perSecond*seconds-len(all)), "dropped")
	b.ReportMetric(time.Since(streaming).Seconds(), "s-for-15")
	b.ReportMetric(percentile(all, 0.5), "p50-ms")
	b.ReportMetric(percentile(all, 0.99), "p99-ms")
	b.ReportMetric(p.kilobytes("VmHWM")/1024, "peak-MB")
}

func BenchmarkLoadIdleSockets(b *testing.B) {
	const sockets = 10_000
	p := startServer(b, nil)
	var ids []string
	for range sockets {
		ids = append(ids, p.NewConversation())
	}
	p.Kill()
	p.Start()
	before := p.kilobytes("VmRSS")
	for _, id := range ids {
		p.connect(id, "").next()
	}
	b.ReportMetric((p.kilobytes("VmRSS")-before)/float64(p.metric("werkbank_open_sockets")), "KB/socket")
	b.ReportMetric(float64(p.openFiles("conversations/")), "open-files")
}

// The conversations are links to a few real files, and the catalogue is built from them once.
func BenchmarkLoadStored(b *testing.B) {
	for _, count := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			p := startServer(b, nil)
			var ids []string
			for range 10 {
				ids = append(ids, p.NewConversation())
				p.API("PATCH", "/conversations/"+last(ids), `{"title": "The lease of the office in the old town"}`, nil)
			}
			p.Kill()
			for i := len(ids); i < count; i++ {
				must(b, os.Link(filepath.Join(p.Data, "conversations", ids[i%10]+".db"), filepath.Join(p.Data, "conversations", fmt.Sprintf("%020d.db", i))))
			}
			must(b, os.Remove(filepath.Join(p.Data, "catalogue.db")))
			rebuild := time.Now()
			p.Start()
			b.ReportMetric(time.Since(rebuild).Seconds(), "rebuild-s")
			var starts, lists []time.Duration
			for range 15 {
				p.Kill()
				began := time.Now()
				p.Start()
				starts, began = append(starts, time.Since(began)), time.Now()
				p.API("GET", "/conversations", "", nil)
				lists = append(lists, time.Since(began))
			}
			b.ReportMetric(percentile(starts, 0.5), "start-ms")
			b.ReportMetric(percentile(lists, 0.5), "list-ms")
		})
	}
}

func (p *program) stream(method, path string, from io.Reader, to io.Writer) {
	request, err := http.NewRequest(method, p.URL+path, from)
	must(p.t, err)
	request.Header = p.header()
	answer, err := http.DefaultClient.Do(request)
	must(p.t, err)
	defer answer.Body.Close()
	_, err = io.Copy(to, answer.Body)
	must(p.t, err)
	same(p.t, answer.StatusCode < 300, true)
}

func BenchmarkLoadTransfer(b *testing.B) {
	for _, megabytes := range []int64{120, 500} {
		b.Run(fmt.Sprint(megabytes), func(b *testing.B) { transfer(b, megabytes<<20) })
	}
}

func transfer(b *testing.B, size int64) {
	p := startServer(b, nil)
	path := conversationPath(p.NewConversation()) + "/files/large.bin"
	resident, own, peak, done := p.kilobytes("VmRSS"), p.kilobytes("RssAnon"), 0.0, make(chan struct{})
	sent, got := sha256.New(), sha256.New()
	go func() {
		defer close(done)
		p.stream("PUT", path, io.TeeReader(io.LimitReader(rand.NewChaCha8([32]byte{}), size), sent), io.Discard)
		p.stream("GET", path, nil, got)
	}()
	for going := true; going; {
		select {
		case <-done:
			going = false
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, p.kilobytes("RssAnon"))
		}
	}
	same(b, string(got.Sum(nil)), string(sent.Sum(nil)))
	b.ReportMetric((peak-own)/1024, "added-anonymous-MB")
	b.ReportMetric((p.kilobytes("VmHWM")-resident)/1024, "added-resident-MB")
}

// timeCall is the median time from a reply with one call to the model's next request.
func (p *program) timeCall(model *servertest.Model, id string, reply servertest.Reply, result string) float64 {
	var times []time.Duration
	for range 9 {
		var began time.Time
		model.Add(servertest.Reply{From: func(servertest.Request) servertest.Reply { began = time.Now(); return reply }},
			servertest.Reply{From: func(r servertest.Request) servertest.Reply {
				times = append(times, time.Since(began))
				holds(p.t, r.Results()[0], result)
				return servertest.Say("Done.")
			}})
		p.ask(id, "Go.", "completed")
	}
	return percentile(times, 0.5)
}

func BenchmarkLoadGrep(b *testing.B) {
	ripgrep, err := exec.LookPath("rg")
	needs(b, err == nil, "ripgrep")
	var text bytes.Buffer
	for n := 0; text.Len() < 100<<20; n++ {
		fmt.Fprintf(&text, "Clause %d. The tenant keeps room %d in good repair, and pays the rent on time.\n", n, n%311)
	}
	text.WriteString("The notice period is 97 days, and he pays in time.\n")
	local, model := filepath.Join(b.TempDir(), "lease.txt"), servertest.NewModel(b)
	must(b, os.WriteFile(local, text.Bytes(), 0o600))
	p := startServer(b, model)
	id := p.NewConversation()
	p.Upload(id, "/lease.txt", text.String())
	for name, pattern := range map[string]string{"rare": "notice period", "common": "pays in time"} { // as their letters are in this text
		var theirs []time.Duration
		for range 9 {
			began := time.Now()
			must(b, exec.Command(ripgrep, "-n", pattern, local).Run())
			theirs = append(theirs, time.Since(began))
		}
		b.ReportMetric(p.timeCall(model, id, servertest.Call("grep", `{"pattern": "`+pattern+`"}`), "97 days"), name+"-ms")
		b.ReportMetric(percentile(theirs, 0.5), name+"-ripgrep-ms")
	}
}

// The empty round trip to compare with is BenchmarkToolCall, in the sandbox's package.
func BenchmarkLoadReadsFromCode(b *testing.B) {
	model := servertest.NewModel(b, servertest.Call("eval", `{"code": "for (let i = 0; i < 1000; i++) await tools.write_file({file_path: '/f/' + i, content: 'note ' + i})"}`))
	p := startServer(b, model)
	id := p.NewConversation()
	p.ask(id, "Write.", "completed")
	for name, code := range map[string]string{
		"in-turn-ms": "let n = 0; for (let i = 0; i < 1000; i++) n += (await tools.read_file({file_path: '/f/' + i})).length; n",
		"at-once-ms": "(await Promise.all(Array.from({length: 1000}, (_, i) => tools.read_file({file_path: '/f/' + i})))).join('').length",
	} {
		b.ReportMetric(p.timeCall(model, id, servertest.Call("eval", map[string]string{"code": code}), "7890"), name)
	}
}

// The scripts do what each harness's tools allow. They show what a task costs, not how well a model does it.
func BenchmarkLoadTokenEconomy(b *testing.B) {
	reports, table := map[string]string{}, "region,amount\n"
	for i := range 30 {
		reports[fmt.Sprintf("/uploads/%02d.txt", i)] = fmt.Sprintf("Total: %d\n", i) + strings.Repeat(fmt.Sprintln("Report", i, "goes on about the quarter."), 200)
	}
	for i := range 20_000 {
		table += fmt.Sprintf("r%d,%d\n", i%7, i)
	}
	var long []servertest.Reply
	for i := range 200 {
		long = append(long, servertest.Call("read_file", fmt.Sprintf(`{"file_path": "/uploads/lease.txt", "offset": %d, "limit": 100}`, i*100)))
	}
	lease := map[string]string{"/uploads/lease.txt": longLease()}
	for _, task := range []struct {
		name     string
		files    map[string]string
		advanced []servertest.Reply
	}{
		{"clause", lease, []servertest.Reply{servertest.Call("grep", `{"pattern": "notice period"}`), long[142]}},
		{"table", map[string]string{"/uploads/t.csv": table}, []servertest.Reply{servertest.Call("read_table", `{"file_path": "/uploads/t.csv"}`),
			servertest.Call("query_tables", `{"sql": "select region, sum(amount) from t group by 1", "tables": {"t": "/uploads/t.csv"}}`)}},
		{"reports", reports, []servertest.Reply{servertest.Call("grep", `{"pattern": "^Total"}`)}},
		{"200-steps", lease, long},
	} {
		var paths []string
		for path := range task.files {
			paths = append(paths, path)
		}
		slices.Sort(paths)
		scripts := map[string][]servertest.Reply{"advanced": task.advanced}
		if task.name != "200-steps" {
			scripts["standard"] = []servertest.Reply{servertest.Call("analyze_files", map[string]any{"file_paths": paths, "question": "What is asked for?"})}
		}
		for agent, script := range scripts {
			b.Run(task.name+"/"+agent, func(b *testing.B) {
				model := servertest.NewModel(b, script...)
				p := startServer(b, model, "--context-window", map[bool]string{true: "128000", false: "1000000"}[task.name == "200-steps"])
				id := p.begin(`{"agent": "` + agent + `"}`)
				for _, path := range paths {
					p.Upload(id, path, task.files[path])
				}
				p.ask(id, "Please answer.", "completed")
				for _, e := range p.Events(id) {
					if finished, ok := e.Data.(*event.ToolFinished); ok {
						same(b, finished.Error, "")
					}
				}
				total, repeated := promptBytes(model.Requests())
				b.ReportMetric(float64(total)/1000, "input-KB")
				b.ReportMetric(100*float64(repeated)/float64(total), "%-repeated")
			})
		}
	}
}

// promptBytes counts tools and messages, in the order in which a provider caches them, against the last request of the same purpose.
func promptBytes(requests []servertest.Request) (total, repeated int) {
	previous := map[string]string{}
	for _, r := range requests {
		var parts struct{ Tools, Messages json.RawMessage }
		_ = json.Unmarshal([]byte(r.Body), &parts)
		prompt, before, shared := string(parts.Tools)+string(parts.Messages), previous[r.Purpose()], 0
		for shared < min(len(prompt), len(before)) && prompt[shared] == before[shared] {
			shared++
		}
		total, repeated, previous[r.Purpose()] = total+len(prompt), repeated+shared, prompt
	}
	return total, repeated
}
