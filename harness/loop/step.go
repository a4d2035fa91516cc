package loop

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/model"
)

// These bound the guessing at a window that the provider does not name.
const (
	maxOverflows = 6
	leastGuess   = 8192
)

// askModel does one stage of compaction if the context needs it, and otherwise gets the model's next reply.
func (t *thread) askModel(ctx context.Context) error {
	if replied, err := t.standIn(ctx); replied || err != nil {
		return err
	}
	for overflows := 0; ; overflows++ {
		window := t.model.Window(ctx)
		sent, err := t.step(ctx, window)
		failure, ok := errors.AsType[*model.Error](err)
		if !ok || !failure.Overflow || overflows == maxOverflows {
			return err
		}
		switch {
		case failure.TokensPerMinute > 0:
			t.ceiling = min(failure.TokensPerMinute, sent)
			if t.ceiling < model.MinWindow {
				return fault.New(fault.TooLarge,
					"%s That leaves no room for any work. Raise the account's limit, or choose another model.", failure.Message)
			}
		case failure.Contended: // it says nothing of the window's size
			t.ceiling = sent * 3 / 4
		case failure.Window == 0 && window > leastGuess:
			t.model.LearnWindow(max(sent*3/4, leastGuess))
		case failure.Window > 0 && failure.Window < window:
			t.model.LearnWindow(failure.Window)
		default: // the window is right and the estimate was wrong, which says nothing of other threads
			t.ceiling = sent * 3 / 4
		}
	}
}

// step returns the tokens that it expected the request to take.
func (t *thread) step(ctx context.Context, window int) (sent int, err error) {
	window = min(window, cmp.Or(t.ceiling, window))
	system, err := t.systemPrompt(ctx, window)
	if err != nil {
		return 0, err
	}
	if err := t.enclose(ctx, window); err != nil {
		return 0, err
	}
	var view fold.View
	if err := t.locked(ctx, func() error {
		if news := t.runner.dateNews(t.state, t.runner.state.TimeZone); news != nil {
			if err := t.append(news...); err != nil {
				return err
			}
		}
		view = t.runner.state.View(t.state)
		t.draft = draft{log: t.runner.Log, thread: t.id, message: t.state.NextMessage(), seen: view.Seen, muted: t.muted()}
		return nil
	}); err != nil {
		return 0, err
	}
	fixed := system.tokens + t.enclosure.tokens + model.ToolTokens(t.tools.Offers())
	budget, err := fold.NewBudget(window, fixed, view.Count)
	if err != nil {
		return 0, err
	}
	sent = min(budget.Tokens(view.Tokens), window)
	if t.run.agent.Standard {
		if !budget.Fits(view.Tokens) {
			return sent, fault.New(fault.TooLarge,
				"The context window of %d tokens is full, and the standard harness keeps everything in it. "+
					"Start a new conversation, or switch the agent to the advanced harness, which makes room by itself.", window)
		}
	} else if plan := fold.NextCompaction(t.id, view, budget); plan != nil {
		return sent, t.compact(ctx, plan)
	}

	request := &model.Request{
		Purpose: "step", Conversation: t.runner.Conversation, Effort: t.run.agent.Choice.Effort,
		System: system.text, Tools: t.tools.Offers(), Messages: t.enclosure.before(view.Messages),
	}
	if t.id != event.Main {
		request.Purpose, request.Conversation = "subagent", request.Conversation+"-"+t.id
	}
	call := modelCall{Request: request, model: t.model, estimated: fixed + view.Tokens, expected: sent, stream: &t.draft, window: window}
	var warned bool
	err = t.locked(ctx, func() (err error) {
		warned, err = t.warn(t.estimate(call, shortReply))
		return err
	})
	if err != nil || warned {
		return sent, err
	}
	reply, err := t.call(ctx, call)
	if err != nil {
		return sent, err
	}
	return sent, t.accept(ctx, reply)
}

// accept records a reply, once its guardrails have passed it and its quotations have been looked up.
func (t *thread) accept(ctx context.Context, reply *model.Reply) error {
	calls, escalated, err := t.guardReply(ctx, reply)
	if err != nil {
		return err
	}
	for i := 1; i < len(calls) && t.run.agent.Standard; i++ {
		calls[i].Refused = "Only one tool is called in a step, so this call did not run. Make it again after the first one's result."
	}
	citations, err := t.checkCitations(ctx, reply.Text)
	if err != nil {
		return err
	}
	return t.locked(ctx, func() error {
		if escalated == "" {
			t.draft.set(event.TextDelta, reply.Text)
		}
		message := t.draft.finish(reply)
		message.Calls, message.Citations = calls, citations
		if escalated != "" {
			question := "May this reply be shown? " + escalated
			return t.request(&event.InputRequested{Kind: event.Review, Question: question, Text: reply.Text, Reply: message})
		}
		return t.appendReply(message)
	})
}

// appendReply needs the runner's mu held.
func (t *thread) appendReply(message *event.AssistantMessage) error {
	named := *message
	named.Calls = slices.Clone(message.Calls)
	t.runner.state.NameCalls(named.Calls)
	return t.append(&named)
}
