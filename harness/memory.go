package harness

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/harness/schema"
)

// CheckResolution refuses an escalation's resolution that the agent's tool of that name could never use.
func (a *Agent) CheckResolution(m recall.Memory) error {
	for _, entry := range a.definition().Tools {
		if entry.Name != m.Tool {
			continue
		}
		unbound := event.Unbound(json.RawMessage(m.Request), slices.Collect(maps.Keys(entry.Bind)))
		if err := satisfies(json.RawMessage(m.Request), entry.Parameters); err != nil && satisfies(unbound, entry.Parameters) != nil {
			return fault.New(fault.Invalid,
				"The request does not fit the parameters of %s, so no case would ever match it: %v.", m.Tool, err)
		}
		if m.Decision != event.Respond || m.Arguments == nil {
			continue
		}
		if err := satisfies(m.Arguments, entry.Form); err != nil {
			return fault.New(fault.Invalid, "The values do not fit the form of %s, so they would never be used: %v.", m.Tool, err)
		}
	}
	return nil
}

func satisfies(written, wanted json.RawMessage) error {
	if len(wanted) == 0 {
		return nil
	}
	value, err := schema.Parse(written)
	if err != nil {
		return err
	}
	compiled, err := schema.Compile(wanted)
	if err != nil {
		return err
	}
	return compiled.Validate(value)
}
