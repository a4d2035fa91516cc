package sql

import (
	"slices"
	"strings"
)

// Operators bind as in SQLite, except that || is weaker than arithmetic as in standard SQL: 100 * share || '%' means nothing else.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	equalLevel
	lessLevel
	bitLevel
	concatLevel
	sumLevel
	productLevel
	arrowLevel
	collateLevel
	signLevel
	castLevel
)

var precedence = map[string]int{
	"or": orLevel, "and": andLevel,
	"=": equalLevel, "==": equalLevel, "<>": equalLevel, "!=": equalLevel, "is": equalLevel, "isnull": equalLevel, "notnull": equalLevel,
	"not": equalLevel, "in": equalLevel, "between": equalLevel,
	"like": equalLevel, "ilike": equalLevel, "glob": equalLevel, "regexp": equalLevel, "match": equalLevel,
	"<": lessLevel, "<=": lessLevel, ">": lessLevel, ">=": lessLevel,
	"&": bitLevel, "|": bitLevel, "<<": bitLevel, ">>": bitLevel, "||": concatLevel,
	"+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "%": productLevel,
	"->": arrowLevel, "->>": arrowLevel, "collate": collateLevel, "::": castLevel,
}

var sameOperator = map[string]string{"==": "=", "!=": "<>", "ilike": "like"}

// negatable is what may follow an operand and NOT.
var negatable = strings.Fields("null in between like ilike glob regexp match")

func (p *parser) expr() *expr { return p.above(0) }

// above reads an expression whose operators bind more strongly than level.
func (p *parser) above(level int) *expr {
	defer p.ascend(p.depth)
	p.descend()
	start := p.at
	e := p.operand()
	e.Text = p.since(start)
	for precedence[p.peek(0).keyword()] > level {
		p.descend()
		e = p.operation(e)
		e.Text = p.since(start)
	}
	return e
}

func (p *parser) operation(left *expr) *expr {
	e := &expr{Op: opBinary, Args: []*expr{left}, Not: p.take("not")}
	if e.Not && !slices.Contains(negatable, p.peek(0).keyword()) {
		p.fail()
	}
	e.Name = p.next().keyword()
	level := precedence[e.Name]
	if same, ok := sameOperator[e.Name]; ok {
		e.Name = same
	}
	switch e.Name {
	case "isnull", "notnull", "null":
		e.Not = e.Name != "isnull"
		e.Name, e.Args = "is", append(e.Args, &expr{Op: opKeyword, Name: "null", Text: "NULL"})
	case "is":
		e.Not = p.take("not")
		if p.take("distinct", "from") {
			e.Not = !e.Not
		}
		e.Args = append(e.Args, p.above(level))
	case "between":
		low := p.above(level)
		p.expect("and")
		e.Op, e.Args = opBetween, append(e.Args, low, p.above(level))
	case "in":
		p.in(e)
	case "collate":
		e.Op, e.Name = opCollate, p.name()
	case "::":
		e.Op, e.Form = opCast, "::"
		p.typeName(e)
	default:
		e.Args = append(e.Args, p.above(level))
		if e.Name == "like" && p.take("escape") {
			e.Args = append(e.Args, p.above(level))
		}
	}
	return e
}

func (p *parser) in(e *expr) {
	e.Op = opIn
	if !p.take("(") {
		all := []resultColumn{{Expr: &expr{Op: opStar, Text: "*"}}}
		e.Query = &queryTree{Selects: []*selectCore{{Results: all, From: []fromItem{{Name: p.name()}}}}}
		return
	}
	if p.seesQuery() {
		e.Query = p.query()
	} else if !p.sees(")") {
		e.Args = append(e.Args, list(p, p.expr)...)
	}
	p.expect(")")
}

func (p *parser) typeName(e *expr) {
	e.Name = strings.ToLower(p.name())
	p.takeAny("precision", "varying", "integer", "int")
	p.take("without", "time", "zone")
	if p.take("(") {
		e.Args = append(e.Args, list(p, p.expr)...)
		p.expect(")")
	}
}

func (p *parser) operand() *expr {
	if slices.Contains(reserved, p.peek(0).keyword()) {
		p.fail()
	}
	t := p.next()
	keyword, following := t.keyword(), p.peek(0)
	switch {
	case t.class == numberLiteral:
		return &expr{Op: opNumber, Name: t.text}
	case t.class == stringLiteral && !p.sees("."):
		return &expr{Op: opString, Name: t.text}
	case t.class == blobLiteral, keyword == "null":
		return &expr{Op: opKeyword, Name: strings.ToLower(t.text)}
	case keyword == "*":
		return &expr{Op: opStar}
	case keyword == "not":
		return &expr{Op: opUnary, Name: keyword, Args: []*expr{p.above(notLevel)}}
	case keyword == "-", keyword == "+", keyword == "~":
		return &expr{Op: opUnary, Name: keyword, Args: []*expr{p.above(signLevel)}}
	case keyword == "(":
		return p.parenthesized()
	case t.class == symbol:
		p.at--
		p.fail()
	case keyword == "case":
		return p.cases()
	case keyword == "exists":
		p.expect("(")
		e := &expr{Op: opExists, Query: p.query()}
		p.expect(")")
		return e
	case keyword == "interval" && p.seesInterval():
		e := &expr{Op: opInterval, Args: []*expr{p.above(signLevel)}}
		if isIntervalUnit(p.peek(0)) {
			e.Name = p.next().keyword()
		}
		return e
	case (keyword == "date" || keyword == "timestamp" || keyword == "time") && isTimeLiteral(following):
		return &expr{Op: opCast, Form: "cast", Name: keyword, Args: []*expr{p.above(castLevel)}}
	case p.take("("):
		return p.call(strings.ToLower(t.text))
	case keyword == "current_date", keyword == "current_time", keyword == "current_timestamp":
		return &expr{Op: opCall, Name: keyword}
	}
	e := &expr{Op: opColumn, Name: t.text}
	for p.take(".") {
		if p.take("*") {
			return &expr{Op: opStar, Table: e.Name}
		}
		e.Table, e.Name = e.Name, p.name()
	}
	return e
}

// isTimeLiteral tells date '2025-03-14' from a column named date with an alias in quotes.
func isTimeLiteral(t token) bool {
	return t.class == stringLiteral && t.text != "" && t.text[0] >= '0' && t.text[0] <= '9'
}

func isIntervalUnit(t token) bool {
	return slices.Contains(strings.Fields("year quarter month week day hour minute second"), strings.TrimSuffix(t.keyword(), "s"))
}

// seesInterval tells an interval from a column of that name.
func (p *parser) seesInterval() bool {
	t := p.peek(0)
	isName := t.class == word && !slices.Contains(reserved, t.keyword())
	return t.class == stringLiteral || t.class == numberLiteral || p.sees("(") ||
		isName && isIntervalUnit(p.peek(1)) || p.sees("-") && isIntervalUnit(p.peek(2))
}

func (p *parser) parenthesized() *expr {
	e := &expr{Op: opRow}
	if p.seesQuery() {
		e.Op, e.Query = opSubquery, p.query()
	} else {
		e.Args = list(p, p.expr)
	}
	p.expect(")")
	if len(e.Args) == 1 {
		return e.Args[0]
	}
	return e
}

func (p *parser) cases() *expr {
	e := &expr{Op: opCase, Args: []*expr{nil}}
	if !p.sees("when") {
		e.Args[0] = p.expr()
	}
	for p.take("when") {
		condition := p.expr()
		p.expect("then")
		e.Args = append(e.Args, condition, p.expr())
	}
	var otherwise *expr
	if p.take("else") {
		otherwise = p.expr()
	}
	p.expect("end")
	e.Args = append(e.Args, otherwise)
	return e
}

// call reads what follows a function's opening parenthesis. Keywords between arguments become commas.
func (p *parser) call(name string) *expr {
	e := &expr{Op: opCall, Name: name}
	switch name {
	case "cast", "try_cast", "safe_cast":
		e.Op, e.Form, e.Args = opCast, strings.Replace(name, "safe", "try", 1), []*expr{p.expr()}
		p.expect("as")
		p.typeName(e)
	case "position":
		needle := p.above(equalLevel)
		p.expect("in")
		e.Name, e.Args = "instr", []*expr{p.expr(), needle}
	default:
		e.Distinct = p.takeAny("distinct", "all") == "distinct"
		for more := !p.sees(")"); more; {
			e.Args = append(e.Args, p.expr())
			more = p.take(",") || (name == "extract" || name == "substring") && p.takeAny("from", "for") != ""
		}
		e.Order = p.orderBy()
	}
	p.expect(")")
	if p.take("within", "group", "(") {
		p.withinGroup(e)
	}
	if p.take("filter", "(", "where") {
		e.Filter = p.expr()
		p.expect(")")
	}
	if p.sees("over", "(") {
		p.next()
		e.Over = p.window()
	} else if p.take("over") {
		e.Over = &window{Base: p.name()}
	}
	return e
}

// withinGroup turns percentile_cont(0.5) WITHIN GROUP (ORDER BY x) into percentile_cont(x, 0.5).
func (p *parser) withinGroup(e *expr) {
	order := p.orderBy()
	switch {
	case e.Name != "mode" && !strings.HasPrefix(e.Name, "percentile"):
		e.Order = order
	case len(order) == 1 && !order[0].Descending:
		e.Args = append([]*expr{order[0].Expr}, e.Args...)
	default:
		p.fail()
	}
	p.expect(")")
}
