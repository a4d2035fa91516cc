package harness

import (
	"slices"

	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/tools"
)

// toolGroup is some built-in tools that an agent has or lacks together.
type toolGroup struct {
	name    string // by which a definition chooses it; without one it is no matter of choice
	offered bool
	tools   []*tool.Tool
}

// registry lists every built-in tool, in the order of a request, and says which of them the agent has.
func registry(d *spec.Definition, skills []tools.Skill) []toolGroup {
	advanced := d.Harness != spec.Standard
	optional := func(name string, tools ...*tool.Tool) toolGroup {
		chosen := d.BuiltinTools == nil || slices.Contains(d.BuiltinTools, name)
		return toolGroup{name: name, offered: advanced && chosen, tools: tools}
	}
	return []toolGroup{
		{offered: advanced, tools: tools.Reading}, // long results and compacted history are files, so these cannot go
		optional("write", tools.Writing...),
		optional("tables", tools.Tables...),
		optional("deliverables", tools.Delivering...),
		optional("code", tools.Eval),
		optional("plan", tools.WriteTodos),
		optional("questions", tools.AskUser),
		optional("subagents", taskTool(d.Subagents), tools.Review),
		{offered: !advanced, tools: []*tool.Tool{tools.Analyze}},
		{offered: len(d.Skills) > 0, tools: []*tool.Tool{tools.NewReadSkill(skills)}},
		{tools: tool.OnDemand}, // a tool.Set adds them when it needs them
	}
}

var plainTask = tools.NewTask(nil)

// taskTool shares the usual one, whose schema is then worked out only once.
func taskTool(subagents []spec.Subagent) *tool.Tool {
	if len(subagents) == 0 {
		return plainTask
	}
	return tools.NewTask(subagents)
}

// builtInNames is the registry as the checks of a definition need it.
var builtInNames = func() (names spec.BuiltIns) {
	for _, group := range registry(&spec.Definition{}, nil) {
		if group.name != "" {
			names.Groups = append(names.Groups, group.name)
		}
		for _, t := range group.tools {
			names.Tools = append(names.Tools, t.Name)
			if t.Reserved {
				names.Reserved = append(names.Reserved, t.Name)
			}
		}
	}
	return names
}()

// builtInTools returns the built-in tools that the agent has, less those that its own shadow.
// The name of an entry shadows too, since guardrails and sub-agents mean the entry's operations by it.
func (a *Agent) builtInTools(own []*tool.Tool) (offered []*tool.Tool) {
	d := a.definition()
	skills := slices.DeleteFunc(slices.Clone(a.Skills), func(s tools.Skill) bool { return !slices.Contains(d.Skills, s.Name) })
	for _, group := range registry(d, skills) {
		if group.offered {
			offered = append(offered, group.tools...)
		}
	}
	return slices.DeleteFunc(offered, func(builtIn *tool.Tool) bool {
		shadows := func(t *tool.Tool) bool { return t.Name == builtIn.Name || t.Group == builtIn.Name }
		return !builtIn.Reserved && slices.ContainsFunc(own, shadows)
	})
}
