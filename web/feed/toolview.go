package feed

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/werkbank/werkbank/web/i18n"
	"github.com/werkbank/werkbank/web/ui"
)

// A tool call is shown in plain words, with its arguments and output. A tool without a view here gets a general one.

// toolViews are only for tools whose names are reserved. An agent's own tool may have any other.
var toolViews = map[string]func(context.Context, Arguments) Summary{
	"ls":           ls,
	"glob":         glob,
	"grep":         grep,
	"read_file":    readFile,
	"write_file":   writeFile,
	"edit_file":    editFile,
	"delete_file":  deleteFile,
	"view_image":   viewImage,
	"read_table":   readTable,
	"query_tables": queryTables,
	"write_table":  writeTable,
	"write_chart":  writeChart,
	"eval":         eval,
	"task":         task,
	"write_todos":  writeTodos,
	"ask_user":     askUser,

	"analyze_files": analyzeFiles,
	"find_tools":    findTools,
	"read_skill":    readSkill,
}

// Summary is a call in one line, such as: Searched for | "rent" | in /uploads.
type Summary struct {
	Icon   string
	Verb   Verb
	Object string
	Detail string
	deed   deed
}

// Verb has the forms for a call that is under way, done, and failed.
type Verb struct{ Doing, Done, Failed string }

// summarize describes a call. The arguments may be anything: a model wrote them.
func summarize(ctx context.Context, tool string, arguments Arguments) Summary {
	if view, ok := toolViews[tool]; ok {
		return view(ctx, arguments)
	}
	verb := Verb{i18n.T(ctx, "Using"), i18n.T(ctx, "Used"), i18n.T(ctx, "Could not use")}
	return Summary{Icon: "tool", Verb: verb, Object: tool, Detail: filesOf(arguments), deed: repeated(i18n.T(ctx, "used %s", tool))}
}

// filesOf names the file that a call works on, and where the result goes. It claims nothing about what the tool does,
// since the name may be that of a built-in tool or of an agent's own.
func filesOf(a Arguments) string {
	file, target := a.Get("file_path"), cmp.Or(a.Get("to"), a.Get("output_path"))
	if file == "" || target == "" {
		return file
	}
	return file + " → " + target
}

// Arguments are a call's arguments in the order given.
type Arguments []Argument

// Argument has a string's own text as its Value, and the JSON of anything else.
type Argument struct{ Name, Value string }

// parse reads a JSON object. Anything else becomes one argument, so that it can be seen as it was written.
func parse(written []byte) Arguments {
	if len(written) == 0 {
		return nil
	}
	object := gjson.ParseBytes(written)
	if !object.IsObject() || !json.Valid(written) {
		return Arguments{{"as written", ui.Plain(string(written))}}
	}
	var arguments Arguments
	for name, value := range object.ForEach {
		arguments = append(arguments, Argument{ui.Plain(name.Raw), ui.Plain(value.Raw)})
	}
	return arguments
}

// Get is the value of the named argument, or "" if it is missing or null.
func (a Arguments) Get(name string) string {
	for _, argument := range a {
		if argument.Name == name && argument.Value != "null" {
			return argument.Value
		}
	}
	return ""
}
