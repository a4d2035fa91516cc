package pages

import (
	"net/http"

	"github.com/werkbank/werkbank/session/people"
	"github.com/werkbank/werkbank/web"
)

func (c Config) audit(w http.ResponseWriter, r *http.Request) error {
	query := people.ReadAuditQuery(r.URL.Query())
	found, err := c.People.Audit(query)
	if err != nil {
		return err
	}
	page := web.Audit{Base: c.Base, Actor: query.Actor, Action: query.Action, Text: query.Text, Next: found.Next}
	for _, entry := range found.Entries {
		page.Entries = append(page.Entries, web.AuditEntry(entry))
	}
	return render(w, r, http.StatusOK, web.AuditPage(page))
}
