package api

import (
	"errors"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session/people"
)

type account struct {
	people.Person
	Used people.Quota `json:"used"`
}

func (c Config) me(r *call, _ none) (account, error) {
	person, err := c.People.Get(r.who.Name)
	if err != nil {
		return account{}, err
	}
	used, err := c.Store.Used(person.Name)
	return account{person, used}, err
}

type passwordChange struct {
	Current string `json:"current"`
	New     string `json:"new"`
}

func (c Config) changePassword(r *call, body passwordChange) (none, error) {
	if err := c.SignIn.CheckPassword(r.Request, r.who.Name, body.Current); errors.Is(err, auth.ErrWrong) {
		return none{}, fault.New(fault.Invalid, "The current password is wrong, or this account has none.")
	} else if err != nil {
		return none{}, err
	}
	return none{}, c.People.SetPassword(r.who.Name, body.New, r.who.Credential)
}

type tokenList struct {
	Tokens []people.Credential `json:"tokens"`
}

func (c Config) listTokens(r *call, _ none) (tokenList, error) {
	tokens, err := c.People.Credentials(r.who.Name, people.Token)
	return tokenList{tokens}, err
}

type tokenRequest struct {
	Label string `json:"label"`
	Days  uint16 `json:"days,omitempty"`
}

type newToken struct {
	people.Credential
	Token string `json:"token"`
}

func (c Config) addToken(r *call, body tokenRequest) (newToken, error) {
	if auth.HasPersonalToken(r.Request) {
		return newToken{}, fault.New(fault.Forbidden, "A personal token cannot make another, which would outlast it. Sign in on the page.")
	}
	wanted := people.Credential{Kind: people.Token, Person: r.who.Name, Label: strings.TrimSpace(body.Label)}
	secret, issued, err := c.People.Issue(wanted, time.Duration(body.Days)*24*time.Hour)
	route.Detail(r.Request, issued.ID)
	return newToken{issued, secret}, err
}

func (c Config) revokeToken(r *call, _ none) (none, error) {
	return none{}, c.People.Revoke(r.who.Name, r.PathValue("id"))
}
