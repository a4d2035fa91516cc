package loop

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// run is the part of a run that lives in memory. All else about it is in the log.
type run struct {
	agent *Agent
	ctx   context.Context
	input json.RawMessage
	stop  context.CancelFunc
	slots chan struct{} // one for each sub-agent at work
	// reviewing is held by the one call at a time that has workers, so that two threads do not ask the same rows.
	reviewing chan struct{}
	// files are what its tools see, and mounted says so in the prompt. Both are set before any thread advances.
	files   workspace.Mounted
	mounted string

	// The runner's mu guards the rest.
	threads   map[string]*thread // those that are advancing
	cells     map[*cell]struct{} // those that are in a child
	budget    budget
	place     *place // a job's, unless it waits for a person
	finishing int    // the steps and calls that a drain waits for
	// titling is set while a title is asked for, and closed at the end of that.
	titling chan struct{}
	// changed is closed, and replaced, whenever something happens that a thread may be waiting for.
	changed chan struct{}
}

func (run *run) wake() {
	close(run.changed)
	run.changed = make(chan struct{})
}

// start advances the log's unfinished run. The caller holds mu.
func (r *Runner) start(agent *Agent) {
	ctx, stop := context.WithCancel(context.Background())
	r.run = &run{
		agent: agent, input: r.state.Created.Input, ctx: ctx, stop: stop, slots: make(chan struct{}, agent.Subagents),
		threads: map[string]*thread{}, cells: map[*cell]struct{}{}, reviewing: make(chan struct{}, 1),
		budget: budget{calls: map[*event.ModelCalled]string{}}, changed: make(chan struct{}),
	}
	main := r.newThread(r.state.Main)
	main.model = agent.Model
	isJob := r.state.Job != nil
	equip := func() error {
		if err := main.until(ctx, func() (bool, error) { return !r.state.Queued, nil }); err != nil {
			return err
		}
		// The input may be older than this version's guardrails.
		input, err := main.screen(ctx, "the input", string(main.run.input), agentInput, modelInput)
		if err != nil {
			return err
		}
		main.run.input = json.RawMessage(input)
		if err := main.mount(ctx); err != nil {
			return err
		}
		main.prompt = agent.Prompt(main.run.input) + main.run.mounted
		if isJob {
			main.prompt += agent.JobPrompt
		}
		main.tools, err = agent.Tools(ctx, main.run.input)
		if err != nil {
			return err
		}
		return main.recallExamples(ctx)
	}
	// A crash may have come just before a suspension was recorded.
	_ = r.settle() // if this fails, retryReload takes over
	r.workers.Go(func() {
		_ = main.complete(ctx, equip) // if this fails, the run was ended from outside or retryReload takes over
	})
}

// halt stops the run's goroutines from writing any more. The caller holds mu, as for the methods below.
func (r *Runner) halt() {
	if r.run != nil {
		r.run.stop()
		r.run.leaveQueue()
		if r.run.budget.deadline != nil {
			r.run.budget.deadline.Stop()
		}
		r.run = nil
	}
}

// endRun halts the run, closes all that is open in it, and commits.
func (r *Runner) endRun(from origin, finished *event.RunFinished) error {
	ended := r.run
	r.halt()
	if err := r.abandon(ended, r.state.Main); err != nil {
		return err
	}
	if r.state.Job != nil && ended != nil {
		if err := r.wrapUpJob(ended.agent, finished); err != nil {
			return err
		}
	}
	return r.commit(from, finished)
}

// failRun gives a limit as the reason if one was reached, since whatever failed after that is its consequence.
func (r *Runner) failRun(cause error) error {
	finished := &event.RunFinished{Status: event.Failed}
	if r.run != nil && r.run.budget.reached != nil {
		finished.Limit, cause = r.run.budget.reached.name, r.run.budget.reached.refusal()
		finished.TooLow = r.run.budget.reached.tooLow()
	}
	finished.Error = r.explain(cause)
	if finished.Limit != "" && r.run.budget.reached.cause == nil {
		finished.Error += " Send a message to go on."
	}
	return r.endRun(origin{}, finished)
}

// abandon closes a thread that will not advance any more. It keeps what the model had said so far,
// and gives an outcome to every call, question and sub-agent. ended may be nil.
func (r *Runner) abandon(ended *run, t *fold.Thread) (err error) {
	if ended != nil && ended.threads[t.ID] != nil {
		err = r.append(origin{thread: t.ID}, append(ended.budget.cutOff(t.ID), ended.threads[t.ID].draft.cutOff()...)...)
		ended.wake()
	}
	for _, x := range r.state.Requests {
		if x.Thread == t {
			err = errors.Join(err, r.append(origin{thread: t.ID}, &event.InputAnswered{Request: x.Request, Decision: event.Cancelled}))
		}
	}
	for _, call := range t.Unfinished() {
		err = errors.Join(err, r.abandonCall(ended, t, call))
	}
	return err
}

func (r *Runner) abandonCall(ended *run, t *fold.Thread, call *fold.Call) (err error) {
	for _, nested := range call.Unfinished() {
		err = errors.Join(err, r.abandonCall(ended, t, nested))
	}
	if child := call.Child; child != nil && child.Outcome == nil {
		err = errors.Join(err, r.abandon(ended, child))
		err = errors.Join(err, r.append(origin{thread: child.ID}, &event.SubagentFinished{Status: event.Cancelled}))
	}
	var closing []event.Data
	outcome := "The run was stopped during this call. It may have taken effect, in whole or in part."
	inner, _ := tool.Unwrap(call.Call)
	if !call.Started {
		closing = append(closing, started(inner, ""))
	}
	if !call.Started || call.Exchange(event.Approval) != nil && !call.Released {
		outcome = "The run was stopped before this call began."
	}
	closing = append(closing, &event.ToolFinished{Call: call.ID, Name: inner.Name, Parent: call.Parent, Error: outcome})
	return errors.Join(err, r.append(origin{thread: t.ID}, closing...))
}
