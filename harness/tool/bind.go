package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/spec"
)

// Bind gives the tool its entry's bound arguments, and returns the names of those that it takes.
// An operation of a group takes only those that its schema lists.
func (o *Outside) Bind(entry spec.Tool, input json.RawMessage, holdsSecret func(string) bool) (taken []string, err error) {
	var whole any
	_ = json.Unmarshal(o.Schema, &whole) // without a schema it lists none
	group, values := entry.Type == spec.OpenAPI || entry.Type == spec.MCP, map[string]json.RawMessage{}
	o.Hidden = slices.Sorted(maps.Keys(entry.Bind))
	for _, name := range o.Hidden {
		listed, required := 0, false
		// No root is given, since what a reference leads to may describe an inner value too.
		for _, part := range schema.Expand(nil, []any{whole}, ofSameValue...) {
			names, _ := part["required"].([]any)
			required = required || slices.Contains(names, any(name))
			if properties, _ := part["properties"].(map[string]any); properties[name] != nil {
				listed++
			}
		}
		if group && declarations(whole, name) > listed {
			return nil, fault.New(fault.Invalid,
				"The tool %s binds %s, but %s has it in other letter case or within another argument, where the model could set it. "+
					"Leave that operation out with `operations`, or define it as an HTTP tool.", entry.Name, name, o.Name)
		} else if group && listed == 0 {
			continue
		}
		taken = append(taken, name)
		if value, ok := entry.Bind[name].Value(input); ok {
			values[name] = value
			if holdsSecret(string(value)) || isCredential(name, entry.Bind[name]) {
				o.Secret = append(o.Secret, name)
			}
		} else if required {
			o.Run = func(context.Context, *Env, json.RawMessage) (Result, error) {
				return Result{}, fault.New(fault.Invalid,
					"This tool needs an input that the conversation was not given, so it did not run. Tell the user.")
			}
		}
	}
	if len(values) > 0 {
		o.Bound, err = json.Marshal(values)
	}
	return taken, err
}

var credentialName = regexp.MustCompile(
	`(?i)(^key|(api|access|private|subscription).?key|token|secret|password|passwd|credentials?|authorization)$`)

// isCredential reports whether a definition seems to hold a key for its service, as it must where that takes none in a header.
func isCredential(name string, binding spec.Binding) bool {
	return credentialName.MatchString(name) && bytes.HasPrefix(binding.Static, []byte(`"`))
}

// declarations counts the places at which a decoded schema, or any part of it, has a property of that name in any case.
func declarations(node any, name string) (n int) {
	switch node := node.(type) {
	case []any:
		for _, part := range node {
			n += declarations(part, name)
		}
	case map[string]any:
		properties, _ := node["properties"].(map[string]any)
		for property := range properties {
			if strings.EqualFold(property, name) {
				n++
			}
		}
		for _, part := range node {
			n += declarations(part, name)
		}
	}
	return n
}
