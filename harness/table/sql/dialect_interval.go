package sql

import (
	"regexp"
	"strings"
)

// interval is a length of time in the calendar's units.
type interval []amount

type amount struct {
	count value
	unit  string
}

var (
	secondsOf = map[string]int{"week": 7 * 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
	monthsOf  = map[string]int{"year": 12, "quarter": 3, "month": 1}
	shortUnit = map[string]string{"yy": "year", "yyyy": "year", "qq": "quarter", "mm": "month", "mon": "month", "dd": "day", "d": "day",
		"wk": "week", "hh": "hour", "min": "minute", "mi": "minute", "sec": "second"}
	amountPattern = regexp.MustCompile(`([-+]?\d+(?:\.\d+)?) *([a-z]+)`)
)

// unitOf reads the name of a unit or a part of a date, whether or not it was in quotes.
func unitOf(name string) string {
	name = strings.TrimSuffix(fold(strings.TrimSpace(name)), "s")
	if long, ok := shortUnit[name]; ok {
		return long
	}
	return name
}

func isTimeUnit(name string) bool { return secondsOf[unitOf(name)]+monthsOf[unitOf(name)] > 0 }

func isInterval(e *expr) bool {
	if e.Op == opBinary && e.Name == "*" {
		return isInterval(e.Args[0]) || isInterval(e.Args[1])
	}
	return e.Op == opInterval || e.Op == opCast && e.Name == "interval"
}

func (s *scope) interval(e *expr) interval {
	arg := e.Args[0]
	switch {
	case e.Op == opBinary:
		factor := e.Args[1]
		if isInterval(factor) {
			arg, factor = factor, arg
		}
		amounts := s.interval(arg)
		for i := range amounts {
			amounts[i].count = arithmetic(amounts[i].count, "*", s.expr(factor, use{}))
		}
		return amounts
	case e.Op == opInterval && e.Name != "":
		return interval{{number(s.expr(arg, use{})), unitOf(e.Name)}}
	case arg.Op == opBinary && arg.Name == "||" && arg.Args[1].Op == opString && isTimeUnit(arg.Args[1].Name):
		return interval{{number(s.expr(arg.Args[0], use{})), unitOf(arg.Args[1].Name)}}
	}
	var amounts interval
	rest := fold(arg.Name)
	for _, match := range amountPattern.FindAllStringSubmatch(rest, -1) {
		if isTimeUnit(match[2]) {
			amounts = append(amounts, amount{typed(decimal, "(%s)", match[1]), unitOf(match[2])})
			rest = strings.Replace(rest, match[0], "", 1)
		}
	}
	if arg.Op != opString || amounts == nil || strings.TrimSpace(rest) != "" {
		refuse("%s cannot be read; write it as interval '30 days' or n * interval '1 month'", e.Text)
	}
	return amounts
}

// addTo ends a month after 31 January on the last of February.
func (amounts interval) addTo(v value, sign string) value {
	function := "datetime"
	if v.kind == date {
		function = "date"
	}
	var modifiers []value
	for _, a := range amounts {
		if months, ok := monthsOf[a.unit]; ok {
			modifiers = append(modifiers, typed(textual, "(%s %s * %d) || ' months', 'floor'", sign, a.count, months))
			continue
		}
		if secondsOf[a.unit] < secondsOf["day"] {
			function = "datetime"
		}
		modifiers = append(modifiers, typed(textual, "(%s %s * %d) || ' seconds'", sign, a.count, secondsOf[a.unit]))
	}
	if v.kind == clock {
		function = "time"
	}
	return timeCall(function, moment(v, use{}), modifiers...)
}

func (amounts interval) days(written string) value {
	seconds := []string{"0"}
	for _, a := range amounts {
		if secondsOf[a.unit] == 0 {
			refuse("%s has no fixed length; add it to a date, as in a > b + %[1]s", written)
		}
		seconds = append(seconds, typed(decimal, "%s * %d", a.count, secondsOf[a.unit]).sql)
	}
	return typed(duration, "((%s) / 86400.0)", strings.Join(seconds, " + "))
}
