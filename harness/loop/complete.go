package loop

import (
	"context"
	"errors"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/guard"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/spec"
)

const completePrompt = "A chat program asks for help with a chore, such as naming a chat. Reply in just the form that it asks for."

// Complete answers a text with one model call, outside any conversation and without tools. The guardrails check both.
// It returns the meters of the calls that it has made, also with an error.
func (a *Agent) Complete(ctx context.Context, text string) (string, []*event.ModelCalled, error) {
	c := &completion{agent: a}
	answer, err := c.answer(ctx, text)
	if failure, ok := errors.AsType[*model.Error](err); ok {
		err = fault.New(fault.Unavailable, "%s", failure.Message)
	}
	return answer, c.meters, err
}

// completion collects the meters of one Complete.
type completion struct {
	agent  *Agent
	meters []*event.ModelCalled
}

func (c *completion) answer(ctx context.Context, text string) (string, error) {
	text, err := c.screen(ctx, "the message", text, agentInput, modelInput)
	if err != nil {
		return "", err
	}
	message := &model.Message{Role: model.User, Text: text}
	reply, err := c.call(ctx, &model.Request{Purpose: "client", System: completePrompt, Messages: []*model.Message{message}})
	if err != nil {
		return "", err
	}
	return c.screen(ctx, "the reply", reply, modelOutput, agentOutput)
}

func (c *completion) call(ctx context.Context, request *model.Request) (string, error) {
	reply, meter, err := c.agent.once(ctx, request)
	if meter != nil {
		if meter.Failure != event.Refused && meter.InputTokens == 0 { // or a call that is cut off would pass every quota of tokens
			meter.EstimatedTokens = model.RequestTokens(request)
			meter.EstimatedCost = c.agent.Model.Cost(model.Usage{Input: meter.EstimatedTokens})
		}
		c.meters = append(c.meters, meter)
	}
	if err != nil {
		return "", err
	}
	return reply.Text, nil
}

// screen blocks what a guardrail would escalate, since nobody can be asked.
func (c *completion) screen(ctx context.Context, subject, text string, points ...guard.Point) (string, error) {
	if text == "" || !c.agent.Guard.Watches(points...) {
		return text, nil
	}
	verdict := c.agent.Guard.Check(ctx, text, func(ctx context.Context, system, message string) (string, error) {
		return c.call(ctx, judgeRequest(system, message))
	}, points...)
	if verdict.Action == spec.Block || verdict.Action == spec.Escalate {
		return "", blocked(subject, verdict)
	}
	return verdict.Text, nil
}
