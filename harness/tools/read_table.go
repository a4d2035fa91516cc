package tools

import (
	"context"

	"github.com/werkbank/werkbank/harness/tool"
)

type readTableInput struct {
	FilePath   string            `json:"file_path"`
	Sheet      string            `json:"sheet,omitempty"`
	Table      int               `json:"table,omitempty"`
	Encoding   string            `json:"encoding,omitempty"`
	HeaderRow  *int              `json:"header_row,omitempty" jsonschema:"minimum=0" jsonschema_description:"From 1; 0 if none"`
	Decimal    string            `json:"decimal,omitempty" jsonschema:"enum=.,enum=\\,"`
	DateOrder  string            `json:"date_order,omitempty" jsonschema:"enum=dmy,enum=mdy,enum=ymd,enum=none"`
	Types      map[string]string `json:"types,omitempty" jsonschema_description:"Column to text, number or date"`
	HiddenRows string            `json:"hidden_rows,omitempty" jsonschema:"enum=include,enum=exclude"`
}

var readTable = tool.New(tool.Spec[readTableInput]{
	Name:     "read_table",
	Reserved: true,
	Description: "Show columns, types, row count and first rows of a CSV, xlsx, JSON, PDF or docx table. " +
		"Give options only if the result asks for them.",
	Repeatable: true,
	Touches:    func(in readTableInput) tool.Access { return tableAccess(tableRef(in)) },
	Run: func(ctx context.Context, env *tool.Env, in readTableInput) (tool.Result, error) {
		return answerWithRows(ctx, env, "", map[string]tableRef{"": tableRef(in)})
	},
})
