package sql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// scope holds the names that one WITH or SELECT brings.
type scope struct {
	outer      *scope
	work       *int // done for the whole statement so far
	tables     map[string][]field
	sources    []source
	aliases    []field
	use        use      // of the SELECT's results
	remainders []*expr  // each a % b of the SELECT
	bands      []string // each a / b of the SELECT that drops its remainder
	correlated []*expr  // the columns of these sources that subqueries read
}

type source struct {
	name   string
	fields []field
	shared []string // columns that USING or NATURAL has merged with an earlier source's
}

func named(fields []field, name string) int {
	return slices.IndexFunc(fields, func(f field) bool { return fold(f.name) == fold(name) })
}

// own finds a column among the sources of this SELECT.
func (s *scope) own(e *expr) (*field, bool) {
	for _, source := range s.sources {
		if i := named(source.fields, e.Name); i >= 0 && (e.Table == "" || fold(e.Table) == fold(source.name)) {
			return &source.fields[i], true
		}
	}
	return nil, false
}

// resolve looks where SQLite does. A name that it does not find is left for SQLite to judge.
func (s *scope) resolve(e *expr) (field, bool) {
	for start := s; s != nil; s = s.outer {
		if f, ok := s.own(e); ok {
			if s != start {
				s.correlated = append(s.correlated, e)
			}
			return *f, true
		}
		if i := named(s.aliases, e.Name); i >= 0 && e.Table == "" {
			return s.aliases[i], true
		}
	}
	return field{}, false
}

func (s *scope) table(name string) []field {
	for ; s != nil; s = s.outer {
		if fields, ok := s.tables[fold(name)]; ok {
			return slices.Clone(fields)
		}
	}
	return nil
}

func renamed(fields []field, names []string) []field {
	fields = slices.Clone(fields)
	for i, name := range names {
		if i == len(fields) {
			fields = append(fields, field{})
		}
		fields[i].name = name
	}
	return fields
}

func inParentheses(names []string) string {
	if names == nil {
		return ""
	}
	return "(" + joined(names, quoteName) + ")"
}

func (s *scope) query(q *queryTree, u use) (string, []field) {
	return s.recursiveQuery(q, u, func([]field) {})
}

// recursiveQuery passes the columns of the first SELECT to declare, so that the later ones can read them.
func (s *scope) recursiveQuery(q *queryTree, u use, declare func([]field)) (string, []field) {
	s = &scope{outer: s, work: s.work, tables: map[string][]field{}}
	var sql string
	if q.With != nil {
		sql = "WITH RECURSIVE " + joined(q.With, s.commonTable) + " "
	}
	var fields []field
	var inner *scope
	for i, selection := range q.Selects {
		inner = &scope{outer: s, work: s.work, use: u}
		order := q.Order
		if len(q.Selects) > 1 {
			order = nil
		}
		part, own := inner.selection(selection, order)
		sql += selection.Operator + " " + part + " "
		if i == 0 {
			declare(own)
		}
		fields = stacked(fields, own)
	}
	if q.Order != nil {
		sql += "ORDER BY " + joined(q.Order, func(term orderTerm) string { return inner.resultTerm(term, fields) })
	}
	if q.Limit != nil {
		sql += " LIMIT " + s.expr(q.Limit, use{whole: true}).sql
	} else if q.Offset != nil {
		sql += " LIMIT -1"
	}
	if q.Offset != nil {
		sql += " OFFSET " + s.expr(q.Offset, use{whole: true}).sql
	}
	return sql, fields
}

// stacked describes the columns of some rows with others below them.
func stacked(upper, lower []field) []field {
	if upper == nil {
		return lower
	}
	for i := range min(len(upper), len(lower)) {
		name := upper[i].name
		upper[i] = either(upper[i], lower[i])
		upper[i].name = name
	}
	return upper
}

func (s *scope) commonTable(table commonTable) string {
	declare := func(fields []field) { s.tables[fold(table.Name)] = renamed(fields, table.Columns) }
	sql, fields := s.recursiveQuery(table.Query, use{}, declare)
	declare(fields)
	return fmt.Sprintf("%s%s AS %s (%s)", quoteName(table.Name), inParentheses(table.Columns), table.Hint, sql)
}

func (s *scope) selection(q *selectCore, order []orderTerm) (string, []field) {
	if q.Values != nil {
		return s.rows(q.Values)
	}
	from := s.from(q.From)
	for _, result := range q.Results {
		s.remainders = append(s.remainders, find(result.Expr, isRemainder)...)
	}
	results, fields := s.results(q.Results)
	sql := "SELECT " + results
	if q.Distinct {
		sql = "SELECT DISTINCT " + results
	}
	if from != "" {
		sql += " FROM " + from
	}
	if q.Where != nil {
		sql += " WHERE " + s.condition(q.Where).sql
	}
	if q.Group != nil {
		sql += " GROUP BY " + joined(s.exprs(q.Group, use{}), value.String)
	}
	if having := s.having(q, order); having != "" {
		sql += " HAVING " + having
	}
	if q.Windows != nil {
		sql += " WINDOW " + joined(q.Windows, func(w *window) string { return quoteName(w.Name) + " AS (" + s.window(w) + ")" })
	}
	return sql, fields
}

func (s *scope) rows(rows []*expr) (string, []field) {
	var fields []field
	sql := joined(rows, func(row *expr) string {
		cells := s.cells(row)
		own := make([]field, len(cells))
		for i, cell := range cells {
			own[i] = cell.field
			own[i].name = "column" + strconv.Itoa(i+1)
		}
		fields = stacked(fields, own)
		return "(" + joined(cells, value.String) + ")"
	})
	return "VALUES " + sql, fields
}

// results keeps the names that SQLite would have given to the expressions as they were written.
func (s *scope) results(results []resultColumn) (string, []field) {
	var fields, aliases []field
	sql := joined(results, func(result resultColumn) string {
		e := result.Expr
		if e.Op == opStar {
			s.expand(e, func(_ string, f field) { fields = append(fields, f) })
			return e.Text
		}
		v := s.expr(e, s.use)
		if e.Op == opColumn && result.Alias == "" {
			v.name = e.Name
			fields = append(fields, v.field)
			return v.sql
		}
		v.name = cmp.Or(result.Alias, result.Text)
		fields, aliases = append(fields, v.field), append(aliases, v.field)
		return v.sql + " AS " + quoteName(v.name)
	})
	s.aliases = aliases
	return sql, fields
}

func (s *scope) expand(star *expr, yield func(source string, f field)) {
	for _, source := range s.sources {
		for _, f := range source.fields {
			isMerged := slices.Contains(source.shared, fold(f.name))
			if star.Table == "" && !isMerged || star.Table != "" && fold(star.Table) == fold(source.name) {
				yield(source.name, f)
			}
		}
	}
}

// from translates the conditions last, since each may name any of the sources.
func (s *scope) from(sources []fromItem) string {
	parts := make([]string, len(sources))
	for i, source := range sources {
		parts[i] = source.Join + " " + s.source(source)
	}
	for i, source := range sources {
		if source.On != nil {
			parts[i] += " ON " + s.condition(source.On).sql
		} else if source.Using != nil {
			parts[i] += " USING " + inParentheses(source.Using)
		}
	}
	return strings.Join(parts, " ")
}

func (s *scope) source(from fromItem) string {
	sql, fields := quoteName(from.Name), s.table(from.Name)
	switch {
	case from.Group != nil:
		sql = "(" + s.from(from.Group) + ")"
	case from.Query != nil:
		sql, fields = s.outer.query(from.Query, use{})
		sql = "(" + sql + ")"
	case from.Args != nil:
		args := s.exprs(from.Args, use{whole: true})
		if fold(from.Name) == "generate_series" && args[0].kind.isTime() {
			refuse("for dates, write WITH RECURSIVE days(d) AS (SELECT %s UNION ALL SELECT date(d, '+1 day') FROM days WHERE d < …)",
				args[0].written)
		}
		sql += "(" + joined(args, value.String) + ")"
	}
	if from.Columns != nil {
		sql = fmt.Sprintf("(WITH [ renamed]%s AS (SELECT * FROM %s) SELECT * FROM [ renamed])", inParentheses(from.Columns), sql)
	}
	added := source{name: cmp.Or(from.Alias, from.Name), fields: renamed(fields, from.Columns)}
	for _, f := range added.fields {
		earlier, found := s.own(&expr{Name: f.name})
		isListed := slices.ContainsFunc(from.Using, func(name string) bool { return fold(name) == fold(f.name) })
		if !found || !isListed && !strings.Contains(fold(from.Join), "natural") {
			continue
		}
		if earlier.kind != f.kind && earlier.kind.isTime() && f.kind.isTime() {
			refuse("%q is a date in one table and a time in the other; join with ON instead, which compares the days", f.name)
		}
		added.shared = append(added.shared, fold(f.name))
	}
	s.sources = append(s.sources, added)
	if from.Alias != "" {
		sql += " AS " + quoteName(from.Alias)
	}
	return sql
}
