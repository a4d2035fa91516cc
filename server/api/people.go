package api

import (
	"cmp"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session/people"
)

type personList struct {
	People []people.Person `json:"people"`
}

func (c Config) listPeople(*call, none) (personList, error) {
	all, err := c.People.List()
	return personList{all}, err
}

type newPerson struct {
	Name string `json:"name"`
	Role string `json:"role,omitempty"`
}

type invitation struct {
	Name    string    `json:"name"`
	Link    string    `json:"link"`
	Expires time.Time `json:"expires"`
}

func (c Config) invite(r *call, body newPerson) (invitation, error) {
	person, err := c.People.Add(body.Name, cmp.Or(body.Role, people.Member))
	if err != nil {
		return invitation{}, err
	}
	route.Detail(r.Request, person.Name+" as "+person.Role)
	return c.invitation(r, person.Name)
}

func (c Config) inviteAgain(r *call, _ struct{}) (invitation, error) {
	return c.invitation(r, r.PathValue("name"))
}

func (c Config) invitation(r *call, name string) (invitation, error) {
	secret, issued, err := c.People.Reset(name, r.who.Name, r.who.Credential)
	return invitation{issued.Person, c.SignIn.Origin(r.Request) + c.Base + "/join?invitation=" + secret, issued.Expires}, err
}

type personChange struct {
	Role     *string       `json:"role,omitempty"`
	Disabled *bool         `json:"disabled,omitempty"`
	Quota    *people.Quota `json:"quota,omitempty"`
	// QuotaChanges leaves the quotas that it does not name as they are.
	QuotaChanges quotaChanges `json:"quota_changes,omitzero"`
}

type quotaChanges struct {
	Units  *float64 `json:"units,omitempty"`
	Tokens *int     `json:"tokens,omitempty"`
	Cost   *float64 `json:"cost,omitempty"`
	Bytes  *int64   `json:"bytes,omitempty"`
}

func (c quotaChanges) applyTo(q *people.Quota) {
	q.Units, q.Tokens = *cmp.Or(c.Units, &q.Units), *cmp.Or(c.Tokens, &q.Tokens)
	q.Cost, q.Bytes = *cmp.Or(c.Cost, &q.Cost), *cmp.Or(c.Bytes, &q.Bytes)
}

func (c personChange) applyTo(p *people.Person) {
	p.Role, p.Disabled, p.Quota = *cmp.Or(c.Role, &p.Role), *cmp.Or(c.Disabled, &p.Disabled), *cmp.Or(c.Quota, &p.Quota)
	c.QuotaChanges.applyTo(&p.Quota)
}

func (c Config) changePerson(r *call, body personChange) (people.Person, error) {
	if err := c.checkChange(r, body); err != nil {
		return people.Person{}, err
	}
	var before people.Person
	person, err := c.People.Change(r.PathValue("name"), func(p *people.Person) {
		before = *p
		body.applyTo(p)
	})
	route.Changes(r.Request, before, person)
	return person, err
}

// checkChange refuses a change that would shut its maker out, and a quota that could never apply.
func (c Config) checkChange(r *call, body personChange) error {
	person, err := c.People.Get(r.PathValue("name"))
	if err != nil || person.Name == people.Owner {
		return err
	}
	changed := person
	body.applyTo(&changed)
	shutsOut := changed.Role == people.Member || changed.Disabled
	if shutsOut && person.Name == r.who.Name {
		return fault.New(fault.Conflict, "You cannot demote or disable yourself. Ask another administrator, or the owner.")
	}
	limitsCost := changed.Quota.Cost > 0 && changed.Quota.Cost != person.Quota.Cost
	if priced, _ := c.Models.ByPrice(); limitsCost && len(priced) == 0 {
		return fault.New(fault.Invalid,
			"No model has prices, so a quota on cost would never apply. Give the models prices first, or limit tokens or units.")
	}
	return nil
}

func (c Config) audit(r *call, _ none) (people.AuditPage, error) {
	return c.People.Audit(people.ReadAuditQuery(r.URL.Query()))
}
