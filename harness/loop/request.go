package loop

import (
	"context"
	"fmt"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
)

// Ask implements tool.Host.
func (p *passage) Ask(ctx context.Context, request event.InputRequested) (*event.InputAnswered, error) {
	x, err := p.exchange(ctx, request)
	if err != nil {
		return nil, err
	}
	return x.Answer, nil
}

// exchange makes a call's request of one kind, together with some events, unless that is in the log already. It waits for the answer.
func (p *passage) exchange(ctx context.Context, request event.InputRequested, with ...event.Data) (x *fold.Exchange, err error) {
	x = p.call.Exchange(request.Kind)
	if x == nil {
		x, err = p.ask(ctx, request, with...)
	}
	if err != nil {
		return nil, err
	}
	return x, p.await(ctx, x)
}

// ask appends a request, with its answer if memory has one.
func (p *passage) ask(ctx context.Context, request event.InputRequested, with ...event.Data) (x *fold.Exchange, err error) {
	t := p.thread
	p.turn.awaitAhead()
	request.Call = p.call.ID
	known, err := t.recallAnswer(ctx, &request)
	if err != nil {
		return nil, err
	}
	err = t.locked(ctx, func() (err error) {
		call := t.state.Call(p.call.ID)
		if known != nil {
			request.Request = requestID(t.runner.state.Seq + 1)
			known.Request = request.Request
			err = t.append(&request, known) // together, so that the run is never suspended
		} else {
			err = t.request(&request, with...)
		}
		x = call.Exchange(request.Kind)
		return err
	})
	return x, err
}

// await lets the calls behind this one begin, and waits for a request's answer.
func (p *passage) await(ctx context.Context, x *fold.Exchange) error {
	p.turn.awaitAhead()
	p.turn.begun()
	return p.thread.awaitAnswer(ctx, x)
}

// request needs the runner's mu held.
func (t *thread) request(request *event.InputRequested, with ...event.Data) error {
	request.Request = requestID(t.runner.state.Seq + uint64(len(with)) + 1)
	return t.append(append(with, request)...)
}

func requestID(seq uint64) string { return fmt.Sprintf("request-%d", seq) }

// awaitAnswer also waits for a job's next turn.
func (t *thread) awaitAnswer(ctx context.Context, x *fold.Exchange) error {
	return t.until(ctx, func() (bool, error) {
		if x.Answer == nil {
			t.yieldSlot()
		}
		return x.Answer != nil && !t.runner.state.Queued, nil
	})
}

// awaitReview takes one step with a message or a reply that a guardrail holds back.
func (t *thread) awaitReview(ctx context.Context) error {
	var open *fold.Exchange
	err := t.locked(ctx, func() error {
		switch seq, message := t.state.Escalated(); {
		case t.state.Review != nil && t.state.Review.Answer != nil:
			return t.appendReply(t.state.Review.Reply)
		case t.state.Review == nil && message != nil:
			question := "May this message go to the agent? " + message.Escalated
			return t.request(&event.InputRequested{Kind: event.Review, Question: question, Text: message.Text, Message: seq})
		}
		open = t.state.Review
		return nil
	})
	if open == nil {
		return err
	}
	return t.awaitAnswer(ctx, open)
}

// declineRequests is for a message that comes instead of an answer. The caller holds mu, as for the methods below.
func (r *Runner) declineRequests() error {
	for _, request := range r.state.Requests {
		if err := r.closeRequest(origin{}, request, &event.InputAnswered{Request: request.Request, Decision: event.Declined}); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) closeRequest(from origin, x *fold.Exchange, answer *event.InputAnswered) error {
	r.run.wake()
	from.thread = x.Thread.ID
	return r.append(from, answer)
}

// settle follows every append. It records whether the run is suspended or queued, and times it and the cells that wait for a person.
func (r *Runner) settle() error {
	if r.run == nil {
		return nil
	}
	asked := len(r.state.Requests) > 0
	for c := range r.run.cells {
		c.waiting(asked && c.state.Blocked())
	}
	switch suspended := asked && r.state.Main.Blocked(); {
	case suspended && r.run.budget.reached != nil: // an answer would be wasted
		ctx, main := r.run.ctx, r.run.threads[event.Main]
		r.workers.Go(func() { _ = main.stopIfSpent(ctx) }) // not here, since the caller may have more to append
		return nil
	case suspended && r.state.Main.HasMessage(): // a message must not wait for an answer
		return r.declineRequests()
	case suspended == r.state.Suspended:
		r.watchTime()
		return r.queue()
	case suspended:
		r.run.wake() // a drain need not wait for a person
		return r.append(origin{}, &event.RunSuspended{})
	}
	return r.append(origin{}, &event.RunResumed{})
}
