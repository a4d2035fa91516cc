package loop

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/compact"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
)

const (
	maxExamples   = 3
	maxCandidates = 20 // resolutions that are compared with a request
)

// space is the only one that the run can reach. It is empty if there is none.
func (r *Runner) space(agent *Agent) string {
	if r.Memory.Similar == nil {
		return ""
	}
	return agent.Audience.Space
}

// recallExamples gives a run that has just begun the examples that are most like its request.
func (t *thread) recallExamples(ctx context.Context) error {
	space, request := t.runner.space(t.run.agent), ""
	if err := t.locked(ctx, func() error { request = t.state.Opening(); return nil }); err != nil || space == "" || request == "" {
		return err
	}
	memories, err := t.runner.Memory.Similar(space, recall.Example, request, maxExamples)
	if err != nil || len(memories) == 0 {
		return err
	}
	recalled, room := &event.MemoryRecalled{Space: space}, compact.MemoryBytes(t.model.Window(ctx))/len(memories)
	for _, memory := range memories {
		asked := text.Abridge(memory.Request, max(room/3, room-len(memory.Answer)))
		words := []string{asked, text.Abridge(memory.Answer, room-len(asked))}
		if passed, err := t.screenMemory(ctx, words); err != nil {
			return err
		} else if passed {
			recalled.Examples = append(recalled.Examples, event.Example{Memory: memory.ID, Request: words[0], Answer: words[1], Corrected: memory.Corrected})
		}
	}
	if len(recalled.Examples) == 0 {
		return nil
	}
	return t.record(ctx, recalled)
}

// screenMemory holds a memory's texts to this agent's guardrails, since it may come from another's run. It filters them in place.
func (t *thread) screenMemory(ctx context.Context, words []string) (passed bool, err error) {
	for i := range words {
		verdict, err := t.guard(ctx, "a memory", words[i], agentInput, modelInput)
		if err != nil || verdict.Action == spec.Block || verdict.Action == spec.Escalate {
			return false, err
		}
		words[i] = verdict.Text
	}
	return true, nil
}

// caseOf is what a request's resolution is remembered by. Approvals and reviews have none: each is a decision on one act.
func caseOf(request *event.InputRequested) string {
	switch {
	case request.Kind == event.Question:
		return strings.Join(append([]string{request.Question}, request.Options...), "\n- ")
	case request.Kind == event.Escalation && string(request.Arguments) != "{}":
		arguments, _ := schema.Parse(request.Arguments) // the gate has made them
		return text.JSON(arguments)
	}
	return ""
}

// precedent finds the stored resolution of the same case, if there is one.
func (r *Runner) precedent(request *event.InputRequested) (*recall.Memory, error) {
	candidates, err := r.Memory.Similar(request.Memory.Space, request.Kind, caseOf(request), maxCandidates)
	if i := slices.IndexFunc(candidates, func(m recall.Memory) bool { return m.Tool == request.Name && recall.Close(m.Request, caseOf(request)) }); i >= 0 {
		return &candidates[i], nil
	}
	return nil, err
}

// recallAnswer offers the agent's space for a request's answer, and returns the answer that is there already, if one fits.
func (t *thread) recallAnswer(ctx context.Context, request *event.InputRequested) (*event.InputAnswered, error) {
	if t.runner.space(t.run.agent) == "" || caseOf(request) == "" {
		return nil, nil
	}
	request.Memory = &t.run.agent.Audience
	memory, err := t.runner.precedent(request)
	if memory == nil || memory.Dormant() {
		return nil, err
	}
	words := []string{memory.Answer, string(memory.Arguments)}
	if passed, err := t.screenMemory(ctx, words); !passed {
		return nil, err
	}
	answer := &event.InputAnswered{Decision: memory.Decision, Text: words[0], Memory: memory.ID, Reused: true}
	if words[1] != "" {
		answer.Arguments = json.RawMessage(words[1])
	}
	if fits := checkAnswer(request, answer) == nil; !fits { // the form may have changed
		return nil, nil
	}
	return answer, nil
}

// remember stores a person's answer, if they want that. Unless they say, only a real escalation's resolution is:
// a rejection may mean "not now", and an answer on a draft may be made up. The caller holds mu.
func (r *Runner) remember(actor string, x *fold.Exchange, answer *event.InputAnswered, wanted *bool) error {
	if wanted == nil {
		wanted = new(x.Kind == event.Escalation && answer.Decision == event.Respond && !r.state.Created.Draft)
	}
	if x.Memory == nil || r.Memory.Store == nil || !*wanted {
		return nil
	}
	memory := recall.Memory{
		Space: x.Memory.Space, Kind: x.Kind, Request: caseOf(x.InputRequested), Tool: x.Name, Decision: answer.Decision, Answer: answer.Text, Arguments: answer.Arguments,
		Agent: r.state.Created.Agent, Conversation: r.Conversation, Author: actor, Confirmed: x.Kind == event.Escalation,
	}
	earlier, err := r.precedent(x.InputRequested)
	if err != nil {
		return err
	} else if earlier != nil {
		memory.ID = earlier.ID
	}
	memory, err = r.Memory.Store(memory)
	answer.Memory = memory.ID
	return err
}
