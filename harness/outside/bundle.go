package outside

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
)

// maxInlined keeps references that fan out from making a schema of exponential size.
const maxInlined = 100

// bundler copies schemas out of a document, into one self-contained JSON Schema of today's dialect.
// References are inlined, since models read that best; recursive ones go to $defs.
type bundler struct {
	root    object
	entered []string // the references being inlined
	inlined int
	names   map[string]string
	defs    object
}

func newBundler(root object) *bundler {
	return &bundler{root: root, names: map[string]string{}, defs: object{}}
}

// forRequest copies a schema as it holds for what is sent.
func (b *bundler) forRequest(source any) any {
	copied := b.copy(source)
	b.dropReadOnly(asObject(copied), nil)
	return copied
}

func (b *bundler) copy(source any) any {
	original, ok := source.(object)
	if !ok {
		if allowed, ok := source.(bool); ok {
			return allowed
		}
		return object{}
	}
	s := maps.Clone(original)
	maps.DeleteFunc(s, func(key string, _ any) bool {
		return strings.HasPrefix(key, "x-") || strings.HasPrefix(key, "$") ||
			slices.Contains([]string{"definitions", "dependencies", "discriminator", "xml", "externalDocs"}, key)
	})
	mapSubschemas(s, b.copy)
	modernize(s)
	if reference, ok := original["$ref"].(string); ok {
		target := asObject(b.follow(reference))
		for key, value := range target {
			if _, own := s[key]; !own {
				s[key] = value
			}
		}
	}
	if original["nullable"] == true {
		return orNull(s)
	}
	return s
}

// orNull says what OpenAPI 3.0 means by nullable. Documents also put that beside an enum, a reference or allOf.
func orNull(s object) object {
	if slices.ContainsFunc([]string{"$ref", "allOf", "anyOf", "oneOf", "const"}, func(key string) bool { return s[key] != nil }) {
		wrapped := object{"anyOf": []any{s, object{"type": "null"}}}
		if s["readOnly"] == true {
			wrapped["readOnly"] = true
		}
		return wrapped
	}
	if kind, ok := s["type"].(string); ok && kind != "null" {
		s["type"] = []any{kind, "null"}
	}
	if values := asList(s["enum"]); values != nil && !slices.Contains(values, nil) {
		s["enum"] = append(slices.Clip(values), nil)
	}
	return s
}

func (b *bundler) follow(reference string) any {
	if b.inlined < maxInlined && !slices.Contains(b.entered, reference) {
		b.inlined++
		b.entered = append(b.entered, reference)
		defer func() { b.entered = b.entered[:len(b.entered)-1] }()
		return b.copy(schema.LookUp(b.root, reference))
	}
	name, known := b.names[reference]
	if !known {
		name = spec.SimpleName(reference[strings.LastIndex(reference, "/")+1:]) + "_" + strconv.Itoa(len(b.names)+1)
		b.names[reference] = name
		b.defs[name] = b.copy(schema.LookUp(b.root, reference))
	}
	return object{"$ref": "#/$defs/" + name}
}

// finish makes s the schema of a call's arguments.
func (b *bundler) finish(s object) {
	completeSchema(s, nil)
	for _, name := range sortedKeys(b.defs) {
		b.dropReadOnly(asObject(b.defs[name]), nil)
	}
	if len(b.defs) > 0 {
		s["$defs"] = b.defs
	}
	describeFiles(s)
}

// modernize rewrites what OpenAPI 3.0 and older drafts say differently, and drops what cannot be checked here.
func modernize(s object) {
	delete(s, "nullable")
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if is, ok := s[exclusive].(bool); ok {
			delete(s, exclusive)
			if is && s[bound] != nil {
				s[exclusive] = s[bound]
				delete(s, bound)
			}
		}
	}
	if tuple, ok := s["items"].([]any); ok {
		s["prefixItems"] = tuple
		delete(s, "items")
	}
	if _, err := regexp.Compile(asString(s["pattern"])); err != nil {
		delete(s, "pattern") // such as a look-ahead; the service checks it
	}
	if s["contentMediaType"] == binaryType && s["contentEncoding"] == nil {
		s["type"], s["format"] = "string", "binary"
	}
	if _, ok := s["required"].(bool); ok {
		delete(s, "required")
	}
}

// usable returns s, or if the gate could not check arguments against it, its parameters' names and descriptions alone.
// One flawed schema thus takes no operation away; the service still checks what it gets.
func usable(s object) json.RawMessage {
	whole := text.JSON(s)
	if _, err := schema.Compile(whole); err == nil {
		return whole
	}
	properties := object{}
	for name, property := range asObject(s["properties"]) {
		properties[name] = object{"description": asString(asObject(property)["description"])}
	}
	return text.JSON(object{"type": "object", "properties": properties})
}

// dropReadOnly takes the properties that only a service may set out of a copied schema.
// One part of an allOf may mark a property that another requires, so inherited names those that the parts around s mark.
func (b *bundler) dropReadOnly(s object, inherited []string) {
	if s == nil {
		return
	}
	marked := slices.Clone(inherited)
	for _, part := range b.conjuncts(s) {
		for name, property := range asObject(part["properties"]) {
			if slices.ContainsFunc(b.conjuncts(asObject(property)), func(p object) bool { return p["readOnly"] == true }) {
				marked = append(marked, name)
			}
		}
	}
	maps.DeleteFunc(asObject(s["properties"]), func(name string, _ any) bool { return slices.Contains(marked, name) })
	if required := asList(s["required"]); required != nil {
		s["required"] = slices.DeleteFunc(slices.Clone(required), func(name any) bool { return slices.Contains(marked, asString(name)) })
	}
	inner := maps.Clone(s) // the schemas of other values
	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "then", "else"} {
		delete(inner, keyword)
		for _, part := range append(slices.Clone(asList(s[keyword])), s[keyword]) {
			b.dropReadOnly(asObject(part), marked)
		}
	}
	mapSubschemas(inner, func(sub any) any {
		b.dropReadOnly(asObject(sub), nil)
		return sub
	})
}

// conjuncts returns s and the schemas that always apply together with it.
func (b *bundler) conjuncts(s object) []object {
	return schema.Expand(object{"$defs": b.defs}, []any{s}, "allOf")
}
