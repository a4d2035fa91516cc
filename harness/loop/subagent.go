package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/sandbox"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Delegate implements tool.Host.
func (p *passage) Delegate(ctx context.Context, subagentType, description string, wanted json.RawMessage) (string, error) {
	t := p.thread
	t.yieldSlot()
	if p.call.Child != nil {
		p.turn.begun()
		return t.await(ctx, p.call.Child, false)
	}
	p.turn.awaitAhead()
	if err := t.stopIfSpent(ctx); err != nil {
		return "", err
	}
	select {
	case t.run.slots <- struct{}{}:
	case <-p.wanted.Done():
		return "", errNeverRan
	}
	var child *fold.Thread
	briefing, err := brief(t.runner.Files, wanted)
	if err == nil {
		err = t.locked(ctx, func() error {
			id := fmt.Sprintf("sub-%d", t.runner.state.Seq+1)
			err := t.runner.append(origin{thread: id}, &event.SubagentStarted{
				Type: subagentType, Description: description, Parent: t.id, Call: p.call.ID, Briefing: briefing, Schema: wanted,
			})
			child = t.runner.state.Thread(id)
			return err
		})
	}
	if err != nil {
		<-t.run.slots
		return "", err
	}
	p.turn.begun()
	return t.await(ctx, child, true)
}

// await advances a sub-agent to its end, unless it is there already, and returns its summary.
func (t *thread) await(ctx context.Context, state *fold.Thread, hasSlot bool) (string, error) {
	r := t.runner
	var child *thread
	var subagentType string
	var depth int
	err := t.locked(ctx, func() error {
		if state.Outcome == nil {
			child, subagentType, depth = r.newThread(state), state.Task.Type, state.Depth
			child.slot.Store(hasSlot)
		}
		return nil
	})
	if child != nil {
		err = child.complete(ctx, func() error { child.inherit(t, subagentType, depth); return nil })
		child.yieldSlot()
		r.Interpreter.Drop(sandbox.Scope{Conversation: r.Conversation, Thread: child.id})
	}
	if err != nil {
		return "", err
	}
	var outcome *event.SubagentFinished
	err = t.locked(ctx, func() error {
		outcome = state.Outcome
		delete(t.run.threads, state.ID)
		return nil
	})
	if err != nil {
		return "", err
	}
	if outcome.Status != event.Completed {
		return "", fault.New(fault.Unavailable, "The sub-agent failed: %s", outcome.Error)
	}
	return outcome.Summary, nil
}

// inherit equips a sub-agent. It never has a tool that its parent lacks.
func (t *thread) inherit(parent *thread, subagentType string, depth int) {
	agent := t.run.agent
	own, custom := agent.SubagentTypes[subagentType]
	t.model, t.prompt = cmp.Or(own.Model, parent.model), agent.SubagentPrompt+t.run.mounted
	if custom {
		t.prompt += "\n" + spec.Render(own.Prompt, t.run.input) + "\n"
	}
	t.tools = parent.tools.Without(func(candidate *tool.Tool) bool {
		listed := slices.Contains(own.Tools, candidate.Name) || candidate.Group != "" && slices.Contains(own.Tools, candidate.Group)
		return own.Tools != nil && !listed || candidate.Name == tool.TaskName && depth >= agent.SubagentDepth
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

// yieldSlot lets others work while a sub-agent waits for its own, or for a person. That is why nesting cannot deadlock.
func (t *thread) yieldSlot() {
	if t.slot.Swap(false) {
		<-t.run.slots
	}
}

const briefedBytes = 600

// brief tells a sub-agent what its parent may forget to.
func brief(files workspace.Workspace, wanted json.RawMessage) (string, error) {
	all, err := files.List("/")
	if err != nil {
		return "", err
	}
	var uploads, others, notes []string
	for _, file := range all {
		if strings.HasPrefix(file.Path, "/uploads/") {
			uploads = append(uploads, file.Path)
		} else if !strings.HasPrefix(file.Path, fold.HistoryFolder) {
			others = append(others, file.Path)
		}
	}
	if paths := slices.Concat(uploads, others); len(paths) > 0 {
		notes = append(notes, "[The workspace holds "+strings.Join(text.Within(paths, briefedBytes), ", ")+"]")
	}
	if wanted != nil {
		notes = append(notes, "[Your last reply must be JSON alone, satisfying this JSON Schema: "+string(wanted)+"]")
	}
	return strings.Join(notes, "\n"), nil
}
