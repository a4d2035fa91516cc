package agents

import (
	"maps"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/spec"
)

// Space is a memory space.
type Space struct {
	event.Audience
	Memories int `json:"memories"`
}

// readers lists, by space, the agents whose draft or latest version has it. A draft can be run too.
func (s *Store) readers() (map[string][]string, error) {
	entries, err := s.List()
	readers := map[string][]string{}
	for _, entry := range entries {
		for _, d := range []*spec.Definition{entry.Draft, entry.Published} {
			if d != nil && d.Memory.Space != "" && !slices.Contains(readers[d.Memory.Space], entry.Name) {
				readers[d.Memory.Space] = append(readers[d.Memory.Space], entry.Name)
			}
		}
	}
	return readers, err
}

// Readers are the agents that read a space.
func (s *Store) Readers(space string) ([]string, error) {
	readers, err := s.readers()
	return append([]string{}, readers[space]...), err
}

// Spaces lists, by name, the spaces that an agent has or that hold memories.
func (s *Store) Spaces(counts map[string]int) ([]Space, error) {
	readers, err := s.readers()
	for space := range counts {
		readers[space] = append([]string{}, readers[space]...)
	}
	spaces := []Space{}
	for _, name := range slices.Sorted(maps.Keys(readers)) {
		spaces = append(spaces, Space{event.Audience{Space: name, Readers: readers[name]}, counts[name]})
	}
	return spaces, err
}
