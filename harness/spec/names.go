package spec

import (
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/text"
)

// BuiltIns names what the harness brings.
type BuiltIns struct {
	Tools []string
	// Reserved are the Tools that an agent's own may not shadow. That holds on both harnesses, so that switching breaks no definition.
	Reserved []string
	Groups   []string
}

// CheckBuiltIns refuses a tool that has a reserved name, and a group of built-in tools that does not exist.
func (d *Definition) CheckBuiltIns(builtIn BuiltIns) error {
	for i, t := range d.Tools {
		for _, name := range t.names() {
			if slices.Contains(builtIn.Reserved, name) {
				return wrong(item("tools", i)+".name", "%s is already the name of a built-in tool; choose another", name)
			}
		}
	}
	for i, group := range d.BuiltinTools {
		if err := oneOf(item("builtin_tools", i), group, builtIn.Groups...); err != nil {
			return err
		}
	}
	return nil
}

// CheckToolNames refuses a guardrail or sub-agent that names a tool which cannot exist: a misspelt name would
// leave the real tool unguarded. Extra are the names of the agent's Go tools, which must clash with no other.
// It includes CheckBuiltIns.
func (d *Definition) CheckToolNames(builtIn BuiltIns, extra []string) error {
	if err := d.CheckBuiltIns(builtIn); err != nil {
		return err
	}
	known := slices.Clone(builtIn.Reserved)
	var open []string // the prefixes of groups whose operations only their service knows
	for _, t := range d.Tools {
		known = append(known, t.names()...)
		if t.isGroup() && len(t.Operations) == 0 {
			open = append(open, t.Name+"_")
		}
	}
	for _, name := range extra {
		if err := checkName("tools", name); err != nil {
			return err
		}
		if slices.Contains(known, name) {
			return wrong("tools", "the Go tool %s has the name of another tool; choose another", name)
		}
		known = append(known, name)
	}
	known = append(known, builtIn.Tools...)
	check := func(field string, names []string) error {
		for i, name := range names {
			inGroup := func(prefix string) bool { return len(name) > len(prefix) && strings.HasPrefix(name, prefix) }
			if !slices.Contains(known, name) && (!validName.MatchString(name) || !slices.ContainsFunc(open, inGroup)) {
				return wrong(item(field+".tools", i), "the agent has no tool %q; did you mean %s?", clip(name), text.Nearest(name, known))
			}
		}
		return nil
	}
	for i, g := range d.Guardrails {
		if err := check(item("guardrails", i), g.Tools); err != nil {
			return err
		}
	}
	for i, s := range d.Subagents {
		if err := check(item("subagents", i), s.Tools); err != nil {
			return err
		}
	}
	return nil
}
