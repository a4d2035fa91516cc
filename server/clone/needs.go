package clone

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/agents"
)

const werkbank = "github.com/werkbank/werkbank"

// needs is all that the templates see. It has no place for a secret's value.
type needs struct {
	Name, Werkbank, Release string
	Prices                  harness.Prices            // the default model's
	Models                  map[string]harness.Prices // the others
	Secrets                 map[string][]string       // their hosts
	Programs                map[string][]string       // the names of their variables
	HasSkills               bool
}

var secretReference = regexp.MustCompile(`\{\{\s*secret\.([^\s{}]+)\s*\}\}`)

func (s source) needs() (needs, error) {
	n := needs{
		Name: s.Name, Werkbank: werkbank, Release: release(), Prices: s.Prices[agents.DefaultModel],
		HasSkills: len(s.Definition.Skills) > 0,
		Models:    map[string]harness.Prices{}, Secrets: map[string][]string{}, Programs: map[string][]string{},
	}
	n.Models[s.Definition.Model] = s.Prices[s.Definition.Model]
	for _, subagent := range s.Definition.Subagents {
		n.Models[subagent.Model] = s.Prices[subagent.Model]
	}
	delete(n.Models, "")
	delete(n.Models, agents.DefaultModel)

	const advice = "Name the server's configuration file with --config."
	for _, tool := range s.Definition.Tools {
		for _, header := range tool.Headers {
			for _, reference := range secretReference.FindAllStringSubmatch(header, -1) {
				secret, ok := s.Secrets[reference[1]]
				if !ok {
					return n, missing("secret", reference[1], advice)
				}
				n.Secrets[reference[1]] = secret.Hosts
			}
		}
		if program, ok := s.Programs[tool.Server]; ok {
			n.Programs[tool.Server] = slices.Sorted(maps.Keys(program.Env))
		} else if tool.Server != "" {
			return n, missing("program", tool.Server, advice)
		}
	}
	return n, nil
}

func missing(kind, name, advice string) error {
	return fault.New(fault.Conflict, "The agent uses the %s %q, which is not set up. %s", kind, name, advice)
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9]`)

// variable is the environment's name for a thing, such as SECRET_ERP_TOKEN.
func variable(kind, name string) string {
	return kind + "_" + notInVariable.ReplaceAllString(strings.ToUpper(name), "_")
}
