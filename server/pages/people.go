package pages

import (
	"net/http"

	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/people"
	"github.com/werkbank/werkbank/session/state"
	"github.com/werkbank/werkbank/web"
)

func (c Config) account(w http.ResponseWriter, r *http.Request) error {
	person, err := c.People.Get(auth.Actor(r))
	if err != nil {
		return err
	}
	page := web.Account{Base: c.Base, Person: person}
	if page.Used, err = c.Store.Used(person.Name); err != nil {
		return err
	}
	page.Tokens, err = c.People.Credentials(person.Name, people.Token)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.AccountPage(page))
}

func (c Config) listPeople(w http.ResponseWriter, r *http.Request) error {
	all, err := c.People.List()
	if err != nil {
		return err
	}
	_, free := c.Models.ByPrice()
	return render(w, r, http.StatusOK, web.PeoplePage(c.Base, all, free))
}

func (c Config) share(w http.ResponseWriter, r *http.Request, conversation *session.Conversation) error {
	if conversation.ReadOnly() {
		return nowhere(w, r)
	}
	summary, err := conversation.Summary()
	if err != nil {
		return err
	}
	colleagues, err := c.People.Colleagues(auth.Actor(r))
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.SharePage(c.Base, summary, colleagues))
}

func (c Config) shared(w http.ResponseWriter, r *http.Request) error {
	page, err := c.Store.List(state.ListQuery{Owner: auth.Actor(r), Shared: true, Cursor: r.URL.Query().Get("cursor")})
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.SharedPage(c.Base, page))
}

func (c Config) audit(w http.ResponseWriter, r *http.Request) error {
	query := people.ReadAuditQuery(r.URL.Query())
	found, err := c.People.Audit(query)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.AuditPage(c.Base, query, found))
}
