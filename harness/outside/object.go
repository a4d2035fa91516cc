package outside

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/text"
)

// object is decoded JSON whose shape somebody else has chosen: a schema, or the arguments for one.
type object = map[string]any

const anyObject = `{"type":"object","properties":{}}`

func decodeObject(raw []byte) (object, error) {
	if len(bytes.TrimSpace(raw)) == 0 {
		return object{}, nil
	}
	value, err := schema.Parse(raw) // keeps every digit of a number
	decoded, ok := value.(object)
	if err != nil || !ok {
		return nil, fault.New(fault.Invalid, "Give one JSON object.")
	}
	return decoded, nil
}

// plain is a value as text: a string as it is, and anything else as JSON.
func plain(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case *upload:
		return value.base64()
	}
	return string(text.JSON(value))
}

func asObject(value any) object { o, _ := value.(object); return o }
func asList(value any) []any    { l, _ := value.([]any); return l }
func asString(value any) string { s, _ := value.(string); return s }

// mapSubschemas replaces each schema directly within s by what change makes of it. The containers are copied.
func mapSubschemas(s object, change func(any) any) {
	for _, key := range []string{"items", "prefixItems", "additionalItems", "additionalProperties", "unevaluatedItems",
		"unevaluatedProperties", "propertyNames", "contains", "contentSchema", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"} {
		switch value := s[key].(type) {
		case object:
			s[key] = change(value)
		case []any:
			changed := make([]any, len(value))
			for i, item := range value {
				changed[i] = change(item)
			}
			s[key] = changed
		}
	}
	for _, key := range []string{"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"} {
		if named, ok := s[key].(object); ok {
			changed := object{}
			for _, name := range sortedKeys(named) {
				changed[name] = change(named[name])
			}
			s[key] = changed
		}
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return strings.TrimSpace(s) == "" }), "\n")
}
