package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

type fields = map[string]any

func cellOf(code string) servertest.Reply { return servertest.Call("eval", fields{"code": code}) }

func writing(path, content string) servertest.Reply {
	return servertest.Call("write_file", fields{"file_path": path, "content": content})
}

// planOf has the items before at completed, and that one in progress.
func planOf(at int, items ...string) servertest.Reply {
	var todos []fields
	for i, item := range items {
		status := "pending"
		if i < at {
			status = "completed"
		} else if i == at {
			status = "in_progress"
		}
		todos = append(todos, fields{"content": item, "status": status})
	}
	return servertest.Call("write_todos", fields{"todos": todos})
}

func held(reply servertest.Reply, hold *servertest.Hold) servertest.Reply {
	reply.Hold = hold
	return reply
}

// withLease opens a new conversation whose workspace has a long file.
func withLease(t *testing.T, server *program) *browser {
	t.Helper()
	b, id := signedIn(t, server), server.NewConversation()
	server.Upload(id, "/uploads/lease.txt", longLease())
	b.open("/c/" + id)
	return b
}

func TestBrowserFoldsALongRun(t *testing.T) {
	items := []string{"Read the lease", "Write up the findings", "Check the figures"}
	halfway := servertest.NewHold()
	model := servertest.NewModel(t, planOf(0, items...), servertest.Call("grep", `{"pattern": "notice"}`), servertest.Call("read_file", `{"file_path": "/nowhere"}`))
	for n := range 294 {
		read := servertest.Call("read_file", fields{"file_path": "/uploads/lease.txt", "offset": n * 20, "limit": 20})
		read.Text = fmt.Sprintf("On to part %d.", n+1)
		if n == 150 {
			read.Text, read.Hold = "", halfway
		}
		model.Add(read)
	}
	model.Add(planOf(1, items...), writing("/outputs/findings.md", "97 days"), planOf(3, items...), servertest.Say("The notice period is **97 days**."))
	server := startServer(t, model, "--context-window", "32000")
	b := withLease(t, server)

	b.say("Go through the whole lease.")
	receive(t, halfway.Reached(), "the step that is held")
	b.seesExactly(".now", "On to part 150. Read /uploads/lease.txt from line 2981")
	b.seesExactly("#plan summary", "Plan 0 of 3 done")
	b.seesExactly(`#plan [data-state="in_progress"]`, items[0])
	b.look("long-run")

	b.expectFailedRequests(serverDown)
	server.Kill() // the counts must go on across connections
	b.sees("#connection", "Reconnecting")
	server.Start()
	b.answered("97 days")
	for range 2 {
		b.seesExactly("summary:not(.pane *), .prose p",
			"Updated the plan 3 times, searched, read 1 file and wrote 1 file 299 steps 1 failed", "The notice period is 97 days.", "Plan 3 of 3 done")
		b.until(`/^(Moved|Summarised).* [\d.]+k → [\d.]+k tokens Full text$/.test(shown(".compacted").join("|")) && shown(".compacted").length === 1`)
		b.until(`/^Context [\d.]+k of 32k [\d.]+M tokens .*\d+ s$/.test(shown("#meter")[0])`)
		b.seesExactly(".file-note .object", "/uploads/lease.txt")
		b.seesExactly("#workspace-pane .name", "findings.md", "lease.txt")
		b.reload()
	}
	b.look("long-run-done")
	if text := evaluate[string](b, `fetch($(".compacted a").href).then((r) => r.text())`); !strings.Contains(text, "Clause ") && !strings.Contains(text, "On to part ") {
		t.Errorf("the marker leads to %.200q", text)
	}
	b.click(`#files [data-folder="/worklog/"]`)
	b.sees("#files .name", "main-")
	b.click(".fold > summary")
	b.allSteps(299)
	b.look("long-run-open")

	b.say("Thanks.")
	b.answered("done")
	b.seesExactly("#plan")
}

func TestBrowserShowsACell(t *testing.T) {
	model := servertest.NewModel(t, cellOf(`// Look for every month's ledger
await tools.write_file({file_path: "/outputs/total.txt", content: "4,180"});
let missing = 0;
for (let batch = 0; batch < 99; batch++) {
  await Promise.all(Array.from({length: 101}, (_, n) =>
    n < 100 ? tools.ls({path: "/outputs"}) : tools.read_file({file_path: `+"`/ledger-${batch}.csv`"+`}).catch(() => missing++)));
}
console.log(missing, "ledgers are missing");`), fromResults(`\d+ ledgers`, "I could not find %s."))
	b := signedIn(t, startServer(t, model))
	b.say("Total the ledgers.")
	b.answered("99 ledgers")
	for range 2 {
		b.seesExactly(".call summary", "Ran code: Look for every month's ledger 10,000 calls, 99 failed")
		b.reload()
	}
	b.click(".call summary")
	b.sees(".code .k", "await")
	b.until(`getComputedStyle($(".code .k")).color !== getComputedStyle($(".code")).color`)
	b.seesExactly(".counts li", "ls × 9,900", "read_file × 99 99 failed", "write_file × 1")
	b.until(`shown(".sample .line").length === 10`)
	b.sees(".sample", "Could not read /ledger-0.csv")
	b.sees(".outcome", "99 ledgers are missing")
	b.seesExactly("#files .name", "total.txt")
	b.look("cell")
}

func TestBrowserJoinsACutOffReply(t *testing.T) {
	hold := servertest.NewHold()
	b := signedIn(t, startServer(t, servertest.NewModel(t,
		servertest.Reply{Reasoning: "Hm."},
		servertest.Reply{Text: "The fee is **4,1", CutOff: true},
		servertest.Reply{Text: "80 euros** in ", Hold: hold, Rest: "all."},
		servertest.Reply{Text: "It is due in", CutOff: true},
		servertest.Reply{Hold: servertest.NewHold()})))
	b.say("The fee?")
	b.seesExactly(".reply", "The fee is 4,180 euros in")
	hold.Release()
	b.answered("in all.")
	b.say("When?")
	b.sees(`[data-state="cut"]`, "It is due in")
	b.click("#stop")
	for range 2 {
		b.seesExactly(".reply", "The fee is 4,180 euros in all.", "It is due in This reply was cut off at the model’s output limit.")
		b.reload()
	}
}

func TestBrowserWarnsOnceOfACutPrompt(t *testing.T) {
	look, answer := servertest.Call("ls", `{"path": "/"}`), servertest.Say("I saw only a part.")
	look.PromptTokens, answer.PromptTokens = 1024, 1024
	b := signedIn(t, startServer(t, servertest.NewModel(t, look, answer), "--context-window", "200000"))
	b.say(strings.Repeat("A long message. ", 2000))
	b.answered("only a part")
	b.sees(".warning", "--context-window")
	b.until(`shown(".warning").length === 1`)
	b.look("truncated")
}
