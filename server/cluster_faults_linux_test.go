package server_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

// booking publishes the agent "desk", whose tool has an effect outside, and counts that.
func (p *program) booking() *atomic.Int32 {
	calls := new(atomic.Int32)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "booking ", calls.Add(1)) }))
	p.t.Cleanup(service.Close)
	p.publish("desk", "tools: [{name: book, type: http, description: Books., url: '"+service.URL+"'}]")
	return calls
}

// sameEvents holds frames to a log: each event once, in order.
func sameEvents(t *testing.T, frames []frame, log []event.Event) {
	t.Helper()
	frames = slices.DeleteFunc(frames, func(f frame) bool { return f.Seq == 0 })
	for i, f := range frames {
		same(t, f.Raw, jsonText(log[i]))
	}
	same(t, last(frames).Type, "run.finished")
}

func TestClusterGoesOnWhenTheOwnerIsKilled(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t, servertest.Call("book", "{}"), write("/note.txt", "kept"), servertest.Reply{Text: "Half of", Hold: servertest.NewHold()},
		servertest.Call("read_file", `{"file_path": "/note.txt"}`), servertest.Say("All of it."))
	c := startTeam(t, 3, model)
	owner, b, other := c.nodes[0], c.nodes[1], c.nodes[2]
	calls, id := b.booking(), other.begin(`{"agent": "desk"}`)
	bystander, ws := other.connect(id, ""), owner.connect(id, "")
	ws.send("Book it.")
	frames, seen := ws.untilText("Half of"), bystander.untilText("Half of")
	b.connect(id, "").untilText("Half of") // who joins elsewhere gets the text so far
	owner.Kill()
	killed, stored := time.Now(), slices.DeleteFunc(slices.Clone(frames), func(f frame) bool { return f.Seq == 0 })
	frames = append(frames, b.connect(id, fmt.Sprint("after=", last(stored).Seq)).until("run.finished")...)
	t.Logf("the run had ended %.1f s after the kill", time.Since(killed).Seconds())
	same(t, last(frames).Data.Status, any("completed"))
	sameEvents(t, frames, b.Events(id))
	sameEvents(t, append(seen, bystander.until("run.finished")...), other.Events(id))
	same(t, calls.Load(), 1)
	holds(t, last(model.Steps()).Text(), "booking 1", "kept", "!unknown")
}

func TestClusterHearsNothingFromAnOwnerThatWasPaused(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	model := servertest.NewModel(t, servertest.Reply{Text: "Stale", Hold: hold, Calls: servertest.Call("book", "{}").Calls}, servertest.Say("Fresh."))
	c := startTeam(t, 3, model)
	owner, b := c.nodes[0], c.nodes[1]
	calls, id := b.booking(), owner.begin(`{"agent": "desk"}`)
	ws := owner.connect(id, "")
	ws.send("Book it.")
	frames := ws.untilText("Stale")
	must(t, owner.cmd.Process.Signal(syscall.SIGSTOP))
	var status syscall.WaitStatus
	_, err := syscall.Wait4(owner.cmd.Process.Pid, &status, syscall.WUNTRACED, nil) // until all its threads have stopped
	must(t, err)
	hold.Release() // its reply waits for it, with a call
	b.connect(id, "").until("run.finished")
	written := func() [3]uint64 {
		return [3]uint64{c.stream("WERKBANK_LOG").State.LastSeq, c.stream("WERKBANK_CONTENT").State.LastSeq, c.stream("WERKBANK_STATE").State.LastSeq}
	}
	before := written()
	must(t, owner.cmd.Process.Signal(syscall.SIGCONT))
	owner.Await("gave a conversation up")
	sameEvents(t, append(frames, ws.until("run.finished")...), b.Events(id))
	same(t, written(), before)
	same(t, calls.Load(), 0)
	holds(t, jsonText(owner.Events(id)), "Fresh.", "!Stale")
	owner.ask(id, "Again.", "completed")
}

// load has clients upload and talk through all nodes in turn. Each sends a request until it is acknowledged.
type load struct {
	team    *team
	ids     []string
	rounds  []atomic.Int32
	refused atomic.Int32
	stop    func()
}

func busyModel(t *testing.T) *servertest.Model {
	model := servertest.NewModel(t)
	model.Improvise(func(r servertest.Request) servertest.Reply {
		if len(r.Results()) > 0 {
			return servertest.Say("It is done.")
		}
		return write("/note.txt", fmt.Sprint(len(r.Body)))
	})
	return model
}

func (c *team) load(conversations int) *load {
	l := &load{team: c, rounds: make([]atomic.Int32, conversations)}
	ctx, stop := context.WithCancel(c.t.Context())
	var clients sync.WaitGroup
	l.stop = func() { stop(); clients.Wait() }
	c.t.Cleanup(l.stop)
	var urls []string
	for _, p := range c.nodes {
		urls = append(urls, p.URL)
	}
	header := c.nodes[0].header()
	for i := range conversations {
		id, turn := c.nodes[i%len(urls)].NewConversation(), i
		l.ids = append(l.ids, id)
		insist := func(method, path, body string) {
			for ; c.t.Context().Err() == nil && !c.t.Failed(); time.Sleep(50 * time.Millisecond) {
				request, _ := http.NewRequestWithContext(c.t.Context(), method, urls[turn%len(urls)]+conversationPath(id)+path, strings.NewReader(body))
				request.Header, turn = header, turn+1
				if answer, err := plainClient.Do(request); err == nil {
					said, _ := io.ReadAll(answer.Body)
					if answer.Body.Close(); answer.StatusCode < 300 {
						return
					} else if l.refused.Add(1); answer.StatusCode != 503 {
						c.t.Errorf("%s %s answered %d: %s", method, path, answer.StatusCode, said)
					}
				}
			}
		}
		clients.Go(func() {
			for n := int32(0); ctx.Err() == nil; n = l.rounds[i].Add(1) {
				insist("PUT", fmt.Sprintf("/files/%d.txt", n), loadContent(id, int(n)))
				insist("POST", "/commands", sendCommand(fmt.Sprint(n), fmt.Sprint("message ", n)))
				time.Sleep(150 * time.Millisecond)
			}
		})
	}
	return l
}

// goesOn waits until every client has had more acknowledged.
func (l *load) goesOn() {
	var from []int32
	for i := range l.rounds {
		from = append(from, l.rounds[i].Load())
	}
	for i := range l.rounds {
		eventually(l.team.t, "work to go on", func() bool { return l.rounds[i].Load() > from[i]+3 })
	}
}

func (l *load) lostNothing() {
	l.stop()
	t, calls, messages := l.team.t, 0, 0
	for i, id := range l.ids {
		p, n := l.team.nodes[(i+1)%len(l.team.nodes)], int(l.rounds[i].Load())
		eventually(t, "the run to end", func() bool { return strings.Contains(p.Do("GET", conversationPath(id), "").Body, `"idle"`) })
		calls, messages = calls+p.hasRounds(id, n), messages+n
	}
	for _, p := range l.team.nodes {
		eventually(t, "the ledger and the list to agree with the logs", func() bool {
			total := p.consumption("").Total
			return total.ModelCalls+total.RefusedCalls == calls && !strings.Contains(p.Do("GET", "/api/v1/conversations", "").Body, "running")
		})
	}
	t.Logf("%d messages and as many uploads, %d model calls, %d refusals", messages, calls, l.refused.Load())
}

func TestClusterOutlastsTheLossOfAServerAndOfTheQuorum(t *testing.T) {
	t.Parallel()
	c := startTeam(t, 3, busyModel(t))
	l, idle := c.load(3), c.nodes[0].NewConversation()
	l.goesOn()
	leader := c.stream("WERKBANK_LOG").Cluster.Leader
	first := slices.IndexFunc(c.nats, func(s *natsServer) bool { return s.name == leader })
	c.nats[first].Kill()
	killed := time.Now()
	l.goesOn()
	t.Logf("all clients had gone on %.1f s after the leader was killed, with %d refusals", time.Since(killed).Seconds(), l.refused.Load())

	c.nats[(first+1)%3].Kill()
	c.nodes[1].Do("POST", conversationPath(idle)+"/commands", sendCommand("1", "Anybody?")).expect(t, 503, "quorum")
	c.nodes[2].Do("GET", "/readyz", "").expect(t, 503, "storage")
	c.nats[first].Start() // the one that has missed writes
	l.goesOn()
	c.nats[(first+1)%3].Start()
	l.lostNothing()
	c.nodes[2].ask(idle, "Now?", "completed")
}

func TestClusterLosesNothingInARollingRestart(t *testing.T) {
	t.Parallel()
	c := startTeam(t, 3, busyModel(t))
	l := c.load(4)
	for _, p := range c.nodes {
		l.goesOn()
		must(t, p.cmd.Process.Signal(syscall.SIGTERM))
		same(t, p.Wait(), 0)
		l.goesOn()
		p.Data = t.TempDir() // as a new container has
		p.Start()
	}
	l.goesOn()
	l.lostNothing()
}
