package server_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

func command(t *testing.T, data string, args ...string) *program {
	p := newProgram(t, args...)
	p.Data = data
	p.launch()
	return p
}

func TestRunWorksWithoutAServer(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t, write("/outputs/sub/a b.md", "\x1b[2JA"), servertest.Call("ask_user", `{"question": "Go \u001b[2Jon?"}`), servertest.Say(`{"ok": true}`))
	data, out := t.TempDir(), t.TempDir()
	agents := folderWith(t, "review.yaml", reviewer)
	args := []string{
		"run", "review", "--agents", agents, "--model-url", model.URL, "--model", servertest.ModelName, "--out", out, "--key", "k",
		"--input", "region=a=b,c", "--input", "pages=3", "--file", "contract=" + localFile(t, "lease.txt", "Net 30."),
	}
	run := command(t, data, args...)
	same(t, run.Wait(), 3)
	holds(t, run.Output(), "write_file", "question: Go [2Jon?", "waits for a person", "!\x1b")
	holds(t, model.Steps()[0].Text(), "Review /uploads/lease.txt for a=b,c.", `"pages": 3`)

	run = command(t, data, append(args, "--wait")...)
	helper := &program{t: t, URL: run.Await(`sign in at (http://[^/]+)`)}
	id := run.Await(`job (\w{20})\n`)
	request := run.Await(`token=(\w+)\n`)
	helper.Do("POST", conversationPath(id)+"/commands", sendCommand("1", "Yes."), "Authorization", "Bearer "+request).expect(t, 202, "")
	same(t, run.Wait(), 0)
	holds(t, run.Output(), "{\n  \"ok\": true\n}\n", "completed: 3 model calls")
	saved, err := os.ReadFile(filepath.Join(out, "sub", "a b.md"))
	must(t, err)
	same(t, string(saved), "\x1b[2JA")

	for wrong, status := range map[string]int{"--input=region": 2, "--file=contract=/no/such/file": 2, "--input=pages=many": 1} {
		same(t, command(t, data, "run", "review", "--agents", agents, wrong).Wait(), status)
	}
}

func TestRunUsesTheServerThatHoldsTheFolder(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	model := servertest.NewModel(t, servertest.Say("Done."), servertest.Reply{Status: 400, Text: "No."}, servertest.Reply{Hold: hold})
	p := startServer(t, model)
	run := command(t, p.Data, "run", "advanced", "--input", "task=Say done.")
	same(t, run.Wait(), 0)
	same(t, string(p.job(run.Await(`job (\w{20})\n`), "completed").Output), `"Done."`)
	same(t, command(t, t.TempDir(), "run", "advanced", "--server", p.URL).Wait(), 1)

	run = command(t, t.TempDir(), "run", "advanced", "--server", p.URL, "--token", "wrong")
	same(t, run.Wait(), 1)
	holds(t, run.Output(), "--token")

	if runtime.GOOS != "windows" { // it cannot send an interrupt
		run = command(t, p.Data, "run", "advanced")
		id := run.Await(`job (\w{20})\n`)
		receive(t, hold.Reached(), "the job")
		must(t, run.cmd.Process.Signal(os.Interrupt))
		same(t, run.Wait(), 4)
		p.job(id, "cancelled")
	}
}
