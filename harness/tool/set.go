package tool

import (
	"slices"
	"strings"
	"sync"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/model"
	"github.com/werkbank/werkbank/harness/text"
)

// Set is the tools of an agent, in a fixed order, so that requests share their prefix.
type Set struct {
	tools []*Tool
	// Offers returns the tools as the model is told of them.
	Offers func() []*model.Tool
}

// NewSet makes a Set. The model finds rare tools on demand, and outside tools too if they would fill a request.
func NewSet(tools ...*Tool) *Set {
	s, offered := &Set{tools: tools}, tools
	if hidden := deferred(tools); len(hidden) > 0 {
		finder := newFinder(hidden)
		s.tools = append(slices.Clip(tools), finder)
		offered = slices.DeleteFunc(slices.Clone(tools), func(t *Tool) bool { return slices.Contains(hidden, t) })
		offered = append(offered, finder, useTool)
	}
	s.Offers = sync.OnceValue(func() []*model.Tool {
		offers := make([]*model.Tool, len(offered))
		for i, t := range offered {
			offers[i] = t.offer()
		}
		return offers
	})
	return s
}

// Without returns the Set of the tools that drop does not pick.
func (s *Set) Without(drop func(*Tool) bool) *Set {
	return NewSet(slices.DeleteFunc(slices.Clone(s.tools), func(t *Tool) bool { return t.Name == finderName || drop(t) })...)
}

// With returns the Set that a tool's own calls are made in, which is never offered.
func (s *Set) With(helpers []*Tool) *Set {
	if len(helpers) == 0 {
		return s
	}
	return &Set{tools: slices.Concat(helpers, s.tools)}
}

// Names lists the tools.
func (s *Set) Names() []string {
	names := make([]string, len(s.tools))
	for i, t := range s.tools {
		names[i] = t.Name
	}
	return names
}

// Find returns the tool of that name, or an error that names the nearest one.
func (s *Set) Find(name string) (*Tool, error) {
	for _, t := range s.tools {
		if t.Name == name {
			return t, nil
		}
	}
	names := s.Names()
	switch {
	case name == useTool.Name && slices.Contains(names, finderName): // Unwrap has not taken it
		return nil, fault.New(fault.Invalid, `use_tool takes {"name": "…", "arguments": {…}}, as valid JSON.`)
	case len(names) == 0:
		return nil, fault.New(fault.NotFound, "You have no tools. Answer from what you were told.")
	}
	return nil, fault.New(fault.NotFound, "There is no tool %.80q; the nearest name is %s. The tools are: %s.",
		name, text.Nearest(name, names), strings.Join(text.Within(names, 500), ", "))
}
