// Package guard owns the rules of guardrails: whether a text trips one, and what a filter leaves of it.
// Where in a run they are checked is the loop's matter. docs/guardrails.md describes each rule.
package guard

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/werkbank/werkbank/harness/spec"
)

// Point is a place in a run where text passes. Group is the name of the tool's OpenAPI or MCP entry.
type Point struct{ Scope, Stage, Tool, Group string }

// Judge asks a model.
type Judge func(ctx context.Context, system, message string) (reply string, err error)

// Verdict is what the guardrails make of a text.
type Verdict struct {
	Text     string // after filters; "" if blocked
	Action   string // "", or the strongest among the findings
	Findings []Finding
}

// Finding is one guardrail that tripped or could not run.
type Finding struct {
	Guardrail string // its name, or its place such as guardrails[2]
	Action    string
	Reason    string // never quotes the text, or a judge's words about it
}

// Set is an agent's guardrails. It is safe for concurrent use. A nil Set watches nothing.
type Set struct{ guardrails []guardrail }

type guardrail struct {
	spec.Guardrail
	rule rule
}

// A rule gives a reason if the text trips it, and then the text as a filter leaves it.
// Its error says why it could not run, and is shown to people, so it quotes nothing either.
type rule func(ctx context.Context, text string, judge Judge) (filtered, reason string, err error)

// Compile prepares guardrails, or says which field is wrong.
func Compile(guardrails []spec.Guardrail) (*Set, error) {
	if err := spec.CheckGuardrails(guardrails); err != nil {
		return nil, err
	}
	set := new(Set)
	for i, g := range guardrails {
		g.Name = cmp.Or(g.Name, fmt.Sprintf("guardrails[%d]", i))
		set.guardrails = append(set.guardrails, guardrail{g, ruleOf(g)})
	}
	return set, nil
}

func ruleOf(g spec.Guardrail) rule {
	switch r := g.Rule; {
	case len(r.Words) > 0:
		return searching(r.Field, words(r.Words))
	case r.Regex != "":
		return searching(r.Field, regex(r.Regex, g.Action == spec.Filter))
	case len(r.PII) > 0:
		return searching(r.Field, personal(r.PII))
	case r.Number != nil:
		return number(r.Field, *r.Number)
	case r.Boolean != nil:
		return boolean(r.Field, *r.Boolean)
	default:
		return judged(r.Field, r.Judge)
	}
}

func (g guardrail) watches(points []Point) bool {
	return slices.ContainsFunc(points, func(p Point) bool {
		return g.Scope == p.Scope && (g.Stage == "" || g.Stage == p.Stage) &&
			(len(g.Tools) == 0 || slices.Contains(g.Tools, p.Tool) || slices.Contains(g.Tools, p.Group))
	})
}

// Watches reports whether any guardrail watches any of the points.
func (s *Set) Watches(points ...Point) bool {
	return s != nil && slices.ContainsFunc(s.guardrails, func(g guardrail) bool { return g.watches(points) })
}

var byStrength = []string{spec.Log, spec.Filter, spec.Escalate, spec.Block}

// Check runs each guardrail that watches any of the points, once and in order, on what earlier filters left.
// It stops at a block, so that blocked text goes to no judge. A guardrail that cannot run blocks.
func (s *Set) Check(ctx context.Context, text string, judge Judge, points ...Point) Verdict {
	verdict := Verdict{Text: text}
	if s == nil {
		return verdict
	}
	for _, g := range s.guardrails {
		if !g.watches(points) {
			continue
		}
		filtered, reason, err := g.rule(ctx, verdict.Text, judge)
		action := g.Action
		if err != nil {
			action, reason = spec.Block, "it could not be checked: "+err.Error()
		} else if reason == "" {
			continue
		}
		verdict.Findings = append(verdict.Findings, Finding{g.Name, action, reason})
		if slices.Index(byStrength, action) > slices.Index(byStrength, verdict.Action) {
			verdict.Action = action
		}
		switch action {
		case spec.Filter:
			verdict.Text = filtered
		case spec.Block:
			verdict.Text = ""
			return verdict
		}
	}
	return verdict
}

func mark(kind string) string { return "[removed: " + kind + "]" }
