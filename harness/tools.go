package harness

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/tools"
)

// Tool is a tool written in Go. It passes the same gate as any other, and code can call it.
type Tool struct{ tool *tool.Tool }

// NewTool makes a Tool whose arguments are the struct In: fields without omitempty are required, and the tag
// jsonschema_description describes one. run may be called concurrently, and its error is shown to the model.
// A call that a crash cuts off is not run again.
func NewTool[In any](name, description string, run func(context.Context, In) (string, error)) Tool {
	call := func(ctx context.Context, _ *tool.Env, in In) (tool.Result, error) {
		text, err := run(ctx, in)
		if err != nil {
			return tool.Result{}, fault.New(fault.Invalid, "%v", err)
		}
		return tool.Result{Text: text}, nil
	}
	return Tool{tool.New(tool.Spec[In]{Name: name, Description: description, Run: call})}
}

// toolSet gathers the tools of one run.
func (a *Agent) toolSet(ctx context.Context, input json.RawMessage) (*tool.Set, error) {
	d := a.definition()
	if err := d.CheckInput(input); err != nil {
		return nil, fault.New(fault.Invalid, "This conversation's input does not suit the agent as it is now; start a new one. %v", err)
	}
	var own []*tool.Tool
	for _, t := range a.Tools {
		own = append(own, t.tool)
	}
	for _, entry := range d.Tools {
		group, err := a.outsideTools(ctx, entry, input)
		if err != nil {
			return nil, err
		}
		own = append(own, group...)
	}
	tools := append(a.builtInTools(own), own...)
	return tool.NewSet(tools...), checkNames(d, tools)
}

// checkNames does what could not be done before the services had said what they offer.
func checkNames(d *spec.Definition, tools []*tool.Tool) error {
	names := map[string]bool{}
	for _, t := range tools {
		if names[t.Name] {
			return fault.New(fault.Invalid, "The agent has two tools named %s. Rename one, or the entry that it comes from.", t.Name)
		}
		names[t.Name] = true
	}
	for i, guardrail := range d.Guardrails {
		for _, name := range guardrail.Tools {
			isOperation := slices.ContainsFunc(d.Tools, func(t spec.Tool) bool { return strings.HasPrefix(name, t.Name+"_") })
			isOther := slices.ContainsFunc(d.Tools, func(t spec.Tool) bool { return t.Name == name }) ||
				slices.Contains(builtInNames.Reserved, name)
			if isOperation && !isOther && !names[name] {
				return fault.New(fault.Invalid,
					"guardrails[%d].tools: there is no operation %s, so the guardrail would watch nothing. The nearest is %s.",
					i, name, text.Nearest(name, slices.Sorted(maps.Keys(names))))
			}
		}
	}
	return nil
}

func (a *Agent) outsideTools(ctx context.Context, entry spec.Tool, input json.RawMessage) (made []*tool.Tool, err error) {
	operations := []tool.Outside{{Name: entry.Name, Description: entry.Description, Schema: entry.Parameters,
		Repeatable: true, Run: tools.Escalate(entry)}}
	if entry.Type != spec.Escalation {
		if operations, err = a.Connections.Operations(ctx, entry); err != nil {
			return nil, err
		}
	}
	traits := tool.Traits{SendsOut: true, Waits: entry.Type == spec.Escalation, NeedsApproval: entry.Approval, Group: entry.Name}
	unused := maps.Clone(entry.Bind)
	for _, o := range operations {
		o.Traits, o.Destination = traits, entry.Destination()
		bound, err := o.Bind(entry, input, a.holdsSecret)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(unused, func(name string, _ spec.Binding) bool { return slices.Contains(bound, name) })
		made = append(made, tool.NewOutside(o))
	}
	if len(unused) > 0 {
		return nil, fault.New(fault.Invalid, "The tool %s binds %s, which none of its operations takes. Check the spelling.",
			entry.Name, strings.Join(slices.Sorted(maps.Keys(unused)), ", "))
	}
	return made, nil
}

func (a *Agent) holdsSecret(text string) bool {
	return a.Connections != nil && a.Connections.HoldsSecret(text)
}
