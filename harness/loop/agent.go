package loop

import (
	"context"
	"encoding/json"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/guard"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
)

// AgentRef names the agent that a run needs.
type AgentRef struct {
	Name string
	// Draft asks for the draft instead of the published version.
	Draft bool
	// Revision, if set, asks for the definition that an unfinished run began with.
	Revision string
	// Choice is the model and the effort that the conversation asks for.
	Choice event.ModelChosen
}

// agentRef needs mu held.
func (r *Runner) agentRef() AgentRef {
	ref := AgentRef{Name: r.state.Created.Agent, Draft: r.state.Created.Draft, Choice: r.state.Chosen}
	if r.state.Run != "" {
		ref.Revision, ref.Choice = r.state.Revision, r.state.RunChoice
	}
	return ref
}

// Agent is what a run works with.
type Agent struct {
	Revision string
	Version  int
	// Standard is the same loop without compaction, memory and calls side by side.
	Standard bool
	Titles   bool // whether the model is asked for the conversation's title
	Model    *Model
	// Choice is the conversation's, without its model if the definition names one.
	Choice event.ModelChosen
	// Vision, if set, looks at pictures in Model's place.
	Vision *Model
	Prompt func(input json.RawMessage) string
	// Tools is asked once when a run starts or resumes. It may ask other services what they offer.
	Tools func(ctx context.Context, input json.RawMessage) (*tool.Set, error)
	Guard *guard.Set
	// Libraries are the definition's. The conversation may choose more.
	Libraries []string
	// Limits bound a run, with all its threads. A model call is made only if it fits beside those under way.
	Limits spec.Limits
	// Budgeted has each model call recorded before it is made, so that even a crash cannot take it out of the Limits.
	Budgeted bool
	Factor   float64 // of a call's units
	Audience event.Audience

	// JobPrompt follows Prompt in a job, whose last reply must satisfy Output, if that is set.
	JobPrompt     string
	Output        json.RawMessage
	KeepWorkspace bool

	SubagentPrompt string
	SubagentTypes  map[string]Subagent
	Subagents      int // the most at work at once in one run
	SubagentDepth  int
}

// Subagent is a type of sub-agent. What is nil is its parent's.
type Subagent struct {
	Prompt string
	Model  *Model
	Tools  []string
}

// Model is a language model as the loop uses it.
type Model struct {
	Client model.Client
	Name   string
	Window func(context.Context) int // in tokens; it may ask the provider
	// LearnWindow lowers what Window returns.
	LearnWindow    func(int)
	Queue          *model.Queue
	Cost           func(model.Usage) float64
	Provider, Tier string
	Rate           float64 // units for a call
}

func (a *Agent) newMeter(m *Model, purpose string) *event.ModelCalled {
	meter := &event.ModelCalled{Purpose: purpose, Model: m.Name, Provider: m.Provider, Tier: m.Tier, Units: m.Rate * a.Factor}
	if a.Standard {
		meter.Harness = spec.Standard
	}
	return meter
}

// measure completes a meter. reply is nil if the call failed, and begun says whether any of it had come by then.
func (m *Model) measure(meter *event.ModelCalled, reply *model.Reply, begun bool, began time.Time) {
	meter.Milliseconds = time.Since(began).Milliseconds()
	switch {
	case reply == nil && begun:
		meter.Failure = event.Broken
	case reply == nil:
		meter.Failure, meter.Units, meter.EstimatedTokens, meter.EstimatedCost = event.Refused, 0, 0, 0
	case reply.Usage != model.Usage{}:
		meter.InputTokens, meter.OutputTokens = reply.Usage.Input, reply.Usage.Output
		meter.CachedTokens, meter.CacheWriteTokens = reply.Usage.Cached, reply.Usage.CacheWrite
		meter.Cost, meter.EstimatedTokens, meter.EstimatedCost = m.Cost(reply.Usage), 0, 0
	}
}

// once makes one attempt at a model call that belongs to no thread. The meter is nil only if no request was sent.
func (a *Agent) once(ctx context.Context, request *model.Request) (*model.Reply, *event.ModelCalled, error) {
	release, err := a.Model.Queue.Admit(ctx, func(string) {})
	if err != nil {
		return nil, nil, err
	}
	defer release()
	began, begun := time.Now(), false
	reply, err := a.Model.Client.Complete(ctx, request, func(model.Piece) { begun = true })
	meter := a.newMeter(a.Model, request.Purpose)
	a.Model.measure(meter, reply, begun, began)
	return reply, meter, err
}
