package spec

import (
	"bytes"
	"encoding/json"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/werkbank/werkbank/harness/text"
)

// Both formats pass through a tree of YAML nodes, which keeps the order of keys and the spelling of numbers.
const (
	textTag  = "!!str"
	intTag   = "!!int"
	floatTag = "!!float"
	boolTag  = "!!bool"
	nullTag  = "!!null"
)

const (
	maxBytes = 8 << 20 // also with every anchor written out
	maxDepth = 100
)

func readJSON(document []byte) (*yaml.Node, error) {
	tokens := json.NewDecoder(bytes.NewReader(document))
	tokens.UseNumber()
	return readValue(tokens)
}

func readValue(tokens *json.Decoder) (*yaml.Node, error) {
	token, err := tokens.Token()
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag, Value: "null"}
	switch token := token.(type) {
	case string:
		n.Tag, n.Value = textTag, token
	case bool:
		n.Tag, n.Value = boolTag, strconv.FormatBool(token)
	case json.Number:
		n.Tag, n.Value = "", token.String()
		if n.ShortTag() == textTag { // too large for YAML to take it for a number by itself
			n.Tag = floatTag
		}
	case json.Delim:
		n = &yaml.Node{Kind: yaml.SequenceNode}
		if token == '{' {
			n.Kind = yaml.MappingNode
		}
		for tokens.More() {
			child, err := readValue(tokens)
			if err != nil {
				return nil, err
			}
			n.Content = append(n.Content, child)
		}
		_, err = tokens.Token()
	}
	return n, err
}

func pairs(n *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; i < len(n.Content) && yield(n.Content[i].Value, n.Content[i+1]); i += 2 {
			continue
		}
	}
}

// expansion writes out anchors and merges, and counts what they grow to.
type expansion struct{ bytes int }

func (e *expansion) expand(n *yaml.Node, field string, depth int) (*yaml.Node, error) {
	if e.bytes += len(n.Value) + 8; e.bytes > maxBytes {
		return nil, wrong(clip(field), "with its anchors written out, the definition passes the limit of %d MB", maxBytes>>20)
	}
	if depth > maxDepth {
		return nil, wrong(clip(field), "is nested deeper than the limit of %d levels, or an anchor contains itself", maxDepth)
	}
	if !strings.HasPrefix(n.ShortTag(), "!!") {
		return nil, wrong(field, "the YAML tag %s means nothing here; put quotes around text that begins with !", clip(n.Tag))
	}
	switch n.Kind {
	case yaml.AliasNode:
		return e.expand(n.Alias, field, depth+1)
	case yaml.MappingNode:
		return e.mapping(n, field, depth)
	case yaml.SequenceNode:
		list := &yaml.Node{Kind: n.Kind, Content: make([]*yaml.Node, len(n.Content))}
		for i, element := range n.Content {
			var err error
			if list.Content[i], err = e.expand(element, item(field, i), depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	return n, nil
}

func (e *expansion) mapping(n *yaml.Node, field string, depth int) (*yaml.Node, error) {
	object, seen := &yaml.Node{Kind: n.Kind}, map[string]bool{}
	var merged []*yaml.Node
	for i := 0; i < len(n.Content); i += 2 {
		key, err := e.expand(n.Content[i], field, depth+1)
		if err != nil {
			return nil, err
		}
		if key.Kind != yaml.ScalarNode {
			return nil, wrong(field, "put quotes around text that begins with a brace, as in \"{{input.name}}\"")
		}
		at := join(field, key.Value)
		value, err := e.expand(n.Content[i+1], at, depth+1)
		switch {
		case err != nil:
			return nil, err
		case key.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, value)
		case seen[key.Value]:
			return nil, wrong(at, "is given twice; keep one")
		default:
			seen[key.Value] = true
			object.Content = append(object.Content, key, value)
		}
	}
	for _, other := range merged {
		if other.Kind != yaml.MappingNode {
			return nil, mistyped(other, join(field, "<<"), "an object to merge")
		}
		for key, value := range pairs(other) {
			if !seen[key] {
				seen[key] = true
				object.Content = append(object.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
			}
		}
	}
	return object, nil
}

var bareFraction = regexp.MustCompile(`^(-?)(\.\d+)$`)

// appendJSON writes an expanded tree. What JSON cannot spell as a number, such as 00420 or a date, is text as typed.
func appendJSON(out []byte, n *yaml.Node) []byte {
	switch tag := n.ShortTag(); {
	case n.Kind == yaml.MappingNode:
		out = append(out, '{')
		for key, value := range pairs(n) {
			out = append(appendJSON(append(append(out, text.JSON(key)...), ':'), value), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case n.Kind == yaml.SequenceNode:
		out = append(out, '[')
		for _, element := range n.Content {
			out = append(appendJSON(out, element), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case tag == nullTag:
		return append(out, "null"...)
	case tag == boolTag:
		return strconv.AppendBool(out, strings.EqualFold(n.Value, "true"))
	case tag == intTag || tag == floatTag:
		if number := bareFraction.ReplaceAllString(n.Value, "${1}0$2"); json.Valid([]byte(number)) {
			return append(out, number...)
		}
	}
	return append(out, text.JSON(n.Value)...)
}

func (d *Definition) tree() (*yaml.Node, error) {
	document, err := json.Marshal(d)
	if err != nil {
		return nil, wrong("", "cannot be written as JSON: %v", err)
	}
	return readJSON(document)
}

// YAML writes the definition for people to read. Parse gives the same definition again.
func (d *Definition) YAML() ([]byte, error) {
	root, err := d.tree()
	if err != nil {
		return nil, err
	}
	style(root)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	err = encoder.Close()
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
