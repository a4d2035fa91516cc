package sql

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// decimalFunctions compute without the noise of binary fractions, so that 0.1 + 0.2 = 0.3.
var decimalFunctions = map[string]string{"+": "decimal_add", "-": "decimal_subtract", "*": "decimal_multiply", "%": "decimal_remainder"}

func arithmetic(a value, operator string, b value) value {
	a, b = number(a), number(b)
	result := typed(unknown, "%s(%s, %s)", decimalFunctions[operator], a, b)
	switch {
	case a.kind == duration || b.kind == duration:
		result.kind = duration
	case a.kind.isWhole() && b.kind.isWhole():
		result = typed(integer, "(%s %s %s)", a, operator, b)
	case a.kind == decimal || b.kind == decimal:
		result.kind = decimal
	}
	result.constant = a.constant && b.constant
	result.ordinal = a.ordinal && b.constant || b.ordinal && a.constant
	result.total = a.total || b.total
	return result
}

func (s *scope) sum(e *expr, u use) value {
	left, right := e.Args[0], e.Args[1]
	if e.Name == "+" && isInterval(left) {
		left, right = right, left
	}
	if isInterval(right) {
		v := s.expr(left, use{duration: u.duration})
		if v.kind == duration {
			return arithmetic(v, e.Name, s.interval(right).days(right.Text))
		}
		return s.interval(right).addTo(v, e.Name)
	}
	if isCallOf(left, "julianday") && isCallOf(right, "julianday") && e.Name == "-" {
		// A Julian day has too few digits left for the time, so that two hours would be 1.9999999.
		a, b := s.expr(left, u), s.expr(right, u)
		return typed(decimal, "(round((%s - %s) * 86400000) / 86400000)", a, b)
	}
	u.plusOne = e.Name == "+" && (left.Text == "1" || right.Text == "1")
	a, b := s.expr(left, u), s.expr(right, u)
	if e.Name == "+" && b.kind.isTime() {
		a, b = b, a
	}
	switch {
	case e.Name == "-" && a.kind == date && b.kind == date:
		return typed(integer, "CAST(julianday(%s) - julianday(%s) AS INTEGER)", moment(a, use{}), moment(b, use{}))
	case e.Name == "-" && (a.kind.isTime() || a.isClock()) && (b.kind.isTime() || b.isClock()):
		return typed(duration, "(%s / 86400.0)", secondsBetween(b, a))
	case a.kind == date && b.isClock():
		return interval{{typed(decimal, "as_clock(%s, %s)", b, quote(b.written)), "second"}}.addTo(a, e.Name)
	case e.Name == "+" && (isWords(a) || isWords(b)):
		refuse("%s adds text; write || to join it", e.Text)
	case a.kind.isTime() && (b.kind.isNumber() || b.kind == mixed):
		return interval{{number(b), "day"}}.addTo(a, e.Name)
	case e.Name == "-" && (a.kind.isTime() || b.kind.isTime()):
		refuse("%s needs two dates; write date(%s) - date(%s) for the days between them", e.Text, a.written, b.written)
	}
	return arithmetic(a, e.Name, b)
}

func isWords(v value) bool {
	return v.isString() && v.kind == textual && !v.isClock() && !plainNumber.MatchString(v.literal.Name)
}

func isRemainder(e *expr) bool { return e.Op == opBinary && e.Name == "%" }

func isCallOf(e *expr, name string) bool { return e.Op == opCall && e.Name == name }

func (s *scope) product(e *expr, u use) value {
	left, right := u, u
	left.factor, right.factor = e.Args[1].Text, e.Args[0].Text
	return arithmetic(s.expr(e.Args[0], left), "*", s.expr(e.Args[1], right))
}

// quotient decides what a division of whole numbers means. Where that is open, only a remainder makes it an error.
func (s *scope) quotient(e *expr, u use) value {
	left, right := e.Args[0], e.Args[1]
	b := number(s.expr(right, use{fraction: true}))
	inner := u
	inner.fraction = u.fraction || b.kind == decimal || !b.constant
	a := number(s.expr(left, inner))
	exact := typed(decimal, "decimal_divide(%s, %s)", a, b)
	exact.total = a.total
	switch {
	case a.kind == duration:
		exact.kind = duration
		return exact
	case a.kind == decimal || b.kind == decimal:
		return exact
	case u.whole && u.factor == "" && !u.fraction, s.isWholeDivision(e, a, u):
		s.bands = append(s.bands, left.Text+"/"+right.Text)
		return typed(either(a.field, b.field).kind, "(%s / %s)", a, b)
	case u.fraction, isShare(e, a, b, u):
		return exact
	}
	message := fmt.Sprintf("%s divides whole numbers and leaves a remainder; write 1.0 * %s / %s to keep the fraction, "+
		"or cast(%[2]s / %[3]s AS integer) to drop it", e.Text, a.written, b.written)
	return typed(either(a.field, b.field).kind, "divide_evenly(%s, %s, %s)", a, b, quote(message))
}

// isWholeDivision knows the idioms that rest on dropping the remainder.
func (s *scope) isWholeDivision(e *expr, dividend value, u use) bool {
	left, divisor := e.Args[0], e.Args[1].Text
	if u.factor == divisor { // age / 10 * 10
		return true
	}
	if u == (use{}) && slices.Contains(s.bands, left.Text+"/"+divisor) { // and then GROUP BY age / 10
		return true
	}
	takesRemainder := func(r *expr) bool { // minutes / 60, minutes % 60
		return r.Args[1].Text == divisor && strings.Contains(left.Text, r.Args[0].Text)
	}
	if !u.fraction && slices.ContainsFunc(s.remainders, takesRemainder) {
		return true
	}
	if left.Op != opBinary || left.Name != "+" && left.Name != "-" {
		return false
	}
	offset, err := strconv.Atoi(left.Args[1].Text)
	if err != nil {
		return false
	}
	if inner := left.Args[0]; left.Name == "-" && offset == 1 && inner.Op == opBinary && inner.Name == "+" {
		return inner.Args[1].Text == divisor // (n + size - 1) / size
	}
	size, err := strconv.Atoi(divisor)
	switch {
	case err != nil:
		return false
	case dividend.ordinal && u.factor == "" && !u.fraction: // (month - 1) / 3
		return true
	case left.Name == "-":
		return offset == 1 && u.plusOne
	}
	return offset == size-1 || offset == 2 && size == 2 // rounding up, and the middle rows for a median
}

// isShare knows the divisions that are meant to keep their fraction: ratios, percentages and parts of totals.
func isShare(e *expr, a, b value, u use) bool {
	left, divisor := e.Args[0], e.Args[1].Text
	switch {
	case a.ordinal:
		return false
	case !b.constant, left.Op == opBinary && left.Name == "*":
		return true
	case u.factor != "" && (a.constant || slices.Contains([]string{"100", "1000", "360", "365"}, divisor)):
		return true
	case left.Op == opBinary && left.Name == "+" && left.Args[1].Op != opNumber && divisor == "2": // a mean
		return true
	}
	return a.total && divisor != "2" // half of a count may be a row's number
}
