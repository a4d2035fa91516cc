package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxJoined is the bytes after which a description takes up those of no further alternatives.
const maxJoined = 2000

// both is the shape of a value that has shape a and shape b.
func both(a, b shape) shape {
	s := shape{
		free:        a.free & b.free,
		description: cmp.Or(a.description, b.description),
		constraints: union(a.constraints, b.constraints),
		referenced:  a.referenced || b.referenced,
		properties:  slices.Clone(a.properties),
		required:    union(a.required, b.required),
		choices:     a.choices,
		open:        a.open || b.open,
		rest:        join(both, a.rest, b.rest),
		items:       join(both, a.items, b.items),
	}
	if s.choices == nil {
		s.choices = b.choices
	}
	for _, value := range slices.Concat(a.values, b.values) {
		if a.allows(value) && b.allows(value) && !s.allows(value) {
			s.values = append(s.values, value)
		}
	}
	for _, p := range b.properties {
		switch i := s.index(p.name); {
		case i < 0:
			s.properties = append(s.properties, p)
		case p.partial && s.properties[i].partial:
			s.properties[i].term = join(either, s.properties[i].term, p.term)
		case s.properties[i].partial:
			s.properties[i] = p
		case !p.partial:
			s.properties[i].term = join(both, s.properties[i].term, p.term)
		}
	}
	return s
}

// either is the shape of a value that has shape a or shape b. Alternative objects become one that has the properties of all.
func either(a, b shape) shape {
	kindsA, kindsB := a.free|a.kinds(), b.free|b.kinds()
	s := a
	if !kindsA.has(objectKind) {
		s = b
	} else if kindsB.has(objectKind) {
		s.properties = mergeAlternatives(a.properties, b.properties)
		s.required = common(a.required, b.required)
		s.choices = nil
		s.open = a.open || b.open || a.isFreeForm() || b.isFreeForm()
		s.rest = nil
		if a.rest != nil && b.rest != nil {
			s.rest = join(either, a.rest, b.rest)
		}
	}
	switch {
	case !kindsA.has(arrayKind):
		s.items = b.items
	case !kindsB.has(arrayKind):
		s.items = a.items
	case a.items == nil || b.items == nil:
		s.items = nil
	default:
		s.items = join(either, a.items, b.items)
	}
	s.free, s.values = a.free|b.free, nil
	for _, value := range slices.Concat(a.values, b.values) {
		if !s.allows(value) {
			s.values = append(s.values, value)
		}
	}
	s.referenced = a.referenced || b.referenced
	s.description = cmp.Or(a.description, b.description)
	if !strings.Contains(s.description, b.description) && len(s.description) < maxJoined {
		s.description += " | " + b.description
	}
	s.constraints = union(a.constraints, b.constraints)
	if kindsA.has(kindsB) { // a constraint on one would seem to hold for the other
		s.constraints = common(a.constraints, b.constraints)
	}
	return s
}

func mergeAlternatives(a, b []property) (merged []property) {
	for _, p := range slices.Concat(a, b) {
		i := slices.IndexFunc(merged, func(other property) bool { return other.name == p.name })
		if i < 0 {
			merged = append(merged, property{name: p.name, term: p.term, partial: true})
			continue
		}
		merged[i].term = join(either, merged[i].term, p.term)
		merged[i].partial = p.partial || a[i].partial // only a's properties can come twice, and they keep their places
	}
	return merged
}

// isFreeForm reports whether the shape asks for an object and says nothing of its properties.
func (s shape) isFreeForm() bool {
	closed := s.rest != nil && !s.open
	return s.free != anyKind && s.free.has(objectKind) && len(s.properties)+len(s.required) == 0 && !closed
}

func (s shape) allows(value gjson.Result) bool {
	kind := kindOf(value)
	same := func(other gjson.Result) bool {
		if value.Type == gjson.JSON {
			return other.Raw == value.Raw
		}
		return other.Type == value.Type && other.Str == value.Str && other.Num == value.Num
	}
	return s.free.has(kind) || slices.ContainsFunc(s.values, same)
}

// join combines two terms. If one is missing, it returns the other.
func join(operate func(a, b shape) shape, a, b *term) *term {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	return &term{operate: operate, a: a, b: b}
}

func union(a, b []string) []string {
	return slices.Concat(a, slices.DeleteFunc(slices.Clone(b), func(s string) bool { return slices.Contains(a, s) }))
}

func common(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return !slices.Contains(b, s) })
}
