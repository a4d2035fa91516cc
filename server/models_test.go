package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/server/servertest"
	"github.com/werkbank/werkbank/session/state"
)

// addModel saves a model. more is further fields, each after a comma.
func (p *program) addModel(name string, model *servertest.Model, more string) {
	p.t.Helper()
	p.API("PUT", "/models/"+name, `{"url": "`+model.URL+`", "name": "`+servertest.ModelName+`"`+more+`}`, nil)
}

// refuses expects a refusal whose words hold part.
func (r response) refuses(t testing.TB, part string) {
	t.Helper()
	if r.Status < 400 || r.Status == 500 || !strings.Contains(r.Body, part) {
		t.Errorf("got %d %.300s, want a refusal with %q", r.Status, r.Body, part)
	}
}

func TestAdministeringModels(t *testing.T) {
	t.Parallel()
	usual, other := servertest.NewModel(t), servertest.NewModel(t)
	p := startServer(t, usual, "--model-key", "hunter2", "--model-vision",
		"--config", configFile(t, `{tiers: {premium: 3}, models: {filed: {url: "`+other.URL+`", name: m, key: hunter2}}}`))
	with := func(more string) string { return `{"url": "` + other.URL + `", "name": "m"` + more + `}` }
	p.play(t, "", []scenario{
		{"add", "PUT /api/v1/models/careful", with(`, "key": "hunter2", "prices": "3,0.3,15", "tier": "premium"`), nil, 200, `"prices":"3,0.3,15"`},
		{"the key stays", "PUT /api/v1/models/careful", with(`, "context-window": 64000, "vision": true`), nil, 200, `"has_key":true`},
		{"flags", "GET /api/v1/models", "", nil, 200, `[{"name":"default","model":"scripted","vision":true,"fixed":true`},
		{"agents may name it", "GET /api/v1/agents", "", nil, 200, `"models":["default","careful","filed"]`},
		{"replace a flag's", "PUT /api/v1/models/default", with(""), nil, 409, "flags"},
		{"replace a file's", "PUT /api/v1/models/filed", with(""), nil, 409, "configuration file"},
		{"remove a file's", "DELETE /api/v1/models/filed", "", nil, 409, "configuration file"},
		{"try a fixed key elsewhere", "POST /setup/test?model=default", with(""), nil, 409, "flags"},
		{"test a fixed one", "POST /setup/test?model=default", "", nil, 204, ""},
		{"remove none", "DELETE /api/v1/models/none", "", nil, 404, "none"},
		{"bad name", "PUT /api/v1/models/a%20b", with(""), nil, 400, "letters"},
		{"no URL", "PUT /api/v1/models/x", `{"name": "m"}`, nil, 400, "URL"},
		{"small window", "PUT /api/v1/models/x", with(`, "context-window": 2048`), nil, 400, "window"},
		{"bad prices", "PUT /api/v1/models/x", with(`, "prices": {"input": 1}`), nil, 400, "3,0.3,15"},
		{"unknown tier", "PUT /api/v1/models/x", with(`, "tier": "gold"`), nil, 400, "premium"},
		{"a key from the server", "PUT /api/v1/models/x", with(`, "key-env": "SOME_VARIABLE"`), nil, 400, "Only the configuration file"},
	})
	for _, path := range []string{"/api/v1/models", "/api/v1/audit", "/setup", "/setup?model=careful", "/c"} {
		if answer := p.Do("GET", path, ""); answer.Status != 200 || strings.Contains(answer.Body, "hunter2") {
			t.Errorf("%s answers %d, or shows a key", path, answer.Status)
		}
	}
	member := p.colleague("member")
	for _, path := range []string{"/api/v1/models", "/c"} {
		if body := member.Do("GET", path, "").Body; !strings.Contains(body, "careful") || strings.Contains(body, other.URL) {
			t.Errorf("%s shows a member %s", path, body)
		}
	}
	p.API("DELETE", "/models/careful", "", nil)
	holds(t, p.Do("GET", "/api/v1/audit", "").Body, "model.save", "model.delete", "/models/careful", "host: none → 127.0.0.1", "provider: none → compatible")
}

func TestAConversationKeepsItsChoice(t *testing.T) {
	t.Parallel()
	hold := servertest.NewHold()
	usual := servertest.NewModel(t, servertest.Reply{Text: "Looking.", Hold: hold, Calls: servertest.Call("ls", `{"path": "/"}`).Calls})
	careful := servertest.NewModel(t)
	careful.RequireKey("sesame")
	p := startServer(t, usual)
	p.addModel("careful", careful, `, "key": "sesame"`)
	id := p.begin(`{"effort": "low"}`)
	ws := p.connect(id, "")
	ws.send("One.")
	receive(t, hold.Reached(), "the first step")
	p.play(t, id, []scenario{
		{"unknown at the start", "POST /api/v1/conversations", `{"model": "oracle"}`, nil, 400, "default, careful"},
		{"unknown effort at the start", "POST /api/v1/conversations", `{"effort": "most"}`, nil, 400, "high"},
		{"unknown", "PATCH {c}", `{"title": "Lost", "model": "oracle"}`, nil, 400, "oracle"},
		{"unknown effort", "PATCH {c}", `{"title": "Lost", "effort": "most"}`, nil, 400, "high"},
		{"choose", "PATCH {c}", `{"model": "careful"}`, nil, 200, `"model":"careful","effort":"low"`},
		{"the list has it", "GET /api/v1/conversations", "", nil, 200, `"model":"careful"`},
		{"clear the effort", "PATCH {c}", `{"effort": ""}`, nil, 200, `"model":"careful","effort":""`},
	})
	hold.Release()
	ws.until("run.finished")
	same(t, len(usual.Steps()), 2) // the run under way kept its model
	same(t, last(usual.Steps()).Effort, "low")
	same(t, strings.Contains(p.Do("GET", conversationPath(id)+"/events", "").Body, "Lost"), false)

	p.Kill()
	p.Start()
	p.ask(id, "Two.", "completed")
	same(t, last(careful.Steps()).Effort, "")
	fork := decode[state.Summary](t, p.Do("POST", conversationPath(id)+"/fork", `{"seq": 1}`).Body)
	same(t, fork.Model, "careful")

	archive := p.Do("GET", conversationPath(id)+"/archive", "").Body
	p.API("DELETE", "/models/careful", "", nil)
	imported := decode[state.Summary](t, p.Do("POST", "/api/v1/conversations/import", archive).Body)
	for _, id := range []string{id, fork.ID, imported.ID} {
		p.Do("POST", conversationPath(id)+"/commands", sendCommand("three", "Three.")).refuses(t, "careful")
	}
	same(t, len(usual.Steps()), 2)
	p.API("PATCH", "/conversations/"+imported.ID, `{"model": ""}`, nil)
	p.ask(imported.ID, "Three.", "completed")
	same(t, len(usual.Steps()), 3)
}

func TestAnAgentNamesASavedModel(t *testing.T) {
	t.Parallel()
	usual, careful, fast := servertest.NewModel(t), servertest.NewModel(t), servertest.NewModel(t)
	p := startServer(t, usual)
	p.addModel("careful", careful, `, "prices": "3,0.3,15"`)
	p.addModel("fast", fast, "")
	p.publish("desk", "{model: careful, limits: {cost: 5}}")
	id := p.begin(`{"agent": "desk", "model": "fast"}`)
	p.ask(id, "One.", "completed")
	same(t, len(careful.Steps()), 1)

	module := filepath.Join(t.TempDir(), "desk")
	newProgram(t, "agent", "clone", "desk", module, "--data", p.Data).exitsWith(0, "cloned")
	source, err := os.ReadFile(filepath.Join(module, "agent.go"))
	must(t, err)
	holds(t, string(source), "MODEL_CAREFUL", "Output: 15")

	p.API("DELETE", "/models/careful", "", nil)
	p.Do("POST", conversationPath(id)+"/commands", sendCommand("two", "Two.")).refuses(t, "careful")
	same(t, len(usual.Steps())+len(fast.Steps()), 0)

	p.Kill()
	p.Args = append(p.Args, "--agents", filepath.Dir(localFile(t, "filed.yaml", "model: fast")))
	p.Start()
	p.Do("DELETE", "/api/v1/models/fast", "").expect(t, 409, "filed")
}
