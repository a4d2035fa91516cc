package server_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/werkbank/werkbank/server/servertest"
)

func (p *program) children() (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.cmd.Process.Pid))
	for _, list := range lists {
		raw, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(raw)) {
			pid, _ := strconv.Atoi(field)
			pids = append(pids, pid)
		}
	}
	return pids
}

// openFiles counts the server's descriptors whose targets hold part.
func (p *program) openFiles(part string) (n int) {
	links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.cmd.Process.Pid))
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.Contains(target, part) {
			n++
		}
	}
	return n
}

func (p *program) metric(name string) int {
	found := regexp.MustCompile(`(?m)^` + name + ` (\d+)`).FindStringSubmatch(p.Do("GET", "/metrics", "").Body)
	n, err := strconv.Atoi(found[1])
	must(p.t, err)
	return n
}

// The kernel refuses the writes, by the limit on a file's size.
func TestWorkGoesOnAfterAFullDisk(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t, write("/big.txt", strings.Repeat("Much text. ", 100_000)))
	p := startServer(t, model, "--context-window", "1000000")
	id := p.NewConversation()
	p.Upload(id, "/kept.txt", "kept")
	limit := func(bytes uint64) {
		must(t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	limit(256 << 10)
	p.Do("PUT", conversationPath(id)+"/files/large.bin", strings.Repeat("x", 1<<20)).expect(t, 507, "disk is full")
	ws := p.connect(id, "")
	ws.send("Write.")
	ended := last(ws.readTill(func(frames []frame) bool { return strings.Contains(last(frames).Raw, "disk is full") }))
	limit(unix.RLIM_INFINITY) // there may have been no room to record the failure
	if ended.Type != "run.finished" {
		ended = last(ws.until("run.finished"))
	}
	holds(t, ended.Data.Error, "disk is full")
	p.ask(id, "Go on.", "completed")
	same(t, strings.Join(p.filePaths(id), " "), "/kept.txt")
	p.Kill()
	command(t, p.Data, "check").exits(0)
}

func TestWorkGoesOnAfterAStalledProviderAndAKilledChild(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t, servertest.Reply{Text: "And then", Hold: servertest.NewHold()})
	p := startServer(t, model, "--model-idle-timeout", "2s")
	id := p.NewConversation()
	holds(t, jsonText(p.ask(id, "Hello.", "completed")), "sent nothing for")

	model.Add(servertest.Call("eval", `{"code": "await tools.write_file({file_path: '/begun', content: ''}); await new Promise((r) => setTimeout(r, 5e4))"}`),
		servertest.Call("eval", `{"code": "6 * 7"}`))
	ws := p.connect(id, fmt.Sprint("after=", len(p.Events(id))))
	ws.send("Compute.")
	ws.until("file.changed")
	for _, pid := range p.children() {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	same(t, last(ws.until("run.finished")).Data.Status, any("completed"))
	holds(t, last(model.Steps()).Text(), "stopped from outside", "42")
}

var soaks = flag.Int("soaks", 10, "how many conversations TestASoakLeavesNothingBehind goes through")

func TestASoakLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model, "--otlp-endpoint", strings.TrimSuffix(model.URL, "/v1"), "--log-level", "error")
	member := p.colleague("member")
	work := func() {
		hold := servertest.NewHold()
		model.Add(servertest.Call("eval", `{"code": "await tools.task({description: 'Look.'}); await tools.read_table({file_path: '/a.csv'})"}`), servertest.Say("Done."),
			servertest.Reply{Text: "Half", Hold: hold})
		id := member.NewConversation()
		member.Upload(id, "/a.csv", "a,b\n1,2\n")
		member.ask(id, "Go.", "completed")
		ws := member.connect(id, "")
		ws.send("Again.")
		receive(t, hold.Reached(), "the second run")
		member.API("DELETE", "/conversations/"+id, "", nil)
		same(t, ws.closeStatus(), 4404)
	}
	state := func() [3]int {
		model.HangUp() // the server would keep these for a while
		return [3]int{p.metric("go_goroutines"), p.openFiles(""), len(p.children())}
	}
	work()
	work()
	began := state()
	for range *soaks {
		work()
	}
	var ended [3]int
	defer func() { t.Logf("goroutines, files and children: %v, and then %v", began, ended) }()
	eventually(t, "all to be as it was", func() bool {
		ended = state()
		return ended[0] <= began[0]+4 && ended[1] <= began[1]+4 && ended[2] <= began[2]+1 // a spare child may not have been there yet
	})
	same(t, p.metric("werkbank_live_conversations")+p.metric("werkbank_open_sockets")+p.openFiles("conversations/"), 0)
}
