package schema

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
)

// kinds is a set of JSON types.
type kinds uint8

const (
	stringKind kinds = 1 << iota
	integerKind
	fractionKind
	booleanKind
	arrayKind
	objectKind
	nullKind

	numberKind    = integerKind | fractionKind
	containerKind = arrayKind | objectKind
	anyKind       = stringKind | numberKind | booleanKind | containerKind | nullKind
)

var kindsByName = map[string]kinds{
	"string": stringKind, "integer": integerKind, "number": numberKind, "boolean": booleanKind,
	"array": arrayKind, "object": objectKind, "null": nullKind,
}

func (k kinds) has(some kinds) bool { return k&some != 0 }

func kindOf(value gjson.Result) kinds {
	switch {
	case value.IsObject():
		return objectKind
	case value.IsArray():
		return arrayKind
	case value.IsBool():
		return booleanKind
	case value.Type == gjson.String:
		return stringKind
	case value.Type == gjson.Number && value.Num == float64(value.Int()):
		return integerKind
	case value.Type == gjson.Number:
		return fractionKind
	}
	return nullKind
}

// shape is what a schema says about one value, with its references and combinations worked out.
// It errs on the side of allowing a value, since only the schema itself validates.
type shape struct {
	free        kinds          // the types of which any value may be given
	values      []gjson.Result // what may be given besides
	description string
	constraints []string // in words, such as "minimum: 0"
	referenced  bool     // it was reached through $ref, and so may contain itself

	properties []property
	required   []string
	choices    [][]string // for each alternative, the properties that it requires
	open       bool       // it invites properties that it does not list
	rest       *term      // the values of those
	items      *term
}

type property struct {
	name string
	term *term
	// partial says that only some alternatives list it, so that the term need not hold.
	partial bool
}

// term stands for a part of a schema, and is worked out only when needed: a schema may be recursive. Nil allows anything.
type term struct {
	source  gjson.Result
	operate func(a, b shape) shape // in place of source
	a, b    *term
	shape   *shape
}

// kinds takes a schema that names no type but lists properties or items at its word.
func (s shape) kinds() kinds {
	switch {
	case s.free == anyKind && len(s.properties) > 0:
		return objectKind
	case s.free == anyKind && s.items != nil:
		return arrayKind
	}
	all := s.free
	for _, value := range s.values {
		all |= kindOf(value)
	}
	return all
}

func (s shape) index(name string) int {
	return slices.IndexFunc(s.properties, func(p property) bool { return p.name == name })
}

// member returns the term for the value of a property, listed or not.
func (s shape) member(name string) *term {
	if i := s.index(name); i >= 0 {
		return s.properties[i].term
	}
	return s.rest
}

// reader works out the shapes of one schema. It makes what it can of one that is not valid.
type reader struct {
	root     gjson.Result
	followed map[string]shape // by reference, or those that fan out would take exponential time
}

func newReader(root gjson.Result) *reader { return &reader{root: root, followed: map[string]shape{}} }

func (r *reader) shapeOf(t *term) shape {
	if t == nil {
		return shape{free: anyKind}
	}
	if t.shape != nil {
		return *t.shape
	}
	var s shape
	if t.operate != nil {
		s = t.operate(r.shapeOf(t.a), r.shapeOf(t.b))
	} else {
		s = r.read(t.source)
	}
	t.shape = &s
	return s
}

func (r *reader) read(source gjson.Result) shape {
	if source.Type == gjson.False {
		return shape{}
	}
	if !source.IsObject() {
		return shape{free: anyKind}
	}
	keywords := source.Map()
	s := readOwn(keywords)
	if reference := keywords["$ref"]; reference.Type == gjson.String {
		s = both(s, r.follow(reference.Str))
	}
	for _, part := range keywords["allOf"].Array() {
		s = both(s, r.read(part))
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if alternatives := keywords[keyword].Array(); len(alternatives) > 0 {
			s = both(s, r.readAlternatives(alternatives))
		}
	}
	for _, conditional := range slices.Concat(keywords["then"].Array(), keywords["else"].Array(), members(keywords["dependentSchemas"])) {
		s = both(s, shape{free: anyKind, properties: mergeAlternatives(r.read(conditional).properties, nil)})
	}
	return s
}

func (r *reader) readAlternatives(alternatives []gjson.Result) (s shape) {
	var choices [][]string
	for _, alternative := range alternatives {
		next := r.read(alternative)
		if len(next.required) > 0 {
			choices = append(choices, next.required)
		}
		s = either(s, next)
	}
	choices = slices.CompactFunc(choices, slices.Equal)
	if len(choices) > 1 {
		s.choices = choices
	}
	return s
}

func (r *reader) follow(reference string) shape {
	if s, known := r.followed[reference]; known {
		return s
	}
	pointer, ok := pointerOf(reference)
	if !ok {
		return shape{free: anyKind}
	}
	target := r.root
	for _, step := range pointer.DecodedTokens() {
		target = target.Get(gjson.Escape(step))
	}
	r.followed[reference] = shape{free: anyKind} // for a reference that leads back to itself
	s := r.read(target)
	s.referenced = true
	r.followed[reference] = s
	return s
}

// worded are the keywords that some provider refuses, for some values at least, but that a model should know of.
var worded = []string{
	"format", "pattern", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minItems", "maxItems", "uniqueItems", "prefixItems", "minProperties", "maxProperties", "propertyNames", "patternProperties",
	"dependentRequired", "not", "default", "example", "examples", "deprecated",
}

// readOwn reads the keywords that do not bring in other schemas for the same value.
func readOwn(keywords map[string]gjson.Result) (s shape) {
	for _, name := range keywords["type"].Array() {
		s.free |= kindsByName[name.Str]
	}
	s.free = cmp.Or(s.free, anyKind)
	if value := keywords["const"]; value.Exists() {
		s = both(s, shape{values: []gjson.Result{value}})
	} else if enum := keywords["enum"]; enum.IsArray() {
		s = both(s, shape{values: enum.Array()})
	}
	s.description = cmp.Or(keywords["description"].Str, keywords["title"].Str)
	for _, keyword := range worded {
		if value := keywords[keyword]; value.Type != gjson.Null {
			s.constraints = append(s.constraints, keyword+": "+inWords(value))
		}
	}
	for _, item := range slices.Concat(keywords["prefixItems"].Array(), keywords["items"].Array()) {
		s.items = join(either, s.items, &term{source: item})
	}
	s.readObject(keywords)
	return s
}

func (s *shape) readObject(keywords map[string]gjson.Result) {
	for name, source := range keywords["properties"].ForEach {
		if name.Type == gjson.String && s.index(name.Str) < 0 {
			s.properties = append(s.properties, property{name: name.Str, term: &term{source: source}})
		}
	}
	for _, name := range keywords["required"].Array() {
		if name.Type == gjson.String && !slices.Contains(s.required, name.Str) {
			s.required = append(s.required, name.Str)
		}
	}
	for _, source := range slices.Concat(members(keywords["patternProperties"]), keywords["additionalProperties"].Array()) {
		s.rest = join(either, s.rest, &term{source: source})
		s.open = s.open || source.Type != gjson.False
	}
	if rest := keywords["additionalProperties"]; len(rest.Map()) > 0 {
		s.constraints = append(s.constraints, "values: "+inWords(rest))
	}
}

func members(object gjson.Result) []gjson.Result { return object.Get("@values").Array() }

func inWords(value gjson.Result) string {
	if value.Type == gjson.String {
		return cmp.Or(value.Str, value.Raw)
	}
	return value.Get("@ugly").Raw
}
