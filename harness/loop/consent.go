package loop

import (
	"context"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/tool"
)

// approve waits for a person's approval, if the call's tool or a guardrail asks for one. An approval is of the exact request:
// whenever the call is no longer what the person saw, they are asked again.
func (p *passage) approve(ctx context.Context, call boundCall) boundCall {
	asked := p.call.Exchange(event.Approval)
	switch {
	case call.refusal != nil, call.Escalated == "" && !call.tool.NeedsApproval && asked == nil:
		return call
	case p.withinCode:
		return call.refuse(p.mustBeDirect("this call before it runs"))
	}
	var again string
	for {
		if asked == nil {
			request, err := p.approvalRequest(call, again)
			if err == nil {
				asked, err = p.ask(ctx, request)
			}
			if err != nil {
				return call.refuse(err)
			}
		}
		if err := p.await(ctx, asked); err != nil {
			return call.refuse(err)
		}
		call = call.withAnswer(asked.Answer)
		if call.refusal != nil {
			return call
		}
		present, err := p.approvalRequest(call, "")
		if err != nil {
			return call.refuse(err)
		}
		again = whyAskAgain(asked, present)
		if again == "" {
			return p.release(ctx, call, present)
		}
		asked = nil
	}
}

var askedAgain = map[string]string{
	event.Filtered:  "A guardrail has changed the edit, so nothing was sent yet.",
	event.Escalated: "A guardrail holds the edit back, so nothing was sent yet.",
	event.Changed:   "The call is not what was approved before, so nothing was sent yet.",
}

// approvalRequest describes a call as it would run now.
func (p *passage) approvalRequest(call boundCall, again string) (request event.InputRequested, err error) {
	sentences := []string{"May " + call.Name + " run?", call.Escalated, askedAgain[again]}
	question := slices.DeleteFunc(sentences, func(s string) bool { return s == "" })
	request = event.InputRequested{
		Kind: event.Approval, Question: strings.Join(question, " "), Again: again,
		Name: call.Name, Group: call.tool.Group, Schema: call.tool.Schema(), Destination: call.tool.Destination,
	}
	request.Arguments, request.Fixed = call.shown()
	if call.tool.SendsOut {
		request.Files, err = namedFiles(p.thread.run.files, request.Arguments)
	}
	return request, err
}

func (c boundCall) withAnswer(answer *event.InputAnswered) boundCall {
	switch answer.Decision {
	case event.Approve:
		return c
	case event.Edit:
		c.Escalated = answer.Escalated // what held the earlier arguments back says nothing of these
		return c.withEdit(answer.Arguments)
	case event.Reject:
		return c.refuse(fault.New(fault.Invalid, "The user rejected this call, so it did not run. %s", answer.Text))
	}
	return c.refuse(fault.New(fault.Invalid, "The user declined this call, so it did not run, and sent a new message instead."))
}

// whyAskAgain compares what a person has agreed to with the call as it is now. It is empty if the two are the same.
func whyAskAgain(asked *fold.Exchange, present event.InputRequested) string {
	agreed, edited := asked.Arguments, asked.Answer.Decision == event.Edit
	if edited {
		agreed, _ = tool.Edited(asked.Arguments, asked.Fixed, asked.Answer.Arguments) // nothing is the same as an edit that is refused
	}
	rerouted := asked.Destination != "" && asked.Destination != present.Destination // older logs name none
	switch {
	case asked.Answer.Filtered:
		return event.Filtered
	case asked.Answer.Escalated != "":
		return event.Escalated
	case rerouted || !tool.Same(agreed, present.Arguments):
		return event.Changed
	}
	for path, hash := range present.Files {
		seen, named := asked.Files[path]
		if seen != hash && (named || !edited) { // an edit may name another file
			return event.Changed
		}
	}
	return ""
}

func (p *passage) release(ctx context.Context, call boundCall, approved event.InputRequested) boundCall {
	call.approved = &approved
	call.refusal = p.thread.record(ctx, &event.ToolReleased{Call: call.ID, Arguments: approved.Arguments})
	return call
}

func (p *passage) mustBeDirect(what string) error {
	return fault.New(fault.Invalid,
		"A guardrail wants a person to see %s, which code cannot wait for. Call %s directly instead.", what, p.call.Name)
}

// review holds a result back until a person has approved it. The result and its effects are recorded
// with the request, so the call never runs again.
func (p *passage) review(ctx context.Context, held outcome, why string) outcome {
	x, err := p.exchange(ctx, event.InputRequested{
		Kind: event.Review, Question: "May this result of " + p.call.Name + " go to the agent? " + why,
		Name: p.call.Name, Text: held.result.Told(),
	}, p.attribute(held.result.Effects)...)
	if err != nil {
		return outcome{failure: err}
	}
	held.result.Text, held.result.Notes, held.result.Effects, held.result.Basis = x.Text, nil, nil, nil
	if x.Answer.Decision != event.Approve {
		held.failure = fault.New(fault.Invalid,
			"The call ran, but a guardrail held its result back, and the user did not approve it. %s", x.Answer.Text)
	}
	return held
}
