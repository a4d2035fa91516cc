package loop

import (
	"context"
	"encoding/json"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fold"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/harness/spec"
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
	err := t.locked(ctx, func() error {
		request = t.state.Opening()
		return nil
	})
	if err != nil || space == "" || request == "" {
		return err
	}
	memories, err := t.runner.Memory.Examples(space, request)
	if err != nil || len(memories) == 0 {
		return err
	}
	recalled, room := &event.MemoryRecalled{Space: space}, fold.MemoryBytes(t.model.Window(ctx))/len(memories)
	for _, memory := range memories {
		example := memory.AsExample(room)
		passed, err := t.screenMemory(ctx, &example.Request, &example.Answer)
		if err != nil {
			return err
		}
		if passed {
			recalled.Examples = append(recalled.Examples, example)
		}
	}
	if len(recalled.Examples) == 0 {
		return nil
	}
	return t.record(ctx, recalled)
}

// screenMemory holds a memory's texts to this agent's guardrails, since it may come from another's run. It filters them in place.
func (t *thread) screenMemory(ctx context.Context, texts ...*string) (passed bool, err error) {
	for _, words := range texts {
		verdict, err := t.guard(ctx, "a memory", *words, agentInput, modelInput)
		if err != nil || verdict.Action == spec.Block || verdict.Action == spec.Escalate {
			return false, err
		}
		*words = verdict.Text
	}
	return true, nil
}

// recallAnswer offers the agent's space for a request's answer, and returns the answer that is there already, if one fits.
func (t *thread) recallAnswer(ctx context.Context, request *event.InputRequested) (*event.InputAnswered, error) {
	if t.runner.space(t.run.agent) == "" || recall.CaseOf(request) == "" {
		return nil, nil
	}
	request.Memory = &t.run.agent.Audience
	memory, err := t.runner.Memory.Precedent(request)
	if memory == nil || memory.Dormant() {
		return nil, err
	}
	words, arguments := memory.Answer, string(memory.Arguments)
	passed, err := t.screenMemory(ctx, &words, &arguments)
	if !passed {
		return nil, err
	}
	answer := &event.InputAnswered{Decision: memory.Decision, Text: words, Memory: memory.ID, Reused: true}
	if arguments != "" {
		answer.Arguments = json.RawMessage(arguments)
	}
	if fits := checkAnswer(request, answer) == nil; !fits { // the form may have changed
		return nil, nil
	}
	return answer, nil
}

// remember stores a person's answer, if they want that. The caller holds mu.
func (r *Runner) remember(actor string, x *fold.Exchange, answer *event.InputAnswered, wanted *bool) error {
	if wanted == nil {
		wanted = new(recall.KeptByDefault(x.InputRequested, answer, r.state.Created.Draft))
	}
	if x.Memory == nil || r.Memory.Store == nil || !*wanted {
		return nil
	}
	from := recall.Origin{Agent: r.state.Created.Agent, Conversation: r.Conversation, Author: actor}
	memory, err := r.Memory.Remember(x.InputRequested, answer, from)
	answer.Memory = memory.ID
	return err
}
