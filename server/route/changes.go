package route

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Changes words the Detail of a request from two states of what it has edited: "role: member → administrator; quota.tokens: none → 1000".
// Fields have their names in JSON. The states must hold neither content nor a secret.
func Changes(r *http.Request, before, after any) {
	was, is := fieldsOf(before), fieldsOf(after)
	var changes []string
	for _, name := range differing(was, is) {
		changes = append(changes, name+": "+cmp.Or(was[name], "none")+" → "+cmp.Or(is[name], "none"))
	}
	Detail(r, cmp.Or(strings.Join(changes, "; "), unchanged))
}

// ChangedParts is Changes for what may hold content. It only names the outermost fields that differ.
func ChangedParts(r *http.Request, before, after any) {
	var parts []string
	for _, name := range differing(fieldsOf(before), fieldsOf(after)) {
		part, _, _ := strings.Cut(name, ".")
		parts = append(parts, part)
	}
	Detail(r, cmp.Or(strings.Join(slices.Compact(parts), ", "), unchanged))
}

const unchanged = "no change"

func differing(was, is map[string]string) []string {
	all := maps.Clone(was)
	maps.Copy(all, is)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return was[name] == is[name] })
}

// fieldsOf has the values of a struct by their dotted names.
func fieldsOf(state any) map[string]string {
	raw, _ := json.Marshal(state) // it is what the API answers with
	fields := map[string]string{}
	flatten(fields, "", raw)
	return fields
}

func flatten(fields map[string]string, name string, raw json.RawMessage) {
	var (
		object map[string]json.RawMessage
		text   string
		texts  []string
	)
	switch {
	case json.Unmarshal(raw, &object) == nil: // null too
		for key, value := range object {
			flatten(fields, strings.TrimPrefix(name+"."+key, "."), value)
		}
	case json.Unmarshal(raw, &text) == nil:
		fields[name] = text
	case json.Unmarshal(raw, &texts) == nil:
		fields[name] = strings.Join(texts, ", ")
	default:
		fields[name] = string(bytes.TrimSpace(raw))
	}
}
