package pages

import (
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
)

// agentForm is the editor's form, as typed.
type agentForm struct {
	Description, Prompt, Model, Harness         string
	Input, Output, Tools, Guardrails, Subagents string // YAML
	BuiltinTools                                string `json:"builtin_tools"` // YAML
	Skills, Libraries                           []string
	ModelCalls                                  string `json:"model_calls"`
	Tokens, Cost, Minutes                       string
	Space                                       string
	KeepWorkspace                               string `json:"keep_workspace"`
	Revision                                    string // of the draft that the form was filled from
}

// fieldsOf fills the form. definition is its inverse.
func fieldsOf(definition *spec.Definition) (map[string]string, error) {
	root, err := definition.Tree()
	if err != nil {
		return nil, err
	}
	fields := map[string]string{}
	for pair := range slices.Chunk(root.Content, 2) {
		switch name, value := pair[0].Value, pair[1]; name {
		case "description", "prompt", "model", "harness", "keep_workspace":
			fields[name] = value.Value
		case "input", "output", "builtin_tools", "tools", "guardrails", "subagents":
			section, err := spec.WriteYAML(value)
			if err != nil {
				return nil, err
			}
			fields[name] = string(section)
		case "limits", "memory":
			for member := range slices.Chunk(value.Content, 2) {
				fields[member[0].Value] = member[1].Value
			}
		}
	}
	return fields, nil
}

func (f agentForm) definition() (*spec.Definition, error) {
	root := &yaml.Node{Kind: yaml.MappingNode}
	add := func(to *yaml.Node, name string, value *yaml.Node) {
		if value != nil && (value.Kind != yaml.ScalarNode || value.Value != "") {
			to.Content = append(to.Content, quoted(name), value)
		}
	}
	for _, text := range [][2]string{{"description", f.Description}, {"prompt", f.Prompt}, {"model", f.Model},
		{"harness", f.Harness}, {"keep_workspace", f.KeepWorkspace}} {
		add(root, text[0], quoted(text[1]))
	}
	for _, section := range [][2]string{
		{"input", f.Input}, {"output", f.Output}, {"builtin_tools", f.BuiltinTools},
		{"tools", f.Tools}, {"guardrails", f.Guardrails}, {"subagents", f.Subagents},
	} {
		value, err := readSection(section[0], section[1])
		if err != nil {
			return nil, err
		}
		add(root, section[0], value)
	}
	limits := &yaml.Node{Kind: yaml.MappingNode}
	for _, limit := range [][2]string{{"model_calls", f.ModelCalls}, {"tokens", f.Tokens}, {"cost", f.Cost}, {"minutes", f.Minutes}} {
		add(limits, limit[0], &yaml.Node{Kind: yaml.ScalarNode, Value: limit[1]})
	}
	memory := &yaml.Node{Kind: yaml.MappingNode}
	add(memory, "space", quoted(strings.TrimSpace(f.Space)))
	add(root, "memory", memory)
	add(root, "limits", limits)
	add(root, "skills", listOf(f.Skills))
	add(root, "libraries", listOf(f.Libraries))
	return spec.FromYAML(root)
}

// readSection parses one section by itself, so that an error's line is the one in its box. An empty one gives nil.
func readSection(field, text string) (*yaml.Node, error) {
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, fault.New(fault.Invalid,
			"%s: is not YAML: %s. Indent with spaces, and put quotes around text that has a colon or begins with a brace.",
			field, strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return nil, fault.New(fault.Invalid,
			"%s: goes on after its end. Check the indentation, and remove any line of three dashes.", field)
	}
	return document.Content[0], nil
}

func listOf(names []string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, name := range names {
		list.Content = append(list.Content, quoted(name))
	}
	return list
}

func quoted(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
}
