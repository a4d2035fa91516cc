package tools

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/table"
	"github.com/werkbank/werkbank/harness/tool"
)

// Tables lists the table tools.
var Tables = []*tool.Tool{readTable, queryTables}

var readTable = tool.New(tool.Spec[readTableInput]{
	Name:        "read_table",
	Reserved:    true,
	Description: "Show the columns, types, row count and first rows of a CSV, TSV, xlsx or JSON file, and how it was read. Give options only if the result asks for them.",
	Repeatable:  true,
	Touches:     func(in readTableInput) tool.Access { return touches(Ref(in)) },
	Run: func(ctx context.Context, env *tool.Env, in readTableInput) (tool.Result, error) {
		return answer(ctx, env, "", map[string]Ref{"": Ref(in)})
	},
})

type queryInput struct {
	SQL    string         `json:"sql"`
	Tables map[string]Ref `json:"tables" jsonschema_description:"Table name to path, as {\"t\":\"/uploads/a.csv\"}, or to an object of read_table's arguments"`
}

var queryTables = tool.New(tool.Spec[queryInput]{
	Name:        "query_tables",
	Reserved:    true,
	Description: `Run one SQLite SELECT over whole table files of any size. Use it for every count, sum or join. Quote names as "Unit price". Dates are ISO text (a-b is days), booleans 1 and 0, blanks NULL. Code gets rows as objects.`,
	Repeatable:  true,
	Touches:     func(in queryInput) tool.Access { return touches(slices.Collect(maps.Values(in.Tables))...) },
	Run: func(ctx context.Context, env *tool.Env, in queryInput) (tool.Result, error) {
		if strings.TrimSpace(in.SQL) == "" {
			return tool.Result{}, errNoSQL
		}
		return answer(ctx, env, in.SQL, in.Tables)
	},
})

var errNoSQL error = &fault.Error{Code: fault.Invalid, Message: "The SQL is empty. Give one SELECT."}

// touches is a write if an encoding is to be remembered. An Access has one path, so several files make it the root.
func touches(refs ...Ref) tool.Access {
	path := "/"
	if len(refs) == 1 {
		path = refs[0].FilePath
	}
	if slices.ContainsFunc(refs, func(r Ref) bool { return r.Encoding != "" }) {
		return tool.Writes(path)
	}
	return tool.Reads(path)
}

// query returns all rows of a SELECT, and notes each file as a source of the call.
func query(ctx context.Context, env *tool.Env, sql string, tables map[string]Ref) (*table.Rows, error) {
	if strings.TrimSpace(sql) == "" {
		return nil, errNoSQL
	}
	return run(ctx, env, table.Request{SQL: sql}, tables, new(tool.Result))
}

func run(ctx context.Context, env *tool.Env, request table.Request, tables map[string]Ref, result *tool.Result) (*table.Rows, error) {
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		source, err := tables[name].source(ctx, env, name, result)
		if err != nil {
			return nil, err
		}
		request.Sources = append(request.Sources, source)
	}
	return table.Run(ctx, env.Children, request)
}

func answer(ctx context.Context, env *tool.Env, sql string, tables map[string]Ref) (result tool.Result, err error) {
	request := table.Request{SQL: sql}
	if !env.FromCode {
		request.Preview = 5 * max(env.Budget, 1) // a number can take more bytes on the way than on the page
	}
	rows, err := run(ctx, env, request, tables, &result)
	switch {
	case err != nil:
		return tool.Result{}, err
	case env.FromCode:
		result.Value, err = asObjects(rows)
		result.Notes = rows.Cautions
	case sql == "":
		result.Text = showTable(rows, env.Budget)
	default:
		result.Text = showResult(rows, env.Budget)
	}
	return result, err
}
