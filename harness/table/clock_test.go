package table

import (
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/table/shape"
)

// answer is a statement and its figures, or else a part of its refusal.
type answer struct{ sql, want, refusal string }

func checkAnswers(t *testing.T, sources []Source, answers []answer) {
	t.Helper()
	pool := newPool(t)
	for _, a := range answers {
		rows, err := Run(t.Context(), pool, Request{SQL: a.sql, Sources: sources})
		switch {
		case err != nil && (a.refusal == "" || !strings.Contains(err.Error(), a.refusal)):
			t.Errorf("%.200s: %.400v", a.sql, err)
		case err == nil && (a.refusal != "" || figures(rows) != a.want):
			t.Errorf("%.200s gave %s, want %s%s", a.sql, figures(rows), a.want, a.refusal)
		}
	}
}

func TestTimesOfDayAreComparedAndSubtractedAsTimes(t *testing.T) {
	const shifts = `day,start,stop,pause,slot,hours,arrived
2025-03-03,9:30,5:45 PM,30,09:00-10:00,7:45,9:40
2025-03-04,7:45,16:00,45,13:00-14:00,7:30,off
2025-03-05,22:00,6:00,0,21:00-22:00,8:00,21:55
2025-03-06,,,,,,
`
	checkAnswers(t, []Source{source("t", shifts, shape.Options{})}, []answer{
		{sql: "select count(*) from t where stop >= '4:00 PM'", want: "2"},
		{sql: "select count(*) from t where '9:30:00' = start", want: "1"},
		{sql: "select count(*) from t where start = ''", want: "0"},
		{sql: "select count(*) from t where coalesce(start, '9:00') < '10:00'", want: "3"},
		{sql: "select count(*) from t where substr(start, 1, 5) > '8:00'", want: "2"},
		{sql: "select count(*) from t where strftime('%H:%M', day + start) > '8:00'", want: "2"},
		{sql: "select greatest(start, '9:00') from t", want: "09:30 / 09:00 / 22:00 / 09:00"},
		{sql: "select count(*) from t where slot < '12:00'", want: "1"},
		{sql: "select count(*) from t where arrived = 'off'", want: "1"},
		{sql: "select count(*) from t where arrived > start", refusal: "WHERE time(arrived) IS NOT NULL"},
		{sql: "select count(*) from t where time(arrived) is not null and arrived > start", want: "1"},
		{sql: "select extract(epoch from arrived - start) / 60 from t where arrived <> 'off'", want: "10 / -5"},
		{sql: "select count(*) from t where start > 8", refusal: "'08:00'"},
		{sql: "select count(*) from t where start > '8am'", refusal: "'08:00'"},
		{sql: "select count(*) from t where start > day", refusal: "has a date"},
		{sql: "select start + 1 from t", refusal: "interval '30 minutes'"},
		{sql: "select (stop - start) * 24 from t", refusal: "extract(epoch FROM"},
		{sql: "select extract(epoch from start - '9:00') / 60, extract(epoch from start) from t limit 1", want: "30|34200"},
		{sql: "select extract(epoch from stop - start - pause * interval '1 minute') / 3600 from t limit 2", want: "7.75 / 7.5"},
		{sql: "select count(*) from t where stop > start and stop - start > '8:00'", want: "2"},
		{sql: "select sum(extract(epoch from stop - start)) from t", refusal: "may pass midnight"},
		{sql: "select sum(datediff(minute, start, stop)) from t", refusal: "may pass midnight"},
		{sql: "select sum((unixepoch(stop) - unixepoch(start) + 86400) % 86400 / 3600.0) from t", want: "24.5"},
		{sql: "select count(*) from t where hours between '7:40' and '8:00'", want: "2"},
		{sql: "select sum(hours) > '20:00' from t", refusal: "7.5 for 7:30"},
		{sql: "select extract(epoch from hours) from t", refusal: "a number already"},
		{sql: "select timestampdiff(month, '2025-03-15', '2025-01-16'), timestampdiff(year, '2020-02-29', '2025-02-28')", want: "-1|4"},
	})
}
