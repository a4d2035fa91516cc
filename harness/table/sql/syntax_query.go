package sql

import (
	"slices"
	"strings"
)

// parse reads one SELECT. It panics with a *syntaxError, which toSQLite recovers.
func parse(sql string) *queryTree {
	p := &parser{sql: sql, tokens: tokenize(sql)}
	query := p.query()
	for p.sees(";") {
		p.next()
	}
	if p.peek(0).class != end {
		p.fail()
	}
	return query
}

func (p *parser) seesQuery() bool { return p.sees("select") || p.sees("with") || p.sees("values") }

func (p *parser) query() *queryTree {
	defer p.ascend(p.depth)
	p.descend()
	q := new(queryTree)
	if p.take("with") {
		p.take("recursive")
		q.With = list(p, p.commonTable)
	}
	q.Selects = []*selectCore{p.selection()}
	for p.sees("union") || p.sees("intersect") || p.sees("except") {
		operator := p.next().keyword() + " " + p.takeAny("all")
		p.take("distinct")
		next := p.selection()
		next.Operator = operator
		q.Selects = append(q.Selects, next)
	}
	q.Order = p.orderBy()
	p.limit(q)
	return q
}

func (p *parser) limit(q *queryTree) {
	if p.take("limit") {
		q.Limit = p.expr()
		if p.take(",") {
			q.Offset, q.Limit = q.Limit, p.expr()
		}
	}
	if p.take("offset") {
		q.Offset = p.expr()
		p.takeAny("row", "rows")
	}
	if p.take("fetch") {
		p.takeAny("first", "next")
		q.Limit = p.expr()
		p.takeAny("row", "rows")
		p.expect("only")
	}
}

func (p *parser) commonTable() commonTable {
	table := commonTable{Name: p.name()}
	table.Columns = p.names()
	p.expect("as")
	start := p.at
	p.take("not")
	p.take("materialized")
	table.Hint = p.since(start)
	p.expect("(")
	table.Query = p.query()
	p.expect(")")
	return table
}

// names reads names in parentheses, if there are any.
func (p *parser) names() []string {
	if !p.take("(") {
		return nil
	}
	names := list(p, p.name)
	p.expect(")")
	return names
}

func (p *parser) selection() *selectCore {
	s := new(selectCore)
	switch {
	case p.take("values"):
		s.Values = list(p, p.expr)
		return s
	case p.sees("("):
		s.Results, s.From = []resultColumn{{Expr: &expr{Op: opStar, Text: "*"}}}, []fromItem{p.source()}
		return s
	}
	p.expect("select")
	s.Distinct = p.takeAny("distinct", "all") == "distinct"
	s.Results = list(p, p.result)
	if p.take("from") {
		s.From = p.sources()
	}
	if p.take("where") {
		s.Where = p.expr()
	}
	if p.take("group", "by") {
		s.Group = list(p, p.expr)
	}
	if p.take("having") {
		s.Having = p.expr()
	}
	if p.take("window") {
		s.Windows = list(p, p.namedWindow)
	}
	return s
}

func (p *parser) result() resultColumn {
	start := p.at
	r := resultColumn{Expr: p.expr()}
	r.Text = p.since(start)
	r.Alias = p.alias()
	return r
}

var (
	joinWords = strings.Fields("natural left right full outer inner cross")
	// reserved words cannot be names without quotes.
	reserved = strings.Fields("select from where group having order limit union intersect except on using join as when then else and or " +
		"distinct all")
)

func (p *parser) alias() string {
	t := p.peek(0)
	beginsClause := p.sees("window") && p.peek(2).keyword() == "as" || p.sees("fetch", "first") ||
		p.sees("offset") && p.peek(1).class == numberLiteral
	isFree := t.class == word && !beginsClause && !slices.Contains(reserved, t.keyword()) && !slices.Contains(joinWords, t.keyword())
	if p.take("as") || isFree || t.class == quotedName || t.class == stringLiteral {
		return p.name()
	}
	return ""
}

func (p *parser) sources() []fromItem {
	sources := []fromItem{p.source()}
	for {
		start := p.at
		for slices.Contains(joinWords, p.peek(0).keyword()) {
			p.next()
		}
		if p.takeAny(",", "join") == "" {
			p.at = start
			return sources
		}
		join := p.since(start)
		source := p.source()
		source.Join = join
		if p.take("on") {
			source.On = p.expr()
		} else if p.take("using") {
			source.Using = p.names()
		}
		sources = append(sources, source)
	}
}

func (p *parser) source() fromItem {
	defer p.ascend(p.depth)
	p.descend()
	var source fromItem
	if p.take("(") {
		if p.seesQuery() {
			source.Query = p.query()
		} else {
			source.Group = p.sources()
		}
		p.expect(")")
	} else {
		p.take("main", ".")
		source.Name = p.name()
		if p.take("(") {
			source.Args = list(p, p.expr)
			p.expect(")")
		}
	}
	source.Alias = p.alias()
	if source.Query != nil || source.Args != nil {
		source.Columns = p.names()
	}
	return source
}

func (p *parser) orderBy() []orderTerm {
	if !p.take("order", "by") {
		return nil
	}
	return list(p, func() orderTerm {
		term := orderTerm{Expr: p.expr()}
		term.Descending = p.takeAny("asc", "desc") == "desc"
		if p.take("nulls") {
			term.Nulls = p.next().keyword()
		}
		return term
	})
}

func (p *parser) namedWindow() *window {
	name := p.name()
	p.expect("as")
	w := p.window()
	w.Name = name
	return w
}

var frameWords = strings.Fields("rows range groups between and unbounded preceding following current row exclude no others group ties")

func (p *parser) window() *window {
	w := new(window)
	p.expect("(")
	if !slices.Contains([]string{"partition", "order", "rows", "range", "groups", ")"}, p.peek(0).keyword()) {
		w.Base = p.name()
	}
	if p.take("partition", "by") {
		w.Partition = list(p, p.expr)
	}
	w.Order = p.orderBy()
	for !p.take(")") {
		if keyword := p.takeAny(frameWords...); keyword != "" {
			w.Frame = append(w.Frame, &expr{Op: opKeyword, Name: keyword, Text: keyword})
		} else {
			w.Frame = append(w.Frame, p.expr())
		}
	}
	return w
}
