package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
)

type askInput struct {
	Question string   `json:"question" jsonschema:"minLength=1"`
	Options  []string `json:"options,omitempty" jsonschema:"maxItems=20"`
}

// AskUser puts a question to a person.
var AskUser = tool.New(tool.Spec[askInput]{
	Name:        "ask_user",
	Reserved:    true,
	Description: "Ask the user and wait for the answer. Only for a decision that matters and that the files cannot settle.",
	Repeatable:  true,
	Touches:     func(askInput) tool.Access { return tool.AfterWrites() }, // so that a reply's questions are asked in its order
	Traits:      tool.Traits{Waits: true},
	Run: func(ctx context.Context, env *tool.Env, in askInput) (tool.Result, error) {
		return ask(ctx, env, event.InputRequested{Kind: event.Question, Question: in.Question, Options: in.Options})
	},
})

// Escalate returns the function of a tool that puts its arguments, and a form, before a person.
func Escalate(definition spec.Tool) func(context.Context, *tool.Env, json.RawMessage) (tool.Result, error) {
	return func(ctx context.Context, env *tool.Env, arguments json.RawMessage) (tool.Result, error) {
		return ask(ctx, env, event.InputRequested{
			Kind: event.Escalation, Question: cmp.Or(definition.Description, definition.Name), Name: definition.Name,
			Arguments: arguments, Schema: definition.Form, Assignee: strings.ToLower(definition.Assignee),
		})
	}
}

func ask(ctx context.Context, env *tool.Env, request event.InputRequested) (tool.Result, error) {
	answer, err := env.Host.Ask(ctx, request)
	if err != nil {
		return tool.Result{}, err
	}
	var from string
	if answer.Reused {
		from = "[Nobody was asked now: this was decided in an earlier case like this one.] "
	}
	switch answer.Decision {
	case event.Respond:
		result := tool.Result{Text: from + "The user answers: " + strings.TrimSpace(string(answer.Arguments)+" "+answer.Text)}
		if answer.Arguments != nil {
			result.Value = answer.Arguments // for guardrails on a field
		}
		return result, nil
	case event.Reject:
		return tool.Result{Text: strings.TrimSpace(from + "The user rejects this. " + answer.Text)}, nil
	}
	return tool.Result{Text: "The user declined to answer, and sent a new message instead. " +
		"If you do not see it below, it went to the main agent: finish now with what you have."}, nil
}
