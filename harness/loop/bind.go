package loop

import (
	"context"
	"encoding/json"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/tool"
)

// boundCall is a call as the gate's stages hand it on, from binding to running.
type boundCall struct {
	event.Call // its Arguments are in the terms of the tool's own schema
	tool       *tool.Tool
	invocation *tool.Invocation
	bound      json.RawMessage // the values that the definition sets, once guardrails have passed them
	edited     bool            // by a person
	// approved is the request that a person has agreed to, if one had to.
	approved *event.InputRequested
	// refusal is why the call cannot run. With one, tool and invocation may be nil.
	refusal error
}

var (
	errUnknownOutcome = fault.New(fault.Unavailable,
		"This call was cut off, by a restart or a purge, so its outcome is unknown. Find out whether it took effect before you repeat it.")
	errCutOff = fault.New(fault.Invalid, "Your reply reached the output limit, which cut this call off, so nothing was done. "+
		"Work in smaller parts: write a long file with several calls of write_file, one to a reply, with append set on all but the first.")
	errTooDeep = fault.New(fault.Invalid, "The arguments are nested thousands of levels deep, so nothing was done.")
)

// admit takes a call through the gate's first stages, bind and validate, and gives it its turn among the calls beside it.
func (t *thread) admit(wanted context.Context, tools *tool.Set, order *sequencer, logged fold.Call, budget int) (*passage, boundCall) {
	logged.Call, _ = tool.Unwrap(logged.Call)
	call := bind(tools, logged)
	return &passage{thread: t, call: logged, tools: tools, budget: budget, wanted: wanted, turn: order.join(call.access())}, call
}

func bind(tools *tool.Set, logged fold.Call) boundCall {
	call := boundCall{Call: logged.Call}
	if logged.Refused != "" {
		return call.refuse(fault.New(fault.Invalid, "%s", logged.Refused))
	}
	call.tool, call.refusal = tools.Find(logged.Name)
	if call.refusal != nil {
		return call
	}
	if logged.Edit != nil {
		call = call.withEdit(logged.Edit)
	} else {
		call = call.withArguments(logged.Arguments)
	}
	switch {
	case logged.CutOff && !json.Valid([]byte(logged.Arguments)):
		return call.refuse(errCutOff)
	case tooDeep(call.Arguments):
		return call.refuse(errTooDeep)
	case hasBegun(logged, call.tool.Traits) && !call.tool.Repeatable && logged.Exchange(event.Review) == nil:
		return call.refuse(errUnknownOutcome)
	}
	return call
}

// hasBegun reports whether a call may have begun to run before a restart.
func hasBegun(logged fold.Call, called tool.Traits) bool {
	awaitsApproval := logged.Escalated != "" || called.NeedsApproval || logged.Exchange(event.Approval) != nil
	return logged.Started && (logged.Released || !awaitsApproval)
}

// withArguments validates what a model or its code has written, which may follow the portable form of the schema.
func (c boundCall) withArguments(arguments string) boundCall {
	c.Arguments, c.refusal = c.tool.Restore(arguments)
	if c.refusal == nil {
		c.invocation, c.refusal = c.tool.Bind(c.Arguments)
	}
	return c
}

// withEdit validates what a person has written, which follows the schema itself.
func (c boundCall) withEdit(arguments json.RawMessage) boundCall {
	c.Arguments, c.edited = string(arguments), true
	c.invocation, c.refusal = c.tool.Bind(c.Arguments)
	return c
}

func (c boundCall) refuse(reason error) boundCall {
	c.refusal = reason
	return c
}

// shown is all that the call sends, as people see it and the log keeps it, and the names of the bound arguments.
func (c boundCall) shown() (arguments json.RawMessage, fixed []string) {
	return c.tool.Binding.Show(c.invocation.Arguments, c.bound)
}

func (c boundCall) access() tool.Access {
	if c.refusal != nil {
		return tool.Access{}
	}
	return c.invocation.Access
}
