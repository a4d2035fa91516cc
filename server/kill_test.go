package server_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

var kills = flag.Int("kills", 12, "how often TestKillsUnderLoadLoseNothing kills the server")

// try is Do for a server that may be down. It reports whether the request was acknowledged.
func (p *program) try(method, path, body string) bool {
	request, _ := http.NewRequest(method, p.URL+path, strings.NewReader(body))
	request.Header = p.header()
	answer, err := plainClient.Do(request)
	if err != nil {
		return false
	}
	defer answer.Body.Close()
	if said, _ := io.ReadAll(answer.Body); answer.StatusCode >= 300 {
		p.t.Errorf("%s %s answered %d: %s", method, path, answer.StatusCode, said)
	}
	return answer.StatusCode < 300
}

func loadContent(id string, n int) string {
	return strings.Repeat(fmt.Sprintf("%s %8d\n", id, n), 1<<(n%15))
}

// hasRounds holds a conversation to a load's messages, each once and with its upload, and counts its model calls.
func (p *program) hasRounds(id string, rounds int) (calls int) {
	t, n := p.t, 0
	for _, e := range p.Events(id) {
		switch data := e.Data.(type) {
		case *event.UserMessage:
			same(t, data.Text, fmt.Sprint("message ", n))
			same(t, p.Do("GET", fmt.Sprintf("%s/files/%d.txt", conversationPath(id), n), "").Body == loadContent(id, n), true)
			n++
		case *event.ModelCalled:
			calls++
		case *event.RunFinished:
			same(t, data.Error, "")
		}
	}
	same(t, n, rounds)
	return calls
}

func TestKillsUnderLoadLoseNothing(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	model.Improvise(func(r servertest.Request) servertest.Reply {
		switch n := len(r.Body); {
		case len(r.Results()) > 0:
			return servertest.Say("It is done.")
		case n%3 == 0:
			return servertest.Call("eval", `{"code": "await tools.write_file({file_path: '/code.txt', content: String(Math.random())})"}`)
		default:
			return write("/note.txt", fmt.Sprint(n))
		}
	})
	p := startServer(t, model)
	client := *p
	ids := []string{p.NewConversation(), p.NewConversation(), p.NewConversation(), p.NewConversation()}
	rounds := make([]int, len(ids))
	ctx, stop := context.WithCancel(t.Context())
	var load sync.WaitGroup
	for i, id := range ids {
		load.Go(func() {
			for ; ctx.Err() == nil; rounds[i]++ { // each request is sent until it is acknowledged, as a client would
				n, at := rounds[i], conversationPath(id)
				for _, request := range [][3]string{
					{"PUT", fmt.Sprintf("%s/files/%d.txt", at, n), loadContent(id, n)},
					{"POST", at + "/commands", sendCommand(fmt.Sprint(n), fmt.Sprint("message ", n))},
				} {
					for !client.try(request[0], request[1], request[2]) && t.Context().Err() == nil && !t.Failed() {
						time.Sleep(5 * time.Millisecond)
					}
				}
				if n%10 == 9 && client.try("PUT", at+"/files/purged.txt", "x") {
					client.try("DELETE", at+"/files/purged.txt?purge=true", "")
				}
				time.Sleep(20 * time.Millisecond)
			}
		})
	}
	moments := rand.New(rand.NewPCG(9, 9))
	for range *kills {
		time.Sleep(time.Duration(moments.IntN(250)) * time.Millisecond)
		p.Kill()
		p.Start()
	}
	stop()
	load.Wait()
	p.Kill()
	command(t, p.Data, "check").exits(0, "conversations checked: 4; damaged files: 0")

	p.Start()
	// Opening a conversation would resume it and mend the ledger, so these come first.
	eventually(t, "the runs to end", func() bool { return !strings.Contains(p.Do("GET", "/api/v1/conversations", "").Body, "running") })
	total, calls, messages := p.consumption("").Total, 0, 0
	for i, id := range ids {
		calls, messages = calls+p.hasRounds(id, rounds[i]), messages+rounds[i]
	}
	same(t, total.ModelCalls+total.RefusedCalls, calls)
	same(t, messages >= len(ids), true)
	t.Logf("%d kills, %d messages and as many uploads, %d model calls", *kills, messages, calls)
}
