package outside

import (
	"maps"
	"slices"
	"strings"
)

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
	all, followed := []object{s}, map[string]bool{}
	for i := 0; i < len(all); i++ {
		for _, part := range asList(all[i]["allOf"]) {
			all = append(all, asObject(part))
		}
		name, refers := strings.CutPrefix(asString(all[i]["$ref"]), "#/$defs/")
		if refers && !followed[name] {
			followed[name] = true
			all = append(all, asObject(b.defs[name]))
		}
	}
	return all
}
