package server_test

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
)

var asYAML = []string{"Content-Type", "application/yaml"}

func (p *program) publish(name, definition string) {
	p.t.Helper()
	p.Do("PUT", "/api/v1/agents/"+name, definition, asYAML...).expect(p.t, 200, name)
	p.API("POST", "/agents/"+name+"/publish", "", nil)
}

// begin creates a conversation from a request's body, and returns its id.
func (p *program) begin(body string) string {
	p.t.Helper()
	var created struct{ ID string }
	p.API("POST", "/conversations", body, &created)
	return created.ID
}

// folderWith makes a folder of files, given as names and contents in turn.
func folderWith(t *testing.T, files ...string) string {
	folder := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		must(t, os.WriteFile(filepath.Join(folder, files[i]), []byte(files[i+1]), 0o600))
	}
	return folder
}

func configFile(t *testing.T, content string) string {
	return filepath.Join(folderWith(t, "werkbank.yaml", content), "werkbank.yaml")
}

// allFiles is the names and contents of all files, as one text.
func allFiles(t *testing.T, files fs.FS) string {
	var text strings.Builder
	must(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		fmt.Fprintf(&text, "== %s\n%s\n", path, content)
		return err
	}))
	return text.String()
}

func (r response) unzip(t *testing.T) fs.FS {
	t.Helper()
	r.expect(t, 200, "")
	archive, err := zip.NewReader(strings.NewReader(r.Body), int64(len(r.Body)))
	must(t, err)
	return archive
}

func TestAgentRoutes(t *testing.T) {
	t.Parallel()
	p := startServer(t, nil, "--agents", folderWith(t, "filed.yaml", "prompt: From a file.", "notes.txt", "not an agent"))
	const desk, create = " /api/v1/agents/desk", "POST /api/v1/conversations"
	const first = `{"prompt":"For {{input.region}}.","input":{"type":"object","required":["region"],"properties":{"region":{"type":"string"}}}}`
	p.play(t, "", []scenario{
		{"stranger", "GET /api/v1/agents", "", []string{"Authorization", ""}, 401, "not signed in"},
		{"built in", "GET /api/v1/agents", "", nil, 200, `"name":"standard","source":"built-in"`},
		{"from a file", "GET /api/v1/agents/filed", "", nil, 200, `"source":"file","version":1,"prompt":"From a file."`},
		{"missing", "GET" + desk, "", nil, 404, `"desk"`},
		{"save", "PUT" + desk, first, nil, 200, `{"name":"desk","source":"editor","version":0,"prompt":`},
		{"unpublished", create, `{"agent":"desk","input":{"region":"EU"}}`, nil, 409, "not published"},
		{"as a draft", create, `{"agent":"desk","input":{"region":"EU"},"draft":true}`, nil, 201, `"agent":"desk"`},
		{"publish", "POST" + desk + "/publish", "{}", nil, 200, `"version":1`},
		{"no input", create, `{"agent":"desk"}`, nil, 400, "region"},
		{"wrong input", create, `{"agent":"desk","input":{"region":7}}`, nil, 400, "region"},
		{"published", create, `{"agent":"desk","input":{"region":"EU"}}`, nil, 201, `"agent":"desk"`},
		{"save YAML", "PUT" + desk, "name: other\nversion: 9\nprompt: Second.", asYAML, 200, `{"name":"desk","source":"editor","version":1,"prompt":"Second."}`},
		{"changed", "GET /api/v1/agents", "", nil, 200, `"changed":true`},
		{"publish with no body", "POST" + desk + "/publish", "", nil, 200, `"version":2`},
		{"earlier version", "GET" + desk + "/versions/1", "", nil, 200, `"version":1,"prompt":"For`},
		{"later version", "GET" + desk + "/versions/3", "", nil, 404, "no version 3"},
		{"no number", "GET" + desk + "/versions/x", "", nil, 400, "whole number"},
		{"empty", "PUT" + desk, "", nil, 400, "no definition"},
		{"null", "PUT" + desk, "null", nil, 400, "no definition"},
		{"YAML as JSON", "PUT" + desk, "prompt: x", nil, 400, "not valid JSON"},
		{"unknown field", "PUT" + desk, `{"promt":"x"}`, nil, 400, "promt"},
		{"unknown harness", "PUT" + desk, `{"harness":"deluxe"}`, nil, 400, "harness:"},
		{"unknown model", "PUT" + desk, `{"model":"huge"}`, nil, 400, "model:"},
		{"unknown skill", "PUT" + desk, `{"skills":["juggling"]}`, nil, 400, "skills[0]"},
		{"unknown program", "PUT" + desk, `{"tools":[{"name":"f","type":"mcp","server":"files"}]}`, nil, 400, "tools[0].server"},
		{"refusals lose nothing", "GET" + desk, "", nil, 200, `"prompt":"Second."`},
		{"bad name", "PUT /api/v1/agents/a%2Fb", "{}", nil, 400, "name:"},
		{"change a built-in", "PUT /api/v1/agents/advanced", "{}", nil, 409, "built in"},
		{"delete a file's", "DELETE /api/v1/agents/filed", "", nil, 409, "from a file"},
		{"clone the tour", "GET /api/v1/agents/tour/clone", "", nil, 409, "script"},
		{"delete", "DELETE" + desk, "", nil, 204, ""},
		{"delete again", "DELETE" + desk, "", nil, 404, `"desk"`},
		{"publish the deleted", "POST" + desk + "/publish", "", nil, 404, `"desk"`},
		{"empty inbox", "GET /api/v1/inbox", "", nil, 200, `{"waiting":[]}`},
	})
	p.Do("PUT", "/api/v1/agents/mine", p.Do("GET", "/api/v1/agents/standard", "").Body).expect(t, 200, `"source":"editor"`)
}

func TestExampleAgents(t *testing.T) {
	t.Parallel()
	model := servertest.NewModel(t)
	p := startServer(t, model, "--agents", "../docs/examples", "--skills", "../docs/examples/skills",
		"--config", configFile(t, "secrets: {erp: {value: invented-token, hosts: [erp.example]}}"))
	for _, c := range []struct{ name, input, prompt string }{
		{"contract-review", `{"contract":"/uploads/lease.txt","region":"EU"}`, "Review /uploads/lease.txt for the region EU"},
		{"invoice-desk", `{"cost_centre":"4711"}`, "cost centre 4711"},
		{"help-desk", `{}`, "attached manual"},
	} {
		id := p.begin(`{"agent":"` + c.name + `","input":` + c.input + `}`)
		p.Upload(id, "/uploads/lease.txt", "A lease.")
		p.ask(id, "Go.", "completed")
		if got := last(model.Steps()).Text(); !strings.Contains(got, c.prompt) {
			t.Errorf("%s was told %s", c.name, got)
		}
	}

	// Switching the harness, there and back, discards nothing.
	original := p.Do("GET", "/api/v1/agents/contract-review", "").Body
	switched := p.Do("PUT", "/api/v1/agents/copy", strings.Replace(original, `"advanced"`, `"standard"`, 1))
	switched.expect(t, 200, `"harness":"standard"`)
	_, want, _ := strings.Cut(original, `"description"`)
	p.Do("PUT", "/api/v1/agents/copy", strings.Replace(switched.Body, `"standard"`, `"advanced"`, 1)).expect(t, 200, want)
}

func TestWrongAgentFileStopsTheStart(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, content, part string }{
		{"a.yaml", "tools: [{name: t, type: ftp}]", "a.yaml: tools[0].type"},
		{"a.yml", "model: huge", "a.yml: model"},
		{"standard.yaml", "prompt: x", "standard.yaml: name"},
		{"a.yaml", "prompt: x", "a.yaml: This server publishes only"},
	} {
		newProgram(t, "--require-human", "--agents", folderWith(t, c.file, c.content)).exitsWith(1, c.part)
	}
}

func TestRunKeepsItsVersionAcrossAPublishAndAKill(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	model := servertest.NewModel(t, servertest.Reply{Text: "Well", Hold: hold}, servertest.Call("ls", `{"path":"/"}`))
	p := startServer(t, model)
	p.publish("desk", "prompt: First wording.")
	id := p.begin(`{"agent":"desk"}`)
	p.API("POST", "/conversations/"+id+"/commands", sendCommand("1", "Go."), nil)
	receive(t, hold.Reached(), "the first step")
	p.publish("desk", "prompt: Second wording.")
	p.Kill()
	p.Start()
	p.connect(id, "after=0").until("run.finished")
	p.ask(id, "Again.", "completed")

	steps := model.Steps()
	if len(steps) != 4 {
		t.Fatalf("got %d steps", len(steps))
	}
	for i, want := range []string{"First", "First", "First", "Second"} {
		if text := steps[i].Text(); !strings.Contains(text, want+" wording.") || strings.Count(text, " wording.") != 1 {
			t.Errorf("step %d should have only the %s wording: %s", i, want, text)
		}
	}
}

func TestModelsAndLimitsOfAgents(t *testing.T) {
	t.Parallel()
	usual, fast := servertest.NewModel(t), servertest.NewModel(t)
	fast.RequireKey("fast-key")
	p := startServer(t, usual, "--max-model-calls", "2", "--config", configFile(t, "models: {fast: {url: '"+fast.URL+"', name: small, key: fast-key}}"))
	for _, c := range []struct {
		definition string
		calls      int
	}{{"harness: advanced", 2}, {"limits: {model_calls: 3}", 3}, {"harness: standard", 25}} {
		before := len(fast.Steps())
		for i := range c.calls {
			fast.Add(servertest.Call(fmt.Sprint("no_such_tool_", i), "{}"))
		}
		p.publish("limited", "model: fast\n"+c.definition)
		p.ask(p.begin(`{"agent":"limited"}`), "Go.", "failed")
		if got := len(fast.Steps()) - before; got != c.calls || last(fast.Steps()).Model != "small" || len(usual.Steps()) != 0 {
			t.Errorf("%s made %d calls of its model, want %d", c.definition, got, c.calls)
		}
	}
}

func TestApprovedCallCarriesASecretThatShowsNowhere(t *testing.T) {
	t.Parallel()
	const secret = "pangolin-4f9c2d71"
	got := make(chan string, 1)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got <- r.Header.Get("Authorization")
		_, _ = io.WriteString(w, "Booked with "+r.Header.Get("Authorization")) // as careless services do
	}))
	defer service.Close()
	model := servertest.NewModel(t, servertest.Call("book", "{}"))
	p := startServer(t, model, "--config", configFile(t, "secrets: {erp: {value: "+secret+", hosts: ['"+service.Listener.Addr().String()+"']}}"))
	const definition = `tools: [{name: book, type: http, description: Books., url: "%s", approval: true, headers: {Authorization: "Bearer {{secret.erp}}"}}]`
	p.Do("PUT", "/api/v1/agents/desk", fmt.Sprintf(definition, model.URL), asYAML...).expect(t, 400, "tools[0].headers")
	p.publish("desk", fmt.Sprintf(definition, service.URL))

	id := p.begin(`{"agent":"desk"}`)
	ws := p.connect(id, "after=0")
	ws.send("Book it.")
	ws.until("run.suspended")
	var inbox struct {
		Waiting []struct {
			Conversation struct{ ID string }
			Request      struct {
				Data struct{ Request, Kind string }
			}
		}
	}
	p.API("GET", "/inbox", "", &inbox)
	if len(inbox.Waiting) != 1 || inbox.Waiting[0].Conversation.ID != id || inbox.Waiting[0].Request.Data.Kind != "approval" {
		t.Fatalf("the inbox has %+v", inbox)
	}
	ws.write(`{"type":"answer","id":"yes","decision":"approve","request":` + jsonText(inbox.Waiting[0].Request.Data.Request) + `}`)
	ws.until("run.finished")
	if header := receive(t, got, "the call"); header != "Bearer "+secret {
		t.Errorf("the service got %q", header)
	}
	p.Do("GET", "/api/v1/inbox", "").expect(t, 200, `"waiting":[]`)

	var requests []byte
	for _, request := range model.Requests() {
		requests = fmt.Append(requests, request.Header, request.Body)
	}
	for _, place := range []struct{ name, text, proof string }{
		{"events", jsonText(p.rawEvents(id)), "Booked with"},
		{"requests to the model", string(requests), "Booked with"},
		{"archive", allFiles(t, p.Do("GET", conversationPath(id)+"/archive", "").unzip(t)), "Booked with"},
		{"data folder", allFiles(t, os.DirFS(p.Data)), "Booked with"},
		{"clone", allFiles(t, p.Do("GET", "/api/v1/agents/desk/clone", "").unzip(t)), "SECRET_ERP"},
		{"list of agents", p.Do("GET", "/api/v1/agents", "").Body, `"secrets":["erp"]`},
		{"log", p.Output(), "listening"},
	} {
		if strings.Contains(place.text, secret) || !strings.Contains(place.text, place.proof) {
			t.Errorf("the %s should have %q and no secret: %.2000q", place.name, place.proof, place.text)
		}
	}
}
