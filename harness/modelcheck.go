package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/model"
)

var readyTool = &model.Tool{
	Name:        "ready",
	Description: "Confirms that you can call tools.",
	Schema:      json.RawMessage(`{"type":"object","properties":{"word":{"type":"string"}},"required":["word"]}`),
}

// Check has the model call a tool and read its result, as in a run, and then checks its window. That takes two tiny requests,
// which the provider bills and which are not retried. Unless ctx was cancelled, an error is an Error.
func (m *Model) Check(ctx context.Context) error {
	request := &model.Request{
		Purpose:  "check",
		Tools:    []*model.Tool{readyTool},
		Messages: []*model.Message{{Role: model.User, Text: "Call the tool ready with the word OK. When it has answered, reply with OK."}},
	}
	reply, err := m.client.Complete(ctx, request, func(model.Piece) {})
	if err != nil {
		return shownModelError(err)
	}
	if !slices.ContainsFunc(reply.Calls, func(call model.Call) bool { return call.Name == readyTool.Name }) {
		return fault.New(fault.Invalid, "The model %q answered, but did not call the tool that it was asked to. "+
			"Choose a model that can call tools, or switch tool calls on in its server.", m.name)
	}

	answer := &model.Message{Role: model.Assistant, Text: reply.Text, Calls: reply.Calls, Native: reply.Native}
	request.Messages = append(request.Messages, answer)
	for i := range reply.Calls {
		call := &reply.Calls[i]
		call.ID = cmp.Or(call.ID, fmt.Sprint("call_", i))
		request.Messages = append(request.Messages, &model.Message{Role: model.Result, CallID: call.ID, Text: "Ready."})
	}
	if _, err := m.client.Complete(ctx, request, func(model.Piece) {}); err != nil {
		return shownModelError(err)
	}
	return m.CheckWindow(ctx) // last, because a local server has loaded the model by now
}
