package sql

import "strings"

// Some forms repeat an argument, so nesting them doubles the work at each level. Work counts in bytes of SQL.
const (
	maxWork           = 64 << 20
	workPerExpression = 200
)

func (s *scope) expr(e *expr, u use) value {
	v := s.translate(e, u)
	v.written = e.Text
	*s.work += workPerExpression + len(v.sql)
	if *s.work > maxWork {
		refuse("the statement is too long or nested too deeply; compute it in steps, with WITH")
	}
	if v.kind == duration && !u.duration {
		refuse("%s has no unit. For hours write extract(epoch FROM %[1]s) / 3600; for calendar days, date(a) - date(b)", e.Text)
	}
	return v
}

func (s *scope) exprs(exprs []*expr, u use) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = s.expr(e, u)
	}
	return values
}

// cells translates the items of a row, or one expression.
func (s *scope) cells(e *expr) []value {
	if e.Op == opRow {
		return s.exprs(e.Args, use{})
	}
	return []value{s.expr(e, use{})}
}

func (s *scope) translate(e *expr, u use) value {
	switch e.Op {
	case opNumber, opString, opKeyword:
		return literal(e)
	case opColumn:
		f, found := s.resolve(e)
		if name := fold(e.Name); !found && (name == "true" || name == "false") {
			return value{field: field{kind: boolean}, sql: e.Text, constant: true}
		}
		return value{field: f, sql: e.Text}
	case opUnary:
		return s.unary(e, u)
	case opBinary:
		return s.binary(e, u)
	case opBetween:
		return s.between(e)
	case opIn:
		return s.in(e)
	case opCase:
		return s.cases(e, u)
	case opCast:
		return s.cast(e, u)
	case opCollate:
		v := s.expr(e.Args[0], u)
		return v.with("%s COLLATE %s", v, quoteName(e.Name))
	case opInterval:
		return s.interval(e).days(e.Text)
	case opCall:
		return s.call(e, u)
	case opRow:
		return typed(unknown, "(%s)", joined(s.cells(e), value.String))
	case opSubquery:
		return s.subquery(e, u)
	case opExists:
		sql, _ := s.query(e.Query, use{})
		return typed(boolean, "EXISTS (%s)", sql)
	}
	return value{sql: e.Text}
}

func literal(e *expr) value {
	v := value{sql: e.Name, literal: e, constant: true}
	switch {
	case e.Op == opString:
		v.sql, v.kind = quote(e.Name), kindOfString(e.Name)
	case e.Op == opNumber && strings.ContainsAny(e.Name, ".eE") && !strings.ContainsAny(e.Name, "xX"):
		v.kind = decimal
	case e.Op == opNumber:
		v.kind = integer
	case e.Name == "null":
		v.kind = null
	}
	return v
}

// condition refuses text, which SQLite takes for false whether it says yes or no.
func (s *scope) condition(e *expr) value {
	v := s.expr(e, use{})
	if v.kind == textual || v.kind == clock {
		refuse("%s, not true or false; compare it, as in %s = '…'", describeText(v), e.Text)
	}
	return v
}

func (s *scope) unary(e *expr, u use) value {
	switch e.Name {
	case "not":
		return typed(boolean, "(NOT %s)", s.condition(e.Args[0]))
	case "+":
		v := s.expr(e.Args[0], u)
		return v.with("(+ %s)", v)
	}
	v := number(s.expr(e.Args[0], u))
	return v.with("(%s %s)", e.Name, v)
}

func not(e *expr) string {
	if e.Not {
		return "NOT "
	}
	return ""
}

func (s *scope) binary(e *expr, u use) value {
	switch e.Name {
	case "and", "or":
		return typed(boolean, "(%s %s %s)", s.condition(e.Args[0]), e.Name, s.condition(e.Args[1]))
	case "=", "<>", "<", "<=", ">", ">=", "is":
		return s.comparison(e)
	case "+", "-":
		return s.sum(e, u)
	case "*":
		return s.product(e, u)
	case "/":
		return s.quotient(e, u)
	case "%":
		args := s.exprs(e.Args, use{whole: true})
		return arithmetic(args[0], "%", args[1])
	case "like", "glob", "regexp", "match":
		return s.like(e)
	}
	args := s.exprs(e.Args, use{})
	result := map[string]kind{"||": textual, "&": integer, "|": integer, "<<": integer, ">>": integer}[e.Name]
	return typed(result, "(%s %s %s)", args[0], e.Name, args[1])
}

func (s *scope) like(e *expr) value {
	args := s.exprs(e.Args, use{})
	subject, pattern := args[0], args[1]
	switch {
	case subject.kind == timestamp && pattern.isString() && strings.Contains(pattern.sql, " "):
		subject = subject.with("replace(%s, 'T', ' ')", subject)
	case subject.kind == boolean && pattern.isString():
		subject = subject.with("CASE %s WHEN 1 THEN 'true' WHEN 0 THEN 'false' END", subject)
	}
	sql := subject.sql + " " + not(e) + e.Name + " " + pattern.sql
	if len(args) > 2 {
		sql += " ESCAPE " + args[2].sql
	}
	return typed(boolean, "(%s)", sql)
}

// cases spells CASE x WHEN y out as comparisons, so that they are translated like any other.
func (s *scope) cases(e *expr, u use) value {
	operand, otherwise := e.Args[0], e.Args[len(e.Args)-1]
	var sql strings.Builder
	var results []value
	for i := 1; i+2 < len(e.Args); i += 2 {
		condition := e.Args[i]
		if operand != nil {
			condition = &expr{Op: opBinary, Name: "=", Args: []*expr{operand, condition}}
		}
		result := s.expr(e.Args[i+1], u)
		results = append(results, result)
		sql.WriteString(" WHEN " + s.condition(condition).sql + " THEN " + result.sql)
	}
	if otherwise != nil {
		result := s.expr(otherwise, u)
		results = append(results, result)
		sql.WriteString(" ELSE " + result.sql)
	}
	return value{field: eitherOf(results), sql: "CASE" + sql.String() + " END"}
}

func (s *scope) cast(e *expr, u use) value {
	switch e.Name {
	case "int", "integer", "bigint", "smallint", "tinyint", "int2", "int4", "int8", "int64", "signed", "unsigned":
		return s.castToInteger(e)
	case "real", "float", "double", "float4", "float8", "float64":
		return typed(decimal, "CAST(%s AS REAL)", s.castToNumber(e, use{fraction: true}))
	case "numeric", "decimal", "dec", "number", "money":
		v := s.castToNumber(e, use{fraction: true})
		if len(e.Args) == 3 {
			return typed(decimal, "round(%s, %s)", v, e.Args[2].Text)
		}
		return typed(decimal, "%s", v)
	case "interval":
		return s.interval(e).days(e.Text)
	}
	v := s.expr(e.Args[0], use{})
	u.probe = u.probe || e.Form == "try_cast"
	switch e.Name {
	case "text", "varchar", "char", "character", "nvarchar", "nchar", "string", "clob":
		if v.kind == boolean && e.Form == "::" {
			return typed(textual, "CASE %s WHEN 1 THEN 'true' WHEN 0 THEN 'false' END", v)
		} else if v.kind.isTime() {
			return v
		}
		return typed(textual, "CAST(%s AS TEXT)", v)
	case "date":
		return timeCall("date", moment(v, u))
	case "timestamp", "timestamptz", "datetime", "datetime2":
		return timeCall("datetime", moment(v, u))
	case "time":
		return timeCall("time", moment(v, u))
	case "bool", "boolean":
		if v.kind.isNumber() {
			return typed(boolean, "(%s <> 0)", v)
		} else if v.isString() {
			return truth(v)
		}
		return refuse("%s, not true or false; compare it, as in lower(%s) = 'yes'", describeText(v), v.written)
	case "blob":
		return typed(unknown, "CAST(%s AS BLOB)", v)
	case "json", "jsonb":
		return typed(unknown, "json(%s)", v)
	}
	return refuse("there is no type %s; cast to integer, real, decimal(p, s), text, date, timestamp or boolean", e.Name)
}

// castToNumber takes text that is a number and nothing else. SQLite would read 1 from '1,200' and 0 from '$5'.
func (s *scope) castToNumber(e *expr, u use) value {
	v := s.expr(e.Args[0], u)
	switch {
	case v.kind.isNumber():
		return v
	case e.Form == "try_cast":
		return v.with("try_number(%s)", v)
	}
	return checkedNumber(v)
}

// castToInteger cuts off a fraction as SQLite does. The :: of PostgreSQL rounds, as it does there.
func (s *scope) castToInteger(e *expr) value {
	isQuotient := e.Form != "::" && e.Args[0].Op == opBinary && e.Args[0].Name == "/"
	v := s.castToNumber(e, use{fraction: !isQuotient, whole: isQuotient})
	if e.Form == "::" && !v.kind.isWhole() && v.kind != digits {
		v = v.with("decimal_whole(%s)", v)
	}
	return value{field: field{kind: integer, ordinal: v.ordinal, total: v.total}, sql: "CAST(" + v.sql + " AS INTEGER)"}
}
