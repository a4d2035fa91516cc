package ui

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// A form's fields are made from a JSON Schema, and static/assets/js/forms.js reads them back. The server checks the
// result against the schema, so a field only has to make a right value easy to give.

// The kinds of field. forms.js parses the text of all but text and file as JSON.
const (
	kindText    = "text"
	kindFile    = "file"
	kindNumber  = "number"
	kindChoice  = "choice"
	kindChoices = "choices" // a list of them
	kindBoolean = "boolean"
	kindJSON    = "json"
	kindWhole   = "whole" // the object itself, for a schema that lists no properties
)

// Form is what Fields shows.
type Form struct {
	ID     string // sets its elements' ids apart from those of other forms
	Schema json.RawMessage
	Values json.RawMessage // an object to start from, in place of the schema's defaults
	Files  bool            // a string whose format is file is chosen from the disk
}

type field struct {
	name, label, about, kind string
	value                    string // as the control holds it
	choices, chosen          []string
	inputType                string // of a text that has a control of its own: date or email
	minimum, maximum         json.Number
	integer                  bool
	required                 bool
	multiple                 bool // several files
	keepEmpty                bool // an empty text or list is a value, not the lack of one
}

type property struct {
	Type, Format, Title, Description string
	Enum                             []json.RawMessage
	Items                            *property
	Default                          json.RawMessage
	Minimum, Maximum                 json.Number
}

func (f Form) fields() []field {
	var schema struct {
		Properties json.RawMessage
		Required   []string
	}
	_ = json.Unmarshal(f.Schema, &schema) // what cannot be read is asked for as JSON
	names, properties := members(schema.Properties)
	if len(names) == 0 {
		return []field{{kind: kindWhole, value: cmp.Or(indented(f.Values), "{}"), required: true}}
	}
	given, values := members(f.Values)
	var fields []field
	for _, name := range slices.Concat(names, given, schema.Required) {
		if slices.ContainsFunc(fields, func(other field) bool { return other.name == name }) {
			continue
		}
		var p property
		_ = json.Unmarshal(properties[name], &p) // as above: a list of types leaves Type empty
		value := values[name]
		if f.Values == nil {
			value = p.Default
		}
		next := f.field(p, value)
		next.name, next.label, next.about = name, cmp.Or(p.Title, name), p.Description
		next.required = slices.Contains(schema.Required, name)
		fields = append(fields, next)
	}
	return fields
}

// field falls back on JSON for a value that the property's own control would change.
func (f Form) field(p property, value json.RawMessage) field {
	written := indented(value)
	var text string
	switch {
	case len(p.Enum) > 0:
		choices := allIndented(p.Enum)
		if value == nil || slices.Contains(choices, written) {
			return field{kind: kindChoice, value: written, choices: choices}
		}
	case written == "null":
	case p.Type == "string" && p.Format == "file" && f.Files:
		return field{kind: kindFile}
	case p.Type == "array" && p.Items != nil && p.Items.Format == "file" && f.Files:
		return field{kind: kindFile, multiple: true}
	case p.Type == "array" && p.Items != nil && len(p.Items.Enum) > 0:
		if list, ok := listOfChoices(allIndented(p.Items.Enum), value); ok {
			return list
		}
	case p.Type == "string" && (value == nil || json.Unmarshal(value, &text) == nil):
		return field{kind: kindText, value: text, inputType: inputType(p.Format, text), keepEmpty: written == `""`}
	case p.Type == "boolean" && (value == nil || written == "true" || written == "false"):
		return field{kind: kindBoolean, value: written}
	case (p.Type == "number" || p.Type == "integer") && (value == nil || json.Unmarshal(value, new(float64)) == nil):
		return field{kind: kindNumber, value: written, minimum: p.Minimum, maximum: p.Maximum, integer: p.Type == "integer"}
	}
	return field{kind: kindJSON, value: written}
}

// listOfChoices is not ok for a value that boxes cannot give back as it is: one with other items, or in another order.
func listOfChoices(choices []string, value json.RawMessage) (list field, ok bool) {
	var items []json.RawMessage
	if value != nil && json.Unmarshal(value, &items) != nil {
		return list, false
	}
	chosen := allIndented(items)
	ticked := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return !slices.Contains(chosen, choice) })
	return field{kind: kindChoices, choices: choices, chosen: chosen, keepEmpty: value != nil}, slices.Equal(ticked, chosen)
}

// plainAddress is narrower than what browsers take, and leave unchanged, in a box for an email address.
var plainAddress = regexp.MustCompile(`^[\w.+-]+@[a-zA-Z0-9]+([.-][a-zA-Z0-9]+)*$`)

// inputType is empty if the format has no control, or if that would drop or refuse the text.
func inputType(format, text string) string {
	_, notADate := time.Parse(time.DateOnly, text)
	switch {
	case format == "date" && (text == "" || notADate == nil), format == "email" && (text == "" || plainAddress.MatchString(text)):
		return format
	}
	return ""
}

// numberLimits lets the browser refuse a number, at its field and in the person's language.
func (f field) numberLimits() map[string]any {
	limits := map[string]any{"step": "any"}
	if f.minimum != "" {
		limits["min"] = f.minimum.String()
	}
	if f.maximum != "" {
		limits["max"] = f.maximum.String()
	}
	// Steps count from the minimum, or else from the first value.
	if _, fraction := json.Number(cmp.Or(f.minimum.String(), f.value, "0")).Int64(); f.integer && fraction == nil {
		limits["step"] = "1"
	}
	return limits
}

func allIndented(values []json.RawMessage) (texts []string) {
	for _, value := range values {
		texts = append(texts, indented(value))
	}
	return texts
}

// members reads an object, with its names in the order written.
func members(object json.RawMessage) (names []string, values map[string]json.RawMessage) {
	parsed := gjson.ParseBytes(object)
	if !parsed.IsObject() {
		return nil, nil
	}
	values = map[string]json.RawMessage{}
	for name, value := range parsed.ForEach {
		names = append(names, name.Str)
		values[name.Str] = json.RawMessage(value.Raw)
	}
	return names, values
}

func indented(value json.RawMessage) string {
	var out bytes.Buffer
	_ = json.Indent(&out, value, "", "  ") // no value gives no text
	return out.String()
}

// Plain is a string's own text, and the JSON of anything else.
func Plain(value string) string {
	text := value
	_ = json.Unmarshal([]byte(value), &text) // leaves text alone unless it is a string
	return text
}
