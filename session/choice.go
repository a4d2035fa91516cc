package session

import (
	"slices"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

const maxModelName = 64

// Choose holds from the next run on. Whether there is such a model is found out when a message needs it.
func (c *Conversation) Choose(choice Choice) error {
	if err := checkChoice(choice.over(event.ModelChosen{})); err != nil {
		return err
	}
	if choice.Libraries != nil {
		names, err := c.CheckLibraries(*choice.Libraries)
		if err != nil {
			return err
		}
		choice.Libraries = &names
	}
	return c.write(change{Choose: &choice})
}

func checkChoice(chosen event.ModelChosen) error {
	if len(chosen.Model) > maxModelName {
		return fault.New(fault.Invalid, "A model's name has at most %d characters.", maxModelName)
	}
	return harness.CheckEffort(chosen.Effort)
}

// CheckLibraries returns the names as the libraries have them. The conversation may keep one that the actor can no longer read.
func (c *Conversation) CheckLibraries(names []string) ([]string, error) {
	present, err := c.Summary()
	if err != nil {
		return nil, err
	}
	return c.store.checkLibraries(c.actor, names, present.Libraries)
}

const maxLibraries = 50

func (s *Store) checkLibraries(actor string, names, kept []string) ([]string, error) {
	if len(names) > maxLibraries {
		return nil, fault.New(fault.Invalid, "A conversation works with at most %d libraries.", maxLibraries)
	}
	checked := []string{}
	for _, name := range names {
		library, err := s.Library(name, actor)
		switch {
		case err == nil:
			checked = append(checked, library.Name)
		case slices.Contains(kept, name):
			checked = append(checked, name)
		case fault.Is(err, fault.NotFound):
			return nil, fault.New(fault.NotFound, "There is no library %.80q, or you may not read it.", name)
		default:
			return nil, err
		}
	}
	slices.Sort(checked)
	return slices.Compact(checked), nil
}
