package spec

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/text"
)

var anyPlaceholder = regexp.MustCompile(`\{\{[^{}]*\}\}`)

// CheckBindingMistakes refuses bindings that would run, but not as their author means them.
// It is for a definition that is being written: one that is published already goes on running.
func (d *Definition) CheckBindingMistakes() error {
	for i, t := range d.Tools {
		for _, name := range slices.Sorted(maps.Keys(t.Bind)) {
			b, at := t.Bind[name], join(item("tools", i)+".bind", name)
			if inputPlaceholder.Match(b.Static) {
				return wrong(at+".static", "is sent as it is written, with its braces; to fill in the input, use template")
			}
			if other := anyPlaceholder.FindString(inputPlaceholder.ReplaceAllString(b.Template, "")); other != "" {
				return wrong(at+".template", "%s would be sent with its braces; the only placeholder is {{input.NAME}}", clip(other))
			}
			if meant := t.misspelt(name); meant != "" {
				return wrong(at, "is not among the parameters, so the model would set %s; bind that, or list %s too", meant, clip(name))
			}
		}
	}
	return nil
}

// misspelt returns the unbound parameter that a bound name looks like, unless the name is a parameter itself.
func (t Tool) misspelt(name string) string {
	var parameters struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(t.Parameters, &parameters) // without a schema there are none
	if parameters.Properties[name] != nil || strings.Contains(t.URL, "{"+name+"}") {
		return ""
	}
	for _, parameter := range slices.Sorted(maps.Keys(parameters.Properties)) {
		_, bound := t.Bind[parameter]
		if !bound && text.Distance(name, parameter) <= min(len(parameter)/2, 2) {
			return parameter
		}
	}
	return ""
}
