package spec

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/text"
)

var inputPlaceholder = regexp.MustCompile(`\{\{\s*input\.([^{}]*?)\s*\}\}`)

// CheckInput says what is wrong with a run's input. Empty input is {}.
func (d *Definition) CheckInput(input json.RawMessage) error {
	input = bytes.TrimSpace(input)
	if len(input) == 0 || string(input) == "null" {
		input = json.RawMessage("{}")
	}
	value, err := schema.Parse(input)
	if err != nil {
		return wrong("input", "is not JSON: %v", err)
	}
	if input[0] != '{' {
		return wrong("input", "must be an object of names and their values")
	}
	if len(d.Input) == 0 {
		return nil
	}
	compiled, err := schema.Compile(d.Input)
	if err == nil {
		err = compiled.Validate(value)
	}
	if err != nil {
		return wrong("input", "%v", err)
	}
	return nil
}

// Render fills in each {{input.a.b}}: a string as it is, another value as JSON, a missing one as nothing.
// What it fills in is not looked at again.
func Render(template string, input json.RawMessage) string {
	return inputPlaceholder.ReplaceAllStringFunc(template, func(placeholder string) string {
		value, ok := lookUp(input, inputPlaceholder.FindStringSubmatch(placeholder)[1])
		var text string
		if !ok || value[0] == '"' && json.Unmarshal(value, &text) == nil {
			return text
		}
		return string(value)
	})
}

// Value is the argument for a run with this input. It is not ok if the binding names an input that was not given.
func (b Binding) Value(input json.RawMessage) (value json.RawMessage, ok bool) {
	switch {
	case len(b.Static) > 0:
		return b.Static, true
	case b.Input != "":
		return lookUp(input, b.Input)
	}
	for _, match := range inputPlaceholder.FindAllStringSubmatch(b.Template, -1) {
		if _, ok := lookUp(input, match[1]); !ok {
			return nil, false
		}
	}
	return text.JSON(Render(b.Template, input)), true
}

func lookUp(value json.RawMessage, path string) (json.RawMessage, bool) {
	for name := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		if json.Unmarshal(value, &object) == nil {
			value = object[name]
		} else if i, err := strconv.Atoi(name); err == nil && json.Unmarshal(value, &list) == nil && i >= 0 && i < len(list) {
			value = list[i]
		} else {
			return nil, false
		}
	}
	var compact bytes.Buffer
	if json.Compact(&compact, value) != nil {
		return nil, false
	}
	return compact.Bytes(), true
}

func (d *Definition) checkTemplate(field, template string) error {
	for _, match := range inputPlaceholder.FindAllStringSubmatch(template, -1) {
		if err := d.checkInputPath(field, match[1]); err != nil {
			return err
		}
	}
	return nil
}

// listingElsewhere are the keywords by which an object may have properties that its schema does not list under properties.
var listingElsewhere = []string{"$ref", "allOf", "anyOf", "oneOf", "then", "else", "patternProperties", "additionalProperties"}

// checkInputPath follows the input's schema for as long as that lists all properties in one place.
func (d *Definition) checkInputPath(field, path string) error {
	level, reached := d.Input, "input"
	names := strings.Split(path, ".")
	if slices.Contains(names, "") {
		return wrong(field, "%q is not the name of an input; write one such as region or order.id", clip(path))
	}
	for _, name := range names {
		var keywords, properties map[string]json.RawMessage
		_ = json.Unmarshal(level, &keywords) // no schema, or the schema `true`, lists nothing
		_ = json.Unmarshal(keywords["properties"], &properties)
		level = properties[name]
		if level != nil {
			reached += "." + name
			continue
		}
		isSet := func(keyword string) bool { return keywords[keyword] != nil && string(keywords[keyword]) != "false" }
		known := slices.Sorted(maps.Keys(properties))
		plain := slices.Contains([]string{`"string"`, `"number"`, `"integer"`, `"boolean"`}, string(keywords["type"]))
		switch {
		case slices.ContainsFunc(listingElsewhere, isSet):
		case len(known) > 0:
			return wrong(field, "the schema of %s has no property %q; did you mean %s?", reached, clip(name), text.Nearest(name, known))
		case properties != nil || plain:
			return wrong(field, "the schema of %s has no property %q; add it there", reached, clip(name))
		}
		break
	}
	return nil
}
