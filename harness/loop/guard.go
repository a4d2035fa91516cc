package loop

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/guard"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
)

var (
	agentInput  = guard.Point{Scope: spec.AgentScope, Stage: spec.Input}
	agentOutput = guard.Point{Scope: spec.AgentScope, Stage: spec.Output}
	modelInput  = guard.Point{Scope: spec.ModelScope, Stage: spec.Input}
	modelOutput = guard.Point{Scope: spec.ModelScope, Stage: spec.Output}
)

func (t *thread) toolPoint(name, stage string) guard.Point {
	point := guard.Point{Scope: spec.ToolScope, Stage: stage, Tool: name}
	if found, err := t.tools.Find(name); err == nil {
		point.Group = found.Group
	}
	return point
}

func judgeRequest(system, message string) *model.Request {
	return &model.Request{Purpose: "guardrail", System: system, Messages: []*model.Message{{Role: model.User, Text: message}}}
}

func tripped(subject string, verdict guard.Verdict) (events []event.Data) {
	for _, finding := range verdict.Findings {
		events = append(events, &event.GuardrailTripped{
			Guardrail: finding.Guardrail, Action: finding.Action, Reason: finding.Reason, Subject: subject,
		})
	}
	return events
}

// reasons words the findings that decided a verdict.
func reasons(verdict guard.Verdict) string {
	var all []string
	for _, finding := range verdict.Findings {
		if finding.Action == verdict.Action {
			all = append(all, finding.Guardrail+": "+strings.TrimSuffix(finding.Reason, "."))
		}
	}
	return "(" + strings.Join(all, "; ") + ")"
}

func blocked(subject string, verdict guard.Verdict) error {
	return fault.New(fault.Invalid, "A guardrail blocked %s %s.", subject, reasons(verdict))
}

// guard checks a text within a run, and records what tripped.
func (t *thread) guard(ctx context.Context, subject, text string, points ...guard.Point) (guard.Verdict, error) {
	guards := t.run.agent.Guard
	if text == "" || !guards.Watches(points...) {
		return guard.Verdict{Text: text}, nil
	}
	verdict := guards.Check(ctx, text, func(ctx context.Context, system, message string) (string, error) {
		reply, err := t.call(ctx, newCall(t.model, judgeRequest(system, message)))
		if err != nil {
			return "", err
		}
		return reply.Text, nil
	}, points...)
	if len(verdict.Findings) == 0 {
		return verdict, ctx.Err()
	}
	return verdict, t.record(ctx, tripped(subject, verdict)...)
}

// screen is guard for a text that nobody can be asked about, so that an escalation blocks it.
func (t *thread) screen(ctx context.Context, subject, text string, points ...guard.Point) (string, error) {
	verdict, err := t.guard(ctx, subject, text, points...)
	if err == nil && (verdict.Action == spec.Block || verdict.Action == spec.Escalate) {
		return "", blocked(subject, verdict)
	}
	return verdict.Text, err
}

// judgeTimeout bounds the wait of a person's command.
const judgeTimeout = 2 * time.Minute

// Screen checks what a person gives the agent, before it is stored. It returns the events that this causes, also with its refusal.
func (a *Agent) Screen(subject, text string, points ...guard.Point) (verdict guard.Verdict, events []event.Data, refusal error) {
	points = append(points, agentInput, modelInput)
	if text == "" || !a.Guard.Watches(points...) {
		return guard.Verdict{Text: text}, nil, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), judgeTimeout)
	defer cancel()
	verdict = a.Guard.Check(ctx, text, func(ctx context.Context, system, message string) (string, error) {
		reply, meter, err := a.once(ctx, judgeRequest(system, message))
		if meter != nil {
			events = append(events, meter)
		}
		if err != nil {
			return "", err
		}
		return reply.Text, nil
	}, points...)
	if verdict.Action == spec.Block {
		refusal = blocked(subject, verdict)
	}
	return verdict, append(events, tripped(subject, verdict)...), refusal
}

// screenInput is Screen by the present agent. A judge takes time, so it holds no lock.
func (r *Runner) screenInput(actor, subject, text string, points ...guard.Point) (*Agent, guard.Verdict, error) {
	agent, err := r.presentAgent()
	if err != nil {
		return nil, guard.Verdict{}, err
	}
	verdict, events, refusal := agent.Screen(subject, text, points...)
	return agent, verdict, cmp.Or(r.commitChecks(actor, events), refusal)
}

// screenAnswer is screenInput for words that a person has just decided on. Nothing holds those back, so an escalation is only noted.
func (r *Runner) screenAnswer(actor, text string) (string, error) {
	agent, err := r.presentAgent()
	if err != nil {
		return "", err
	}
	verdict, events, refusal := agent.Screen("the answer", text)
	for _, data := range events {
		if trip, ok := data.(*event.GuardrailTripped); ok && trip.Action == spec.Escalate {
			trip.Action = spec.Log
		}
	}
	return verdict.Text, cmp.Or(r.commitChecks(actor, events), refusal)
}

// presentAgent is that of the run under way, or else of the next.
func (r *Runner) presentAgent() (agent *Agent, err error) {
	err = r.exclusively(func() (err error) {
		if r.run != nil {
			agent = r.run.agent
		} else {
			agent, err = r.Agent(r.agentRef())
		}
		return err
	})
	return agent, err
}

func (r *Runner) commitChecks(actor string, events []event.Data) error {
	if len(events) == 0 {
		return nil
	}
	return r.exclusively(func() error { return r.commit(origin{actor: actor}, events...) })
}

// replyPoints are where the text of a thread's replies is checked. A sub-agent's is on the page too, and becomes the result of task.
func (t *thread) replyPoints() []guard.Point {
	if t.id == event.Main {
		return []guard.Point{modelOutput, agentOutput}
	}
	return []guard.Point{modelOutput, agentOutput, {Scope: spec.ToolScope, Stage: spec.Output, Tool: tool.TaskName}}
}

func (t *thread) muted() (kinds []event.DeltaKind) {
	guards := t.run.agent.Guard
	if guards.Watches(t.replyPoints()...) {
		kinds = append(kinds, event.TextDelta)
	}
	if guards != nil { // which tool is being called is known only at the end
		kinds = append(kinds, event.ArgumentsDelta)
	}
	return kinds
}

// guardReply checks a reply before any of it is stored, and changes it as filters require.
// The arguments of its calls are checked here too, since they are stored with it.
func (t *thread) guardReply(ctx context.Context, reply *model.Reply) (calls []event.Call, escalated string, err error) {
	verdict, err := t.guard(ctx, "the reply", reply.Text, t.replyPoints()...)
	switch {
	case err != nil:
		return nil, "", err
	case verdict.Action == spec.Block:
		return nil, "", blocked("the reply", verdict)
	case verdict.Action == spec.Escalate:
		escalated = reasons(verdict)
	}
	intact := verdict.Text == reply.Text
	reply.Text = verdict.Text
	for _, written := range reply.Calls {
		call, err := t.guardCall(ctx, event.Call{ID: written.ID, Name: written.Name, Arguments: written.Arguments}, modelOutput)
		if err != nil {
			return nil, "", err
		}
		calls, intact = append(calls, call), intact && call.Arguments == written.Arguments
	}
	if intact {
		verdict, err = t.guard(ctx, "the reasoning", reply.Reasoning, t.replyPoints()...)
		if err != nil {
			return nil, "", err
		}
		intact = verdict.Action == "" || verdict.Action == spec.Log
	}
	if !intact { // the reasoning may hold what was taken out
		reply.Reasoning, reply.Native = "", nil
	}
	return calls, escalated, nil
}

// guardCall checks a call's arguments, and returns it as it may be stored.
func (t *thread) guardCall(ctx context.Context, call event.Call, more ...guard.Point) (event.Call, error) {
	if t.run.agent.Guard == nil {
		return call, nil
	}
	inner, wrap := tool.Unwrap(call)
	if found, err := t.tools.Find(inner.Name); err == nil {
		if found.Waits {
			more = append(more, agentOutput) // they are words to a person
		}
		// Rules name the tool's own fields. What cannot be restored must not run, even if a filter happens to repair it.
		inner.Arguments, err = found.Restore(inner.Arguments)
		if err != nil {
			call.Refused = err.Error()
		}
	}
	subject := "the arguments of " + inner.Name
	verdict, err := t.guard(ctx, subject, inner.Arguments, append(more, t.toolPoint(inner.Name, spec.Input))...)
	switch {
	case verdict.Action == spec.Block:
		call.Arguments, call.Refused = wrap("{}"), blocked(subject, verdict).Error()+" The call did not run. Do not try to get around this."
	case verdict.Text != inner.Arguments:
		call.Arguments = wrap(verdict.Text)
	}
	if verdict.Action == spec.Escalate {
		call.Escalated = reasons(verdict)
	}
	return call, err
}
