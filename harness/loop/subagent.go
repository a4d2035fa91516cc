package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/sandbox"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
)

// Delegate implements tool.Host.
func (p *passage) Delegate(ctx context.Context, task tool.Task) (tool.Report, error) {
	t := p.thread
	t.yieldSlot()
	if p.call.Child != nil {
		p.turn.begun()
		return t.await(ctx, p.call.Child, task.Worker, false)
	}
	p.turn.awaitAhead()
	if err := p.mayDelegate(ctx, task); err != nil {
		return tool.Report{}, err
	}
	select {
	case t.run.slots <- struct{}{}:
	case <-p.wanted.Done():
		return tool.Report{}, errNeverRan
	}
	child, err := p.startChild(ctx, task)
	if err != nil {
		<-t.run.slots
		return tool.Report{}, err
	}
	p.turn.begun()
	return t.await(ctx, child, task.Worker, true)
}

// mayDelegate does not end the run for a worker, since those beside it may have answers that are still to be recorded.
func (p *passage) mayDelegate(ctx context.Context, task tool.Task) error {
	if task.Worker != nil {
		return p.Spent()
	}
	return p.thread.stopIfSpent(ctx)
}

// Delegated implements tool.Host.
func (p *passage) Delegated() bool { return p.call.Child != nil }

func (p *passage) startChild(ctx context.Context, task tool.Task) (child *fold.Thread, err error) {
	t := p.thread
	started := &event.SubagentStarted{
		Type: task.Type, Description: task.Description, Parent: t.id, Call: p.call.ID, Schema: task.Schema,
		Files: task.Files, Worker: task.Worker != nil,
	}
	if task.Worker == nil {
		if started.Briefing, err = brief(t.runner.Files, task.Schema); err != nil {
			return nil, err
		}
	}
	err = t.locked(ctx, func() error {
		id := fmt.Sprintf("sub-%d", t.runner.state.Seq+1)
		err := t.runner.append(origin{thread: id}, started)
		child = t.runner.state.Thread(id)
		return err
	})
	return child, err
}

// await advances a sub-agent to its end, unless it is there already.
func (t *thread) await(ctx context.Context, state *fold.Thread, worker *tool.Worker, hasSlot bool) (report tool.Report, err error) {
	r := t.runner
	var child *thread
	var subagentType string
	var depth int
	err = t.locked(ctx, func() error {
		if state.Outcome == nil {
			child, subagentType, depth = r.newThread(state), state.Task.Type, state.Depth
			child.files, child.worker = state.Task.Files, worker
			child.slot.Store(hasSlot)
		}
		return nil
	})
	window := t.model.Window(ctx)
	if child != nil {
		err = child.complete(ctx, func() error { child.inherit(t, subagentType, depth); return nil })
		child.yieldSlot()
		r.Interpreter.Drop(sandbox.Scope{Conversation: r.Conversation, Thread: child.id})
		window = cmp.Or(child.enclosure.window, window)
	}
	if err != nil {
		return report, err
	}
	var outcome *event.SubagentFinished
	err = t.locked(ctx, func() error {
		outcome, report = state.Outcome, reportOf(state, state.Outcome.Summary, window)
		delete(t.run.threads, state.ID)
		return nil
	})
	if err == nil && outcome.Status != event.Completed {
		err = fault.New(fault.Unavailable, "The sub-agent failed: %s", outcome.Error)
	}
	return report, err
}

// reportOf needs the runner's mu held.
func reportOf(state *fold.Thread, reply string, window int) tool.Report {
	_, whole := tool.Enclosed(state.Task.Files, window)
	return tool.Report{Text: reply, Files: state.Task.Files, Whole: whole, Looked: state.HasUsedTools(), Shown: slices.Clip(state.Shown)}
}

// vet sends a worker's final reply back if its tool finds fault with it, and has not before.
func (t *thread) vet(ctx context.Context) error {
	var report tool.Report
	var final bool
	window := cmp.Or(t.enclosure.window, t.model.Window(ctx))
	err := t.locked(ctx, func() error {
		final, report = t.state.Next() == fold.Finish && t.state.Repairs == 0, reportOf(t.state, t.state.Answer, window)
		return nil
	})
	if err != nil || !final {
		return err
	}
	complaint, err := t.worker.Vet(ctx, report)
	if complaint == "" || err != nil {
		return err
	}
	return t.record(ctx, &event.ReplyRejected{Schema: true, Reason: complaint})
}

// inherit equips a sub-agent. It never has a tool that its parent lacks.
func (t *thread) inherit(parent *thread, subagentType string, depth int) {
	if t.worker != nil {
		t.model, t.prompt = parent.model, t.worker.Prompt
		t.tools = parent.tools.Without(func(candidate *tool.Tool) bool { return !slices.Contains(t.worker.Tools, candidate) })
		return
	}
	agent := t.run.agent
	own, custom := agent.SubagentTypes[subagentType]
	t.model, t.prompt = cmp.Or(own.Model, parent.model), agent.SubagentPrompt+t.run.mounted
	if custom {
		t.prompt += "\n" + spec.Render(own.Prompt, t.run.input) + "\n"
	}
	t.tools = parent.tools.Without(func(candidate *tool.Tool) bool {
		listed := slices.Contains(own.Tools, candidate.Name) || candidate.Group != "" && slices.Contains(own.Tools, candidate.Group)
		return own.Tools != nil && !listed || candidate.Delegates() && depth >= agent.SubagentDepth
	})
}

// claimSlot waits until a sub-agent may work.
func (t *thread) claimSlot(ctx context.Context) error {
	if t.id == event.Main || t.slot.Load() {
		return nil
	}
	select {
	case t.run.slots <- struct{}{}:
		t.slot.Store(true)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// claimReviewing waits until no other call has workers.
func (t *thread) claimReviewing(ctx context.Context) (leave func(), err error) {
	t.yieldSlot() // the other's workers may need it
	select {
	case t.run.reviewing <- struct{}{}:
		return func() { <-t.run.reviewing }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// yieldSlot lets others work while a sub-agent waits for its own, or for a person. That is why nesting cannot deadlock.
func (t *thread) yieldSlot() {
	if t.slot.Swap(false) {
		<-t.run.slots
	}
}
