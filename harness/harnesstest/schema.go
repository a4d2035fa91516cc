package harnesstest

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/werkbank/werkbank/harness/schema"
)

var (
	anthropicName = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
	geminiName    = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)
	// Gemini refuses a keyword that it does not know, and most formats. llama.cpp fails on many patterns and on large bounds.
	// Ollama drops most others.
	keywords = []string{"type", "description", "properties", "required", "items", "enum", "anyOf"}
	types    = []any{"string", "number", "integer", "boolean", "array", "object", "null"}
)

// CheckSchema returns every reason for which some provider would refuse the schema, or its model could not fill it.
func CheckSchema(raw json.RawMessage) error {
	if _, err := schema.Compile(raw); err != nil {
		return fmt.Errorf("it is no JSON Schema, which Anthropic, Mistral and OpenAI check: %w", err)
	}
	var top map[string]any
	if err := json.Unmarshal(raw, &top); err != nil {
		return err
	}
	var c checker
	c.want(top["type"] == "object" && top["anyOf"] == nil && top["enum"] == nil, "", "Anthropic, OpenAI: the top is a plain object")
	c.want(top["properties"] != nil, "", "OpenAI, LM Studio: the top has properties")
	c.check(top, "", 0)
	return errors.Join(c.faults...)
}

type checker struct{ faults []error }

func (c *checker) want(holds bool, path, rule string) {
	if !holds {
		c.faults = append(c.faults, fmt.Errorf("at %q: %s", path, rule))
	}
}

func (c *checker) check(part any, path string, depth int) {
	s, isObject := part.(map[string]any)
	c.want(isObject, path, "Ollama: a schema is an object")
	c.want(depth < 32, path, "Gemini: nesting is limited")
	for keyword := range s {
		c.want(slices.Contains(keywords, keyword), path, "Gemini, llama.cpp: no "+keyword)
	}
	if alternatives, ok := s["anyOf"].([]any); ok {
		c.want(len(s) == 1, path, "Vertex AI: anyOf stands alone")
		for _, alternative := range alternatives {
			c.check(alternative, path, depth+1)
		}
		return
	}
	kind, _ := s["type"].(string)
	c.want(slices.Contains(types, any(kind)), path, "Gemini, llama.cpp: there is one type")
	values, _ := s["enum"].([]any)
	for _, value := range values {
		text, _ := value.(string)
		c.want(kind == "string" && text != "", path, "Gemini: an enum has only strings, and no empty one")
	}
	c.want((kind == "array") == (s["items"] != nil), path, "OpenAI, Gemini: an array, and nothing else, has items")
	if s["items"] != nil {
		c.check(s["items"], path+"[]", depth+1)
	}
	properties, _ := s["properties"].(map[string]any)
	c.want(depth == 0 || (kind == "object") == (len(properties) > 0), path, "Gemini: an object, and nothing else, has properties")
	for name, property := range properties {
		c.want(anthropicName.MatchString(name) && geminiName.MatchString(name), path, "Anthropic, Gemini: no property is named "+name)
		c.check(property, path+"."+name, depth+1)
	}
	required, _ := s["required"].([]any)
	for _, name := range required {
		c.want(properties[fmt.Sprint(name)] != nil, path, "Gemini: what is required is a property")
	}
}
