package pages

import (
	"crypto/rand"
	"net/http"

	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session/state"
	"github.com/werkbank/werkbank/web"
)

const jobsPerPage = 25

func (c Config) jobs(w http.ResponseWriter, r *http.Request) error {
	query := state.ListQuery{Owner: auth.Actor(r), Text: r.URL.Query().Get("q"), Cursor: r.URL.Query().Get("cursor"), Limit: jobsPerPage}
	page, err := c.Store.Jobs(query)
	if err != nil {
		return err
	}
	all, err := c.allAgents(r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.JobsPage(c.Base, page, query.Text, all))
}

func (c Config) newJob(w http.ResponseWriter, r *http.Request) error {
	agent, err := c.usableAgent(r, r.URL.Query().Get("agent"))
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, web.NewJobPage(c.Base, agent, rand.Text()))
}
