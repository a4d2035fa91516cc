package tool

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/schema"
)

// Restore returns arguments in the terms of the tool's own schema, whether they follow that or its portable form.
// Guardrails, approvals and Bind get only these. With an error, the arguments come back as they are.
func (t *Tool) Restore(arguments string) (string, error) {
	restored, err := t.portable().Restore(arguments)
	if err != nil {
		return arguments, fault.New(fault.Invalid, "Wrong arguments: %v. Nothing was done.", err)
	}
	return restored, nil
}

// Bind checks arguments against the tool's own schema. Broken JSON is reported, never repaired.
func (t *Tool) Bind(arguments string) (*Invocation, error) {
	if strings.TrimSpace(arguments) == "" {
		arguments = "{}" // some providers send nothing for a call without arguments
	}
	compiled, err := t.schema()
	if err != nil {
		return nil, err
	}
	value, err := schema.Parse([]byte(arguments))
	if err != nil && runTogether(arguments) {
		return nil, fault.New(fault.Invalid, "The arguments are several JSON objects run together, so nothing was done. "+
			"A call takes one object: make a separate call for each. %s", t.usage(compiled))
	} else if err != nil {
		return nil, fault.New(fault.Invalid, "The arguments are not valid JSON (%v), so nothing was done. "+
			"Send one JSON object, with quotes and line breaks inside strings escaped. %s", err, t.usage(compiled))
	}
	if object, ok := value.(map[string]any); ok {
		maps.DeleteFunc(object, func(name string, _ any) bool { return t.Binding.hides(name) })
		t.dropPlaceholders(object, compiled)
		if t.SendsOut { // what is sent on must be what is checked here, without doubled keys
			checked, _ := json.Marshal(object) // it has just been decoded
			arguments = string(checked)
		}
	}
	var call *Invocation
	if err = compiled.Validate(value); err == nil {
		call, err = t.bind([]byte(arguments))
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "Wrong arguments: %v. %s", err, t.usage(compiled))
	}
	call.Arguments = json.RawMessage(arguments)
	return call, nil
}

// runTogether reports whether a whole JSON object is followed by the start of another.
func runTogether(arguments string) bool {
	decoder := json.NewDecoder(strings.NewReader(arguments))
	var first map[string]json.RawMessage
	if decoder.Decode(&first) != nil {
		return false
	}
	return strings.HasPrefix(strings.TrimLeft(arguments[decoder.InputOffset():], ", \t\r\n"), "{")
}

// dropPlaceholders removes the nulls that models trained on strict schemas write for an argument that they leave out.
// A null that the schema allows is a value, such as one that clears a field, and stays.
func (t *Tool) dropPlaceholders(arguments map[string]any, compiled *schema.Schema) {
	var kept []string
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		switch {
		case arguments[name] != nil:
		case t.portable().TakesNull(name):
			kept = append(kept, name)
		case !t.SendsOut || !compiled.Properties()[name]:
			delete(arguments, name)
		}
	}
	if len(kept) == 0 || compiled.Validate(arguments) == nil {
		return
	}
	// The schema may allow each null, but not beside the other arguments. Then as many stay as it allows.
	fewer := maps.Clone(arguments)
	maps.DeleteFunc(fewer, func(name string, value any) bool { return value == nil && !compiled.Properties()[name] })
	if compiled.Validate(fewer) != nil {
		return
	}
	for _, name := range kept {
		fewer[name] = nil
		if compiled.Validate(fewer) != nil {
			delete(fewer, name)
			delete(arguments, name)
		}
	}
}

func (t *Tool) usage(compiled *schema.Schema) string {
	if t.rare { // the model may never have seen it
		return t.Name + ": " + t.description + " Its schema is " + string(t.Schema())
	}
	var required, optional []string
	properties := compiled.Properties()
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if properties[name] {
			required = append(required, name)
		} else {
			optional = append(optional, name+"?")
		}
	}
	return t.Name + " takes {" + strings.Join(append(required, optional...), ", ") + "}."
}
