package session

import (
	"cmp"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session/logfile"
)

const maxModelName = 64

// Choice changes the model and the effort of a conversation. A nil field stays as it is, and "" is the default.
type Choice struct {
	Model  *string `json:"model,omitempty"`
	Effort *string `json:"effort,omitempty"`
}

// Choose holds from the next run on. Whether there is such a model is found out when a message needs it.
func (c *Conversation) Choose(choice Choice) error {
	if err := checkChoice(choice.over(event.ModelChosen{})); err != nil {
		return err
	}
	return c.write(change{Choose: &choice})
}

func (c Choice) over(present event.ModelChosen) event.ModelChosen {
	return event.ModelChosen{Model: *cmp.Or(c.Model, &present.Model), Effort: *cmp.Or(c.Effort, &present.Effort)}
}

func chosenIn(head logfile.Head) event.ModelChosen {
	return event.ModelChosen{Model: head.Model, Effort: head.Effort}
}

func checkChoice(chosen event.ModelChosen) error {
	if len(chosen.Model) > maxModelName {
		return fault.New(fault.Invalid, "A model's name has at most %d characters.", maxModelName)
	}
	return harness.CheckEffort(chosen.Effort)
}

// choose completes a choice at the writer, so that a change of the effort cannot undo a simultaneous change of the model.
func (l *live) choose(file *logfile.File, runner *loop.Runner, actor string, choice Choice) error {
	l.commands.Lock()
	defer l.commands.Unlock()
	present := chosenIn(file.Head())
	chosen := choice.over(present)
	if chosen == present {
		return nil
	}
	return runner.Record(actor, &chosen)
}
