package session

import (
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
	return c.write(change{Choose: &choice})
}

func checkChoice(chosen event.ModelChosen) error {
	if len(chosen.Model) > maxModelName {
		return fault.New(fault.Invalid, "A model's name has at most %d characters.", maxModelName)
	}
	return harness.CheckEffort(chosen.Effort)
}
