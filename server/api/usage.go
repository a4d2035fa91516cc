package api

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/session"
)

const defaultDays = 30

// UsageQuery reads the parameters that the route and the page of consumption share.
// With an error, the query has all that could be read, so that a form can show it again.
func UsageQuery(r *http.Request) (session.UsageQuery, error) {
	given := r.URL.Query()
	by := cmp.Or(given.Get("by"), "day")
	query := session.UsageQuery{Owner: auth.Actor(r), By: by, Agent: given.Get("agent"), Conversation: given.Get("conversation")}
	last, wrongLast := readDay(given, "to", time.Now().UTC().Truncate(24*time.Hour))
	first, wrongFirst := readDay(given, "from", last.AddDate(0, 0, 1-defaultDays))
	query.From, query.To = first, last.AddDate(0, 0, 1)
	if given.Get("everybody") == "true" {
		query.Owner = ""
		private := query.By == "run" || query.By == "conversation" || query.Conversation != ""
		if private || !auth.Who(r).Admin {
			return query, fault.New(fault.Forbidden,
				"Everybody's consumption is for administrators, and not by conversation or run: those are private.")
		}
	}
	err := cmp.Or(wrongLast, wrongFirst)
	if err == nil && first.After(last) {
		err = fault.New(fault.Invalid, "The first day comes after the last. Swap them.")
	}
	return query, err
}

// readDay returns otherwise for a parameter that is missing or wrong.
func readDay(given url.Values, name string, otherwise time.Time) (time.Time, error) {
	if given.Get(name) == "" {
		return otherwise, nil
	}
	day, err := time.Parse(time.DateOnly, given.Get(name))
	if err != nil {
		return otherwise, fault.New(fault.Invalid, "The parameter %s is %.40q. Give a day, such as 2026-03-31.", name, given.Get(name))
	}
	return day, nil
}

func (c Config) consumption(r *call, _ none) (session.Consumption, error) {
	query, err := UsageQuery(r.Request)
	if err != nil {
		return session.Consumption{}, err
	}
	return c.Store.Consumption(query)
}

func (c Config) consumptionCSV(r *call) error {
	consumption, err := c.consumption(r, none{})
	if err != nil {
		return err
	}
	by := cmp.Or(r.URL.Query().Get("by"), "day")
	asDownload(r.w, "consumption-by-"+by+".csv")
	r.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	writeConsumption(r.w, by, consumption.Rows)
	return nil
}

func writeConsumption(w http.ResponseWriter, by string, rows []session.UsageRow) {
	titled := by == "run" || by == "conversation"
	line := func(key, title, agent string, figures ...string) []string {
		if titled {
			return append([]string{key, title, agent}, figures...)
		}
		return append([]string{key}, figures...)
	}
	decimal := func(x float64) string {
		return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', 8, 64), "0"), ".")
	}
	lines := [][]string{line("\uFEFF"+by, "title", "agent", "model_calls", "refused_calls", "input_tokens",
		"cached_tokens", "output_tokens", "ms", "units", "cost", "estimated_tokens", "estimated_cost")}
	for _, row := range rows {
		lines = append(lines, line(asText(row.Key), asText(row.Title), asText(row.Agent),
			fmt.Sprint(row.ModelCalls), fmt.Sprint(row.RefusedCalls), fmt.Sprint(row.InputTokens), fmt.Sprint(row.CachedTokens),
			fmt.Sprint(row.OutputTokens), fmt.Sprint(row.Milliseconds), decimal(row.Units),
			decimal(row.Cost), fmt.Sprint(row.EstimatedTokens), decimal(row.EstimatedCost)))
	}
	_ = csv.NewWriter(w).WriteAll(lines) // a client that has gone needs no answer
}

// asText keeps a spreadsheet from taking a cell for a formula.
func asText(cell string) string {
	if start := strings.TrimSpace(cell); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + cell
	}
	return cell
}
