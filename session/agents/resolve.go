package agents

import (
	"maps"
	"slices"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/harness/spec"
)

// DefaultModel names the model that works unless an agent or a conversation names another.
const DefaultModel = "default"

// Resolve returns what a run works with: the revision that it began with, or else the draft or the latest version.
// That revision is on disk by then, so the run finds it again whatever becomes of the agent.
func (s *Store) Resolve(ref loop.AgentRef) (*harness.Agent, error) {
	if ref.Name == Tour {
		return harness.Tour().Agent, nil
	}
	entry, err := s.Get(ref.Name)
	if ref.Revision != "" {
		return s.resume(entry, ref) // without the entry, only the version's number is unknown
	}
	if fault.Is(err, fault.NotFound) {
		return nil, noSuchAgent(fault.Invalid, ref.Name)
	} else if err != nil {
		return nil, err
	}
	definition, version := entry.Published, entry.Version
	if ref.Draft {
		definition, version = entry.Draft, 0
	} else if definition == nil {
		return nil, fault.New(fault.Conflict, `The agent %s is not published. Publish it, or try its draft with "draft": true.`, ref.Name)
	}
	agent := s.agent(definition)
	agent.Version = version
	s.writing.Lock()
	defer s.writing.Unlock()
	if agent.Revision, err = s.keep(definition); err != nil {
		return nil, err
	}
	return agent, nil
}

func (s *Store) resume(entry Entry, ref loop.AgentRef) (*harness.Agent, error) {
	definition, err := s.readRevision(ref.Revision)
	if err != nil {
		return nil, err
	}
	agent := s.agent(definition)
	agent.Revision = ref.Revision
	for _, version := range entry.Versions {
		if version.Revision == ref.Revision && !ref.Draft {
			agent.Version = version.Version
		}
	}
	return agent, nil
}

func (s *Store) agent(definition *spec.Definition) *harness.Agent {
	agent := &harness.Agent{
		Definition: definition, Models: s.models(), Connections: s.connections, Skills: s.config.Skills,
		Limits: s.config.Limits, Titles: true, Factor: s.config.AdvancedFactor,
	}
	if definition.Harness == standard {
		agent.Limits.ModelCalls = 0 // the server's number is for advanced agents; this harness has its own
		agent.Factor = s.config.StandardFactor
	}
	if space := definition.Memory.Space; space != "" {
		agent.MemoryReaders, _ = s.Readers(space) // List has logged what it could not read
	}
	return agent
}

// models are by name, DefaultModel too if that is set up.
func (s *Store) models() map[string]*harness.Model {
	if s.config.Models == nil {
		return nil
	}
	return s.config.Models()
}

// Choices are the names that a definition may use. None of them is secret.
type Choices struct {
	Models       []string `json:"models"` // DefaultModel first
	Skills       []string `json:"skills"`
	Secrets      []string `json:"secrets"`
	Programs     []string `json:"programs"`
	RequireHuman bool     `json:"require_human"`
}

// Choices returns what this server offers to its agents.
func (s *Store) Choices() Choices {
	skills := []string{}
	for _, skill := range s.config.Skills {
		skills = append(skills, skill.Name)
	}
	named := s.models()
	delete(named, DefaultModel)
	return Choices{
		Models: append([]string{DefaultModel}, names(named)...), Skills: skills,
		Secrets: names(s.config.Secrets), Programs: names(s.config.Programs), RequireHuman: s.config.RequireHuman,
	}
}

// names is never nil, so that it encodes as a list.
func names[V any](named map[string]V) []string {
	return append([]string{}, slices.Sorted(maps.Keys(named))...)
}
