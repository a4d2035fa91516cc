package harness

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/model"
)

func offeredNames(request *model.Request) string {
	var names []string
	for _, offer := range request.Tools {
		names = append(names, offer.Name)
	}
	return strings.Join(names, " ")
}

// One more reserved name would break every published agent that has a tool of that name.
func TestNoFurtherNameIsReserved(t *testing.T) {
	wantEqual(t, strings.Join(slices.Sorted(slices.Values(builtInNames.Reserved)), " "),
		"analyze_files ask_user delete_file edit_file eval find_tools glob grep ls query_tables read_file read_skill read_table "+
			"task use_tool view_image write_chart write_file write_table write_todos")
}

func TestADefinitionIsCheckedAgainstTheRegistry(t *testing.T) {
	for definition, want := range map[string]string{
		"tools: [{name: grep, type: escalation}]":                         "tools[0].name: grep is already the name of a built-in",
		"tools: [{name: read, type: mcp, server: s, operations: [file]}]": "tools[0].name: read_file",
		"builtin_tools: [code, tabels]":                                   `builtin_tools[1]: "tabels" is not known; use one of write, tables`,
	} {
		_, err := ParseDefinition([]byte(definition))
		if err == nil {
			t.Fatalf("%s is accepted", definition)
		}
		wantIn(t, err.Error(), want)
	}
}

func TestAnAgentsOwnToolShadowsANewerBuiltIn(t *testing.T) {
	f, s := designed(t, `
tools: [{name: copy_file, LOOKUP}]
guardrails: [{scope: tool, tools: [copy_file], rule: {words: [secret]}, action: block}]
subagents: [{name: copier, description: Copies., tools: [copy_file]}]`, "",
		call("copy_file", "name", "a"), call("copy_file", "name", "secret"), calls(eval(`await tools.copy_file({name: "b"})`)))
	f.ask("Go.")
	wantEqual(t, s.calls(), `{"name":"a"} {"name":"b"}`)
	wantEqual(t, len(dataOf[*event.GuardrailTripped](f.Events())), 1)
	wantEqual(t, strings.Count(offeredNames(f.sent()[0]), "copy_file"), 1)

	f, _ = designed(t, "tools: [{name: copy_file, LOOKUP}]\nsubagents: [{name: copier, description: Copies., tools: [copy_file]}]", "",
		call("task", "description", "Copy.", "subagent_type", "copier"))
	f.ask("Go.")
	wantEqual(t, offeredNames(f.sent()[1]), "copy_file")
	wantIn(t, offered(f.sent()[1]), "Finds a supplier.")
}

func TestAGoToolShadowsANewerBuiltIn(t *testing.T) {
	own := NewTool("copy_file", "Mine.", func(context.Context, struct{}) (string, error) { return "my own", nil })
	f := openFixture(t, harnesstest.WithInput(""), 200_000, inOrder(call("copy_file")), func(a *Agent) { a.Tools = []Tool{own} })
	f.ask("Go.")
	wantEqual(t, f.results()[0], "my own")
	f.must((&Agent{Tools: []Tool{own}}).Check())
}

func TestADefinitionChoosesGroupsOfBuiltIns(t *testing.T) {
	f, _ := designed(t, "builtin_tools: [code]", "", calls(eval(`typeof tools.write_file`)), call("delete_file", "file_path", "/a"))
	f.ask("Go.")
	wantEqual(t, offeredNames(f.sent()[0]), "ls glob grep search read_file view_image eval")
	wantIn(t, f.results()[0], "undefined")
	wantIn(t, f.results()[1], "There is no tool")

	f, _ = designed(t, "builtin_tools: []", "")
	f.ask("Go.")
	wantEqual(t, offeredNames(f.sent()[0]), "ls glob grep search read_file view_image")
}
