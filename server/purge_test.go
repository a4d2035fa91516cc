package server_test

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/server/servertest"
)

const marker = "ZEBRAFINCH"

// archivedText joins all the files of a folder or an archive.
func archivedText(t *testing.T, files fs.FS) string {
	t.Helper()
	var all strings.Builder
	must(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := files.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(&all, file)
		return err
	}))
	return all.String()
}

func unzipped(t *testing.T, p *program, path string) string {
	t.Helper()
	packed := p.Do("GET", path, "").Body
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	must(t, err)
	return archivedText(t, archive)
}

func TestAPurgeReachesAllThatToolsRead(t *testing.T) {
	t.Parallel()
	type with = map[string]any
	read := servertest.Call("read_file", with{"file_path": "/uploads/secret.csv"})
	model := servertest.NewModel(t,
		servertest.Call("grep", with{"pattern": "ZEBRA.*0007"}),
		servertest.Call("read_table", with{"file_path": "uploads/secret.csv"}),
		servertest.Call("eval", with{"code": `const all = await tools.read_file({file_path: "/uploads/secret.csv"}); all.length`}),
		servertest.Call("eval", with{"code": `console.log(all)`}),
		servertest.Call("eval", with{"code": `await tools.task({description: "Judge: " + all.slice(0, 40)})`}),
		servertest.Call("eval", with{"code": `await tools.task({description: "Sort it.", schema: {type: "object", title: all.slice(0, 40)}})`}),
		servertest.Call("eval", with{"code": `await tools.write_todos({todos: [{content: all.slice(0, 40), status: "completed"}]})`}),
		servertest.Call("task", with{"description": "Read it."}),
		read, read, read, read, read, read,
		servertest.Call("grep", with{"pattern": "ZEBRA.*0009", "path": "/worklog"}),
		servertest.Call("read_file", with{"file_path": "/uploads/other.txt"}),
		servertest.Say("Read."),
		servertest.Call("eval", with{"code": `"the variable is " + typeof all`}),
		servertest.Say("Again."),
	)
	model.AddSubagent("Judge: ", servertest.Say("Judged."))
	model.AddSubagent("Sort it.", servertest.Say("{}"))
	model.AddSubagent("Read it.", read, servertest.Say("It has rows."))
	p := startServer(t, model, "--context-window", "16000")
	id := p.NewConversation()
	var table strings.Builder
	table.WriteString("name,amount\n")
	for n := range 2000 {
		fmt.Fprintf(&table, "%s%04d,%d\n", marker, n, n)
	}
	p.Upload(id, "/uploads/secret.csv", table.String())
	p.Upload(id, "/uploads/other.txt", "KINGFISHER")
	p.ask(id, "Go.", "completed")
	worklog := strings.Join(p.filePaths(id), " ")
	same(t, strings.Contains(worklog, "/worklog/result-") && strings.Contains(worklog, "/worklog/main-"), true)

	p.API("PATCH", "/conversations/"+id+"/files/uploads/secret.csv", `{"path": "/renamed.csv"}`, nil)
	p.API("DELETE", "/conversations/"+id+"/files/renamed.csv?purge=true", "", nil)
	before := len(model.Requests())
	p.ask(id, "Once more.", "completed")
	for _, request := range model.Requests()[before:] {
		same(t, strings.Contains(request.Body, marker), false)
	}
	next := last(model.Steps()).Body
	same(t, strings.Contains(next, "KINGFISHER") && strings.Contains(next, "the variable is undefined"), true)
	for _, text := range []string{archivedText(t, os.DirFS(p.Data)), unzipped(t, p, conversationPath(id)+"/archive")} {
		if at := strings.Index(text, marker); at >= 0 {
			t.Errorf("the file's text is left in %q", text[max(at-300, 0):at+20])
		}
		same(t, strings.Contains(text, "1\\tKINGFISHER") || strings.Count(text, "KINGFISHER") > 1, true)
	}
}

func TestARunGoesOnWithoutWhatWasPurged(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	model := servertest.NewModel(t, servertest.Call("read_file", `{"file_path": "/a.txt"}`), servertest.Reply{Hold: hold}, servertest.Say("Gone."))
	p := startServer(t, model)
	id := p.NewConversation()
	p.Upload(id, "/a.txt", marker)
	socket := p.connect(id, "")
	socket.send("Go.")
	receive(t, hold.Reached(), "the second step")
	p.API("DELETE", "/conversations/"+id+"/files/a.txt?purge=true", "", nil)
	socket.until("run.finished")
	same(t, last(p.Events(id)).Data.(*event.RunFinished).Status, event.Completed)
	next := last(model.Steps()).Body
	same(t, strings.Contains(next, event.Blanked) && !strings.Contains(next, marker), true)
}

func TestARenamedReportKeepsItsVerdicts(t *testing.T) {
	t.Parallel()
	p := startServer(t, servertest.NewModel(t, write("/outputs/a.md", `Notice [1](cite:/uploads/c.txt "97 days").`), servertest.Say("Written.")))
	id := p.NewConversation()
	p.Upload(id, "/uploads/c.txt", "The notice is 97 days.")
	p.ask(id, "Go.", "completed")
	p.API("PATCH", "/conversations/"+id+"/files/outputs/a.md", `{"path": "/outputs/b.md"}`, nil)
	docx := unzipped(t, p, conversationPath(id)+"/files/outputs/b.md?format=docx")
	holds(t, regexp.MustCompile(`<[^>]*>`).ReplaceAllString(docx, ""), "“97 days”", "!not verified") // each word is a run of its own
}

func TestAJobsCleanUpSparesAnInputThatSharesAPathWithAPurgedFile(t *testing.T) {
	t.Parallel()
	done := servertest.Say(`{"ok": true}`)
	p := startServer(t, servertest.NewModel(t, done, done, write("/b.txt", "first"), done, write("/b.txt", "second"), done))
	p.Do("PUT", "/api/v1/agents/reviewer", reviewer, "Content-Type", "application/yaml")
	p.API("POST", "/agents/reviewer/publish", "", nil)
	id := p.startJob("agent", "reviewer", "contract@contract.txt", "as given")
	p.job(id, "completed")
	path := "/conversations/" + id
	upload := func(name, content string) (seq uint64) {
		p.Upload(id, name, content)
		return last(p.Events(id)).Seq
	}

	// A rewind puts an input back where an earlier file has been purged.
	earlier := upload("/a.txt", "earlier")
	p.API("DELETE", path+"/files/a.txt", "", nil)
	input := upload("/a.txt", "input")
	p.API("PATCH", path+"/files/a.txt", `{"path": "/moved.txt"}`, nil)
	p.API("DELETE", fmt.Sprint(path, "/files/a.txt?purge=true&file=", earlier), "", nil)
	p.API("POST", path+"/commands", fmt.Sprintf(`{"type": "rewind", "id": "back", "seq": %d}`, input), nil)
	p.ask(id, "Again.", "completed")
	same(t, p.Do("GET", conversationPath(id)+"/files/a.txt", "").Body, "input")

	// Working files come and go at the path of an input that is deleted, and can still be restored.
	deleted := upload("/b.txt", marker)
	p.API("DELETE", path+"/files/b.txt", "", nil)
	p.ask(id, "Again.", "completed")
	p.ask(id, "Again.", "completed")
	var versions struct{ Events []event.Event }
	p.API("GET", path+"/versions/b.txt", "", &versions)
	if len(versions.Events) != 1 || versions.Events[0].Seq != deleted {
		t.Errorf("the versions at /b.txt are %+v, want only the person's", versions.Events)
	}
}
