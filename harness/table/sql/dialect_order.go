package sql

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// collated makes text sort as in a dictionary, and times by their instant however they are spelled.
func collated(v value) value {
	switch {
	case v.hasCollation():
	case v.isOutline():
		return v.with("%s COLLATE outline", v)
	case v.kind == timestamp:
		return v.with("%s COLLATE chronological", v)
	case v.kind == textual, v.kind == mixed, v.kind == unknown:
		return v.with("%s COLLATE dictionary", v)
	}
	return v
}

func sorted(v value, term orderTerm) string {
	sql := collated(v).sql
	if term.Descending {
		refuseTextFigures(v)
		sql += " DESC"
	}
	return sql + " NULLS " + cmp.Or(term.Nulls, "last") // or a blank would be the earliest and the cheapest
}

func (s *scope) term(term orderTerm) string { return sorted(s.expr(term.Expr, use{}), term) }

// resultTerm is a term of a query's own ORDER BY, where a result's name or number comes before a column's.
func (s *scope) resultTerm(term orderTerm, results []field) string {
	e, at := term.Expr, -1
	switch {
	case e.Op == opNumber:
		at, _ = strconv.Atoi(e.Name)
		at--
	case e.Op == opColumn && e.Table == "":
		at = named(results, e.Name)
	}
	v := s.expr(e, use{})
	if at >= 0 && at < len(results) {
		v.field = results[at]
	} else if e.Op == opNumber {
		v.kind = unknown
	}
	return sorted(v, term)
}

func (s *scope) over(w *window) string {
	if w.Base != "" && w.Partition == nil && w.Order == nil && w.Frame == nil {
		return quoteName(w.Base)
	}
	return "(" + s.window(w) + ")"
}

func (s *scope) window(w *window) string {
	var parts []string
	if w.Base != "" {
		parts = append(parts, quoteName(w.Base))
	}
	if w.Partition != nil {
		parts = append(parts, "PARTITION BY "+joined(s.exprs(w.Partition, use{}), value.String))
	}
	isOffset := func(e *expr) bool { return e.Op != opKeyword }
	measures := len(w.Frame) > 0 && w.Frame[0].Name == "range" && slices.ContainsFunc(w.Frame, isOffset)
	switch {
	case measures && len(w.Order) != 1:
		refuse("RANGE with an offset needs one ORDER BY term in the same parentheses")
	case measures:
		parts = append(parts, "ORDER BY "+sorted(measurable(s.expr(w.Order[0].Expr, use{})), w.Order[0]))
	case w.Order != nil:
		parts = append(parts, "ORDER BY "+joined(w.Order, s.term))
	}
	for _, e := range w.Frame {
		parts = append(parts, s.expr(e, use{whole: true, duration: true}).sql)
	}
	return strings.Join(parts, " ")
}

// measurable gives RANGE the number that it needs. Given text, it would take only equal rows.
func measurable(v value) value {
	if v.kind.isTime() {
		return typed(decimal, "julianday(%s)", v)
	}
	return number(v)
}
