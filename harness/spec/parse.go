package spec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// Parse reads a definition from YAML or JSON, and checks it. It passes over the top-level fields that are named as ignored.
func Parse(document []byte, ignored ...string) (*Definition, error) {
	if len(document) > maxBytes {
		return nil, wrong("", "is larger than the limit of %d MB", maxBytes>>20)
	}
	document = bytes.TrimPrefix(document, []byte("\ufeff"))
	isJSON := json.Valid(document)
	read := readYAML
	if isJSON {
		read = readJSON // a YAML parser refuses some JSON, such as surrogate pairs
	}
	root, err := read(document)
	if err != nil {
		return nil, err
	}
	if root.Kind != yaml.MappingNode {
		return nil, mistyped(root, "", "an object with fields such as prompt and tools")
	}
	isIgnored := func(pair []*yaml.Node) bool { return slices.Contains(ignored, pair[0].Value) }
	pairs := slices.Collect(slices.Chunk(root.Content, 2))
	root.Content = slices.Concat(slices.DeleteFunc(pairs, isIgnored)...)
	return fromTree(root, isJSON)
}

// FromYAML is Parse for a mapping that has been read already.
func FromYAML(root *yaml.Node) (*Definition, error) { return fromTree(root, false) }

func fromTree(root *yaml.Node, isJSON bool) (*Definition, error) {
	d, err := decode(root, isJSON)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(d.Check(), d.CheckBindingMistakes()); err != nil {
		return nil, err
	}
	return d, nil
}

func readYAML(document []byte) (*yaml.Node, error) {
	var first, next yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(document))
	err := stream.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, wrong("", "is empty; begin with a line such as `prompt: You review contracts.`")
	}
	for err == nil {
		err = stream.Decode(&next)
		if err == nil && next.Content[0].ShortTag() != nullTag {
			return nil, wrong("", "a second document begins on line %d; give each agent its own file", next.Line)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, wrong("", "is neither YAML nor JSON: %s. "+
			"Indent with spaces, and put quotes around text that has a colon or begins with a brace",
			strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return first.Content[0], nil
}

// tokensOf takes what json.Valid does. A name that is given twice is left to the converter, which knows its field.
func tokensOf(document []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewReader(document), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func readJSON(document []byte) (*yaml.Node, error) { return readValue(tokensOf(document)) }

func readValue(tokens *jsontext.Decoder) (*yaml.Node, error) {
	token, err := tokens.ReadToken()
	if err != nil {
		return nil, err
	}
	if kind := token.Kind(); kind != '{' && kind != '[' {
		n := &yaml.Node{Kind: yaml.ScalarNode, Value: token.String()}
		if kind == '"' {
			n.Tag = textTag
		} else if n.ShortTag() == textTag { // too large for YAML to take it for a number by itself
			n.Tag = floatTag
		}
		return n, nil
	}
	n := &yaml.Node{Kind: yaml.SequenceNode}
	if token.Kind() == '{' {
		n.Kind = yaml.MappingNode
	}
	for tokens.PeekKind() != '}' && tokens.PeekKind() != ']' {
		child, err := readValue(tokens)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	_, err = tokens.ReadToken()
	return n, err
}

// mistyped does not quote text, which may be a key that was pasted into the wrong place.
func mistyped(n *yaml.Node, field, wanted string) error {
	found := "text"
	switch n.ShortTag() {
	case "!!map":
		found = "an object"
	case "!!seq":
		found = "a list"
	case nullTag:
		found = "empty"
	case boolTag, intTag, floatTag:
		found = clip(n.Value)
	}
	return wrong(field, "must be %s, but is %s", wanted, found)
}

func wrong(field, format string, args ...any) error {
	return fault.New(fault.Invalid, "%s: %s", cmp.Or(field, "definition"), fmt.Sprintf(format, args...))
}

func join(field, key string) string {
	if field == "" {
		return clip(key)
	}
	return field + "." + clip(key)
}

func item(field string, i int) string { return field + "[" + strconv.Itoa(i) + "]" }

func clip(s string) string { return text.Clip(s, 80) }
