package harness

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/model"
)

// awkward is designed for a tool "lookup" with other parameters, further fields, and a rest of the definition.
func awkward(t *testing.T, parameters, fields, rest string, steps ...step) (*fixture, *service) {
	t.Helper()
	f, s := designed(t, "tools:\n- {name: lookup, LOOKUP"+fields+"}\n"+rest, "", steps...)
	f.agent.Definition.Tools[0].Parameters = []byte(parameters)
	return f, s
}

func wantPortable(t *testing.T, request *model.Request) {
	t.Helper()
	for _, offer := range request.Tools {
		if err := harnesstest.CheckSchema(offer.Schema); err != nil {
			t.Errorf("%s: %v", offer.Name, err)
		}
	}
}

const odata = `{"type":"object","properties":{"$top":{"type":"integer","maximum":50},"filter[id]":{"type":"string"},
	"fields":{"type":"object"}}}`

func TestAServiceGetsItsOwnNames(t *testing.T) {
	f, s := awkward(t, odata, `, bind: {"filter[id]": {static: mine}}`, "",
		call("lookup", "top", 1, "filter[id]", "theirs", "fields", `{"a":1}`), call("lookup", "top", 51), call("lookup", "fields", "{a}"),
		calls(eval(`await tools.lookup({$top: 2}); await tools.lookup({top: 3})`)))
	f.ask("Go.")
	wantPortable(t, f.lastRequest())
	wantNotIn(t, offered(f.lastRequest()), "filter")
	wantEqual(t, s.calls(), `{"$top":1,"fields":{"a":1},"filter[id]":"mine"} {"$top":2,"filter[id]":"mine"} {"$top":3,"filter[id]":"mine"}`)
	wantIn(t, f.results()[1], "$top: maximum")
	wantIn(t, f.results()[2], "JSON text in fields is not valid")
}

func TestGuardrailsAndApprovalsSeeTheOwnNames(t *testing.T) {
	var crowd strings.Builder
	for n := range 60 {
		fmt.Fprintf(&crowd, "- {name: other_%d, LOOKUP}\n", n)
	}
	rules := `guardrails:
- {scope: tool, stage: input, rule: {field: $top, number: {max: 10}}, action: block}
- {scope: tool, stage: input, rule: {field: fields.amount, number: {max: 10}}, action: block}`
	f, s := awkward(t, odata, ", approval: true", crowd.String()+rules,
		call("lookup", "top", 11), call("use_tool", "name", "lookup", "arguments", `{"fields":"{\"amount\":11}"}`),
		call("use_tool", "name", "lookup", "arguments", `{"top":`), call("use_tool", "name", "lookup", "arguments", `{"top":5}`))
	f.send("Go.")
	request := f.Await(0, "input.requested").Data.(*event.InputRequested)
	wantEqual(t, string(request.Arguments), `{"$top":5}`)
	wantIn(t, string(request.Schema), "$top")
	f.decide(0, "edit", `{"$top":6}`)
	f.end(0, event.Completed)
	wantPortable(t, f.lastRequest())
	wantIn(t, f.results()[0], "guardrail blocked")
	wantIn(t, f.results()[1], "guardrail blocked")
	wantIn(t, f.results()[2], "JSON")
	wantEqual(t, s.calls(), `{"$top":6}`)
}

func TestABoundArgumentIsHiddenInAlternatives(t *testing.T) {
	f, s := awkward(t, `{"type":"object","oneOf":[{"properties":{"tenant":{"const":"acme"},"id":{"type":"string"}},"required":["tenant","id"]},
		{"properties":{"tenant":{"const":"other"},"id":{"type":"string"}},"required":["tenant","id"]}]}`,
		", bind: {tenant: {static: acme}}", "", call("lookup", "id", "7"))
	f.ask("Go.")
	wantPortable(t, f.lastRequest())
	wantNotIn(t, offered(f.lastRequest()), "tenant")
	wantEqual(t, s.calls(), `{"id":"7","tenant":"acme"}`)
}

func TestNullIsSentWhereTheSchemaAllowsIt(t *testing.T) {
	f, s := awkward(t, `{"type":"object","properties":{"due":{"type":["string","null"]},"name":{"type":"string"},
		"owner":{"$ref":"#/$defs/owner"}},"not":{"required":["owner","name"]},
		"$defs":{"owner":{"anyOf":[{"type":"integer"},{"type":"null"}]}}}`, "", "",
		call("lookup", "due", nil, "name", nil, "owner", nil), call("lookup", "due", nil, "name", "a", "owner", nil),
		calls(eval(`await tools.lookup({due: null})`)))
	f.ask("Go.")
	wantEqual(t, s.calls(), `{"due":null,"owner":null} {"due":null,"name":"a"} {"due":null}`)
}

func TestFreeObjectsOfBuiltInAndGoToolsMayBeText(t *testing.T) {
	type query struct {
		Top    int            `json:"$top"`
		Labels map[string]int `json:"labels"`
	}
	f := newFixture(t)
	f.policy = byTask(func(string, []string) step { return say(`{"n":1}`) },
		call("write_table", "file_path", "/t.csv", "rows", `[{"z":1,"a":2},{"z":3,"a":4}]`),
		call("query_tables", "sql", "select sum(z) + 90 from t", "tables", `{"t":{"file_path":"/t.csv"}}`),
		calls(task("Count.", "schema", `{"required":["n"]}`)), call("list", "top", 2, "labels", `{"a":1}`))
	f.agent.Tools = []Tool{NewTool("list", "Lists.", func(_ context.Context, in query) (string, error) { return fmt.Sprint(in), nil })}
	f.ask("Go.")
	wantPortable(t, f.lastRequest())
	wantIn(t, f.Content("/t.csv"), "z,a")
	wantIn(t, f.results()[1], "94")
	wantEqual(t, f.results()[2]+f.results()[3], `{"n":1}{2 map[a:1]}`)
	wantEqual(t, string(dataOf[*event.SubagentStarted](f.Events())[0].Schema), `{"required":["n"]}`)
}
