package loop

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/tool"
)

// passage is where one call, from the model, from code or from another tool, meets the gate.
type passage struct {
	thread *thread
	call   fold.Call // as it was when it reached the gate
	tools  *tool.Set // those that its caller has
	budget int
	// fromCode says that a cell has made the call, and wants its value. withinCode holds also for the calls that such
	// a call makes: none of them may wait for a person.
	fromCode, withinCode bool
	// wanted ends once nobody is waiting for the call any more. What has begun by then goes on.
	wanted context.Context
	turn   *turn
}

// outcome is what has come of a call.
type outcome struct {
	result  tool.Result
	failure error
	sources []event.Source
}

// passInTurn is pass once the calls that go before have finished.
func (p *passage) passInTurn(ctx context.Context, call boundCall) error {
	defer p.turn.leave()
	p.turn.wait()
	through := func() error {
		_, err := p.pass(ctx, call)
		return err
	}
	if call.tool == nil || call.tool.Repeatable {
		return through()
	}
	return p.thread.finishing(ctx, through)
}

// pass takes a call that is bound and validated through the rest of the gate. Each stage hands a refused call on as it is.
// A call that fails is an outcome; an error means that the run is over.
func (p *passage) pass(ctx context.Context, call boundCall) (outcome, error) {
	call = p.guardArguments(ctx, call)
	if err := p.recordStart(ctx, call); err != nil {
		return outcome{}, err
	}
	if call.refusal == nil && p.call.Exchange(event.Review) != nil { // it has run before a restart
		return p.record(ctx, call, p.review(ctx, outcome{}, ""))
	}
	call = p.approve(ctx, call)
	if call.refusal != nil {
		return p.record(ctx, call, outcome{failure: call.refusal})
	}
	for {
		out := p.run(ctx, call)
		out = p.guardResult(ctx, call, out)
		out, err := p.record(ctx, call, out)
		if !errors.Is(err, errStale) {
			return out, err
		}
	}
}

var errStale = errors.New("the file changed during the call")

func (p *passage) nested() bool { return p.call.Parent != "" }

func (p *passage) recordStart(ctx context.Context, call boundCall) error {
	if p.call.Started {
		return nil
	}
	var fixed []string
	if call.refusal == nil && call.tool.SendsOut {
		var shown json.RawMessage
		shown, fixed = call.shown()
		call.Arguments = string(shown)
	}
	start := started(call.Call, p.call.Parent)
	if start.Fixed = fixed; call.refusal == nil && call.tool.IsHelper { // finishHelper needs them whole
		start.Arguments = call.invocation.Arguments
	}
	return p.thread.record(ctx, start)
}

func (p *passage) run(ctx context.Context, call boundCall) (out outcome) {
	out.failure = fault.Recover(func() (err error) {
		if err := p.prepareToRun(ctx, call.tool); err != nil {
			return err
		}
		if len(call.tool.Helpers) > 0 {
			leave, err := p.thread.claimReviewing(ctx)
			if err != nil {
				return err
			}
			defer leave()
		}
		env := &tool.Env{
			Bound: call.bound, Secret: call.tool.Binding.Secret, Host: &host{passage: p, ctx: ctx, callable: p.tools.With(call.tool.Helpers)},
			Files: p.files(ctx, call), Budget: p.budget, FromCode: p.fromCode, Children: p.thread.runner.Children,
			Subagents: p.thread.run.agent.Subagents,
		}
		out.result, err = call.invocation.Run(ctx, env)
		if err != nil {
			return err
		}
		out.sources = env.Sources
		if err := p.thread.spareLibraries(out.result.Effects); err != nil {
			return err
		}
		out.result, err = p.checkDeliverables(ctx, out.result)
		return err
	})
	return out
}

func (p *passage) prepareToRun(ctx context.Context, called *tool.Tool) error {
	r := p.thread.runner
	if err := r.reader.AwaitUnpacking(ctx); err != nil {
		return err
	}
	if called.SendsOut && !called.Waits {
		p.turn.begun()
	}
	if !called.Repeatable { // so that a crash cannot make it run again
		if err := p.thread.locked(ctx, r.sync); err != nil {
			return err
		}
	}
	if called.SendsOut || !called.Repeatable {
		return r.mayRun()
	}
	return nil
}

// record appends the call's effects and its outcome in one piece. It returns the outcome that the log has.
func (p *passage) record(ctx context.Context, call boundCall, out outcome) (outcome, error) {
	t := p.thread
	if err := ctx.Err(); err != nil {
		return out, err
	}
	events := p.outcomeEvents(call, out)
	err := t.locked(ctx, func() error {
		if basis := out.result.Basis; out.failure == nil && basis != nil {
			if err := t.checkPresent(*basis); err != nil {
				return err
			}
		}
		if err := p.abandonNested(); err != nil {
			return err
		}
		if err := t.runner.spareInputs(events); err != nil {
			return err
		}
		p.link(out, events)
		return t.append(events...)
	})
	if !isRefusal(err) {
		return out, err
	}
	// The workspace does not take the effects.
	finished := &event.ToolFinished{Call: p.call.ID, Name: p.call.Name, Parent: p.call.Parent, Error: t.runner.explain(err)}
	return outcome{failure: err}, t.record(ctx, finished)
}

// checkPresent fails with errStale if one of the conversation's own files is no longer that version.
func (t *thread) checkPresent(version event.File) error {
	if library, err := t.run.files.Holder(version.Path); library != nil || err != nil {
		return err
	}
	present, _, err := t.runner.Files.Stat(version.Path)
	if err == nil && present.Hash != version.Hash {
		return errStale
	}
	return err
}

func (p *passage) outcomeEvents(call boundCall, out outcome) (events []event.Data) {
	finished := &event.ToolFinished{Call: p.call.ID, Name: p.call.Name, Parent: p.call.Parent}
	words := &finished.Output
	if out.failure == nil {
		events = out.result.Effects
		if !p.fromCode || out.result.Text != "" { // a call from code that only reads has no output
			finished.Output = out.result.Told()
		}
	} else {
		words, finished.Error = &finished.Error, p.thread.runner.explain(out.failure)
	}
	if call.edited && call.refusal == nil {
		*words = "[The user edited the arguments to " + string(call.invocation.Arguments) + "]\n" + *words
	}
	if !p.nested() && !p.thread.run.agent.Standard {
		var saved []event.Data
		*words, saved = p.thread.spill(*words, p.budget)
		events = append(events, saved...)
	}
	return append(p.attribute(events), finished)
}

func (p *passage) attribute(effects []event.Data) []event.Data {
	for _, effect := range effects {
		if change, ok := effect.(*event.FileChanged); ok {
			change.Call = p.call.ID
		}
	}
	return effects
}

func started(call event.Call, parent string) *event.ToolStarted {
	arguments := json.RawMessage(call.Arguments)
	if !json.Valid(arguments) || tooDeep(call.Arguments) {
		arguments, _ = json.Marshal(call.Arguments) // a string always encodes
	} else if parent != "" {
		arguments = shortened(arguments)
	}
	return &event.ToolStarted{Call: call.ID, Name: call.Name, Arguments: arguments, Parent: parent}
}

// tooDeep reports whether valid JSON would pass the decoder's limit of 10,000 levels once it is inside an event.
func tooDeep(arguments string) bool {
	return strings.Count(arguments, "[")+strings.Count(arguments, "{") > 9000 &&
		json.Valid([]byte(arguments)) && !json.Valid([]byte(strings.Repeat("[", 100)+arguments+strings.Repeat("]", 100)))
}
