package harness

import (
	"fmt"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
)

func TestRewindPutsContextAndFilesBack(t *testing.T) {
	write := func(path, content string) model.Call { return use("write_file", "file_path", path, "content", content) }
	f := newFixture(t,
		calls(write("/a", "one"), write("/d", "a file"), eval("var n = 1")), say("first"),
		calls(write("/a", "two"), use("delete_file", "file_path", "/d"), write("/d/e", "in a folder"), eval("n = 2")), say("second"),
		calls(eval("typeof n")),
	)
	f.ask("One.")
	afterFirst := f.last()
	f.upload("/uploads/late.txt", "late")
	f.ask("Two.")
	afterSecond := f.last()
	wantIn(t, fmt.Sprint(f.runner.Do("owner", loop.Command{Type: "rewind", Seq: afterFirst - 1})), "within a run")
	wantIn(t, fmt.Sprint(f.runner.Do("owner", loop.Command{Type: "rewind", Seq: afterFirst + 2})), "within a run")

	f.do(loop.Command{Type: "rewind", Seq: afterFirst})
	wantEqual(t, f.Content("/a")+f.Content("/d")+f.Content("/d/e")+f.Content("/uploads/late.txt"), "onea file")
	f.ask("Three.")
	f = f.restart()
	f.ask("Four.")
	text := textOf(f.lastRequest())
	wantIn(t, text, "One.", "Three.", "new scope", "undefined")
	wantNotIn(t, text, "Two.")
	wantNotIn(t, text, "late")

	f.do(loop.Command{Type: "rewind", Seq: afterSecond}) // nothing was erased
	f.ask("Five.")
	wantIn(t, textOf(f.lastRequest()), "One.", "Two.")
	wantNotIn(t, textOf(f.lastRequest()), "Three.")
	wantEqual(t, f.Content("/a")+f.Content("/uploads/late.txt"), "twolate")
}

func TestRewindDoesNotBringBackAPurgedFile(t *testing.T) {
	f := newFixture(t, call("ask_user", "question", "Well?"))
	f.upload("/secret", "x")
	uploaded := f.last()
	f.must(f.runner.Record("owner", &event.FileChanged{File: event.File{Path: "/secret"}, Deleted: true, Purged: true}))
	f.do(loop.Command{Type: "rewind", Seq: uploaded})
	wantEqual(t, f.Content("/secret"), "")

	f.send("Go.")
	wantIn(t, fmt.Sprint(f.runner.Do("owner", loop.Command{Type: "rewind", Seq: 1})), "only while it is idle")
}
