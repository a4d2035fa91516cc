package spec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/text"
)

// shape is what forms and files need to know of a JSON Schema.
type shape struct {
	Type       any // a name, or a list of them
	Format     string
	Properties map[string]json.RawMessage
	Items      json.RawMessage
}

func shapeOf(schema json.RawMessage) (s shape) {
	_ = json.Unmarshal(schema, &s) // the schema `true` says nothing
	return s
}

func (s shape) allows(name string) bool {
	names, _ := s.Type.([]any)
	return s.Type == name || slices.Contains(names, any(name))
}

// Files yields each string in a value that its schema gives the format "file", after the name of its field.
func Files(schema, value json.RawMessage) iter.Seq2[string, string] {
	return func(yield func(field, path string) bool) { walkFiles("", schema, value, yield) }
}

func walkFiles(field string, schema, value json.RawMessage, yield func(string, string) bool) bool {
	s := shapeOf(schema)
	var path *string
	var list []json.RawMessage
	var object map[string]json.RawMessage
	switch {
	case s.Format == "file" && json.Unmarshal(value, &path) == nil && path != nil:
		return yield(strings.TrimPrefix(field, "."), *path)
	case s.Items != nil && json.Unmarshal(value, &list) == nil:
		for i, item := range list {
			if !walkFiles(fmt.Sprintf("%s.%d", field, i), s.Items, item, yield) {
				return false
			}
		}
	case s.Properties != nil && json.Unmarshal(value, &object) == nil:
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if !walkFiles(field+"."+name, s.Properties[name], object[name], yield) {
				return false
			}
		}
	}
	return true
}

// FillInput sets inputs from texts, as a form or a command line gives them. A text is a string, unless the schema
// wants something else and it is the JSON of that. An input that is given several times, or is to be a list, is a list.
func (d *Definition) FillInput(input json.RawMessage, texts map[string][]string) (json.RawMessage, error) {
	if len(texts) == 0 {
		return input, nil
	}
	var object map[string]json.RawMessage
	if len(input) > 0 && json.Unmarshal(input, &object) != nil {
		return nil, wrong("input", "must be an object of names and their values")
	}
	filled := map[string]any{}
	for name, value := range object {
		filled[name] = value
	}
	properties := shapeOf(d.Input).Properties
	for name, given := range texts {
		s := shapeOf(properties[name])
		if len(given) == 1 && (!s.allows("array") || strings.HasPrefix(given[0], "[") && json.Valid([]byte(given[0]))) {
			filled[name] = s.typed(given[0])
			continue
		}
		var list []any
		for _, text := range given {
			list = append(list, shapeOf(s.Items).typed(text))
		}
		filled[name] = list
	}
	return text.Marshal(filled)
}

// CheckInputName refuses the name of an input that the schema does not list, unless it lists none or says what others may be.
func (d *Definition) CheckInputName(name string) error { return d.checkInputPath("input", name) }

func (s shape) typed(text string) any {
	if s.Type == nil || s.allows("string") || !json.Valid([]byte(text)) {
		return text
	}
	return json.RawMessage(text)
}

// ShownInput is a job's input without what arguments are bound to, which the model is not to see.
func (d *Definition) ShownInput(input json.RawMessage) map[string]any {
	var shown map[string]any
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.UseNumber()
	_ = decoder.Decode(&shown) // there may be no input
	for _, tool := range d.Tools {
		for _, binding := range tool.Bind {
			hide(shown, binding.Input)
			for _, match := range inputPlaceholder.FindAllStringSubmatch(binding.Template, -1) {
				hide(shown, match[1])
			}
		}
	}
	return shown
}

func hide(object map[string]any, path string) {
	name, rest, deeper := strings.Cut(path, ".")
	if inner, isObject := object[name].(map[string]any); deeper && isObject {
		hide(inner, rest)
	} else {
		delete(object, name)
	}
}
