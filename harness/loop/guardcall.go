package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/guard"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// guardArguments checks what guardReply has not: the arguments of a nested call, and the values that a definition binds.
func (p *passage) guardArguments(ctx context.Context, call boundCall) boundCall {
	if p.nested() {
		call = p.guardNested(ctx, call)
	}
	hasRun := p.call.Exchange(event.Review) != nil
	if call.refusal != nil || hasRun {
		return call
	}
	return p.guardBound(ctx, call)
}

func (p *passage) guardNested(ctx context.Context, call boundCall) boundCall {
	var more []guard.Point
	if call.tool != nil && call.tool.Delegates() {
		more = append(more, modelInput)
	} else if call.tool != nil && call.tool.SendsOut { // what the model may not say, its code may not send
		more = append(more, modelOutput)
	}
	guarded, err := p.thread.guardCall(ctx, call.Call, more...)
	filtered := guarded.Arguments != call.Arguments
	call.Call = guarded
	switch {
	case err != nil:
		return call.refuse(err)
	case guarded.Refused != "":
		return call.refuse(fault.New(fault.Invalid, "%s", guarded.Refused))
	case filtered && call.tool != nil:
		return call.withArguments(guarded.Arguments)
	}
	return call
}

func (p *passage) guardBound(ctx context.Context, call boundCall) boundCall {
	t, bound := p.thread, call.tool.Binding.Bound
	if bound == nil {
		return call
	}
	subject := "the bound arguments of " + call.Name
	verdict, err := t.guard(ctx, subject, string(bound), t.toolPoint(call.Name, spec.Input))
	switch {
	case err != nil:
		return call.refuse(err)
	case verdict.Action == spec.Block, !json.Valid([]byte(verdict.Text)): // a judge's filter leaves no values
		return call.refuse(blocked(subject, verdict))
	case verdict.Action == spec.Escalate:
		call.Escalated = strings.TrimSpace(call.Escalated + " " + reasons(verdict))
	}
	call.bound = json.RawMessage(verdict.Text)
	return call
}

// guardResult checks an outcome, be it a result or a failure, before it is stored or passed on.
func (p *passage) guardResult(ctx context.Context, call boundCall, out outcome) outcome {
	t := p.thread
	if t.run.agent.Guard == nil || ctx.Err() != nil {
		return out
	}
	subject, points := "the result of "+call.Name, []guard.Point{t.toolPoint(call.Name, spec.Output)}
	if !p.nested() {
		points = append(points, modelInput)
	}
	if !t.run.agent.Guard.Watches(points...) {
		return out
	}
	if out.failure != nil {
		words, err := t.screen(ctx, subject, t.runner.explain(out.failure), points...)
		return outcome{failure: cmp.Or(err, fault.New(fault.Invalid, "%s", words))}
	}
	if err := p.guardReturnedFiles(ctx, call, out.result, points[0]); err != nil {
		return outcome{failure: err}
	}
	parts := []resultPart{wordsPart}
	// Rules on a field need it on a direct call too.
	if _, isText := out.result.Value.(string); isText || p.fromCode || call.tool.SendsOut {
		parts = []resultPart{valuePart, wordsPart}
	}
	if len(out.result.Notes) > 0 {
		parts = append(parts, notesPart)
	}
	var escalated string
	for _, part := range parts {
		content := part.content(out.result)
		verdict, err := t.guard(ctx, subject, content, points...)
		switch {
		case err != nil:
			return outcome{failure: err}
		case verdict.Action == spec.Block:
			return discarded(call, out.result, blocked(subject, verdict))
		case verdict.Action == spec.Escalate && p.withinCode:
			return discarded(call, out.result, p.mustBeDirect("its result "+reasons(verdict)))
		case verdict.Action == spec.Escalate:
			escalated = reasons(verdict)
		}
		if verdict.Text != content {
			out.result = part.replace(out.result, verdict.Text)
		}
	}
	if escalated != "" {
		return p.review(ctx, out, escalated)
	}
	return out
}

// discarded is the outcome of a call whose result is thrown away, and with it its changes to files.
func discarded(call boundCall, result tool.Result, why error) outcome {
	if !call.tool.SendsOut && len(result.Effects) > 0 {
		return outcome{failure: fault.New(fault.Invalid, "The call changed nothing. %v", why)}
	}
	return outcome{failure: fault.New(fault.Invalid, "The call ran. %v", why)}
}

// resultPart is a text of a result that guardrails check, and the way to put what a filter leaves in its place.
type resultPart struct {
	content func(tool.Result) string
	replace func(tool.Result, string) tool.Result
}

// valuePart is a result's structured form. It is empty if it would only be the Text again.
var valuePart = resultPart{
	content: func(result tool.Result) string {
		content, isText := result.Value.(string)
		if !isText && result.Value != nil {
			raw, _ := json.Marshal(result.Value) // if it does not encode, nobody gets it
			content = string(raw)
		}
		if content == result.Text {
			return ""
		}
		return content
	},
	replace: func(result tool.Result, filtered string) tool.Result {
		result.Value = filteredValue(result.Value, filtered)
		if result.Text != "" {
			result.Text = filtered
		}
		return result
	},
}

var wordsPart = resultPart{
	content: func(result tool.Result) string { return result.Text },
	replace: func(result tool.Result, filtered string) tool.Result {
		raw, _ := json.Marshal(result.Value) // if it does not encode, it is not the Text
		if string(raw) == result.Text {
			result.Value = filteredValue(nil, filtered)
		} else if result.Value == any(result.Text) {
			result.Value = filtered
		}
		result.Text = filtered
		return result
	},
}

var notesPart = resultPart{
	content: func(result tool.Result) string { return strings.Join(result.Notes, "\n") },
	replace: func(result tool.Result, filtered string) tool.Result {
		result.Notes = strings.Split(filtered, "\n")
		return result
	},
}

// filteredValue keeps a text a text, and JSON JSON if it still is.
func filteredValue(old any, filtered string) any {
	if _, isText := old.(string); isText || !json.Valid([]byte(filtered)) {
		return filtered
	}
	return json.RawMessage(filtered)
}

// guardReturnedFiles checks the text files that have come from elsewhere. A file is kept whole or not at all.
func (p *passage) guardReturnedFiles(ctx context.Context, call boundCall, result tool.Result, point guard.Point) error {
	if !call.tool.SendsOut || !p.thread.run.agent.Guard.Watches(point) {
		return nil
	}
	for _, effect := range result.Effects {
		change, ok := effect.(*event.FileChanged)
		if !ok || change.Binary {
			continue
		}
		subject := "a file that " + call.Name + " returned"
		content, err := workspace.ReadText(ctx, p.thread.runner.Files, change.File)
		if err != nil {
			return fault.New(fault.Invalid, "The call ran. A guardrail could not check %s, so it is blocked.", subject)
		}
		verdict, err := p.thread.guard(ctx, subject, content, point)
		if err != nil {
			return err
		} else if verdict.Action != "" && verdict.Action != spec.Log {
			return fault.New(fault.Invalid, "The call ran. %v", blocked(subject, verdict))
		}
	}
	return nil
}
