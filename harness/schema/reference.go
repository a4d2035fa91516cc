package schema

import (
	"net/url"
	"slices"
	"strings"

	"github.com/go-openapi/jsonpointer"
)

// pointerOf reads a reference such as #/$defs/part. It is not ok if it leads to another document.
func pointerOf(reference string) (pointer jsonpointer.Pointer, ok bool) {
	unescaped, _ := url.PathUnescape(reference) // a broken one is empty, and so not local
	path, local := strings.CutPrefix(unescaped, "#")
	pointer, err := jsonpointer.New(path)
	return pointer, local && err == nil
}

// LookUp returns what a reference means within a decoded document, or nil. It leads to no other document.
func LookUp(root any, reference string) any {
	pointer, ok := pointerOf(reference)
	if !ok {
		return nil
	}
	target, _, _ := pointer.Get(root) // nil if there is none
	return target
}

// Expand returns decoded schemas with those that apply to the same value: through references within root,
// and under keywords such as allOf or then.
func Expand(root any, schemas []any, keywords ...string) (all []map[string]any) {
	followed := map[string]bool{}
	for pending := slices.Clone(schemas); len(pending) > 0; pending = pending[1:] {
		s, ok := pending[0].(map[string]any)
		if !ok {
			continue
		}
		all = append(all, s)
		if reference, ok := s["$ref"].(string); ok && !followed[reference] {
			followed[reference] = true
			pending = append(pending, LookUp(root, reference))
		}
		for _, keyword := range keywords {
			if list, ok := s[keyword].([]any); ok {
				pending = append(pending, list...)
			} else {
				pending = append(pending, s[keyword])
			}
		}
	}
	return all
}
