package schema

import (
	"net/url"
	"strconv"
	"strings"
)

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// pointerSteps splits a reference such as #/$defs/part. It is not ok if it leads to another document.
func pointerSteps(reference string) (steps []string, ok bool) {
	pointer, err := url.PathUnescape(reference)
	steps = strings.Split(pointer, "/")
	for i, step := range steps {
		steps[i] = pointerEscapes.Replace(step)
	}
	return steps[1:], err == nil && steps[0] == "#"
}

// LookUp returns what a reference means within a decoded document, or nil. It leads to no other document.
func LookUp(root map[string]any, reference string) any {
	steps, ok := pointerSteps(reference)
	if !ok {
		return nil
	}
	var at any = root
	for _, step := range steps {
		items, _ := at.([]any)
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(items) {
			at = items[index]
			continue
		}
		members, _ := at.(map[string]any)
		at = members[step]
	}
	return at
}
