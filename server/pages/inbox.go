package pages

import (
	"net/http"

	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/web"
)

func (c Config) inbox(w http.ResponseWriter, r *http.Request) error {
	waiting, err := c.Store.Inbox(auth.Actor(r))
	if err != nil {
		return err
	}
	colleagues, err := c.People.Colleagues(auth.Actor(r))
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.InboxPage(c.Base, waiting, colleagues))
}
