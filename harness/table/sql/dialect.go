package sql

import (
	"fmt"
	"iter"
	"regexp"
	"strings"

	"github.com/werkbank/werkbank/harness/table/shape"
)

// refusal says why a statement would give a wrong figure, and what to write instead.
type refusal string

func (r refusal) Error() string { return string(r) }

// refuse unwinds to toSQLite. It has a result only so that it can end a function.
func refuse(format string, args ...any) value { panic(refusal(fmt.Sprintf(format, args...))) }

// toSQLite returns the statement for SQLite. The error is a refusal or a *syntaxError.
func toSQLite(sql string, tables []Table) (translated string, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal, *syntaxError:
			err = cause.(error)
		default:
			panic(cause)
		}
	}()
	root := &scope{tables: map[string][]field{}, work: new(int)}
	for _, t := range tables {
		root.tables[fold(t.Name)] = fieldsOf(t)
	}
	translated, _ = root.query(parse(sql), use{})
	return translated, nil
}

func fieldsOf(t Table) []field {
	fields := make([]field, len(t.Columns))
	for i, column := range t.Columns {
		fields[i] = field{name: column.Name, kind: kinds[column.Type], origin: &origin{Column: column, table: t.Table}}
		fields[i].ordinal = column.Type == shape.Integer && fold(column.Name) == "month"
		if column.IsTimeOfDay() {
			fields[i].kind = clock
		}
	}
	return fields
}

// origin is the column of a file that a value comes from unchanged.
type origin struct {
	*shape.Column
	table *shape.Table
}

// texts yields the column's values that are text.
func (o *origin) texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for row := range o.table.Rows([]*shape.Column{o.Column}) {
			if s, ok := row[0].(string); ok && !yield(s) {
				return
			}
		}
	}
}

// fold is a name as SQLite compares it, which knows the case of ASCII only.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

func quote(s string) string     { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
func quoteName(s string) string { return `"` + strings.ReplaceAll(s, `"`, `""`) + `"` }

func joined[T any](items []T, write func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = write(item)
	}
	return strings.Join(parts, ", ")
}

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

// syntaxAdvice returns a sentence to append to the error of a statement that cannot be parsed, or nothing.
func syntaxAdvice(sql string) string {
	for _, clause := range foreignClauses {
		if clause.pattern.MatchString(sql) {
			return ". " + clause.advice
		}
	}
	return ""
}
