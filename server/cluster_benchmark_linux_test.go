package server_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/werkbank/werkbank/server/servertest"
)

func cpuMilliseconds(t testing.TB, processes ...*exec.Cmd) (sum float64) {
	for _, process := range processes {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", process.Process.Pid))
		must(t, err)
		for _, field := range strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))[11:13] {
			ticks, _ := strconv.ParseFloat(field, 64)
			sum += ticks * 10
		}
	}
	return sum
}

// BenchmarkCluster does the same work on a single server, and on three nodes with three NATS servers. Run it with -benchtime 1x.
func BenchmarkCluster(b *testing.B) {
	for _, name := range []string{"single", "cluster"} {
		b.Run(name, func(b *testing.B) {
			model, flags := servertest.NewModel(b), []string{"--context-window", "1000000", "--log-level", "warn"}
			c := &team{}
			if name == "single" {
				c.nodes = []*program{startServer(b, model, flags...)}
			} else {
				c = startTeam(b, 3, model, flags...)
			}
			var ours, theirs []*exec.Cmd
			for _, p := range c.nodes {
				ours = append(ours, p.cmd)
			}
			for _, s := range c.nats {
				theirs = append(theirs, s.cmd)
			}
			measure := func(what string, count float64, work func()) {
				began, nodes, nats := time.Now(), cpuMilliseconds(b, ours...), cpuMilliseconds(b, theirs...)
				work()
				b.Logf("%s: %.2f ms; CPU %.2f ms in Werkbank and %.2f ms in NATS", what, time.Since(began).Seconds()*1000/count,
					(cpuMilliseconds(b, ours...)-nodes)/count, (cpuMilliseconds(b, theirs...)-nats)/count)
			}

			const steps, crowd = 300, 100
			for n := range steps / 2 {
				model.Add(write(fmt.Sprint("/notes/", n), fmt.Sprint("note ", n)), servertest.Call("read_file", fmt.Sprintf(`{"file_path": "/notes/%d"}`, n)))
			}
			p, other := c.nodes[0], last(c.nodes)
			id := p.NewConversation()
			measure("a step", steps, func() { p.ask(id, "Go.", "completed") })
			measure("opening that log elsewhere", 1, func() { other.API("GET", "/conversations/"+id, "", nil) })
			measure("a list", 200, func() {
				for range 200 {
					other.API("GET", "/conversations", "", nil)
				}
			})
			path := conversationPath(id) + "/files/large.bin"
			measure("uploading 100 MB", 1, func() { other.stream("PUT", path, io.LimitReader(rand.NewChaCha8([32]byte{}), 100<<20), io.Discard) })
			measure("downloading it", 1, func() { p.stream("GET", path, nil, io.Discard) })
			var all sync.WaitGroup
			measure("a new conversation with one turn, 10 at a time", 10*crowd, func() {
				for i := range 10 {
					all.Go(func() {
						for p, n := c.nodes[i%len(c.nodes)], 0; n < crowd; n++ {
							p.ask(p.NewConversation(), "Hello.", "completed")
						}
					})
				}
				all.Wait()
			})
			other.Kill()
			began := time.Now()
			other.Start()
			b.Logf("start-up after that: %d ms", time.Since(began).Milliseconds())
			if name == "cluster" {
				log, state := c.stream("WERKBANK_LOG").State, c.stream("WERKBANK_STATE").State
				b.Logf("the logs have %d messages of %d KB in all; the state has had %d, and keeps %d of %d KB", log.Msgs, log.Bytes>>10, state.LastSeq, state.Msgs, state.Bytes>>10)
			}
		})
	}
}
