package loop

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/internal/agenttool"
	"github.com/werkbank/werkbank/harness/internal/event"
	"github.com/werkbank/werkbank/harness/internal/fault"
	"github.com/werkbank/werkbank/harness/internal/guard"
	"github.com/werkbank/werkbank/harness/internal/spec"
	"github.com/werkbank/werkbank/harness/internal/text"
	"github.com/werkbank/werkbank/harness/internal/workspace"
)

// guardFromCode does for a call from code what guardReply has done for a model's.
func (p *passage) guardFromCode(ctx context.Context) {
	var more []guard.Point
	if p.call.Name == agenttool.TaskName {
		more = append(more, modelInput)
	} else if p.tool != nil && p.tool.Outside != nil { // what the model may not say, its code may not send
		more = append(more, modelOutput)
	}
	p.reguard(ctx, p.call.Arguments, more...)
}

// reguard checks arguments that are new to the gate, and binds what is left of them.
func (p *passage) reguard(ctx context.Context, arguments string, more ...guard.Point) {
	call, err := p.thread.guardCall(ctx, event.Call{ID: p.call.ID, Name: p.call.Name, Arguments: arguments}, more...)
	changed := call.Arguments != p.call.Arguments
	switch p.call.Call = call; {
	case err != nil:
		p.failure = err
	case call.Refused != "":
		p.failure = fault.New(fault.Invalid, "%s", call.Refused)
	case changed && p.tool != nil:
		p.accept(call.Arguments)
	}
}

func (p *passage) mustBeDirect(what string) error {
	return fault.New(fault.Invalid, "A guardrail wants a person to see %s, which code cannot wait for. Call %s directly instead.", what, p.call.Name)
}

// approve checks the call's bound arguments, and waits for a person's approval if its tool or a guardrail asks for one.
func (p *passage) approve(ctx context.Context) error {
	t, outside, why := p.thread, p.tool.Outside, p.call.Escalated
	if outside != nil && outside.Bound != nil {
		subject := "the bound arguments of " + p.call.Name
		verdict, err := t.guard(ctx, subject, string(outside.Bound), t.toolPoint(p.call.Name, spec.Input))
		switch p.bound = json.RawMessage(verdict.Text); {
		case err != nil:
			return err
		case verdict.Action == spec.Block:
			return blocked(subject, verdict)
		case verdict.Action == spec.Escalate:
			why = strings.TrimSpace(why + " " + reasons(verdict) + " Its bound arguments are " + verdict.Text)
		}
	}
	switch {
	case why == "" && (outside == nil || !outside.Approval) && p.call.Exchange(event.Approval) == nil:
		return nil
	case p.call.Parent != "":
		return p.mustBeDirect("this call before it runs")
	}
	x, err := p.exchange(ctx, event.InputRequested{
		Kind: event.Approval, Question: strings.TrimSpace("May " + p.call.Name + " run? " + why),
		Group: t.toolPoint(p.call.Name, spec.Input).Group, Name: p.call.Name, Arguments: started(p.call.Call, "").Arguments, Schema: p.tool.Schema(),
	})
	if err != nil {
		return err
	}
	switch x.Answer.Decision {
	case event.Edit:
		if p.reguard(ctx, string(x.Answer.Arguments)); p.failure != nil {
			return p.failure
		}
		p.edited = true
	case event.Reject:
		return fault.New(fault.Invalid, "The user rejected this call, so it did not run. %s", x.Answer.Text)
	case event.Declined:
		return fault.New(fault.Invalid, "The user declined this call, so it did not run, and sent a new message instead.")
	}
	if p.call.Released {
		return nil
	}
	return t.record(ctx, &event.ToolReleased{Call: p.call.ID})
}

// guardResult checks an outcome, be it a result or a failure, before it is stored or passed on.
func (p *passage) guardResult(ctx context.Context) {
	t := p.thread
	if t.run.agent.Guard == nil || ctx.Err() != nil {
		return
	}
	subject, points := "the result of "+p.call.Name, []guard.Point{t.toolPoint(p.call.Name, spec.Output)}
	if p.call.Parent == "" {
		points = append(points, modelInput)
	}
	if !t.run.agent.Guard.Watches(points...) {
		return
	}
	if p.failure != nil {
		words, err := t.screen(ctx, subject, t.runner.explain(p.failure), points...)
		p.failure = cmp.Or(err, fault.New(fault.Invalid, "%s", words))
		return
	}
	if p.failure = p.guardFiles(ctx, points[0]); p.failure != nil {
		return
	}
	var escalated string
	for _, part := range []func() (string, func(string)){p.value, p.words} {
		content, replace := part()
		verdict, err := t.guard(ctx, subject, content, points...)
		switch {
		case err != nil:
			p.failure = err
		case verdict.Action == spec.Block:
			p.failure = fault.New(fault.Invalid, "%s %v", p.aftermath(), blocked(subject, verdict))
		case verdict.Action == spec.Escalate && p.call.Parent != "":
			p.failure = fault.New(fault.Invalid, "%s %v", p.aftermath(), p.mustBeDirect("its result "+reasons(verdict)))
		case verdict.Text != content:
			replace(verdict.Text)
		}
		if p.failure != nil {
			return
		} else if verdict.Action == spec.Escalate {
			escalated = reasons(verdict)
		}
	}
	if escalated != "" {
		p.failure = p.review(ctx, escalated)
	}
}

// aftermath says what is left of a call whose result is thrown away, and with it its changes to files.
func (p *passage) aftermath() string {
	if p.tool.Outside == nil && len(p.result.Effects) > 0 {
		return "The call changed nothing."
	}
	return "The call ran."
}

// value returns a result's structured form, and a function that replaces it. Rules on a field need it on a direct call too.
// It is empty if it would only be the Text again.
func (p *passage) value() (content string, replace func(string)) {
	content, isText := p.result.Value.(string)
	if !isText && p.result.Value != nil && (p.call.Parent != "" || p.tool.Outside != nil) {
		raw, _ := json.Marshal(p.result.Value) // if it does not encode, nobody gets it
		content = string(raw)
	}
	if content == p.result.Text {
		return "", nil
	}
	return content, func(s string) {
		if p.setValue(s, isText); p.result.Text != "" {
			p.result.Text = s
		}
	}
}

func (p *passage) words() (content string, replace func(string)) {
	return p.result.Text, func(s string) {
		if raw, _ := json.Marshal(p.result.Value); string(raw) == p.result.Text {
			p.setValue(s, false)
		} else if p.result.Value == any(p.result.Text) {
			p.setValue(s, true)
		}
		p.result.Text = s
	}
}

func (p *passage) setValue(s string, isText bool) {
	if p.result.Value = s; !isText && json.Valid([]byte(s)) {
		p.result.Value = json.RawMessage(s)
	}
}

// guardFiles checks the text files that an outside tool has returned. A file is kept whole or not at all.
func (p *passage) guardFiles(ctx context.Context, point guard.Point) error {
	for _, effect := range p.result.Effects {
		change, ok := effect.(*event.FileChanged)
		if !ok || p.tool.Outside == nil || change.Binary || !p.thread.run.agent.Guard.Watches(point) {
			continue
		}
		subject := "a file that " + p.call.Name + " returned"
		content, err := text.Read(ctx, p.thread.runner.Files, change.File)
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

// review holds a result back until a person has approved it. The result and its effects are recorded
// with the request, so the call never runs again.
func (p *passage) review(ctx context.Context, why string) error {
	x, err := p.exchange(ctx, event.InputRequested{
		Kind: event.Review, Question: "May this result of " + p.call.Name + " go to the agent? " + why, Name: p.call.Name, Text: p.result.Text,
	}, p.attribute(p.result.Effects)...)
	if err != nil {
		return err
	}
	if p.result.Text, p.result.Effects, p.result.Basis = x.Text, nil, nil; x.Answer.Decision != event.Approve {
		return fault.New(fault.Invalid, "The call ran, but a guardrail held its result back, and the user did not approve it. %s", x.Answer.Text)
	}
	return nil
}

// guardedFiles checks the content that an outside tool opens in order to send it. A file goes whole or not at all.
type guardedFiles struct {
	workspace.Workspace
	check func(content string) error
}

func (p *passage) files(ctx context.Context) workspace.Workspace {
	t := p.thread
	if t.run.agent.Guard == nil || p.tool.Outside == nil || !t.run.agent.Guard.Watches(t.toolPoint(p.call.Name, spec.Input)) {
		return t.runner.Files
	}
	return guardedFiles{t.runner.Files, func(content string) error {
		subject := "a file for " + p.call.Name
		verdict, err := t.guard(ctx, subject, content, t.toolPoint(p.call.Name, spec.Input))
		if err == nil && verdict.Action != "" && verdict.Action != spec.Log {
			return blocked(subject, verdict)
		}
		return err
	}}
}

func (g guardedFiles) Open(hash string) (io.ReadSeeker, error) {
	reader, err := g.Workspace.Open(hash)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(reader, text.MaxWhole+1))
	if err != nil {
		return nil, err
	}
	if len(content) > text.MaxWhole || !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return nil, fault.New(fault.Invalid, "A guardrail watches this tool, and can check only UTF-8 text of up to %d MB. So the file was not sent.", text.MaxWhole>>20)
	}
	return bytes.NewReader(content), g.check(string(content))
}
