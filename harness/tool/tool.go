// Package tool owns what a tool is: a typed input, one function, and what the gate must know to run it safely.
package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Traits are what the gate asks of a tool, beside its schema.
type Traits struct {
	// SendsOut says that its arguments, and the files that they name, leave the conversation, and that its result comes from elsewhere.
	SendsOut bool
	// Waits says that it puts its arguments before a person, and waits for the answer.
	Waits bool
	// NeedsApproval has a person approve each call.
	NeedsApproval bool
	// Group is the entry of the definition that the tool comes from. Guardrails and sub-agents may name that in its place.
	Group string
}

// Spec defines a tool whose arguments are the struct In.
type Spec[In any] struct {
	Name        string
	Description string
	// Reserved refuses an agent's own tool of this name, which would otherwise shadow this one.
	// Never set it on a new tool: published agents may have the name.
	Reserved bool
	// Rare keeps the schema out of requests, which then have only a line: the name and the Description's first sentence.
	Rare bool
	// Repeatable says that a call which a crash cut off may run again. That holds if all its effects are events.
	Repeatable bool
	// DirectOnly keeps the tool out of code. One that waits for a person is kept out anyway.
	DirectOnly bool
	// ByPeople lets a person's message call it, without a model.
	ByPeople bool
	// Helpers are tools that only this one can call.
	Helpers []*Tool
	Traits  Traits
	// Touches says what a call must not share with the calls beside it. Nil means nothing.
	Touches func(In) Access
	// Run does the call. Its error goes to the model, so it names the cause and says how to succeed.
	Run func(context.Context, *Env, In) (Result, error)
}

// Env is what a call has to work with.
type Env struct {
	Files workspace.Workspace
	// Budget is how many bytes of text the caller has room for.
	Budget int
	// FromCode says that the caller wants a Result's Value, whole, instead of its Text.
	FromCode bool
	Host     Host
	// Subagents is how many may be at work at once.
	Subagents int
	// Children run the parsers, which must never run in the server's own process.
	Children *child.Pool
	// Bound are the arguments of an outside tool that its definition sets, as a JSON object.
	Bound json.RawMessage
	// Secret names those of Bound whose values are never shown.
	Secret []string
	// Sources are the files that the call has read.
	Sources []event.Source
}

// MaxSources bounds the sources that an event lists.
const MaxSources = 200

// Read notes that the call's result depends on this version of a file.
func (e *Env) Read(file event.File) {
	if source := (event.Source{Path: file.Path, Hash: file.Hash}); len(e.Sources) < MaxSources && !slices.Contains(e.Sources, source) {
		e.Sources = append(e.Sources, source)
	}
}

// Result is the outcome of a call that worked.
type Result struct {
	// Text goes to the model and into the log. For code, a tool that only reads leaves it empty.
	Text string
	// Value goes to code, as JSON. If it is nil, Text does.
	Value any
	// Notes are what the model must hear even if only its code gets the Value, each naming what it is about.
	// They follow the Text of a direct call, or the output of the cell that made the call.
	Notes []string
	// Effects are recorded in one piece with the outcome. A tool changes the workspace in no other way.
	Effects []event.Data
	// Basis is the version of a file that Effects were derived from. If another has replaced it, the call runs again.
	Basis *event.File
	// Extends says that the new version keeps some of Basis, and so has its sources too.
	Extends bool
}

// Told is the Text with the Notes, as the model gets them.
func (r Result) Told() string {
	told := r.Text
	for _, note := range r.Notes {
		if told != "" {
			told += "\n"
		}
		told += "[" + note + "]"
	}
	return told
}

// Tool is immutable and shared by all conversations.
type Tool struct {
	Name       string
	Reserved   bool
	Repeatable bool
	DirectOnly bool
	ByPeople   bool
	Helpers    []*Tool
	IsHelper   bool
	Traits
	Binding Binding
	// Destination is a digest of where the tool's calls go. It is empty for one that runs here.
	Destination string

	description string
	rare        bool
	outside     *Outside // set for a tool that an agent's definition adds
	source      func() json.RawMessage
	portable    func() *schema.Portable
	offer       func() *model.Tool
	schema      func() (*schema.Schema, error)
	bind        func(arguments []byte) (*Invocation, error)
}

// Invocation is a call whose arguments are valid.
type Invocation struct {
	// Arguments are those that Run works with, apart from the bound ones.
	Arguments json.RawMessage
	Access    Access
	Run       func(context.Context, *Env) (Result, error)
}

// New makes a Tool. Its schema is derived at first use, which keeps the start of a process quick.
func New[In any](spec Spec[In]) *Tool {
	t := &Tool{Name: spec.Name, Reserved: spec.Reserved, Repeatable: spec.Repeatable, Traits: spec.Traits, rare: spec.Rare}
	t.DirectOnly = spec.DirectOnly || t.Waits || t.NeedsApproval
	t.ByPeople, t.Helpers = spec.ByPeople, spec.Helpers
	for _, helper := range t.Helpers {
		helper.IsHelper = true
	}
	t.declare(spec.Description, schema.Of[In])
	t.bind = func(arguments []byte) (*Invocation, error) {
		var in In
		if err := json.Unmarshal(arguments, &in); err != nil {
			return nil, err
		}
		call := &Invocation{Run: func(ctx context.Context, env *Env) (Result, error) { return spec.Run(ctx, env, in) }}
		if spec.Touches != nil {
			call.Access = spec.Touches(in)
		}
		return call, nil
	}
	return t
}

// Schema is what the arguments must satisfy. A provider is offered its portable form.
func (t *Tool) Schema() json.RawMessage { return t.source() }

// declare gives the tool its description and schema. All that follows from the schema is worked out at first use.
func (t *Tool) declare(description string, source func() json.RawMessage) {
	t.description = description
	t.source = sync.OnceValue(source)
	t.portable = sync.OnceValue(func() *schema.Portable { return schema.NewPortable(t.source()) })
	t.offer = sync.OnceValue(func() *model.Tool {
		return &model.Tool{Name: t.Name, Description: cmp.Or(description, t.Name), Schema: t.portable().Offer}
	})
	t.schema = sync.OnceValues(func() (*schema.Schema, error) {
		compiled, err := schema.Compile(t.source())
		if err != nil {
			return nil, fault.New(fault.Unavailable, "The schema of %s is not valid, so it cannot be called: %v.", t.Name, err)
		}
		return compiled, nil
	})
}
