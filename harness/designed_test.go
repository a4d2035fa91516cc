package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tools"
)

// service is an outside service that keeps the bodies of its calls.
type service struct {
	mu     sync.Mutex
	answer string
	bodies []string
}

func (s *service) calls() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.bodies, " ")
}

// designed runs a definition in which LOOKUP stands for the fields of a tool that calls the service.
func designed(t *testing.T, definition, input string, steps ...step) (*fixture, *service) {
	t.Helper()
	s := &service{answer: `{"ok":true}`}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.bodies = append(s.bodies, strings.TrimSpace(string(body)))
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, s.answer)
	}))
	t.Cleanup(server.Close)
	lookup := `type: http, url: "` + server.URL + `", description: Finds a supplier., parameters: {type: object, required: [name], properties: {name: {type: string}, tenant: {type: string}, region: {type: string}}}`
	parsed, err := spec.Parse([]byte(strings.ReplaceAll(definition, "LOOKUP", lookup)))
	if err != nil {
		t.Fatal(err)
	}
	connections := NewConnections(nil, nil)
	t.Cleanup(connections.Close)
	return openFixture(t, harnesstest.WithInput(input), 200_000, inOrder(steps...), func(a *Agent) { a.Definition, a.Connections = parsed, connections }), s
}

func offered(request *model.Request) (all string) {
	for _, tool := range request.Tools {
		all = fmt.Sprintf("%s%s: %s %s\n", all, tool.Name, tool.Description, tool.Schema)
	}
	return all
}

// decide answers the first request after an event, and returns that request's seq.
func (f *fixture) decide(after uint64, decision, arguments string) uint64 {
	f.Helper()
	e := f.Await(after, "input.requested")
	command := loop.Command{Type: "answer", Request: e.Data.(*event.InputRequested).Request, Decision: decision}
	if arguments != "" {
		command.Arguments = json.RawMessage(arguments)
	}
	f.do(command)
	return e.Seq
}

func TestBoundArgumentsAreHiddenAndWin(t *testing.T) {
	f, s := designed(t, `
prompt: Work on {{input.region}}.
tools: [{name: lookup, LOOKUP, bind: {tenant: {static: acme}, region: {template: "eu-{{input.region}}"}}}]`, `{"region":"Tirol"}`,
		call("lookup", "name", "a", "tenant", "evil", "TENANT", "evil"), calls(eval(`(await tools.lookup({name: "b", region: "x"})).ok`)))
	f.ask("Go.")
	wantEqual(t, s.calls(), `{"name":"a","region":"eu-Tirol","tenant":"acme"} {"name":"b","region":"eu-Tirol","tenant":"acme"}`)
	wantEqual(t, f.results()[1], "true")
	wantIn(t, f.lastRequest().System, "Work on Tirol.")
	wantNotIn(t, offered(f.lastRequest()), "tenant")
}

func TestApprovals(t *testing.T) {
	ask := call("lookup", "name", "a")
	f, s := designed(t, `tools: [{name: lookup, LOOKUP, approval: true, bind: {tenant: {static: acme}}}]`, "", ask, ask, ask, calls(eval("typeof tools.lookup")))
	f.send("Go.")
	f.Await(0, "run.suspended")
	f = f.restart()
	request := dataOf[*event.InputRequested](f.Events())[0].Request
	wantIn(t, fmt.Sprint(f.runner.Do("owner", loop.Command{Type: "answer", Request: request, Decision: "edit", Arguments: []byte(`{"name":1}`)})), "want string")
	wantIn(t, fmt.Sprint(f.runner.Do("owner", loop.Command{Type: "answer", Request: request, Decision: "respond", Text: "yes"})), "approve or edit or reject")
	wantEqual(t, s.calls(), "")
	f.decide(f.decide(f.decide(0, "approve", ""), "edit", `{"name":"b","tenant":"acme"}`), "reject", "")
	f.end(0, event.Completed)
	wantEqual(t, s.calls(), `{"name":"a","tenant":"acme"} {"name":"b","tenant":"acme"}`)
	results := f.results()
	wantIn(t, results[1], "edited")
	wantIn(t, results[2], "rejected")
	wantEqual(t, results[3], "undefined")

	// A crash after the approved call has begun does not repeat it.
	crashed := openFixture(t, f.Cut(int(f.Await(0, "tool.released").Seq)), 200_000, say("done"), func(a *Agent) { a.Definition, a.Connections = f.agent.Definition, f.agent.Connections })
	crashed.end(0, event.Completed)
	wantIn(t, crashed.results()[0], "outcome is unknown")
	wantEqual(t, strings.Count(s.calls(), "name"), 2)
}

func TestAnEscalationPutsAFormBeforeAPerson(t *testing.T) {
	for _, harness := range []string{"advanced", "standard"} {
		f, _ := designed(t, "harness: "+harness+`
tools: [{name: refer, type: escalation, description: Asks legal., parameters: {type: object}, form: {type: object, required: [cap]}}]`, "", call("refer", "clause", "7"))
		f.send("Go.")
		request := f.Await(0, "input.requested").Data.(*event.InputRequested)
		wantEqual(t, request.Kind+string(request.Arguments), `escalation{"clause":"7"}`)
		wantIn(t, fmt.Sprint(f.runner.Do("owner", loop.Command{Type: "answer", Request: request.Request, Decision: "respond", Arguments: []byte(`{}`)})), "cap")
		f.decide(0, "respond", `{"cap":5}`)
		f.end(0, event.Completed)
		wantIn(t, f.results()[0], `{"cap":5}`)
	}
}

func TestTheStandardHarness(t *testing.T) {
	analyze := use("analyze_files", "file_paths", []string{"/uploads/a.html"}, "question", "How long?")
	f, s := designed(t, "harness: standard\ntools: [{name: lookup, LOOKUP}]\nsubagents: [{name: kept, description: Unused here.}]", "",
		calls(analyze, use("lookup", "name", "a")), say("94 days"), call("analyze_files", "file_paths", []string{"/uploads"}, "question", "All?"))
	f.upload("/uploads/a.html", leasePage)
	f.upload("/uploads/long.txt", numberedLines(10_000))
	f.ask("Go.")
	sent, results := f.sent(), f.results()
	wantEqual(t, len(sent[0].Tools), 2)
	wantIn(t, sent[1].Purpose+textOf(sent[1]), "analyze", "# Lease", "How long?")
	wantEqual(t, results[0]+s.calls(), "94 days")
	wantIn(t, results[1], "Only one tool")
	wantIn(t, results[2], "do not fit", "advanced")

	wantIn(t, f.end(f.send(numberedLines(8000)), event.Failed).Error, "is full", "advanced")
	wantEqual(t, len(stages(f)), 0)
}

func TestManyToolsAreFoundOnDemand(t *testing.T) {
	var definition strings.Builder
	definition.WriteString("tools:\n")
	for n := range 200 {
		fmt.Fprintf(&definition, "- {name: find_%d_invoices, LOOKUP}\n", n)
	}
	f, s := designed(t, definition.String(), "", call("find_tools", "query", "137 invoice"),
		call("use_tool", "name", "find_137_invoices", "arguments", map[string]any{"name": "a"}), calls(eval(`await tools.find_5_invoices({name: "b"})`)))
	f.ask("Go.")
	plain := newFixture(t)
	plain.ask("Go.")
	wantEqual(t, wireSize(f.sent()[0])-wireSize(plain.sent()[0]) < 2000, true)
	wantEqual(t, strings.HasPrefix(f.results()[0], "find_137_invoices: Finds a supplier.\n{"), true)
	wantEqual(t, s.calls(), `{"name":"a"} {"name":"b"}`)
	wantEqual(t, offered(f.lastRequest()), offered(f.sent()[0]))
}

func TestACustomSubagentNeverHasMoreThanItsParent(t *testing.T) {
	f, _ := designed(t, `subagents: [{name: checker, description: Checks one clause., prompt: You check clauses., model: small, tools: [read_file, task]}]`, "")
	f.agent.Models = map[string]*Model{"small": {client: fixtureModel{f}, name: "small", window: 100_000}}
	f.policy = byTask(func(description string, results []string) step {
		if description == "check" && len(results) == 0 {
			return calls(task("deeper"), use("write_file", "file_path", "/x", "content", "x"))
		}
		return say("checked")
	}, calls(task("check", "subagent_type", "checker")))
	f.ask("Go.")
	sent := f.sent()
	wantIn(t, offered(sent[0]), "checker: Checks one clause.")
	wantIn(t, sent[1].System, "You check clauses.")
	wantEqual(t, fmt.Sprint(len(sent[1].Tools), len(sent[2].Tools), f.Content("/x")), "2 1")
	wantEqual(t, dataOf[*event.ModelCalled](f.Events())[1].Model, "small")
}

func TestSkillsAndGoTools(t *testing.T) {
	skills, err := tools.LoadSkills(fstest.MapFS{
		"leases/SKILL.md":  {Data: []byte("\uFEFF---\r\nname: leases\r\ndescription: For leases.\r\n---\r\nCheck the notice.")},
		"leases/terms.md":  {Data: []byte("Ninety days.")},
		"private/SKILL.md": {Data: []byte("---\ndescription: Not given.\n---\n")},
	})
	f, _ := designed(t, "skills: [leases]", "", calls(
		use("read_skill", "name", "leases"), use("read_skill", "name", "leases", "file", "terms.md"),
		use("read_skill", "name", "leases", "file", "../private/SKILL.md"), eval(`await tools.double({n: 21})`)))
	f.must(err)
	type number struct {
		N int `json:"n"`
	}
	f.agent.Skills = skills
	f.agent.Tools = []Tool{NewTool("double", "Doubles.", func(_ context.Context, in number) (string, error) { return fmt.Sprint(2 * in.N), nil })}
	f.ask("Go.")
	wantIn(t, offered(f.sent()[0]), "leases: For leases.")
	wantNotIn(t, offered(f.sent()[0]), "Not given")
	results := f.results()
	wantIn(t, results[0], "Check the notice.", "terms.md")
	wantIn(t, results[2], "has no file")
	wantEqual(t, results[1]+results[3], "Ninety days.42")
}
