package tools

import (
	"context"
	"fmt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/tool"
)

type todosInput struct {
	Todos []event.Todo `json:"todos" jsonschema:"maxItems=100"`
}

// WriteTodos replaces the visible plan.
var WriteTodos = tool.New(tool.Spec[todosInput]{
	Name:        "write_todos",
	Reserved:    true,
	Description: "Replace the plan that the user sees. Keep it current in work of several parts.",
	Repeatable:  true,
	// No file has this name. It keeps two plans of one reply in their order.
	Touches: func(todosInput) tool.Access { return tool.Writes("/\x00plan") },
	Run: func(_ context.Context, _ *tool.Env, in todosInput) (tool.Result, error) {
		done := 0
		for _, todo := range in.Todos {
			if todo.Status == "completed" {
				done++
			}
		}
		return tool.Result{
			Text:    fmt.Sprintf("The plan is updated: %d of %d done.", done, len(in.Todos)),
			Effects: []event.Data{&event.PlanUpdated{Todos: in.Todos}},
		}, nil
	},
})
