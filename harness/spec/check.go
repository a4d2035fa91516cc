package spec

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/schema"
)

// Check returns the first mistake in the definition, as an error that begins with the field.
// What depends on the names of the built-in tools is left to CheckToolNames.
func (d *Definition) Check() error {
	return cmp.Or(
		oneOf("harness", cmp.Or(d.Harness, Advanced), Advanced, Standard),
		oneOf("keep_workspace", cmp.Or(d.KeepWorkspace, "always"), "on_suspend", "always"),
		checkObjectSchema("input", d.Input),
		checkSchema("output", d.Output),
		d.checkTemplate("prompt", d.Prompt),
		notNegative("limits.model_calls", float64(d.Limits.ModelCalls)),
		notNegative("limits.tokens", float64(d.Limits.Tokens)),
		notNegative("limits.cost", d.Limits.Cost),
		checkDuration("limits.minutes", d.Limits.Minutes, 365*24*60),
		checkNames("builtin_tools", d.BuiltinTools),
		d.checkTools(),
		CheckGuardrails(d.Guardrails),
		d.checkSubagents(),
		checkNames("skills", d.Skills),
		checkNames("libraries", d.Libraries),
		d.checkSecrets(),
		d.Memory.Check(),
	)
}

var spaceName = regexp.MustCompile(`^([a-z0-9][a-z0-9_-]{0,63})?$`)

// Check says whether the space's name is one. It may be empty.
func (m Memory) Check() error {
	if !spaceName.MatchString(m.Space) {
		return wrong("memory.space", "%q cannot name a space; use up to 64 of a-z, 0-9, - and _", clip(m.Space))
	}
	return nil
}

// HasHumanInTheLoop reports whether the agent has an escalation tool or a guardrail that escalates.
func (d *Definition) HasHumanInTheLoop() bool {
	return slices.ContainsFunc(d.Tools, func(t Tool) bool { return t.Type == Escalation }) ||
		slices.ContainsFunc(d.Guardrails, func(g Guardrail) bool { return g.Action == Escalate })
}

func (d *Definition) checkSubagents() error {
	taken := map[string]bool{}
	for i, s := range d.Subagents {
		field := item("subagents", i)
		err := cmp.Or(checkName(field+".name", s.Name), d.checkTemplate(field+".prompt", s.Prompt), checkNames(field+".tools", s.Tools))
		if err != nil {
			return err
		}
		if taken[s.Name] {
			return wrong(field+".name", "another sub-agent is named %s; choose another name", s.Name)
		}
		taken[s.Name] = true
		if strings.TrimSpace(s.Description) == "" {
			return wrong(field+".description", "is missing; say what this sub-agent is for, so that the model can choose it")
		}
	}
	return nil
}

var (
	secretPlaceholder = regexp.MustCompile(`\{\{\s*secrets?\.`)
	inHeaders         = regexp.MustCompile(`^/tools/\d+/headers/`)
)

func (d *Definition) checkSecrets() error {
	document, err := json.Marshal(d)
	if err != nil {
		return wrong("", "cannot be written as JSON: %v", err)
	}
	tokens := tokensOf(document)
	for token, err := tokens.ReadToken(); err == nil; token, err = tokens.ReadToken() {
		if !secretPlaceholder.MatchString(token.String()) {
			continue
		}
		if at := tokens.StackPointer(); !inHeaders.MatchString(string(at)) {
			return wrong(fieldAt(at), "{{secret.NAME}} is allowed only in a tool's headers, where no model or log sees it")
		}
	}
	return nil
}

func checkSchema(field string, raw json.RawMessage) error {
	if len(raw) == 0 {
		return nil
	}
	if _, err := schema.Compile(raw); err != nil {
		return wrong(field, "is not a valid, self-contained JSON Schema such as {type: object}: %v", err)
	}
	return nil
}

func checkObjectSchema(field string, raw json.RawMessage) error {
	if err := checkSchema(field, raw); err != nil || len(raw) == 0 {
		return err
	}
	var top struct{ Type *string }
	if json.Unmarshal(raw, &top) != nil || top.Type != nil && *top.Type != "object" {
		return wrong(field+".type", "must be object; list the values under properties")
	}
	return nil
}

var validName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)

func checkName(field, name string) error {
	if !validName.MatchString(name) {
		return wrong(field, "%q is not a valid name; use 1 to 64 letters (a to z), digits, _ and -, and begin with a letter", clip(name))
	}
	return nil
}

func checkNames(field string, names []string) error {
	seen := map[string]bool{}
	for i, name := range names {
		if strings.TrimSpace(name) == "" {
			return wrong(item(field, i), "is empty; give a name or remove it")
		}
		if seen[name] {
			return wrong(item(field, i), "%q is listed twice; keep one", clip(name))
		}
		seen[name] = true
	}
	return nil
}

func oneOf(field, value string, allowed ...string) error {
	switch {
	case slices.Contains(allowed, value):
		return nil
	case value == "":
		return wrong(field, "is missing; use one of %s", strings.Join(allowed, ", "))
	}
	return wrong(field, "%q is not known; use one of %s", clip(value), strings.Join(allowed, ", "))
}

func notNegative(field string, value float64) error {
	if value < 0 {
		return wrong(field, "must not be negative; give a number above 0 or leave it out")
	}
	return nil
}

// checkDuration has an upper bound because a huge time.Duration wraps round to one that has already passed.
func checkDuration(field string, value float64, most int) error {
	if value > float64(most) {
		return wrong(field, "must be at most %d", most)
	}
	return notNegative(field, value)
}

func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
