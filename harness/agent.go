package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/guard"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/outside"
	"github.com/werkbank/werkbank/harness/prompt"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tools"
)

// Agent says what a run works with. With a Model alone, it is the built-in advanced agent.
type Agent struct {
	// Model is the default one. It may be nil while none is set up; messages that need it are then refused.
	Model  *Model
	Limits Limits
	// Titles has the model name a conversation, with one more call during its first run.
	Titles bool
	// Factor, if set, is what a model tier's rate is multiplied by. By default it is 0.5 on the advanced harness and 1 on the standard.
	Factor *float64
	// MemoryReaders are the agents that have the Definition's memory space, for a person who is about to add to it.
	MemoryReaders []string

	// Definition may be nil. Revision and Version go into run.started, and Revision comes back in an AgentRef.
	Definition *spec.Definition
	Revision   string
	Version    int
	// Models, Connections and Skills are what the Definition can name. A conversation can choose one of the Models too.
	Models      map[string]*Model
	Connections *outside.Client
	Skills      []tools.Skill
	// Tools are added to those of the harness and the Definition.
	Tools []Tool
}

// Limits bound a run. A zero field means its default.
type Limits struct {
	// ModelCalls are those of one run, over all threads, unless the Definition sets them: 1,000, and at most 25 on the standard harness.
	ModelCalls    int
	Subagents     int // at work at once; 8
	SubagentDepth int // 2
}

func (a *Agent) definition() *spec.Definition { return cmp.Or(a.Definition, &spec.Definition{}) }

// Check says whether all that the Definition names is there, naming the field if not. It does no I/O.
func (a *Agent) Check() error {
	d := a.definition()
	var goTools []string
	for _, t := range a.Tools {
		goTools = append(goTools, t.tool.Name)
	}
	if err := cmp.Or(d.Check(), d.CheckToolNames(builtInNames, goTools), a.checkModel("model", d.Model)); err != nil {
		return err
	}
	for i, subagent := range d.Subagents {
		if err := a.checkModel(fmt.Sprintf("subagents[%d].model", i), cmp.Or(subagent.Model, d.Model)); err != nil {
			return err
		}
	}
	for i, name := range d.Skills {
		if !slices.ContainsFunc(a.Skills, func(s tools.Skill) bool { return s.Name == name }) {
			return fault.New(fault.Invalid,
				"skills[%d]: there is no skill %q. Put a folder of that name, with a SKILL.md, into the skills folder.", i, name)
		}
	}
	for i, t := range d.Tools {
		if t.Type == spec.Escalation {
			continue
		}
		if a.Connections == nil {
			return fault.New(fault.Invalid, "tools[%d]: this program has no Connections for outside tools.", i)
		}
		if err := a.Connections.Check(t); err != nil {
			return fault.New(fault.Invalid, "tools[%d].%v", i, err)
		}
	}
	return nil
}

// Admit checks a conversation's input against the Definition's schema and guardrails, whose judge is the chosen model.
// It returns the input as it may be stored, and the events that the check has caused.
func (a *Agent) Admit(input json.RawMessage, choice event.ModelChosen) (json.RawMessage, []event.Data, error) {
	d := a.definition()
	if err := d.CheckInput(input); err != nil || len(input) == 0 || len(d.Guardrails) == 0 {
		return input, nil, err
	}
	resolved, err := a.resolve(choice)
	if err != nil {
		return nil, nil, err
	}
	verdict, events, err := resolved.Screen("the input", string(input))
	if err == nil && (verdict.Action == spec.Escalate || !json.Valid([]byte(verdict.Text))) {
		name := events[len(events)-1].(*event.GuardrailTripped).Guardrail
		err = fault.New(fault.Invalid, "The guardrail %s does not let this input through. Change it, or send it as a message.", name)
	}
	return json.RawMessage(verdict.Text), events, err
}

func (a *Agent) resolve(choice event.ModelChosen) (*loop.Agent, error) {
	d := a.definition()
	if a.Definition != nil {
		if err := a.Check(); err != nil {
			return nil, err
		}
	}
	name, main, err := a.chooseModel(choice.Model)
	if err != nil {
		return nil, err
	}
	resolved := &loop.Agent{
		Revision: a.Revision, Version: a.Version, Standard: d.Harness == spec.Standard, Titles: a.Titles,
		Choice: event.ModelChosen{Model: name, Effort: choice.Effort},
		Model:  main.forLoop(), Prompt: a.prompt, Limits: d.Limits,
		Budgeted: d.Limits != spec.Limits{}, Factor: 0.5,
		Audience:  event.Audience{Space: d.Memory.Space, Readers: append([]string{}, a.MemoryReaders...)},
		JobPrompt: prompt.Job, Output: d.Output, KeepWorkspace: d.KeepWorkspace == "always",
		Tools: a.toolSet, Libraries: d.Libraries,
		SubagentPrompt: prompt.System + prompt.Subagent, SubagentTypes: map[string]loop.Subagent{},
		Subagents: cmp.Or(a.Limits.Subagents, 8), SubagentDepth: cmp.Or(a.Limits.SubagentDepth, 2),
	}
	if sighted := a.visionModel(main); sighted != nil {
		resolved.Vision = sighted.forLoop()
	}
	calls := cmp.Or(a.Limits.ModelCalls, 1000)
	if resolved.Standard {
		calls, resolved.Factor, resolved.JobPrompt = min(calls, 25), 1, prompt.StandardJob
	}
	if a.Factor != nil {
		resolved.Factor = *a.Factor
	}
	if d.Output != nil {
		resolved.JobPrompt += "In this job your last reply is not Markdown but JSON alone. A string of the format file is the path of a file. " +
			"It must satisfy this JSON Schema: " + string(d.Output) + "\n"
	}
	resolved.Limits.ModelCalls = cmp.Or(d.Limits.ModelCalls, calls)
	for _, s := range d.Subagents {
		subagent := loop.Subagent{Prompt: s.Prompt, Tools: s.Tools}
		if m := a.model(s.Model); s.Model != "" && m != nil {
			subagent.Model = m.forLoop()
		}
		resolved.SubagentTypes[s.Name] = subagent
	}
	if len(d.Guardrails) == 0 {
		return resolved, nil
	}
	resolved.Guard, err = guard.Compile(d.Guardrails)
	return resolved, err
}

func (a *Agent) prompt(input json.RawMessage) string {
	d, base := a.definition(), prompt.System
	if d.Harness == spec.Standard {
		base = prompt.Standard
	} else if d.BuiltinTools != nil {
		base += "You lack some of the tools named here. Use only those that you are offered.\n"
	}
	if strings.TrimSpace(d.Prompt) == "" {
		return base
	}
	return base + "\n" + strings.TrimSpace(spec.Render(d.Prompt, input)) + "\n"
}
