package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/schema"
	"github.com/werkbank/werkbank/harness/text"
)

const (
	finderName = "find_tools"
	// maxOffered is the bytes of outside tools that a request still carries.
	maxOffered = 6000
	maxFound   = 5
)

func (t *Tool) deferrable() bool { return t.outside != nil && !t.Waits }

// OnDemand lists the tools with which a model reaches those that are not offered to it.
var OnDemand = []*Tool{newFinder(nil), useTool}

// deferred returns the tools whose schemas stay out of requests: the rare ones, and the outside ones if they are too large together.
func deferred(tools []*Tool) []*Tool {
	size := 0
	for _, t := range tools {
		if t.deferrable() {
			size += 60 + len(t.Name) + len(t.description) + len(t.outside.Schema)
		}
	}
	return slices.DeleteFunc(slices.Clone(tools), func(t *Tool) bool {
		return !t.rare && (!t.deferrable() || size <= maxOffered)
	})
}

type findInput struct {
	Query string `json:"query" jsonschema_description:"Words for what you want to do, or a tool's name"`
}

// newFinder gives schemas as a result, which leaves the request's tools, and so the provider's cache, as they are.
func newFinder(tools []*Tool) *Tool {
	return New(Spec[findInput]{
		Name: finderName, Reserved: true, Repeatable: true,
		Description: finderDescription(tools),
		Run: func(_ context.Context, env *Env, in findInput) (Result, error) {
			return Result{Text: describe(rank(tools, in.Query), tools, env.Budget)}, nil
		},
	})
}

// finderDescription names outside tools by their groups, and gives each rare tool a line.
func finderDescription(tools []*Tool) string {
	var groups, lines []string
	for _, t := range tools {
		if t.rare {
			sentence, _, _ := strings.Cut(t.description, ". ")
			lines = append(lines, "\n"+t.Name+": "+sentence)
		} else {
			groups = append(groups, t.Group)
		}
	}
	var named string
	if len(groups) > 0 {
		named = " (" + strings.Join(text.Within(slices.Compact(groups), 400), ", ") + ")"
	}
	return fmt.Sprintf("Search %d more tools%s and get their schemas. Call one with use_tool.%s",
		len(tools), named, strings.Join(lines, ""))
}

// rank weighs a word by how few tools have it.
func rank(tools []*Tool, query string) []*Tool {
	scores := map[*Tool]float64{}
	parts := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(query), parts) {
		word = cmp.Or(strings.TrimSuffix(word, "s"), word)
		weights := map[*Tool]float64{}
		for _, t := range tools {
			if strings.Contains(strings.ToLower(t.Name), word) {
				weights[t] = 2
			} else if strings.Contains(strings.ToLower(t.description), word) {
				weights[t] = 1
			}
		}
		for t, weight := range weights {
			scores[t] += weight / float64(len(weights))
		}
	}
	found := slices.DeleteFunc(slices.Clone(tools), func(t *Tool) bool {
		if t.Name == strings.TrimSpace(query) {
			scores[t] += 1000
		}
		return scores[t] == 0
	})
	slices.SortStableFunc(found, func(a, b *Tool) int { return cmp.Compare(scores[b], scores[a]) })
	return found
}

func describe(found, all []*Tool, budget int) string {
	var out strings.Builder
	rest, label := all, "No tool matches. There are: "
	for i, t := range found {
		entry := fmt.Sprintf("%s: %s\n%s\n\n", t.Name, t.description, t.Schema())
		if i == maxFound || i > 0 && out.Len()+len(entry) > budget/2 {
			break
		}
		out.WriteString(entry)
		rest, label = found[i+1:], "Also matching: "
	}
	if len(rest) > 0 {
		out.WriteString(label + strings.Join(text.Within((&Set{tools: rest}).Names(), min(budget/4, 3000)), ", "))
	}
	return strings.TrimSpace(out.String())
}

type useInput struct {
	Name      string        `json:"name"`
	Arguments schema.Object `json:"arguments"`
}

// useTool is only ever offered: Unwrap turns its calls into those that they stand for.
var useTool = New(Spec[useInput]{Name: "use_tool", Reserved: true, Description: "Call a tool that find_tools has shown."})

// Unwrap returns the call that a call of use_tool stands for, and a function that wraps other arguments the same way.
// Any other call comes back as it is.
func Unwrap(call event.Call) (inner event.Call, wrap func(arguments string) string) {
	unwrapped := func(arguments string) string { return arguments }
	if call.Name != useTool.Name {
		return call, unwrapped
	}
	var in useInput
	strict := json.NewDecoder(strings.NewReader(call.Arguments))
	strict.DisallowUnknownFields()
	if strict.Decode(&in) != nil || !json.Valid([]byte(call.Arguments)) || in.Name == "" {
		return call, unwrapped
	}
	// The arguments are offered as JSON text. If that is broken, the tool that is meant reports it.
	arguments := string(in.Arguments.RawMessage)
	_ = json.Unmarshal(in.Arguments.RawMessage, &arguments) // an object stays as it is
	call.Name, call.Arguments = in.Name, cmp.Or(arguments, "{}")
	return call, func(arguments string) string {
		name, _ := json.Marshal(in.Name) // a string always encodes
		if !json.Valid([]byte(arguments)) {
			quoted, _ := json.Marshal(arguments)
			arguments = string(quoted)
		}
		return fmt.Sprintf(`{"name":%s,"arguments":%s}`, name, arguments)
	}
}
