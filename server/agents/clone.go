package agents

import (
	"cmp"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/clone"
)

// Clone returns a Go module that runs the agent's latest version, or its draft if it has none.
func (s *Store) Clone(name string) (clone.Module, error) {
	if name == tour {
		return nil, fault.New(fault.Conflict, "The tour is a script, and cannot be cloned. Clone the agent advanced instead.")
	}
	entry, err := s.Get(name)
	if err != nil {
		return nil, err
	}
	return clone.New(clone.Source{
		Name: name, Definition: cmp.Or(entry.Published, entry.Draft),
		Prices: s.config.Prices(), Secrets: s.config.Secrets, Programs: s.config.Programs, Skills: s.config.Skills,
	})
}
