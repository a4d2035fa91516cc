package tool

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/schema"
)

// Binding is what a definition sets of a tool's arguments.
type Binding struct {
	// Hidden are the arguments that a model neither sees nor sets. Bound has the values of those that have one, as a JSON object.
	Hidden []string
	Bound  json.RawMessage
	// Secret are those whose values are sent, but never shown or recorded.
	Secret []string
}

// hides ignores case, as some services do when they decode JSON.
func (b Binding) hides(name string) bool {
	return slices.ContainsFunc(b.Hidden, func(hidden string) bool { return strings.EqualFold(hidden, name) })
}

// Show returns all that a call with these arguments sends, as people may see it, and the names of the bound ones.
// bound is what guardrails have left of Bound.
func (b Binding) Show(arguments, bound json.RawMessage) (shown json.RawMessage, fixed []string) {
	values := members(bound)
	if len(values) == 0 {
		return arguments, nil
	}
	for name := range values {
		if slices.Contains(b.Secret, name) {
			values[name] = json.RawMessage(`"[secret]"`)
		}
	}
	return merge(arguments, values), slices.Sorted(maps.Keys(values))
}

// Edited returns what a person who edits shown arguments means to be sent: their edit, with the fixed values that they saw.
// It refuses an edit that gives one of those another value.
func Edited(shown json.RawMessage, fixed []string, edit json.RawMessage) (json.RawMessage, error) {
	seen, given := members(shown), members(edit)
	if given == nil {
		return nil, fault.New(fault.Invalid, "The arguments must be one JSON object.")
	}
	for _, name := range fixed {
		for key, value := range given {
			if strings.EqualFold(key, name) && (key != name || !Same(value, seen[name])) {
				return nil, fault.New(fault.Invalid,
					"The agent's definition fixes %s, so it cannot be edited. Leave it out, or reject the call.", name)
			}
		}
		given[name] = seen[name]
	}
	return merge(nil, given), nil
}

// Same reports whether two JSON texts hold the same value. Numbers are compared as they are written.
func Same(a, b json.RawMessage) bool {
	x, errA := schema.Parse(a)
	y, errB := schema.Parse(b)
	return errA == nil && errB == nil && reflect.DeepEqual(x, y)
}

// members is nil for anything but a JSON object.
func members(object json.RawMessage) map[string]json.RawMessage {
	var values map[string]json.RawMessage
	if json.Unmarshal(object, &values) != nil {
		return nil
	}
	return values
}

func merge(arguments json.RawMessage, over map[string]json.RawMessage) json.RawMessage {
	all := map[string]json.RawMessage{}
	maps.Copy(all, members(arguments))
	maps.Copy(all, over)
	merged, _ := json.Marshal(all) // each value has been decoded
	return merged
}
