package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These keep a check's time in proportion to the text.
const (
	maxWords      = 1000
	maxWordLength = 200
	maxRegex      = 2000
)

// CheckGuardrails is the part of Check that needs no more than the guardrails.
func CheckGuardrails(guardrails []Guardrail) error {
	taken := map[string]bool{}
	for i, g := range guardrails {
		field := item("guardrails", i)
		err := cmp.Or(
			oneOf(field+".scope", g.Scope, AgentScope, ModelScope, ToolScope),
			oneOf(field+".stage", cmp.Or(g.Stage, Input), Input, Output),
			checkNames(field+".tools", g.Tools),
			g.Rule.check(field+".rule"),
			oneOf(field+".action", g.Action, Log, Filter, Escalate, Block),
		)
		switch {
		case err != nil:
			return err
		case len(g.Tools) > 0 && g.Scope != ToolScope:
			return wrong(field+".tools", "is only for the scope tool; remove it or change the scope")
		case g.Name != "" && taken[g.Name]:
			return wrong(field+".name", "another guardrail is named %q; choose another name", clip(g.Name))
		}
		taken[g.Name] = true
	}
	return nil
}

func (r Rule) check(field string) error {
	kinds := count(len(r.Words) > 0, r.Regex != "", r.Number != nil, r.Boolean != nil, len(r.PII) > 0, strings.TrimSpace(r.Judge) != "")
	isJSONPath := strings.ContainsAny(r.Field, "[]*") || strings.HasPrefix(r.Field, "$.")
	switch {
	case kinds != 1:
		return wrong(field, "give exactly one of words, regex, number, boolean, pii and judge")
	case r.Field == "" && (r.Number != nil || r.Boolean != nil):
		return wrong(field+".field", "is missing; name the value to look at, such as order.amount")
	case r.Field != "" && slices.Contains(strings.Split(r.Field, "."), ""), isJSONPath:
		return wrong(field+".field", "write names with dots between them, such as order.amount; items.price means the price of every item")
	case r.Number != nil && r.Number.Min == nil && r.Number.Max == nil:
		return wrong(field+".number", "give min, max or both: the numbers that are allowed")
	case r.Number != nil && r.Number.Min != nil && r.Number.Max != nil && *r.Number.Min > *r.Number.Max:
		return wrong(field+".number.min", "is above max, so no number would be allowed; swap them")
	case len(r.Words) > maxWords:
		return wrong(field+".words", "has more than the limit of %d entries; spread them over several guardrails", maxWords)
	case len(r.Regex) > maxRegex:
		return wrong(field+".regex", "is longer than the limit of %d bytes; spread it over several guardrails", maxRegex)
	}
	for i, word := range r.Words {
		visible := func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) }
		if !strings.ContainsFunc(word, visible) || utf8.RuneCountInString(word) > maxWordLength {
			return wrong(item(field+".words", i), "must be a word or phrase of 1 to %d characters", maxWordLength)
		}
	}
	for i, kind := range r.PII {
		if err := oneOf(item(field+".pii", i), kind, "email", "phone", "iban", "card"); err != nil {
			return err
		}
	}
	return checkRegex(field+".regex", r.Regex)
}

func checkRegex(field, expression string) error {
	switch compiled, err := regexp.Compile(expression); {
	case err != nil:
		return wrong(field, "%v; use RE2 syntax, which has no look-around or back-references", err)
	case strings.Contains(expression, "\b"):
		return wrong(field, `has a backspace, which is what \b means in double quotes; write \\b`)
	case expression != "" && compiled.MatchString(""):
		return wrong(field, "matches the empty text; make it need at least one character, as with + in place of *")
	}
	return nil
}
