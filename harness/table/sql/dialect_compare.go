package sql

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

func (s *scope) comparison(e *expr) value {
	left, right := e.Args[0], e.Args[1]
	if left.Op == opRow && right.Op == opRow && len(left.Args) == len(right.Args) {
		a, b := s.cells(left), s.cells(right)
		for i := range a {
			a[i], b[i] = align(a[i], e.Name, b[i])
		}
		return typed(boolean, "((%s) %s %s(%s))", joined(a, value.String), e.Name, not(e), joined(b, value.String))
	}
	b := s.expr(right, use{duration: true})
	a := s.expr(left, use{duration: true, probe: b.kind == null})
	if b.literal != nil && b.kind == null && e.Name != "is" {
		refuse("a comparison with NULL is never true; write %s IS NULL or %[1]s IS NOT NULL", a.written)
	}
	if e.Name == ">" && a.kind == timestamp && !a.constant && b.kind == date && b.constant {
		refuse("%s may or may not include that day's times; write %s >= %s to include them, or date(%[2]s) > %[3]s not to",
			e.Text, a.written, b.written)
	}
	a, b = align(a, e.Name, b)
	return typed(boolean, "(%s %s %s%s)", a, e.Name, not(e), b)
}

func (s *scope) between(e *expr) value {
	args := s.exprs(e.Args, use{duration: true})
	first, low := align(args[0], ">=", args[1])
	second, high := align(args[0], "<=", args[2])
	if first.sql == second.sql {
		return typed(boolean, "(%s %sBETWEEN %s AND %s)", first, not(e), low, high)
	}
	return typed(boolean, "(%s(%s >= %s AND %s <= %s))", not(e), first, low, second, high)
}

func (s *scope) in(e *expr) value {
	if e.Query != nil {
		return s.inQuery(e)
	}
	// Items may need the subject in different forms, such as its day and its instant.
	subject := s.expr(e.Args[0], use{})
	var forms []string
	items := map[string][]value{}
	for _, item := range s.exprs(e.Args[1:], use{}) {
		form, item := align(subject, "=", item)
		if items[form.sql] == nil {
			forms = append(forms, form.sql)
		}
		items[form.sql] = append(items[form.sql], item)
	}
	if forms == nil {
		forms = []string{subject.sql}
	}
	for i, form := range forms {
		forms[i] = fmt.Sprintf("%s IN (%s)", form, joined(items[form], value.String))
	}
	return typed(boolean, "(%s(%s))", not(e), strings.Join(forms, " OR "))
}

func (s *scope) inQuery(e *expr) value {
	subjects := s.cells(e.Args[0])
	sql, fields := s.query(e.Query, use{})
	if len(fields) == len(subjects) {
		names, items := make([]string, len(fields)), make([]string, len(fields))
		for i, f := range fields {
			names[i] = fmt.Sprintf("item%d", i)
			var item value
			subjects[i], item = align(subjects[i], "=", value{field: f, sql: names[i], written: f.name})
			items[i] = item.sql
		}
		if !slices.Equal(names, items) { // the space in its name keeps it from hiding a table of the statement
			sql = fmt.Sprintf("WITH [ items]%s AS (%s) SELECT %s FROM [ items]", inParentheses(names), sql, strings.Join(items, ", "))
		}
	}
	return typed(boolean, "((%s) %sIN (%s))", joined(subjects, value.String), not(e), sql)
}

// align brings two values into one form. SQLite holds any text greater than any number, and compares dates as text.
func align(a value, operator string, b value) (value, value) {
	if a.kind > b.kind {
		b, a = align(b, operator, a)
		return a, b
	}
	orders := operator != "=" && operator != "<>" && operator != "is"
	isBlank := func(v value) bool { return v.kind == null || v.sql == "''" }
	switch {
	case isBlank(a), isBlank(b):
		return a, b
	case comparesClocks(a, orders, b):
		return alignClocks(a, orders, b)
	case b.kind == duration && a.kind.isNumber() && !a.constant:
		refuse("%s is a number and %s is a duration; write a number in the same unit, such as 7.5 for 7:30 hours", a.written, b.written)
	case b.kind == duration && a.isClock():
		return typed(duration, "(try_clock(%s) / 86400.0)", a), b
	case b.kind == duration && a.kind != duration:
		refuse("%s is a duration; compare it with one such as interval '30 days', or write date(a) - date(b) for days", b.written)
	case b.kind.isTime():
		return alignTimes(a, orders, b)
	case a.kind.isNumber() && !b.kind.isNumber():
		return alignWithNumber(a, orders, b)
	case a.kind == mixed && orders:
		return number(a), number(b)
	case a.kind == digits && b.isString() && len(b.literal.Name) < 4 && plainNumber.MatchString(b.literal.Name): // '03' = '3'
		return number(a), typed(decimal, "(%s)", b.literal.Name)
	case a.kind == digits && b.isString() && !plainNumber.MatchString(b.literal.Name):
		refuse("%s gives digits, and never %s; compare it with a number", a.written, b.written)
	case a.kind == unknown && b.kind.isNumber() && orders:
		return number(a), b
	case b.kind == textual && orders:
		for _, pair := range [][2]value{{a, b}, {b, a}} {
			if pair[1].isString() && plainNumber.MatchString(pair[1].literal.Name) {
				refuseTextFigures(pair[0])
			}
		}
		if b.isOutline() && !a.hasCollation() {
			return a, collated(b)
		}
		if !b.hasCollation() {
			return collated(a), b
		}
	}
	return a, b
}

func alignWithNumber(n value, orders bool, other value) (value, value) {
	switch {
	case other.isString() && n.kind == boolean:
		return n, truth(other)
	case other.isString() && strings.Contains(other.literal.Name, ":"):
		return n, inUnitOf(n, other)
	case n.literal != nil && orders && other.isOutline(): // a clause's number without its quotes
		return typed(textual, "%s", quote(n.literal.Name)), collated(other)
	case other.isString() && !plainNumber.MatchString(other.literal.Name):
		refuse("%s is a number and %s is not; write the number plainly, as in 1234.5 or 0.19. Blanks and placeholders are NULL",
			n.written, other.written)
	case other.isString():
		return n, typed(decimal, "(%s)", other.literal.Name)
	case orders, other.kind == digits:
	case other.kind == mixed:
		return n, other
	case n.kind == boolean && other.kind == textual:
		refuse("%s, not true or false; compare it, as in %s = '…'", describeText(other), other.written)
	case other.origin != nil && n.literal != nil && other.origin.holds(func(s string) bool { return s == n.literal.Name }):
		return typed(textual, "%s", quote(n.literal.Name)), other // a code without its quotes
	case other.origin != nil && n.literal != nil:
		refuse("%s, and never %s.%s Write the value in quotes as the column has it, or try_cast(%s AS real) = %[2]s",
			describeText(other), n.written, reason(other), other.written)
	case !n.constant: // a key that one table has as numbers, and the other among codes
		return n, other.with("try_number(%s)", other)
	}
	return n, number(other)
}

func truth(v value) value {
	switch fold(v.literal.Name) {
	case "true", "t", "yes", "y", "1":
		return typed(boolean, "1")
	case "false", "f", "no", "n", "0":
		return typed(boolean, "0")
	}
	return refuse("%s is neither true nor false; write true or false", v.written)
}

var (
	yearOrMonth = regexp.MustCompile(`^\d{4}(-\d\d)?$`)
	isoStart    = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
)

// alignTimes takes a bare date, month or year for the whole of it. The kind of b is date or timestamp, and that of a is no later.
func alignTimes(a value, orders bool, b value) (value, value) {
	switch {
	case a.kind.isNumber():
		refuse("%s is a date and %s is a number; write a date in quotes, as '2025-03-14', or take a part, as in year(%[1]s)",
			b.written, a.written)
	case a.isString() && yearOrMonth.MatchString(a.literal.Name):
		return a, b.with("substr(%s, 1, %d)", b, len(a.literal.Name))
	case a.isString() && !a.kind.isTime():
		refuse("%s cannot be compared with a date; write it as '2025-03-14' or '2025-03-14 09:30:00'", a.written)
	case !a.kind.isTime() && !orders && b.kind == date && (a.kind == unknown || a.origin.holds(isoStart.MatchString)): // dates among words
		return a.with("coalesce(date(%s), %[1]s)", a), b
	case !a.kind.isTime():
		a = moment(a, use{})
		a.kind = timestamp
		b, a = alignTimes(b, orders, a)
		return a, b
	case b.kind == date:
		return a, b
	case a.kind == date && !b.constant:
		return a, b.with("date(%s)", b)
	case !orders && a.origin != nil && a.origin == b.origin: // a join of a table with itself keeps its index
		return a, b
	}
	return instant(a), instant(b)
}

func instant(v value) value {
	v = moment(v, use{})
	return v.with("strftime('%%Y-%%m-%%dT%%H:%%M:%%f', %s)", v)
}
