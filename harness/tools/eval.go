package tools

import (
	"context"

	"github.com/werkbank/werkbank/harness/prompt"
	"github.com/werkbank/werkbank/harness/tool"
)

type evalInput struct {
	Code string `json:"code"`
}

// Eval runs a cell of code.
var Eval = tool.New(tool.Spec[evalInput]{
	Name:        "eval",
	Reserved:    true,
	Description: prompt.Eval,
	Repeatable:  true,
	DirectOnly:  true,
	Touches:     func(evalInput) tool.Access { return tool.Writes("/") }, // nobody knows what a cell will touch
	Run: func(ctx context.Context, env *tool.Env, in evalInput) (tool.Result, error) {
		output, err := env.Host.Evaluate(ctx, in.Code)
		return tool.Result{Text: output}, err
	},
})
