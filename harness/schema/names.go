package schema

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const maxName = 64

var (
	// portableName is Gemini's rule for a property's name, which is stricter than Anthropic's.
	portableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,63}$`)
	notInName    = regexp.MustCompile(`[^A-Za-z0-9_]+`)
)

// names gives an alias to each property name of a schema that a provider would refuse.
// No alias is a name anywhere in the schema, so a call may use either.
type names struct {
	aliases   map[string]string // by original
	originals map[string]string // by alias
	// carrier is the property whose JSON text holds what an object cannot list.
	carrier string
}

func newNames(root gjson.Result) names {
	taken := map[string]bool{}
	collectNames(root, taken)
	n := names{aliases: map[string]string{}, originals: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(taken)) {
		if !portableName.MatchString(name) {
			alias := claim(simplify(name), taken)
			n.aliases[name], n.originals[alias] = alias, name
		}
	}
	n.carrier = claim("as_json", taken)
	return n
}

func (n names) offered(name string) string { return cmp.Or(n.aliases[name], name) }

// obscures reports whether the alias has lost more of the name than its punctuation.
func (n names) obscures(name string) bool {
	letters := func(s string) string { return punctuation.ReplaceAllString(s, "") }
	return letters(n.offered(name)) != letters(name)
}

var punctuation = regexp.MustCompile(`[[:punct:] ]+`)

func collectNames(part gjson.Result, found map[string]bool) {
	if part.Type != gjson.JSON {
		return
	}
	for keyword, value := range part.ForEach {
		if keyword.Str == "properties" && value.IsObject() {
			for name := range value.Map() {
				found[name] = true
			}
		} else if keyword.Str == "required" {
			for _, name := range value.Array() {
				found[name.Str] = true
			}
		}
		collectNames(value, found)
	}
}

func simplify(name string) string {
	simple := cmp.Or(strings.Trim(notInName.ReplaceAllString(name, "_"), "_"), "field")
	if simple[0] >= '0' && simple[0] <= '9' {
		simple = "_" + simple
	}
	return simple[:min(len(simple), maxName)]
}

// claim takes the name, or if that is taken, one with a number at its end.
func claim(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[free]; n++ {
		suffix := fmt.Sprint("_", n)
		free = name[:min(len(name), maxName-len(suffix))] + suffix
	}
	taken[free] = true
	return free
}
