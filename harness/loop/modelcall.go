package loop

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/model"
)

// modelCall is a request, and what is known of it beforehand.
type modelCall struct {
	*model.Request
	model *Model
	// estimated is the prompt in our own tokens, and expected what the provider is thought to make of that.
	estimated, expected int
	stream              *draft // nil unless the reply is to be shown as it comes
	window              int    // that the request was fitted to, if it was
}

func newCall(m *Model, request *model.Request) modelCall {
	estimated := model.RequestTokens(request)
	return modelCall{Request: request, model: m, estimated: estimated, expected: estimated}
}

// call gets a model's reply, with retries.
func (t *thread) call(ctx context.Context, c modelCall) (*model.Reply, error) {
	// A step or a summary that only waits is not worth a drain's wait.
	mayRest, resting := c.stream != nil || c.Purpose == "summary", false
	defer func() {
		if resting {
			t.countFinishing(+1)
		}
	}()
	attempt := func() (*model.Reply, error) {
		if resting {
			if !t.resumeFinishing() {
				return nil, errDraining
			}
			resting = false
		}
		t.notify(ctx, "")
		return t.attempt(ctx, c)
	}
	reply, err := c.model.Queue.Retry(ctx, c.expected, attempt, func(notice string) {
		if c.stream != nil && !resting {
			_ = t.locked(ctx, func() error { c.stream.takeBack(); return nil })
		}
		if mayRest && !resting {
			t.countFinishing(-1)
			resting = true
		}
		t.notify(ctx, notice)
	})
	if errors.Is(err, errDraining) { // it waits for the end here, where it holds no turn that work under way may need
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return reply, err
}

// estimate is what a call should be expected to count for, with a reply of so many tokens. The caller holds the runner's mu.
func (t *thread) estimate(c modelCall, reply int) *event.ModelCalled {
	usage := model.Usage{Input: max(c.expected, int(float64(c.estimated)*t.run.budget.excess)), Output: reply}
	meter := t.run.agent.newMeter(c.model, c.Purpose)
	meter.EstimatedTokens, meter.EstimatedCost = usage.Input+usage.Output, c.model.Cost(usage)
	return meter
}

// attempt sends one request, within the run's budget, and meters it.
func (t *thread) attempt(ctx context.Context, c modelCall) (*model.Reply, error) {
	r, b, limits := t.runner, &t.run.budget, t.run.agent.Limits
	meter, setAside, err := t.reserve(ctx, c)
	if err != nil {
		return nil, err
	}
	callCtx, cut := context.WithCancelCause(ctx)
	defer cut(nil)
	began, written := time.Now(), 0
	reply, failure := c.model.Client.Complete(callCtx, c.Request, func(piece model.Piece) {
		written += len(piece.Text) + len(piece.Reasoning) + len(piece.CallName) + len(piece.Arguments)
		_ = t.locked(callCtx, func() error { // it fails once nobody is listening
			if c.stream != nil {
				c.stream.add(piece)
			}
			if written/model.BytesOfTokens <= setAside || limits.Tokens == 0 && limits.Cost == 0 || c.Purpose == "title" {
				return nil
			}
			longer := t.estimate(c, written/model.BytesOfTokens)
			meter.EstimatedTokens, meter.EstimatedCost = longer.EstimatedTokens, longer.EstimatedCost
			if passed := limitPassed(limits, r.spent(b.underWay()...)); passed != nil {
				b.reached = passed
				cut(passed.refusal())
			}
			return nil
		})
	})
	return reply, t.locked(ctx, func() error {
		if _, open := b.calls[meter]; !open { // its thread has ended, and metered it
			return context.Canceled
		}
		delete(b.calls, meter)
		t.run.wake()
		estimate := t.estimate(c, written/model.BytesOfTokens)
		meter.EstimatedTokens, meter.EstimatedCost = estimate.EstimatedTokens, estimate.EstimatedCost
		c.model.measure(meter, reply, written > 0, began)
		if failure == nil {
			meter.Window, meter.Truncated = c.window, c.window > 0 && truncated(meter.InputTokens, c.estimated)
			b.longest = max(b.longest, meter.OutputTokens)
			if c.Purpose != "title" && meter.InputTokens > 0 {
				b.excess = float64(meter.InputTokens) / float64(c.estimated)
			}
		} else if callCtx.Err() != nil {
			failure = context.Cause(callCtx)
		}
		if err := t.append(meter); err != nil {
			return err
		}
		return failure
	})
}

// truncated notices a server, such as Ollama behind a gateway, that cuts a long prompt to its own window without a word.
func truncated(reported, estimated int) bool { return reported >= 1000 && reported < estimated/4 }

// Consult implements tool.Host.
func (p *passage) Consult(ctx context.Context, system string, message *model.Message) (reply *model.Reply, err error) {
	t := p.thread
	message.Text, err = t.screen(ctx, "what is shown to the model", message.Text, modelInput)
	if err != nil {
		return nil, err
	}
	reader := t.model
	if len(message.Images) > 0 && t.model == t.run.agent.Model {
		reader = cmp.Or(t.run.agent.Vision, reader)
	}
	request := &model.Request{Purpose: "analyze", System: system, Messages: []*model.Message{message}}
	reply, err = t.call(ctx, newCall(reader, request))
	if err != nil {
		return nil, err
	}
	reply.Text, err = t.screen(ctx, "the model's answer", reply.Text, modelOutput)
	return reply, err
}

// Window implements tool.Host.
func (p *passage) Window(ctx context.Context) int { return p.thread.model.Window(ctx) }

// notify says why the thread is waiting, or with "" that it no longer is.
func (t *thread) notify(ctx context.Context, notice string) {
	_ = t.locked(ctx, func() error { // it fails only once nobody is waiting any more
		t.draft.log, t.draft.thread, t.draft.message = t.runner.Log, t.id, t.state.NextMessage()
		t.draft.set(event.NoticeDelta, notice)
		return nil
	})
}
