package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// YAML writes the definition for people to read. Parse gives the same definition again.
func (d *Definition) YAML() ([]byte, error) {
	root, err := d.Tree()
	if err != nil {
		return nil, err
	}
	return WriteYAML(root)
}

// Tree is the mapping that YAML writes.
func (d *Definition) Tree() (*yaml.Node, error) {
	document, err := json.Marshal(d)
	if err != nil {
		return nil, err
	}
	root, err := readJSON(document)
	if err == nil {
		style(root)
	}
	return root, err
}

// WriteYAML writes a Tree, or a part of one.
func WriteYAML(n *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(n), encoder.Close())
	return out.Bytes(), err
}

// style puts short lists on one line, and quotes the text that the encoder would not bring back unchanged.
func style(n *yaml.Node) {
	odd := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
	if n.Tag == textTag && (n.Value == "<<" || strings.IndexAny(n.Value, " \n") == 0 || strings.ContainsFunc(n.Value, odd)) {
		n.Style = yaml.DoubleQuotedStyle
	}
	width, flat := 0, n.Kind == yaml.SequenceNode
	for _, child := range n.Content {
		style(child)
		width += len(child.Value) + 2
		flat = flat && child.Kind == yaml.ScalarNode && !strings.Contains(child.Value, "\n")
	}
	if flat && width <= 80 {
		n.Style = yaml.FlowStyle
	}
}
