package sql

import "regexp"

// foreignClauses are those of other dialects that are not translated.
var foreignClauses = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`(?i)\bselect\s+(distinct\s+)?top\b`), "Instead of TOP, write LIMIT at the end"},
	{regexp.MustCompile(`(?i)\bqualify\b|\bdistinct\s+on\b|\blateral\b|\bwith\s+ties\b`),
		"Compute row_number() or rank() OVER (PARTITION BY … ORDER BY …) AS n in a subquery, and write WHERE n = 1 outside"},
	{regexp.MustCompile(`(?i)\brollup\b|\bgrouping\s+sets\b`), "Add the totals with UNION ALL"},
	{regexp.MustCompile(`(?i)[=<>]\s*(all|any|some)\s*\(`), "Write IN (…), or compare with (SELECT max(…) …)"},
	{regexp.MustCompile(`(?i)\bgroup\s+by\s+all\b`), "Name what to group by, as in GROUP BY 1, 2"},
	{regexp.MustCompile(`(?i)\bseparator\b`), "Write string_agg(x, ', ' ORDER BY x)"},
	{regexp.MustCompile(`(?i)\bwithin\s+group\b`), "Write percentile_cont(x, 0.5)"},
	{regexp.MustCompile(`\^`), "Write power(x, y)"},
}

// Advice returns a sentence to append to the error of a statement that cannot be parsed, or nothing.
func Advice(sql string) string {
	for _, clause := range foreignClauses {
		if clause.pattern.MatchString(sql) {
			return ". " + clause.advice
		}
	}
	return ""
}
