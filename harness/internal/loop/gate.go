package loop

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/werkbank/werkbank/harness/internal/event"
	"github.com/werkbank/werkbank/harness/internal/fault"
	"github.com/werkbank/werkbank/harness/internal/fold"
	"github.com/werkbank/werkbank/harness/internal/tool"
)

// passage is one call on its way through the gate, from the model or from code. It is the call's tool.Host.
type passage struct {
	thread *thread
	call   fold.Call // as it was when it reached the gate
	budget int
	// wanted ends once nobody is waiting for the call any more. What has begun by then goes on.
	wanted context.Context
	turn   *turn

	tool       *tool.Tool
	invocation *tool.Invocation
	bound      json.RawMessage
	begun      bool // before a restart
	edited     bool // by the person who approved it

	// The outcome. A call that cannot run has its failure from the start.
	result  tool.Result
	failure error
	sources []event.Source
}

func (t *thread) bind(wanted context.Context, tools *tool.Set, call fold.Call, budget int) *passage {
	call.Call, _ = tool.Unwrap(call.Call)
	p := &passage{thread: t, call: call, budget: budget, wanted: wanted}
	if call.Refused != "" {
		p.failure = fault.New(fault.Invalid, "%s", call.Refused)
		return p
	}
	if p.tool, p.failure = tools.Find(call.Name); p.failure != nil {
		return p
	}
	p.accept(call.Arguments)
	awaitsApproval := call.Escalated != "" || p.tool.Outside != nil && p.tool.Outside.Approval || call.Exchange(event.Approval) != nil
	p.begun = call.Started && (call.Released || !awaitsApproval)
	switch {
	case call.CutOff && !json.Valid([]byte(call.Arguments)):
		p.failure = fault.New(fault.Invalid, "Your reply reached the output limit, which cut this call off, so nothing was done. Work in smaller parts: "+
			"write a long file with several calls of write_file, one to a reply, with append set on all but the first.")
	case tooDeep(p.call.Arguments):
		p.failure = fault.New(fault.Invalid, "The arguments are nested thousands of levels deep, so nothing was done.")
	case p.begun && !p.tool.Repeatable && call.Exchange(event.Review) == nil:
		p.failure = errUnknownOutcome
	}
	return p
}

// accept makes arguments those of the call, in the terms of its tool's own schema.
func (p *passage) accept(arguments string) {
	p.call.Arguments, p.failure = p.tool.Restore(arguments)
	if p.failure == nil {
		p.invocation, p.failure = p.tool.Bind(p.call.Arguments)
	}
}

var (
	errUnknownOutcome = fault.New(fault.Unavailable, "The server restarted during this call, so its outcome is unknown. Find out whether it took effect before you repeat it.")
	errStale          = errors.New("the file changed during the call")
)

func (p *passage) access() tool.Access {
	if p.failure != nil {
		return tool.Access{}
	}
	return p.invocation.Access
}

// pass takes a bound call through the rest of the gate: guard, approve, run, guard, record.
// A call that fails is an outcome; an error means that the run is over.
func (p *passage) pass(ctx context.Context) error {
	t := p.thread
	if p.call.Parent != "" {
		p.guardFromCode(ctx)
	}
	if !p.call.Started {
		if err := t.record(ctx, started(p.call.Call, p.call.Parent)); err != nil {
			return err
		}
	}
	if p.failure == nil && p.call.Exchange(event.Review) != nil {
		p.failure = p.review(ctx, "")
		return p.record(ctx)
	}
	if p.failure == nil {
		p.failure = p.approve(ctx)
	}
	for refused := p.failure != nil; ; {
		if !refused {
			p.failure = recovering(func() error { return p.run(ctx) })
			p.guardResult(ctx)
		}
		if err := p.record(ctx); !errors.Is(err, errStale) {
			return err
		}
	}
}

func (p *passage) run(ctx context.Context) (err error) {
	r := p.thread.runner
	if err := r.reader.awaitUnpacking(ctx); err != nil {
		return err
	}
	if p.tool.Outside != nil && !p.tool.Outside.Waits {
		p.turn.begun()
	}
	if !p.tool.Repeatable { // so that a crash cannot make it run again
		if err := p.thread.locked(ctx, r.sync); err != nil {
			return err
		}
	}
	env := &tool.Env{Bound: p.bound, Files: p.files(ctx), Budget: p.budget, FromCode: p.call.Parent != "", Host: p, Children: r.Children}
	if p.result, err = p.invocation.Run(ctx, env); err != nil {
		return err
	}
	p.sources = env.Sources
	return p.checkDeliverables(ctx)
}

// record appends the call's effects and its outcome in one piece.
func (p *passage) record(ctx context.Context) error {
	t := p.thread
	if err := ctx.Err(); err != nil {
		return err
	}
	events := p.outcome()
	err := t.locked(ctx, func() error {
		if basis := p.result.Basis; p.failure == nil && basis != nil {
			if present, _, err := t.runner.Files.Stat(basis.Path); err != nil {
				return err
			} else if present.Hash != basis.Hash {
				return errStale
			}
		}
		if err := t.runner.spareInputs(events); err != nil {
			return err
		}
		p.link(events)
		return t.append(events...)
	})
	if !isRefusal(err) {
		return err
	}
	p.failure = err // the workspace does not take the effects
	return t.record(ctx, &event.ToolFinished{Call: p.call.ID, Name: p.call.Name, Parent: p.call.Parent, Error: t.runner.explain(err)})
}

func (p *passage) outcome() (events []event.Data) {
	finished := &event.ToolFinished{Call: p.call.ID, Name: p.call.Name, Parent: p.call.Parent}
	words := &finished.Output
	if p.failure == nil {
		events, finished.Output = p.result.Effects, p.result.Text
	} else {
		words, finished.Error = &finished.Error, p.thread.runner.explain(p.failure)
	}
	if p.edited {
		*words = "[The user edited the arguments to " + p.call.Arguments + "]\n" + *words
	}
	if p.call.Parent == "" && !p.thread.run.agent.Standard {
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
