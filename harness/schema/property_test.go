package schema_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/harnesstest"
	"github.com/werkbank/werkbank/harness/schema"
)

type object = map[string]any

// generator makes random schemas, each with a value that satisfies it.
type generator struct {
	*rand.Rand
	defs object
}

var propertyNames = []string{
	"top", "$top", "@top", "top_2", "filter[id]", "filter.id", "", "1st", "größe", "名前", "as_json", "type", "properties", "a/b~c",
	strings.Repeat("long", 20), strings.Repeat("long", 21),
}

// marked finds the name that a property's description begins with, by which the test's model knows the property.
var marked = regexp.MustCompile(`^<(.*?)>`)

func (g *generator) object(depth int) (object, object) {
	properties, value, required := object{}, object{}, []string{}
	for _, i := range g.Perm(len(propertyNames))[:1+g.IntN(3)] {
		name := propertyNames[i]
		property, member := g.any(depth + 1)
		property["description"] = "<" + name + ">"
		properties[name] = property
		if g.IntN(4) > 0 {
			value[name] = member
			required = append(required, name)
		}
	}
	s := object{"type": "object", "properties": properties, "required": required[:g.IntN(len(required)+1)]}
	switch g.IntN(6) {
	case 0:
		s["additionalProperties"] = false
	case 1:
		s["additionalProperties"], value["one more"] = true, []any{1}
	case 2:
		other, _ := g.object(depth + 1)
		return object{"anyOf": []any{other, s}}, value
	case 3:
		return object{"allOf": []any{object{"type": "object"}, s}}, value
	}
	return s, value
}

func (g *generator) any(depth int) (object, any) {
	leaves := []struct {
		schema object
		value  any
	}{
		{object{"type": "string", "pattern": `\w`, "maxLength": 5000, "format": "uri-reference"}, "text"},
		{object{"type": "string"}, `{"looks":"like JSON"}`},
		{object{"type": []any{"integer", "null"}, "exclusiveMinimum": 0}, nil},
		{object{"type": "number", "multipleOf": 0.5}, 1.5},
		{object{"enum": []any{"", 1, true}}, 1},
		{object{"const": "fixed"}, "fixed"},
		{object{}, object{"$x": []any{"y"}}},
		{object{"type": "array"}, []any{"[]", []any{1}, object{}}},
		{object{"type": "object"}, object{"$x": nil}},
		{object{"type": "object", "additionalProperties": object{"type": "boolean"}}, object{"a b": true}},
	}
	if depth > 3 || g.IntN(2) == 0 {
		leaf := leaves[g.IntN(len(leaves))]
		return leaf.schema, leaf.value
	}
	if g.IntN(3) == 0 {
		return g.object(depth)
	}
	s, value := g.any(depth + 1)
	switch g.IntN(3) {
	case 0:
		return object{"type": "array", "items": s}, []any{value, value}
	case 1:
		other, _ := g.any(depth + 1)
		return object{"anyOf": []any{s, other}}, value
	}
	name := fmt.Sprint("d", len(g.defs))
	g.defs[name] = s
	return object{"$ref": "#/$defs/" + name}, value
}

func text(value any) string {
	raw, _ := json.Marshal(value)
	return string(raw)
}

type offer struct {
	Type, Description string
	Properties        map[string]*offer
	Items             *offer
	AnyOf             []*offer
}

// express writes a value as a model would that keeps strictly to the offer.
func (o *offer) express(value any) any {
	members, isObject := value.(object)
	items, isList := value.([]any)
	if !isObject && !isList {
		return value
	}
	alternatives := append([]*offer{o}, o.AnyOf...)
	for _, a := range alternatives {
		if isList && a.Type == "array" {
			expressed := []any{}
			for _, item := range items {
				expressed = append(expressed, a.Items.express(item))
			}
			return expressed
		}
	}
	for _, a := range alternatives {
		if a.Type == "object" && (isObject || a.carrier() != "" && len(a.Properties) == 1) {
			return a.expressObject(value, members)
		}
	}
	return text(value)
}

func (o *offer) expressObject(value any, members object) object {
	expressed, rest := object{}, maps.Clone(members)
	for alias, property := range o.Properties {
		if name, ok := property.name(); ok {
			if member, given := members[name]; given {
				expressed[alias] = property.express(member)
				delete(rest, name)
			}
		}
	}
	if len(expressed) == 0 && o.carrier() != "" {
		return object{o.carrier(): text(value)}
	}
	if len(rest) > 0 {
		expressed[o.carrier()] = text(rest)
	}
	return expressed
}

func (o *offer) name() (string, bool) {
	description := slices.Concat(o.AnyOf, []*offer{o})[0].Description
	_, description, _ = strings.Cut(description, "<")
	if found := marked.FindStringSubmatch("<" + description); found != nil {
		return found[1], true
	}
	return "", false
}

func (o *offer) carrier() string {
	for alias, property := range o.Properties {
		if _, named := property.name(); !named {
			return alias
		}
	}
	return ""
}

func TestEveryValueCanBeGivenThroughTheOffer(t *testing.T) {
	for seed := range uint64(400) {
		g := &generator{rand.New(rand.NewPCG(seed, 0)), object{}}
		source, value := g.object(0)
		source["$defs"] = g.defs
		raw := []byte(text(source))
		if err := validate(raw, text(value)); err != nil {
			t.Fatalf("seed %d: the generator is wrong: %v", seed, err)
		}
		p := schema.NewPortable(raw)
		var offered offer
		if err := json.Unmarshal(p.Offer, &offered); err != nil {
			t.Fatal(err)
		}
		given := text(offered.express(value))
		for _, err := range []error{harnesstest.CheckSchema(p.Offer), validate(p.Offer, given)} {
			if err != nil {
				t.Fatalf("seed %d: %v\nsource %s\noffer %s\ngiven %s", seed, err, raw, p.Offer, given)
			}
		}
		for _, arguments := range []string{given, text(value)} {
			restored, err := p.Restore(arguments)
			got, _ := schema.Parse([]byte(restored))
			if err != nil || text(got) != text(value) {
				t.Fatalf("seed %d: %v\nsource %s\noffer %s\ngiven %s\ngot %s\nwant %s", seed, err, raw, p.Offer, arguments, restored,
					text(value))
			}
		}
	}
}
