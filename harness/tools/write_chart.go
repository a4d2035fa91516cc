package tools

import (
	"context"
	"path"
	"strings"

	"github.com/werkbank/werkbank/harness/chart"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type chartInput struct {
	dataInput
	Type  string   `json:"type" jsonschema:"enum=bar,enum=line,enum=pie,enum=scatter"`
	Title string   `json:"title,omitempty"`
	X     string   `json:"x"`
	Y     []string `json:"y"`
}

var writeChart = tool.New(tool.Spec[chartInput]{
	Name:     "write_chart",
	Reserved: true,
	Description: "Draw an .svg chart, from data given as in write_table. x names a column; y names numeric ones, each a series. " +
		"Their names label the axes.",
	Repeatable: true,
	Touches:    chartInput.access,
	Run: func(ctx context.Context, env *tool.Env, in chartInput) (tool.Result, error) {
		old, _, err := workspace.Lookup(env.Files, in.FilePath)
		if err != nil {
			return tool.Result{}, err
		}
		if !strings.EqualFold(path.Ext(old.Path), ".svg") {
			return tool.Result{}, fault.New(fault.Invalid, "file_path must end in .svg.")
		}
		if err := checkReplacesText(old); err != nil {
			return tool.Result{}, err
		}
		t, read, err := in.table(ctx, env)
		if err != nil {
			return tool.Result{}, err
		}
		content, notes, err := chart.SVG(t, chart.Spec{Type: in.Type, Title: in.Title, X: in.X, Y: in.Y})
		if err != nil {
			return tool.Result{}, err
		}
		about := written{Rows: len(t.Rows), Columns: append([]string{in.X}, in.Y...), Notes: append(read, notes...)}
		return saveDeliverable(env, old, content, "a "+in.Type+" chart", about)
	},
})
