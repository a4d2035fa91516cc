package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxRestored bounds the levels that Restore descends in the arguments for a recursive schema.
const maxRestored = 200

// Restore turns arguments that follow the Offer into those that the schema wants: aliases become the original names,
// and JSON text becomes what it holds. Arguments that follow the schema itself, and broken ones, come back as they are.
// The order of keys and the digits of numbers are kept.
func (p *Portable) Restore(arguments string) (string, error) {
	if !p.translated || !json.Valid([]byte(arguments)) {
		return arguments, nil
	}
	r := restorer{reader: newReader(p.source), names: p.names}
	given := gjson.Parse(arguments)
	if !given.IsObject() {
		return arguments, nil
	}
	restored := r.object(given, p.top(r.reader))
	if r.err != nil || !r.changed {
		return arguments, r.err
	}
	return restored, nil
}

// restorer restores the arguments of one call.
type restorer struct {
	*reader
	names   names
	path    []string
	changed bool
	err     error
}

// pair is a member of an object.
type pair struct {
	name  string
	value gjson.Result
}

func (r *restorer) value(given gjson.Result, s shape) string {
	kinds := s.kinds()
	if !kinds.has(containerKind) || len(r.path) > maxRestored {
		return given.Raw
	}
	if kinds.has(stringKind) {
		given = r.unwrap(given)
	} else if beginsAsContainer(given.Str) {
		given = r.decode(given)
	}
	switch {
	case given.IsObject():
		return r.object(given, s)
	case given.IsArray() && kinds != anyKind:
		itemShape := r.shapeOf(s.items)
		var items []string
		for _, item := range given.Array() {
			items = append(items, r.within("[]", item, itemShape))
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	return given.Raw
}

func (r *restorer) within(step string, given gjson.Result, s shape) string {
	r.path = append(r.path, step)
	defer func() { r.path = r.path[:len(r.path)-1] }()
	return r.value(given, s)
}

// unwrap returns what an object stands for that has nothing but the carrier.
func (r *restorer) unwrap(given gjson.Result) gjson.Result {
	for r.err == nil && given.IsObject() {
		pairs := pairsOf(given)
		if len(pairs) != 1 || !r.isCarrier(pairs[0]) || pairs[0].value.Str == "" {
			break
		}
		given = r.decode(pairs[0].value)
	}
	return given
}

func (r *restorer) object(given gjson.Result, s shape) string {
	hasCarrier := s.open || s.kinds().has(stringKind)
	if !hasCarrier && s.isFreeForm() { // such as each of a table's many rows
		return given.Raw
	}
	pairs := pairsOf(given)
	if hasCarrier {
		pairs = r.spread(pairs)
	}
	restored := make([]string, len(pairs))
	for i, p := range pairs {
		original, isAlias := r.names.originals[p.name]
		isGiven := func(other pair) bool { return other.name == original }
		if isAlias && s.mentions(original) && !slices.ContainsFunc(pairs, isGiven) {
			p.name, r.changed = original, true
		}
		if t := s.member(p.name); t != nil || s.mentions(p.name) {
			restored[i] = member(p.name, r.within(p.name, p.value, r.shapeOf(t)))
		} else {
			restored[i] = member(p.name, p.value.Raw)
		}
	}
	return string(object(restored...))
}

// spread puts the members that the carrier holds in its place. None is left, so that restoring again changes nothing.
func (r *restorer) spread(pairs []pair) (all []pair) {
	for _, p := range pairs {
		if !r.isCarrier(p) {
			all = append(all, p)
			continue
		}
		r.changed = true
		if p.value.Str == "" {
			continue
		}
		held := r.decode(p.value)
		if !held.IsObject() {
			r.err = cmp.Or(r.err, fmt.Errorf("%s must be the JSON text of an object", strings.Join(append(r.path, p.name), ".")))
			return nil
		}
		all = append(all, r.spread(pairsOf(held))...)
	}
	return all
}

func (r *restorer) isCarrier(p pair) bool {
	return p.name == r.names.carrier && (p.value.Type == gjson.String || p.value.Type == gjson.Null)
}

func (r *restorer) decode(text gjson.Result) gjson.Result {
	var held json.RawMessage
	if err := json.Unmarshal([]byte(text.Str), &held); err != nil {
		r.err = cmp.Or(r.err, fmt.Errorf("the JSON text in %s is not valid (%w)", cmp.Or(strings.Join(r.path, "."), r.names.carrier), err))
		return text
	}
	r.changed = true
	return gjson.ParseBytes(held)
}

func (s shape) mentions(name string) bool {
	inChoice := func(required []string) bool { return slices.Contains(required, name) }
	return s.index(name) >= 0 || inChoice(s.required) || slices.ContainsFunc(s.choices, inChoice)
}

func beginsAsContainer(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

func pairsOf(object gjson.Result) (pairs []pair) {
	for name, value := range object.ForEach {
		pairs = append(pairs, pair{name.Str, value})
	}
	return pairs
}
