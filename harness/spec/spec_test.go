package spec

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

func parse(t *testing.T, document string) *Definition {
	t.Helper()
	d, err := Parse([]byte(document))
	if err != nil {
		t.Fatalf("%v\n%s", err, document)
	}
	return d
}

func roundTrip(t *testing.T, d *Definition) {
	t.Helper()
	asYAML, err := d.YAML()
	if err != nil {
		t.Fatal(err)
	}
	asJSON, _ := json.Marshal(d)
	for _, written := range [][]byte{asYAML, asJSON} {
		if again := parse(t, string(written)); !reflect.DeepEqual(d, again) {
			t.Fatalf("%s changed on its way through\n%s", asJSON, written)
		}
	}
}

func TestExample(t *testing.T) {
	document, err := os.ReadFile("testdata/reviewer.yaml")
	if err != nil {
		t.Fatal(err)
	}
	d := parse(t, string(document))
	if got := string(d.Tools[0].Parameters); got != `{"type":"object","properties":{"name":{"type":"string"},"tenant":{"type":"string"}}}` {
		t.Errorf("parameters: %s", got)
	}
	if d.Guardrails[0].Rule.Regex != `DE\d{20}` || d.Limits.ModelCalls != 1000 || d.HasHumanInTheLoop() ||
		d.CheckToolNames(someBuiltIns, nil) != nil {
		t.Errorf("got %+v", d)
	}
	roundTrip(t, d)
	saved := "\ufeff---\r\n" + strings.ReplaceAll(strings.Replace(string(document), "advanced", "standard", 1), "\n", "\r\n") + "---\r\n"
	if d.Harness = Standard; !reflect.DeepEqual(d, parse(t, saved)) {
		t.Error("the harness, a byte order mark or CRLF changes the definition")
	}
}

func TestYAMLAsTyped(t *testing.T) {
	d := parse(t, `
description: 2024-03-01
limits: {tokens: 1_000_000, cost: .5, minutes: }
tools:
  - &first
    name: a
    type: escalation
    bind: {x: {static: [2024-03-01, 00420, 123456789012345678901234567890, 1.10, no, 0x1F, .5, True, ~]}, y: {static: null}}
  - {<<: *first, name: b}
guardrails: [{scope: agent, rule: {words: [007, true]}, action: log}]
subagents: [{name: none, description: d, tools: []}, {name: all, description: d}]
skills: []
`)
	if got := string(d.Tools[1].Bind["x"].Static); got != `["2024-03-01","00420",123456789012345678901234567890,1.10,"no",`+
		`"0x1F",0.5,true,null]` {
		t.Errorf("static: %s", got)
	}
	if d.Description != "2024-03-01" || d.Limits != (Limits{Tokens: 1e6, Cost: 0.5}) || d.Guardrails[0].Rule.Words[0] != "007" ||
		d.Subagents[0].Tools == nil || d.Subagents[1].Tools != nil || !d.HasHumanInTheLoop() {
		t.Errorf("got %+v", d)
	}
	roundTrip(t, d)
	roundTrip(t, parse(t, "{\n\t"+`"prompt":"\ud83d\ude00\/","output":{"const":[1e999,-0,1E5,{},[]]}}`))
}

func TestAnyTextSurvivesYAML(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "\n", "\n", "\t", "\r", ": ", "#", "- ", "---", "<<", "null", "1", "e9", ".", "'", `"`, `\`, "{", ",", "?",
		"!", "ü", "😀", "\u2028", "\u0085", "\ufeff", "\x00"}
	for range 1000 {
		var written strings.Builder
		for range random.IntN(6) {
			written.WriteString(pieces[random.IntN(len(pieces))])
		}
		roundTrip(t, parse(t, fmt.Sprintf(`{"prompt":%s,"tools":[{"name":"a","type":"escalation",`+
			`"bind":{"a":{"static":[{%[1]s:[%[1]s]},%[1]s]}}}]}`, text.JSON(written.String()))))
	}
}

func TestMistakesNameTheirField(t *testing.T) {
	tool := func(rest string) string {
		return "input: {properties: {region: {type: string}}}\ntools: [{name: a, " + rest + "}]"
	}
	http := func(rest string) string { return tool("type: http, url: 'http://127.0.0.1/{id}', " + rest) }
	rule := func(rule string) string { return "guardrails: [{scope: tool, action: log, rule: {" + rule + "}}]" }
	var growing strings.Builder
	growing.WriteString("output:\n  a0: &a0 " + strings.Repeat("x", 1000) + "\n")
	for i := range 30 {
		fmt.Fprintf(&growing, "  a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range [][3]string{
		{"# nothing", "definition:", "empty"},
		{"- a", "definition:", "a list"},
		{"prompt: a: b", "definition:", "quotes"},
		{"prompt: a\n---\nprompt: b", "definition:", "second document"},
		{strings.Repeat(" ", maxBytes+1), "definition:", "8 MB"},
		{growing.String(), "output.a", "8 MB"},
		{"output: &a [*a]", "output[0]", "contains itself"},
		{"promt: a", "promt:", "mean prompt?"},
		{"prompt: {{input.a}}", "prompt:", "quotes"},
		{"prompt: !include a.md", "prompt:", "tag"},
		{`{"prompt": 5}`, "prompt:", "must be text"},
		{`{"input": {"type": "object", "type": "object"}}`, "input.type:", "twice"},
		{"model: a\nmodel: b", "model:", "twice"},
		{"harness: basic", "harness:", "advanced, standard"},
		{"keep_workspace: never", "keep_workspace:", "on_suspend"},
		{"limits: {cost: -1}", "limits.cost:", "negative"},
		{"limits: {cost: .nan}", "limits.cost:", "a number"},
		{"limits: {minutes: 1e12}", "limits.minutes:", "at most"},
		{"limits: {tokens: 1.5}", "limits.tokens:", "whole"},
		{"skills: a", "skills:", "a list"},
		{"limits: 5", "limits:", "model_calls, tokens"},
		{"limits: {tokns: 5}", "limits.tokns:", "mean tokens?"},
		{"limits: {<<: 5}", "limits.<<:", "merge"},
		{"limits: &a {<<: *a}", "limits:", "contains itself"},
		{http("headers: {X: }"), "tools[0].headers.X:", "but is empty"},
		{"input: {type: string}", "input.type:", "object"},
		{"output: {type: strng}", "output:", "JSON Schema"},
		{"input: {properties: {}}\nprompt: '{{ input.a }}'", "prompt:", "no property"},
		{"prompt: '{{secret.a}}'", "prompt:", "headers"},
		{"tools: [{name: a b}]", "tools[0].name:", "letters"},
		{"tools: [{name: a, type: escalation}, {name: a, type: escalation}]", "tools[1].name:", "tools[0]"},
		{tool("type: rest"), "tools[0].type:", "openapi"},
		{tool("type: http"), "tools[0].url:", "missing"},
		{tool("type: http, url: 'file:///a'"), "tools[0].url:", "https"},
		{tool("type: http, url: 'http://{host}/a'"), "tools[0].url:", "placeholder"},
		{tool("type: http, url: 'http://a:b@127.0.0.1'"), "tools[0].url:", "password"},
		{tool("type: http, url: 'http://127.0.0.1?k={{secret.k}}'"), "tools[0].url:", "headers"},
		{tool("type: mcp, command: [npx]"), "tools[0].command:", "configuration file"},
		{tool("type: mcp"), "tools[0].url:", "server"},
		{tool("type: openapi"), "tools[0].document:", "URL"},
		{tool("type: openapi, document: api.yaml"), "tools[0].document:", "https"},
		{http("method: FETCH"), "tools[0].method:", "POST"},
		{http("approval: yes"), "tools[0].approval:", "true or false"},
		{http("form: {}"), "tools[0].form:", "escalation"},
		{http("headers: {X: '{{input.region}}'}"), "tools[0].headers.X:", "secret.NAME"},
		{http("bind: {x: {}}"), "tools[0].bind.x:", "exactly one"},
		{http("bind: {x: {static: 1, input: region}}"), "tools[0].bind.x:", "exactly one"},
		{http("bind: {x: {input: regoin}}"), "tools[0].bind.x.input:", "mean region?"},
		{http("bind: {x: {template: '{{input.region.a}}'}}"), "tools[0].bind.x.template:", "input.region has no"},
		{http("bind: {x: {static: {headers: {a: '{{secret.a}}'}}}}"), "tools[0].bind.x.static.headers.a:", "headers"},
		{"guardrails: [{scope: tool, rule: {regex: a}}]", "guardrails[0].action:", "missing"},
		{"guardrails: [{scope: agent, tools: [ls], rule: {regex: a}, action: log}]", "guardrails[0].tools:", "scope"},
		{rule("words: [a], regex: a"), "guardrails[0].rule:", "exactly one"},
		{rule("words: [' ']"), "guardrails[0].rule.words[0]:", "word"},
		{rule("regex: '(?=a)'"), "guardrails[0].rule.regex:", "RE2"},
		{rule(`regex: "\ba"`), "guardrails[0].rule.regex:", "backspace"},
		{rule("regex: 'a*'"), "guardrails[0].rule.regex:", "empty"},
		{rule("pii: [ssn]"), "guardrails[0].rule.pii[0]:", "iban"},
		{rule("number: {max: 1}"), "guardrails[0].rule.field:", "missing"},
		{rule("field: 'a[0]', boolean: true"), "guardrails[0].rule.field:", "dots"},
		{rule("field: a, number: {min: 2, max: 1}"), "guardrails[0].rule.number.min:", "above"},
		{"subagents: [{name: a}]", "subagents[0].description:", "missing"},
	} {
		_, err := Parse([]byte(c[0]))
		if !fault.Is(err, fault.Invalid) || !strings.HasPrefix(err.Error(), c[1]) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.100q: got %v, want %s … %s", c[0], err, c[1], c[2])
		}
	}
	parse(t, http("headers: {Authorization: 'Bearer {{secret.erp}}'}, bind: {id: {input: region}}"))
}

var someBuiltIns = BuiltIns{Tools: []string{"grep", "read_file"}, Reserved: []string{"grep", "read_file"}}

func TestToolNames(t *testing.T) {
	d := parse(t, "tools: [{name: crm, type: mcp, server: s}, {name: erp, type: mcp, server: s, operations: [/find/, "+strings.Repeat("x",
		64)+"]}]")
	for name, exists := range map[string]bool{"grep": true, "crm": true, "crm_any": true, "erp_find": true, "mine": true, "erp_any": false,
		"crm_": false, "crm_*": false, "gerp": false,
		"erp_" + strings.Repeat("x", 64): false} {
		guarded, delegating := *d, *d
		guarded.Guardrails, delegating.Subagents = []Guardrail{{Tools: []string{name}}}, []Subagent{{Tools: []string{name}}}
		for field, d := range map[string]Definition{"guardrails[0].tools[0]:": guarded, "subagents[0].tools[0]:": delegating} {
			if err := d.CheckToolNames(someBuiltIns, []string{"mine"}); (err == nil) != exists || err != nil &&
				!strings.HasPrefix(err.Error(), field) {
				t.Errorf("%s %s: %v", field, name, err)
			}
		}
	}
	if d.CheckToolNames(someBuiltIns, []string{"grep"}) == nil {
		t.Error("a Go tool may take a built-in's name")
	}
}

func TestInput(t *testing.T) {
	d := parse(t, "input: {required: [region], properties: {region: {type: string}}}")
	for input, want := range map[string]string{`{"region":"EU"}`: "<nil>", ``: "'region'", `{"region":1}`: "input: region:", `[]`: "object",
		`{`: "not JSON"} {
		if got := fmt.Sprint(d.CheckInput(json.RawMessage(input))); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", input, got, want)
		}
	}
	input := json.RawMessage(`{"a": "{{input.b}}", "b": {"c": [1.50, "x"]}}`)
	if got := Render("{{input.a}}|{{ input.b }}|{{input.b.c.1}}|{{input.z.z}}|{{other}}",
		input); got != `{{input.b}}|{"c":[1.50,"x"]}|x||{{other}}` {
		t.Errorf("rendered %s", got)
	}
	for _, c := range []struct {
		binding Binding
		want    string
	}{
		{Binding{Static: json.RawMessage("false")}, "false"},
		{Binding{Input: "b.c"}, `[1.50,"x"]`},
		{Binding{Template: `"{{input.b.c.0}}`}, `"\"1.50"`},
		{Binding{Input: "z"}, ""},
		{Binding{Template: "tenant-{{input.z}}"}, ""},
	} {
		if got, ok := c.binding.Value(input); string(got) != c.want || ok != (c.want != "") {
			t.Errorf("%+v: got %s, %t", c.binding, got, ok)
		}
	}
}
