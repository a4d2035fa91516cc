package server_test

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/server/servertest"
)

type libraryStatus struct{ Files, Pending, Unread int }

// shelve puts files, given as paths and contents, into a library, and waits until they can be found.
func (p *program) shelve(library string, files ...string) (status libraryStatus) {
	p.t.Helper()
	for i := 0; i < len(files); i += 2 {
		p.API("PUT", "/libraries/"+library+"/files"+(&url.URL{Path: files[i]}).EscapedPath(), files[i+1], nil)
	}
	eventually(p.t, "the library has been read", func() bool {
		p.API("GET", "/libraries/"+library, "", &status)
		return status.Pending == 0
	})
	return status
}

func (p *program) hits(library, words string) string {
	p.t.Helper()
	var found workspace.Found
	p.API("GET", "/libraries/"+library+"/search?q="+url.QueryEscape(words), "", &found)
	var all []string
	for _, hit := range found.Hits {
		all = append(all, hit.Path+": "+hit.Text)
	}
	return strings.Join(all, "\n")
}

func (p *program) libraryPaths(library string) string {
	p.t.Helper()
	var list struct{ Files []event.File }
	p.API("GET", "/libraries/"+library+"/files", "", &list)
	var paths []string
	for _, file := range list.Files {
		paths = append(paths, file.Path)
	}
	return strings.Join(paths, " ")
}

func (p *program) conversationWith(libraries ...string) string {
	p.t.Helper()
	var created struct{ ID string }
	p.API("POST", "/conversations", jsonText(map[string]any{"libraries": libraries}), &created)
	return created.ID
}

const (
	travelPage  = "<!doctype html><html><body><h1>Travel</h1><p>A hotel is reimbursed up to %d euros a night.</p></body></html>"
	citesTravel = `Yes [1](cite:/library/policies/travel.html "reimbursed up to 140 euros").`
)

func TestEveryToolReadsALibraryAndNoneChangesIt(t *testing.T) {
	t.Parallel()
	const travel, rates = "/library/policies/travel.html", "/library/policies/rates.csv"
	model := servertest.NewModel(t,
		servertest.Call("search", `{"query": "what do hotels cost?"}`),
		servertest.Call("ls", `{}`),
		servertest.Call("glob", `{"pattern": "*.csv"}`),
		servertest.Call("grep", `{"pattern": "reimbursed"}`),
		servertest.Call("query_tables", `{"sql": "select city, rate from r", "tables": {"r": {"file_path": "`+rates+`", "encoding": "windows-1252"}}}`),
		servertest.Call("read_file", `{"file_path": "`+rates+`"}`),
		servertest.Call("copy_file", `{"file_path": "`+travel+`", "to": "/outputs/travel.html"}`),
		servertest.Call("task", `{"description": "Look it up."}`),
		write("/library/policies/new.txt", "x"),
		servertest.Call("edit_file", `{"file_path": "`+rates+`", "old_string": "90", "new_string": "99"}`),
		servertest.Call("delete_file", `{"file_path": "`+travel+`"}`),
		servertest.Call("search", `{"query": "hotel", "path": "/library/policies/none"}`),
		servertest.Say(citesTravel+` [2](cite:`+rates+` "Köln,90")`),
	)
	model.AddSubagent("Look it up.", servertest.Call("read_file", `{"file_path": "`+travel+`"}`), servertest.Say("Found."))
	p := startServer(t, model)
	p.Do("PUT", "/api/v1/libraries/policies", `{"description": "How we work"}`).expect(t, 201, `"files":0`)
	same(t, p.shelve("policies", "/travel.html", fmt.Sprintf(travelPage, 140), "/rates.csv", "city,rate\nK\xf6ln,90\n"), libraryStatus{2, 0, 1})
	id := p.conversationWith("Policies")
	p.ask(id, "Hotels?", "completed")

	var results []string
	for _, e := range p.Events(id) {
		if finished, ok := e.Data.(*event.ToolFinished); ok {
			results = append(results, finished.Output+finished.Error)
		}
	}
	for i, part := range []string{travel + ":", "/library/ (2 files", rates, travel + ":", "Köln", "Köln,90", "Copied", "140 euros", "Found.",
		"read-only", "read-only", "read-only", "does not exist"} {
		holds(t, results[i], part)
	}
	holds(t, results[0], "140 euros", "text is missing: 1 file")
	holds(t, model.Steps()[0].Text(), `/library/policies/ "How we work"`, "!travel.html")
	cited, _ := p.lastCitations(id)
	same(t, cited[0].Verified && cited[1].Verified, true)
	same(t, fmt.Sprint(p.filePaths(id)), "[/outputs/travel.html]")
	same(t, p.libraryPaths("policies"), "/rates.csv /travel.html")

	p.Do("DELETE", "/api/v1/libraries/policies", "").expect(t, 204, "")
	p.Do("GET", conversationPath(id)+"/files/outputs/travel.html", "").expect(t, 200, "140 euros")
}

func TestALibraryIsOnlyForThoseWhoMayReadIt(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	look := []servertest.ToolCall{
		{Name: "search", Arguments: `{"query": "hotel"}`}, {Name: "grep", Arguments: `{"pattern": "hotel"}`},
		{Name: "read_file", Arguments: `{"file_path": "/library/policies/travel.html"}`},
	}
	model := servertest.NewModel(t, servertest.Say(citesTravel),
		servertest.Reply{Hold: hold, Calls: look}, servertest.Say("Gone."), servertest.Reply{Calls: look}, servertest.Say("Still gone."))
	p := startServer(t, model)
	author, reader, other := p.colleague("author"), p.colleague("reader"), p.colleague("other")
	author.API("PUT", "/libraries/policies", `{"readers": ["Reader"]}`, nil)
	author.shelve("policies", "/travel.html", fmt.Sprintf(travelPage, 140))
	for _, outsider := range []*program{other, p} { // an administrator is nobody special
		outsider.Do("GET", "/api/v1/libraries", "").expect(t, 200, `"libraries":[]`)
		outsider.Do("POST", "/api/v1/conversations", `{"libraries": ["policies"]}`).expect(t, 404, "no library")
	}

	id := reader.conversationWith("policies")
	reader.ask(id, "Hotels?", "completed")
	cited, _ := reader.lastCitations(id)
	version := conversationPath(id) + "/contents/" + cited[0].Hash
	reader.API("PUT", "/conversations/"+id+"/readers", `{"readers": ["*"]}`, nil)
	author.shelve("policies", "/travel.html", fmt.Sprintf(travelPage, 160))
	holds(t, reader.hits("policies", "hotel"), "160 euros", "!140")
	reader.Do("GET", version, "").expect(t, 200, "140 euros")
	author.Do("GET", version, "").expect(t, 200, "140 euros")
	other.Do("GET", version, "").expect(t, 404, "")

	archive := reader.Do("GET", conversationPath(id)+"/archive", "").Body
	holds(t, unzipped(t, reader, conversationPath(id)+"/archive"), "!A hotel is")
	for importer, verified := range map[*program]bool{author: true, other: false} {
		imported := decode[struct{ ID string }](t, importer.Do("POST", "/api/v1/conversations/import", archive).Body).ID
		again, _ := importer.lastCitations(imported)
		same(t, again[0].Verified, verified)
	}

	ws := reader.connect(id, fmt.Sprint("after=", len(reader.Events(id))))
	ws.send("And now?")
	receive(t, hold.Reached(), "the model's step")
	author.API("PUT", "/libraries/policies", `{"readers": []}`, nil)
	hold.Release()
	ws.until("run.finished")
	holds(t, strings.Join(last(model.Steps()).Results(), "\n"), "may no longer read", "may not read it", "!160")
	reader.ask(id, "Once more.", "completed")
	holds(t, last(model.Steps()).Text(), "meant to use is gone", "!160")
	reader.Do("GET", version, "").expect(t, 404, "")
}

func TestWritersManageALibraryWhileItsOwnerIsDisabled(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil, "--max-library-files", "1", "--max-library", "1KB")
	author, writer := p.colleague("author"), p.colleague("writer")
	author.API("PUT", "/libraries/Verträge%202024", `{"writers": ["writer"]}`, nil)
	const library = "/api/v1/libraries/verträge%202024"
	writer.play(t, "", []scenario{
		{"a file", "PUT " + library + "/files/uploads", "a", nil, 201, `"path":"/uploads"`},
		{"one too many", "PUT " + library + "/files/b", "b", nil, 413, "library has reached"},
		{"too large", "PUT " + library + "/files/uploads", strings.Repeat("b", 2000), nil, 413, "library would pass"},
		{"a way out", "PUT " + library + "/files/..%5Cb", "b", nil, 400, "climbs"},
		{"no name", "PUT " + library + "/files/", "b", nil, 400, "names no file"},
		{"a rename", "PATCH " + library + "/files/uploads", `{"path": "/c"}`, nil, 400, "not renamed"},
		{"no words", "GET " + library + "/search?q=%20", "", nil, 400, "no words"},
		{"a bad name", "PUT /api/v1/libraries/a%2Fb", "{}", nil, 400, "letters and digits"},
		{"nobody", "PUT /api/v1/libraries/new", `{"readers": ["nobody"]}`, nil, 400, "no person"},
		{"the readers", "PUT " + library, `{"readers": ["*"]}`, nil, 403, "owner"},
		{"all of it", "DELETE " + library, "", nil, 403, "owner"},
	})
	p.API("PATCH", "/people/author", `{"disabled": true}`, nil)
	writer.Do("PUT", library, `{"readers": ["*"]}`).expect(t, 200, `"writers":["writer"]`)
	p.Do("GET", library+"/files/uploads", "").expect(t, 200, "a")
	p.Do("GET", "/api/v1/audit?action=library", "").expect(t, 200, "readers: none → *")
}

func TestWhatCameOutOfALibrarysArchiveGoesWithIt(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	p.API("PUT", "/libraries/deals", "{}", nil)
	p.shelve("deals", "/alder.zip", zipOf(t, "terms.txt", "The walrus pays.", "more.zip", zipOf(t, "side.txt", "The walrus may leave.")), "/alder.txt", "Stays.")
	holds(t, p.hits("deals", "walrus"), "/alder/terms.txt", "/alder/more/side.txt")
	p.shelve("deals", "/alder.zip", zipOf(t, "terms.txt", "The otter pays."))
	same(t, p.libraryPaths("deals"), "/alder.txt /alder.zip /alder/terms.txt")
	holds(t, p.hits("deals", "walrus otter"), "otter", "!walrus")
	p.API("DELETE", "/libraries/deals/files/alder.zip?purge=true", "", nil)
	same(t, p.libraryPaths("deals"), "/alder.txt")
	holds(t, archivedText(t, os.DirFS(p.Data)), "Stays.", "!walrus", "!otter")
}

func TestALibrarysPurgeReachesEveryConversation(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t,
		servertest.Call("search", `{"query": "salary"}`), servertest.Call("read_file", `{"file_path": "/library/staff/other.txt"}`), servertest.Say("One."),
		servertest.Call("eval", map[string]string{"code": `const hits = await tools.search({query: "salary"}); hits[0].text`}), servertest.Say("Two."),
		servertest.Call("grep", `{"pattern": "salary"}`), servertest.Call("ask_user", `{"question": "Go on?"}`), servertest.Say("Three."))
	p := startServer(t, model)
	p.API("PUT", "/libraries/staff", `{"readers": ["*"]}`, nil)
	p.shelve("staff", "/pay.txt", "An early salary: quokka.")
	p.API("DELETE", "/libraries/staff/files/pay.txt", "", nil)
	p.shelve("staff", "/pay.txt", "The salary is a quokka.", "/other.txt", "KINGFISHER")
	member := p.colleague("member")
	first, second, waiting := p.conversationWith("staff"), member.conversationWith("staff"), member.conversationWith("staff")
	p.ask(first, "Go.", "completed")
	p.API("POST", "/conversations/"+first+"/fork", "", nil)
	p.API("PATCH", "/conversations/"+first, `{"libraries": []}`, nil)
	member.ask(second, "Go.", "completed")
	ws := member.connect(waiting, "after=0")
	ws.send("Go.")
	ws.until("input.requested")
	holds(t, last(model.Steps()).Body, "quokka")

	p.Do("DELETE", "/api/v1/libraries/staff/files/pay.txt?purge=true", "").expect(t, 204, "")
	holds(t, archivedText(t, os.DirFS(p.Data)), "!quokka")
	holds(t, jsonText(p.Events(first)), "KINGFISHER")
	ws.write(sendCommand("more", "Yes."))
	ws.until("run.finished")
	holds(t, last(model.Steps()).Body, "!quokka")
	p.Do("DELETE", "/api/v1/libraries/staff/files/pay.txt?purge=true", "").expect(t, 404, "no file")
}

func TestAnAgentsLibraryReachesItsJobsAndOwnFilesHideIt(t *testing.T) {
	t.Parallel()
	read := servertest.Call("read_file", `{"file_path": "/library/policies/a.txt"}`)
	model := servertest.NewModel(t, read, servertest.Say("Done."), read, servertest.Call("search", `{"query": "mine shared"}`), servertest.Say("Done."))
	p := startServer(t, model)
	p.API("PUT", "/libraries/policies", "{}", nil)
	p.shelve("policies", "/a.txt", "Shared.")
	p.publish("desk", "{libraries: [policies]}")
	p.job(p.startJob("agent", "desk"), "completed")
	holds(t, last(model.Steps()).Results()[0], "Shared.")

	id := p.conversationWith("policies")
	p.Upload(id, "/library/policies/a.txt", "Mine.")
	p.ask(id, "Go.", "completed")
	holds(t, strings.Join(last(model.Steps()).Results(), "\n"), "Mine.", "!Shared.")

	save := func(more string) response {
		return p.Do("POST", "/api/v1/libraries/policies/files/a.txt", `{"conversation": "`+id+`", "path": "/library/policies/a.txt"`+more+`}`)
	}
	save("").expect(t, 409, "Replace it")
	save(`, "replace": true`).expect(t, 201, `"/a.txt"`)
	versions := decode[struct{ Events []event.Event }](t, p.Do("GET", "/api/v1/libraries/policies/versions/a.txt", "").Body).Events
	same(t, len(versions), 2)
	p.API("PATCH", "/libraries/policies/files/a.txt", jsonText(map[string]string{"hash": versions[0].Data.(*event.FileChanged).Hash}), nil)
	p.Do("GET", "/api/v1/libraries/policies/files/a.txt", "").expect(t, 200, "Shared.")
}

func TestALibraryIsInBackupsAndItsIndexIsBuiltAgain(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil)
	p.API("PUT", "/libraries/policies", "{}", nil)
	for n := range 30 {
		p.API("PUT", fmt.Sprint("/libraries/policies/files/", n, ".html"), fmt.Sprintf(travelPage, 100+n), nil)
	}
	p.Kill()
	p.Start()
	same(t, p.shelve("policies"), libraryStatus{Files: 30})
	holds(t, p.hits("policies", "117 euros"), "/17.html")

	backup := filepath.Join(t.TempDir(), "backup.zip")
	same(t, command(t, p.Data, "backup", backup).Wait(), 0)
	p.Kill()
	indexes, _ := filepath.Glob(filepath.Join(p.Data, "index", "library-*"))
	same(t, len(indexes) > 0, true)
	for _, index := range indexes {
		must(t, os.WriteFile(index, bytes.Repeat([]byte("rubbish "), 2000), 0o600))
	}
	restored := t.TempDir()
	same(t, command(t, restored, "restore", backup).Wait(), 0)
	for _, p.Data = range []string{p.Data, restored} {
		p.Start()
		p.shelve("policies")
		holds(t, p.hits("policies", "117 euros"), "/17.html")
		p.Kill()
	}
}
