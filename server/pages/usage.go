package pages

import (
	"net/http"

	"github.com/werkbank/werkbank/server/api"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/web"
)

// usage shows filters that are refused in their form, with the reason. Its CSV button sends the same form.
func (c Config) usage(w http.ResponseWriter, r *http.Request) error {
	query, err := api.UsageQuery(r)
	if err == nil && r.URL.Query().Has("csv") {
		http.Redirect(w, r, c.Base+"/api/v1/usage.csv?"+r.URL.RawQuery, http.StatusSeeOther)
		return nil
	}
	page := web.Usage{Base: c.Base, Query: query}
	if err == nil {
		page.Table, page.Days, err = c.consumption(query)
	}
	if err != nil {
		page.Problem = route.ProblemOf(err, r.Pattern).Detail
	}
	return render(w, r, http.StatusOK, web.UsagePage(page))
}

// consumption adds up as the query says, and by day.
func (c Config) consumption(query session.UsageQuery) (table, days session.Consumption, err error) {
	table, err = c.Store.Consumption(query)
	if err != nil || query.By == "day" {
		return table, table, err
	}
	query.By = "day"
	days, err = c.Store.Consumption(query)
	return table, days, err
}
