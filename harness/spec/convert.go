package spec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	mergeTag = "!!merge"
)

const (
	maxBytes = 8 << 20 // also with every anchor written out
	maxDepth = 100
)

// converter writes a tree as JSON, with its anchors and merges written out.
type converter struct {
	isJSON bool // the document was JSON already, which tells text from numbers
	size   int  // what the anchors have grown to
	json   []byte
	nodes  map[int]*yaml.Node // by where they begin in json
}

// resolve returns what an alias stands for, or else the node itself, if that is within the limits.
func (c *converter) resolve(n *yaml.Node, field string, depth int) (*yaml.Node, error) {
	n = cmp.Or(n.Alias, n)
	c.size += len(n.Value) + 8
	switch {
	case c.size > maxBytes:
		return nil, wrong(clip(field), "with its anchors written out, the definition passes the limit of %d MB", maxBytes>>20)
	case depth > maxDepth:
		return nil, wrong(clip(field), "is nested deeper than the limit of %d levels, or an anchor contains itself", maxDepth)
	case !strings.HasPrefix(n.ShortTag(), "!!"):
		return nil, wrong(field, "the YAML tag %s means nothing here; put quotes around text that begins with !", clip(n.Tag))
	}
	return n, nil
}

func (c *converter) write(n *yaml.Node, field string, depth int) error {
	n, err := c.resolve(n, field, depth)
	if err != nil {
		return err
	}
	c.nodes[len(c.json)] = n
	switch n.Kind {
	case yaml.MappingNode:
		c.json = append(c.json, '{')
		err = c.writeMembers(n, map[string]bool{}, field, depth)
		c.json = append(bytes.TrimSuffix(c.json, []byte(",")), '}')
	case yaml.SequenceNode:
		c.json = append(c.json, '[')
		for i := 0; i < len(n.Content) && err == nil; i++ {
			err = c.write(n.Content[i], item(field, i), depth+1)
			c.json = append(c.json, ',')
		}
		c.json = append(bytes.TrimSuffix(c.json, []byte(",")), ']')
	default:
		c.json = append(c.json, scalarJSON(n)...)
	}
	return err
}

// writeMembers writes a mapping's own members and then those that it merges, but none whose name is written already.
func (c *converter) writeMembers(n *yaml.Node, written map[string]bool, field string, depth int) error {
	var merged []*yaml.Node
	own := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, err := c.resolve(pair[0], field, depth+1)
		switch value := cmp.Or(pair[1].Alias, pair[1]); {
		case err != nil:
			return err
		case key.Kind != yaml.ScalarNode:
			return wrong(field, `put quotes around text that begins with a brace, as in "{{input.name}}"`)
		case key.ShortTag() == mergeTag && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
			continue
		case key.ShortTag() == mergeTag:
			merged = append(merged, value)
			continue
		case own[key.Value]:
			return wrong(join(field, key.Value), "is given twice; keep one")
		case !written[key.Value]:
			c.nodes[len(c.json)] = &yaml.Node{Kind: yaml.ScalarNode, Tag: textTag, Value: key.Value}
			c.json = fmt.Appendf(c.json, "%s:", text.JSON(key.Value))
			if err := c.write(value, join(field, key.Value), depth+1); err != nil {
				return err
			}
			c.json = append(c.json, ',')
		}
		own[key.Value], written[key.Value] = true, true
	}
	for _, other := range merged {
		other, err := c.resolve(other, field, depth+1)
		if err != nil {
			return err
		}
		if other.Kind != yaml.MappingNode {
			return mistyped(other, join(field, "<<"), "an object to merge")
		}
		if err := c.writeMembers(other, written, field, depth+1); err != nil {
			return err
		}
	}
	return nil
}

var bareFraction = regexp.MustCompile(`^(-?)(\.\d+)$`)

// scalarJSON keeps the digits of a number. What JSON cannot spell as one, such as 00420 or a date, is text as typed.
func scalarJSON(n *yaml.Node) string {
	switch n.ShortTag() {
	case nullTag:
		return "null"
	case boolTag:
		return strconv.FormatBool(strings.EqualFold(n.Value, "true"))
	case intTag, floatTag:
		if number := bareFraction.ReplaceAllString(n.Value, "${1}0$2"); json.Valid([]byte(number)) {
			return number
		}
	}
	return string(text.JSON(n.Value))
}
