package sql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var aggregates = strings.Fields("count sum total avg group_concat string_agg json_group_array json_group_object jsonb_group_array " +
	"jsonb_group_object every some mode bit_and bit_or bit_xor any_value count_if countif")

var statistics = []string{"median", "percentile", "var_", "stddev_", "skewness_", "kurtosis_", "covar_", "corr", "regr_"}

func isStatistic(name string) bool {
	return slices.ContainsFunc(statistics, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func isExtreme(e *expr) bool {
	return e.Op == opCall && e.Over == nil && (e.Name == "min" || e.Name == "max") && len(e.Args) == 1
}

func isAggregate(e *expr) bool {
	name := cmp.Or(synonyms[e.Name], e.Name)
	return isExtreme(e) || e.Op == opCall && e.Over == nil && (slices.Contains(aggregates, name) || isStatistic(name))
}

// find lists the expressions within e, itself included, that match.
func find(e *expr, match func(*expr) bool) []*expr {
	var found []*expr
	if match(e) {
		found = append(found, e)
	}
	for _, part := range e.parts() {
		found = append(found, find(part, match)...)
	}
	return found
}

func hasAggregate(q *selectCore) bool {
	return slices.ContainsFunc(q.Results, func(r resultColumn) bool { return find(r.Expr, isAggregate) != nil })
}

// having adds a check to HAVING for each bare column, of which SQLite would show the value of any one row.
// A bare column is fine where a group has only one value of it, and beside a single min or max, whose row it comes from.
func (s *scope) having(q *selectCore, order []orderTerm) string {
	var sql string
	if q.Having != nil {
		sql = s.condition(q.Having).sql
	}
	if q.Group == nil && !hasAggregate(q) {
		return sql
	}
	shown := s.shown(q, order)
	var tested []*expr
	if q.Having != nil {
		tested = append(tested, q.Having)
	}
	if picksOneRow(shown, tested) {
		return sql
	}
	keys := s.keys(q)
	if checks := s.checks(shown, keys); checks != "" {
		sql = fmt.Sprintf("CASE WHEN %s THEN %s END", cmp.Or(sql, "1"), checks)
	}
	if checks := s.checks(tested, keys); checks != "" {
		sql = fmt.Sprintf("CASE WHEN %s THEN %s END", checks, sql)
	}
	return sql
}

// picksOneRow reports whether there is just one min or max, and no other aggregate is shown that could be taken for its row's.
func picksOneRow(shown, tested []*expr) bool {
	extremes := map[string]bool{}
	for _, e := range slices.Concat(shown, tested) {
		for _, extreme := range find(e, isExtreme) {
			extremes[fold(extreme.Text)] = true
		}
	}
	addsUp := func(e *expr) bool { return len(find(e, isAggregate)) > len(find(e, isExtreme)) }
	return len(extremes) == 1 && !slices.ContainsFunc(shown, addsUp)
}

// shown lists what is computed for each group that passes HAVING.
func (s *scope) shown(q *selectCore, order []orderTerm) []*expr {
	var shown []*expr
	for _, result := range q.Results {
		if result.Expr.Op != opStar {
			shown = append(shown, result.Expr)
			continue
		}
		s.expand(result.Expr, func(source string, f field) {
			e := &expr{Op: opColumn, Table: source, Name: f.name, Text: quoteName(f.name)}
			if source != "" {
				e.Text = quoteName(source) + "." + e.Text
			}
			shown = append(shown, e)
		})
	}
	for _, w := range q.Windows {
		shown = append(shown, w.parts()...)
	}
	for _, term := range order {
		// Ordering months by their days is right whichever day is taken.
		if !s.isInKeys(term.Expr, s.keys(q)) && (term.Expr.Op != opColumn || named(s.aliases, term.Expr.Name) < 0) {
			shown = append(shown, term.Expr)
		}
	}
	return shown
}

// keys lists what the rows of a group have in common.
func (s *scope) keys(q *selectCore) []*expr {
	var keys []*expr
	for _, key := range q.Group {
		_, isColumn := s.own(key)
		for i, result := range q.Results {
			isAlias := key.Op == opColumn && !isColumn && fold(key.Name) == fold(result.Alias)
			if isAlias || key.Op == opNumber && key.Name == strconv.Itoa(i+1) {
				key = result.Expr
				break
			}
		}
		keys = append(keys, key)
		// Any spelling may stand for a group that ignores case or padding.
		for key.Op == opCollate || key.Op == opCall && len(key.Args) == 1 && slices.Contains(respellings, key.Name) {
			key = key.Args[0]
			keys = append(keys, key)
		}
	}
	return keys
}

func (s *scope) isInKeys(e *expr, keys []*expr) bool {
	return slices.ContainsFunc(keys, func(key *expr) bool {
		return find(key, func(part *expr) bool { return s.same(part, e) }) != nil
	})
}

// bareInSubquery lists the columns that a subquery takes from the group, unless a key is made from them.
func (s *scope) bareInSubquery(q *queryTree, keys []*expr) []*expr {
	s.correlated = nil
	s.query(q, use{whole: true})
	return slices.DeleteFunc(s.correlated, func(e *expr) bool { return s.isInKeys(e, keys) })
}

var respellings = []string{"lower", "upper", "trim"}

func (s *scope) same(a, b *expr) bool {
	if a.Op == opColumn && b.Op == opColumn {
		first, _ := s.own(a)
		second, _ := s.own(b)
		return first != nil && first == second
	}
	return a.Text == b.Text
}

func (s *scope) checks(exprs, keys []*expr) string {
	var checks []string
	for _, e := range exprs {
		for _, bare := range s.bare(e, keys) {
			column := find(bare, func(e *expr) bool { return e.Op == opColumn })[0]
			message := fmt.Sprintf("%s has several values in a group; add it to GROUP BY, or write sum(%[1]s) or max(%[1]s). "+
				"For a total beside each row, write sum(…) OVER ()", column.Text)
			v := s.expr(bare, use{fraction: true, duration: true})
			checks = append(checks, fmt.Sprintf("refuse_if(varies(%s), %s)", v, quote(message)))
		}
	}
	return strings.Join(checks, " AND ")
}

// bare lists the largest parts of e that read a column outside of any aggregate and key.
func (s *scope) bare(e *expr, keys []*expr) []*expr {
	if isAggregate(e) || slices.ContainsFunc(keys, func(key *expr) bool { return s.same(e, key) }) {
		return nil
	}
	if _, isOwn := s.own(e); isOwn && e.Op == opColumn {
		return []*expr{e}
	}
	var found []*expr
	if e.Query != nil {
		found = s.bareInSubquery(e.Query, keys)
	}
	for _, part := range e.parts() {
		found = append(found, s.bare(part, keys)...)
	}
	spansRows := func(e *expr) bool {
		_, isOwn := s.own(e)
		return isAggregate(e) || e.Over != nil || e.Query != nil || e.Op == opColumn && !isOwn && named(s.aliases, e.Name) >= 0
	}
	if found != nil && e.Op != opRow && find(e, spansRows) == nil {
		return []*expr{e}
	}
	return found
}

// subquery refuses several values where one is expected, of which SQLite would take the first.
func (s *scope) subquery(e *expr, u use) value {
	sql, fields := s.query(e.Query, u)
	if len(fields) != 1 {
		return typed(unknown, "(%s)", sql)
	}
	v := value{field: fields[0]}
	first := e.Query.Selects[0]
	hasOneRow := len(e.Query.Selects) == 1 && first.Group == nil && (first.From == nil || hasAggregate(first))
	if hasOneRow || e.Query.Limit != nil || e.Query.Order != nil {
		return v.with("(%s)", sql)
	}
	message := quote(e.Text + " gives several values where one is expected; write IN, an aggregate, or ORDER BY … LIMIT 1")
	return v.with("(WITH [ one](v) AS (%s) SELECT CASE WHEN refuse_if(varies(v), %s) THEN v END FROM [ one])", sql, message)
}
