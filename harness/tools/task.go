package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/prompt"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
)

type taskInput struct {
	Description  string        `json:"description" jsonschema:"minLength=1" jsonschema_description:"The full instructions: goal, paths, what to report"`
	SubagentType string        `json:"subagent_type,omitempty" jsonschema_description:"Default general-purpose"`
	Files        []string      `json:"files,omitempty" jsonschema:"maxItems=50" jsonschema_description:"Their text comes with it"`
	Schema       schema.Object `json:"schema,omitzero" jsonschema_description:"A JSON Schema, to get a value instead of prose"`
}

const generalPurpose = "general-purpose"

// NewTask makes the tool that delegates, to the general-purpose sub-agent or to one of those given.
func NewTask(subagents []spec.Subagent) *tool.Tool {
	description, types := []string{prompt.Task}, []string{generalPurpose}
	for _, subagent := range subagents {
		description, types = append(description, "subagent_type "+subagent.Name+": "+subagent.Description), append(types, subagent.Name)
	}
	return tool.New(tool.Spec[taskInput]{
		Name:        tool.TaskName,
		Reserved:    true,
		Description: strings.Join(description, "\n"),
		Repeatable:  true,
		Touches:     func(taskInput) tool.Access { return tool.AfterWrites() },
		Run: func(ctx context.Context, env *tool.Env, in taskInput) (tool.Result, error) {
			if strings.ReplaceAll(in.SubagentType, "_", "-") == generalPurpose {
				in.SubagentType = ""
			}
			if in.SubagentType != "" && !slices.Contains(types, in.SubagentType) {
				return tool.Result{}, fault.New(fault.NotFound, "There is no sub-agent of the type %.80q. Use %s.",
					in.SubagentType, strings.Join(types, " or "))
			}
			return in.run(ctx, env)
		},
	})
}

func (in taskInput) run(ctx context.Context, env *tool.Env) (result tool.Result, err error) {
	task := tool.Task{Type: in.SubagentType, Description: in.Description}
	if wanted := in.Schema.RawMessage; wanted != nil && string(wanted) != "null" {
		if _, err := schema.Compile(wanted); err != nil {
			return result, fault.New(fault.Invalid, "The schema is not a valid JSON Schema: %v.", err)
		}
		task.Schema = wanted
	}
	if !env.Host.Delegated() {
		if task.Files, err = tool.Attach(ctx, env, in.Files); err != nil {
			return result, err
		}
	}
	report, err := env.Host.Delegate(ctx, task)
	if result.Text = report.Text; task.Schema != nil {
		result.Value = json.RawMessage(report.Text)
	}
	return result, err
}
