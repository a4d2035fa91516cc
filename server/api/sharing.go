package api

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/people"
	"github.com/werkbank/werkbank/session/state"
)

type colleagues struct {
	Names []string `json:"names"`
}

func (c Config) listColleagues(r *call, _ none) (colleagues, error) {
	names, err := c.People.Colleagues(r.who.Name)
	return colleagues{names}, err
}

// colleague finds a person by a name as it was typed. Unknown, it is the request that is wrong, and not its address.
func (c Config) colleague(name string) (people.Person, error) {
	person, err := c.People.Get(name)
	if err != nil {
		return person, fault.New(fault.Invalid, "There is no person named %.130q. Check the spelling.", name)
	}
	return person, nil
}

// checkPeople respells names as the accounts have them.
func (c Config) checkPeople(names []string) error {
	for i, name := range names {
		if name != state.Everybody {
			person, err := c.colleague(name)
			if err != nil {
				return err
			}
			names[i] = person.Name
		}
	}
	return nil
}

type sharing struct {
	Readers []string `json:"readers"`
	// Checkers, if left out, stay as far as they are still named among the readers.
	Checkers []string `json:"checkers,omitzero"`
}

func (c Config) share(r *call, body sharing) (summary state.Summary, err error) {
	if err := cmp.Or(c.checkPeople(body.Readers), c.checkPeople(body.Checkers)); err != nil {
		return summary, err
	}
	before, err := r.conversation.Summary()
	if err != nil {
		return summary, err
	}
	if body.Checkers == nil {
		body.Checkers = slices.DeleteFunc(slices.Clone(before.Checkers), func(name string) bool { return !slices.Contains(body.Readers, name) })
	}
	if err := r.conversation.Share(body.Readers, body.Checkers...); err != nil {
		return summary, err
	}
	summary, err = r.conversation.Summary()
	route.Changes(r.Request, sharing{before.Readers, before.Checkers}, sharing{summary.Readers, summary.Checkers})
	return summary, err
}

type assignment struct {
	Assignee string `json:"assignee"`
}

func (c Config) assign(r *call, body assignment) (none, error) {
	if body.Assignee != "" {
		person, err := c.colleague(body.Assignee)
		if err != nil {
			return none{}, err
		} else if person.Disabled {
			return none{}, fault.New(fault.Invalid, "The account %s is disabled. Choose somebody who can answer.", person.Name)
		}
		body.Assignee = person.Name
	}
	route.Detail(r.Request, body.Assignee)
	return none{}, r.conversation.Assign(r.PathValue("request"), body.Assignee)
}

type inbox struct {
	Waiting []session.Waiting `json:"waiting"`
}

func (c Config) inbox(r *call, _ none) (inbox, error) {
	waiting, err := c.Store.Inbox(r.who.Name)
	return inbox{waiting}, err
}

type answer struct {
	Decision  string          `json:"decision"`
	Text      string          `json:"text,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Remember  *bool           `json:"remember,omitempty"`
}

func (c Config) answer(r *call, body answer) (none, error) {
	return none{}, c.Store.Answer(r.PathValue("conversation"), r.who.Name, loop.Command{
		Request: r.PathValue("request"), Decision: body.Decision, Text: body.Text, Arguments: body.Arguments, Remember: body.Remember,
	})
}
