package harness

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
)

func eval(code string) model.Call { return use("eval", "code", code) }

func TestCodeCallsTools(t *testing.T) {
	for code, want := range map[string]string{
		`(await tools.read_file({file_path: "/uploads/a.txt"})).length`:                                                                  "13",
		`JSON.stringify(await tools.read_file({file_path: "/uploads/a.txt", offset: 1, limit: 1}))`:                                      `"two\n"`,
		`JSON.stringify(await tools.ls({path: "/uploads"}))`:                                                                             `[{"path":"/uploads/a.txt","size":13},{"path":"/uploads/b.bin","size":20}]`,
		`JSON.stringify(await tools.glob({pattern: "*.pdf"}))`:                                                                           `[]`,
		`JSON.stringify(await tools.grep({pattern: "tw"}))`:                                                                              `[{"path":"/uploads/a.txt","line":2,"text":"two"}]`,
		`[typeof tools.ask_user, typeof tools.eval, typeof tools.task].join()`:                                                           "undefined,undefined,function",
		`await tools.read_file({file_path: "/uploads/b.bin"}).catch(e => e.message.includes("binary"))`:                                  "true",
		`await tools.read_file({path: "/x"}).catch(e => e.message.includes("takes {file_path"))`:                                         "true",
		`for (const c of "abc") tools.write_file({file_path: "/o", content: c, append: true}); await tools.read_file({file_path: "/o"})`: "abc",
	} {
		f := newFixture(t, calls(eval(code)))
		f.upload("/uploads/a.txt", "one\ntwo\nthree")
		f.upload("/uploads/b.bin", program)
		f.ask("Go.")
		wantEqual(t, f.results()[0], want)
	}
}

func TestCellsOfOneReplyRunInOrderAfterItsWrites(t *testing.T) {
	f := newFixture(t, calls(
		use("write_file", "file_path", "/n", "content", "20"),
		eval(`await new Promise(done => setTimeout(done, 20)); const n = Number(await tools.read_file({file_path: "/n"}))`),
		eval(`n + 1`),
	), say("first"), calls(eval(`n + 2`)))
	f.ask("Go.")
	f.ask("Again.")
	wantEqual(t, fmt.Sprint(f.results()[2:]), "[21 22]")
}

func TestThousandsOfCallsFromCodeStaySmallAndOutOfTheContext(t *testing.T) {
	f := newFixture(t, calls(eval(`
		await tools.write_file({file_path: "/big", content: "sec" + "ret".repeat(5000)});
		(await Promise.all(Array.from({length: 2000}, () => tools.read_file({file_path: "/big"})))).length`)))
	f.ask("Go.")
	wantEqual(t, fmt.Sprint(f.results()), "[2000]")
	nested, size := 0, 0
	for _, e := range f.Events() {
		raw, _ := e.MarshalJSON()
		if finished, ok := e.Data.(*event.ToolFinished); ok && finished.Parent != "" {
			nested++
		}
		size += len(raw)
	}
	wantEqual(t, nested, 2001)
	wantEqual(t, size < 2001*500, true)
}

func TestTheModelIsToldOfALostScope(t *testing.T) {
	f := newFixture(t, calls(eval(`const kept = 1; typeof kept`)), say("first"), calls(eval(`typeof kept`)), calls(eval(`typeof kept`)))
	f.ask("Go.")
	f = f.restart()
	f.ask("Again.")
	results := f.results()
	wantEqual(t, results[0], "number")
	wantIn(t, results[1], "new scope", "undefined")
	wantEqual(t, results[2], "undefined")
}

func TestSubagentsFromCodeRunSideBySideInScopesOfTheirOwn(t *testing.T) {
	reached, release := make(chan struct{}), make(chan struct{})
	f := newFixture(t)
	f.policy = byTask(func(description string, results []string) step {
		if len(results) == 0 {
			return calls(eval(`typeof secret`))
		}
		return hold(fmt.Sprintf(`{"saw": %q}`, description+results[0]), reached, release)
	}, calls(eval(`const secret = 1; (await Promise.all([..."ab"].map(description => tools.task({description, schema: {type: "object"}})))).map(v => v.saw).join()`)))
	f.send("Go.")
	<-reached
	<-reached
	close(release)
	f.end(0, event.Completed)
	wantEqual(t, f.results()[0], "aundefined,bundefined")
}

// waitingCell runs until its sub-agent has asked a question.
func waitingCell(t *testing.T) *fixture {
	f := newFixture(t)
	f.policy = byTask(func(_ string, results []string) step {
		if len(results) == 0 {
			return call("ask_user", "question", "Which?")
		}
		return say(results[0])
	}, calls(eval(`
		await tools.write_file({file_path: "/n", content: "+", append: true});
		try { await tools.task({description: "ask"}) } catch { "swallowed" }
		await tools.write_file({file_path: "/after", content: "x"}); "went on"`)))
	f.send("Go.")
	f.Await(0, "run.suspended")
	return f
}

func TestACellWaitsWithItsSubagent(t *testing.T) {
	f := waitingCell(t)
	wantEqual(t, f.runner.Busy(), true)
	f.answer("the blue one")
	f.end(0, event.Completed)
	wantEqual(t, f.results()[0]+f.Content("/n"), "went on+")
}

func TestAnInterruptedCellIsNeverReplayed(t *testing.T) {
	f := waitingCell(t).restart()
	f.answer("the blue one")
	f.end(0, event.Completed)
	result := f.results()[0]
	wantIn(t, result, "interrupted", "the blue one")
	wantIn(t, f.Content(regexp.MustCompile(`/worklog/\S+jsonl`).FindString(result)), `"tool":"write_file"`, "the blue one")
	wantEqual(t, f.Content("/n")+f.Content("/after"), "+")
	wantEqual(t, len(dataOf[*event.SubagentStarted](f.Events())), 1)
}

func TestAHugeOutputGoesToAFile(t *testing.T) {
	f := newFixture(t, calls(eval(`"start" + "-".repeat(1e6) + "end"`)))
	f.ask("Go.")
	result := f.results()[0]
	wantIn(t, result, "start", "end")
	wantEqual(t, len(result) < 4000, true)
	wantEqual(t, f.Content(regexp.MustCompile(`/worklog/\S+txt`).FindString(result)), "start"+strings.Repeat("-", 1e6)+"end")
}

func TestARunIsNotSuspendedWhileItsCodeWorks(t *testing.T) {
	f := newFixture(t)
	f.policy = byTask(func(string, []string) step { return call("ask_user", "question", "Which?") }, calls(eval(`
		const asked = tools.task({description: "ask"});
		await new Promise(done => setTimeout(done, 50));
		for (let n = 0; n < 30; n++) await tools.write_file({file_path: "/n", content: "+", append: true});
		await asked`)))
	f.send("Go.")
	f.Await(0, "run.suspended")
	wantEqual(t, len(f.Content("/n")), 30)
}
