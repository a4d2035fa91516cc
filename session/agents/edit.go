package agents

import (
	"cmp"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
)

// SaveDraft checks a definition and makes it the agent's draft. It creates the agent if there is none.
func (s *Store) SaveDraft(name string, definition *spec.Definition) (Entry, error) {
	if err := checkName(name); err != nil {
		return Entry{}, err
	}
	if err := s.editable(name); err != nil {
		return Entry{}, err
	}
	if err := s.check(definition); err != nil {
		return Entry{}, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	saved, err := s.readRecord(name)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return Entry{}, err
	}
	saved.Draft = definition
	if err := s.writeRecord(name, saved); err != nil {
		return Entry{}, err
	}
	return s.entry(name, saved)
}

// Publish makes the draft the next version, unless it is the latest one already.
func (s *Store) Publish(name, actor string) (Entry, error) {
	if err := s.editable(name); err != nil {
		return Entry{}, err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	saved, err := s.readRecord(name)
	if err != nil {
		return Entry{}, err
	}
	entry, err := s.entry(name, saved)
	if err != nil {
		return Entry{}, err
	}
	// The server's settings may have changed since the draft was saved.
	if err := s.checkPublishable(entry.Draft); err != nil {
		return Entry{}, err
	}
	if !entry.Changed {
		return entry, nil
	}
	revision, err := s.keep(entry.Draft)
	if err != nil {
		return Entry{}, err
	}
	next := Version{entry.Version + 1, revision, time.Now().UTC().Truncate(time.Second), actor}
	saved.Versions = append(saved.Versions, next)
	if err := s.writeRecord(name, saved); err != nil {
		return Entry{}, err
	}
	return s.entry(name, saved)
}

// Delete removes an agent. Its revisions stay, so that runs under way can finish.
func (s *Store) Delete(name string) error {
	if err := s.editable(name); err != nil {
		return err
	}
	if !validName.MatchString(name) {
		return noSuchAgent(fault.NotFound, name)
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	old, err := s.config.Saved.Read(recordPath(name))
	if old == nil {
		return cmp.Or(err, noSuchAgent(fault.NotFound, name))
	}
	return s.config.Saved.Swap(recordPath(name), old, nil)
}

func (s *Store) editable(name string) error {
	switch s.fixed[name].Source {
	case BuiltIn:
		return fault.New(fault.Conflict, "The agent %s is built in and cannot be changed. Save a copy under another name.", name)
	case File:
		return fault.New(fault.Conflict,
			"The agent %s comes from a file. Change the file and restart the server, or save a copy under another name.", name)
	}
	return nil
}

func (s *Store) check(definition *spec.Definition) error {
	if err := cmp.Or(definition.Check(), definition.CheckBindingMistakes()); err != nil {
		return err
	}
	return s.agent(definition).Check()
}

func (s *Store) checkPublishable(definition *spec.Definition) error {
	if err := s.check(definition); err != nil {
		return err
	}
	if s.config.RequireHuman && !definition.HasHumanInTheLoop() {
		return fault.New(fault.Conflict, "This server publishes only agents that can escalate to a person. "+
			"Add a tool of type escalation, or a guardrail whose action is escalate.")
	}
	return nil
}
