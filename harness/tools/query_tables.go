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

type queryInput struct {
	SQL    string              `json:"sql"`
	Tables map[string]tableRef `json:"tables" jsonschema_description:"Table name to path, as {\"t\":\"/uploads/a.csv\"}, or to an object of read_table's arguments"`
}

var queryTables = tool.New(tool.Spec[queryInput]{
	Name:     "query_tables",
	Reserved: true,
	Description: `Run one SQLite SELECT over whole table files of any size. Use it for every count, sum or join. ` +
		`Quote names as "Unit price". Dates are ISO text (a-b is days), booleans 1 and 0, blanks NULL. Code gets rows as objects.`,
	Repeatable: true,
	Touches:    func(in queryInput) tool.Access { return tableAccess(slices.Collect(maps.Values(in.Tables))...) },
	Run: func(ctx context.Context, env *tool.Env, in queryInput) (tool.Result, error) {
		if strings.TrimSpace(in.SQL) == "" {
			return tool.Result{}, errNoSQL
		}
		return answerWithRows(ctx, env, in.SQL, in.Tables)
	},
})

var errNoSQL = fault.New(fault.Invalid, "The SQL is empty. Give one SELECT.")

// queryAll returns all rows of a SELECT, and notes each file as a source of the call.
func queryAll(ctx context.Context, env *tool.Env, sql string, tables map[string]tableRef) (*table.Rows, error) {
	if strings.TrimSpace(sql) == "" {
		return nil, errNoSQL
	}
	return runOnTables(ctx, env, table.Request{SQL: sql}, tables, new(tool.Result))
}

func runOnTables(ctx context.Context, env *tool.Env, request table.Request, tables tableRefs, result *tool.Result) (*table.Rows, error) {
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		source, err := tables[name].source(ctx, env, name, result)
		if err != nil {
			return nil, err
		}
		request.Sources = append(request.Sources, source)
	}
	return table.Run(ctx, env.Children, request)
}

func answerWithRows(ctx context.Context, env *tool.Env, sql string, tables map[string]tableRef) (result tool.Result, err error) {
	request := table.Request{SQL: sql}
	if !env.FromCode {
		request.Preview = 5 * max(env.Budget, 1) // a number can take more bytes on the way than on the page
	}
	rows, err := runOnTables(ctx, env, request, tables, &result)
	switch {
	case err != nil:
		return tool.Result{}, err
	case env.FromCode:
		result.Value, err = asObjects(rows)
		result.Notes = rows.Cautions
	case rows.Listing:
		result.Text = showListing(rows, env.Budget)
	case sql == "":
		result.Text = showTable(rows, env.Budget)
	default:
		result.Text = showResult(rows, env.Budget)
	}
	return result, err
}
