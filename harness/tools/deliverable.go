package tools

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/werkbank/werkbank/harness/deliver"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// dataInput is the arguments that write_table and write_chart share.
type dataInput struct {
	FilePath string     `json:"file_path"`
	Rows     rowObjects `json:"rows,omitempty"`
	SQL      string     `json:"sql,omitempty"`
	Tables   tableRefs  `json:"tables,omitempty"`
}

type rowObjects []deliver.Object

func (rowObjects) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "object"}}
}

// tableRefs has a short schema, since query_tables gives the model the whole one.
type tableRefs map[string]tableRef

func (tableRefs) JSONSchema() *jsonschema.Schema { return &jsonschema.Schema{Type: "object"} }

// access claims the whole workspace for a query, because an Access cannot name the files read and the one written.
func (in dataInput) access() tool.Access {
	if len(in.Tables) > 0 {
		return tool.Writes("/")
	}
	return tool.Writes(in.FilePath)
}

// table also says how the query's files were read.
func (in dataInput) table(ctx context.Context, env *tool.Env) (t *deliver.Table, notes []string, err error) {
	switch {
	case in.SQL != "" && len(in.Rows) == 0:
		rows, err := queryAll(ctx, env, in.SQL, in.Tables)
		if err != nil {
			return nil, nil, err
		}
		t, notes = &deliver.Table{Columns: rows.Columns, Rows: rows.Rows}, rows.Notes
		if env.FromCode {
			notes = rows.Cautions
		}
	case in.Rows != nil && in.SQL == "" && len(in.Tables) == 0:
		if t, err = deliver.FromObjects(in.Rows); err != nil {
			return nil, nil, err
		}
	default:
		return nil, nil, fault.New(fault.Invalid, "Give either rows, or sql with its tables.")
	}
	if len(t.Columns) == 0 {
		return nil, nil, fault.New(fault.Invalid, "The data is empty and has no columns, so nothing was written. "+
			"Give at least one row with a key, or a SELECT.")
	}
	return t, notes, nil
}

// written is what code gets.
type written struct {
	Path    string   `json:"path"`
	Size    int64    `json:"size"`
	Rows    int      `json:"rows"`
	Columns []string `json:"columns"`
	Notes   []string `json:"notes,omitempty"`
}

// saveDeliverable makes content the next version of old. what says what it is, such as "a bar chart".
func saveDeliverable(env *tool.Env, old event.File, content []byte, what string, about written) (tool.Result, error) {
	file, err := workspace.Stage(env.Files, old.Path, bytes.NewReader(content))
	if err != nil {
		return tool.Result{}, err
	}
	about.Path, about.Size = file.Path, file.Size
	result := replaced("Wrote "+what+" to", old, file)
	result.Text += fmt.Sprintf(" Rows: %d. Columns: %s.", about.Rows, strings.Join(text.Within(about.Columns, 1000), ", "))
	result.Value, result.Notes = about, slices.Concat(about.Notes, result.Notes)
	return result, nil
}

// checkReplacesText refuses to put a text in the place of a binary file that only has a text's name.
func checkReplacesText(old event.File) error {
	if !workspace.IsText(old) {
		return fault.New(fault.Invalid, "%s is a binary file, which this would destroy, so nothing was written. "+
			"Choose another file_path.", workspace.Describe(old))
	}
	return nil
}
