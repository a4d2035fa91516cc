package sql

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	isoDate     = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	isoTime     = regexp.MustCompile(`^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|[-+]\d\d:\d\d)?$`)
	digitFormat = regexp.MustCompile(`^(%[dHIjmMsSuUVwWYGg])+$`)
	knownFormat = regexp.MustCompile(`^([^%]|%[defFGgHIjJklmMpPRsSTuUVwWY%])*$`)
	modifier    = regexp.MustCompile(`(?i)^([-+]?[\d.]+ +(second|minute|hour|day|month|year)s?|[-+]?\d[-\d:. ]*[-:][\d:. ]+|` +
		`start of (day|month|year)|weekday [0-6]|ceiling|floor|unixepoch|julianday|auto|localtime|utc|subsec(ond)?|end of .*)$`)
)

func kindOfString(s string) kind {
	switch {
	case isoDate.MatchString(s):
		return date
	case isoTime.MatchString(s):
		return timestamp
	}
	return textual
}

// moment is v where a date or time is needed. SQLite would give NULL for what it cannot read.
func moment(v value, u use) value {
	if v.isString() && v.kind.isTime() && !u.probe {
		if _, err := time.Parse(time.DateOnly, v.literal.Name[:10]); err != nil {
			refuse("%s is no day of the calendar; for a month's last day write last_day('%s-01')", v.written, v.literal.Name[:7])
		}
	}
	if spelled := v.timeOfDay(); spelled != "" {
		v.kind = clock
		return v.with("%s", quote(spelled))
	}
	if v.holdsDurations() && v.kind.isNumber() && !u.probe {
		refuse("%s is a number already, such as 7.5 for 7:30; compute with it as it is", v.written)
	}
	if v.kind.isTime() || v.kind == null || u.probe {
		return v
	}
	subject := v.written
	if v.origin != nil {
		subject = "column " + quoteName(v.origin.Name)
	}
	return v.with("as_moment(%s, julianday(%[1]s), %s)", v, quote(subject))
}

var timeKinds = map[string]kind{"date": date, "datetime": timestamp, "time": clock, "julianday": decimal, "unixepoch": integer}

func timeCall(function string, v value, modifiers ...value) value {
	result := typed(timeKinds[function], "%s(%s)", function, joined(append([]value{v}, modifiers...), value.String))
	result.constant = v.constant && !strings.Contains(fold(v.sql), "'now'")
	return result
}

// builtinTime checks a call of one of SQLite's own functions of dates, which answer NULL to any mistake.
func (s *scope) builtinTime(e *expr, u use) value {
	args := s.exprs(e.Args, use{})
	if e.Name != "strftime" {
		args = timeArguments(args, u)
		return timeCall(e.Name, args[0], args[1:]...)
	}
	if len(args) == 0 {
		refuse("write strftime('%%Y-%%m', day)")
	}
	if len(args) == 2 && args[1].isString() && strings.Contains(args[1].sql, "%") {
		args[0], args[1] = args[1], args[0]
	}
	return formatted(args[0], timeArguments(args[1:], u)...)
}

func timeArguments(args []value, u use) []value {
	if len(args) == 0 {
		return []value{typed(timestamp, "'now'")}
	}
	checked := []value{moment(args[0], u)}
	for i, arg := range args[1:] {
		written := fold(arg.written)
		switch {
		case written == "'unixepoch'", written == "'auto'":
			checked[0] = args[0]
		case arg.isString() && !modifier.MatchString(arg.literal.Name), arg.kind.isNumber():
			refuse("%s is no modifier of a date; write '+7 days', '-1 month' or 'start of month', or date_trunc('quarter', day)",
				arg.written)
		case !arg.isString():
			arg = arg.with("as_modifier(%s, date('2000-01-01', %[1]s))", arg)
		}
		checked = append(checked, arg)
		saysHow := i+2 < len(args) && slices.Contains([]string{"'floor'", "'ceiling'"}, fold(args[i+2].written))
		if !saysHow && (strings.Contains(written, " month") || strings.Contains(written, " year")) && !strings.Contains(written, " of ") {
			checked = append(checked, typed(textual, "'floor'"))
		}
	}
	return checked
}

func formatted(format value, args ...value) value {
	result := typed(textual, "strftime(%s, %s)", format, joined(args, value.String))
	if !format.isString() {
		return result
	}
	switch pattern := format.literal.Name; {
	case !knownFormat.MatchString(pattern), !strings.Contains(pattern, "%"):
		refuse("strftime cannot write %s; it knows %%Y, %%m, %%d, %%H, %%M, %%S, %%j, %%u, %%w, %%V and %%G. Or write quarter(day), "+
			"monthname(day) or dayname(day)", format.sql)
	case digitFormat.MatchString(pattern):
		result.kind, result.ordinal = digits, slices.Contains([]string{"%m", "%d", "%j", "%Y"}, pattern)
	case pattern == "%Y-%m-%d", pattern == "%F", pattern == "%Y-%m-01", pattern == "%Y-01-01":
		result.kind = date
	case slices.Contains([]string{"%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%F %T"}, pattern):
		result.kind = timestamp
	case slices.Contains([]string{"%H:%M:%S", "%T", "%H:%M", "%R"}, pattern):
		result.kind = clock
	}
	return result
}

var partFormats = map[string]string{
	"year": "%Y", "month": "%m", "day": "%d", "hour": "%H", "minute": "%M", "second": "%S", "dayofmonth": "%d",
	"dow": "%w", "isodow": "%u", "doy": "%j", "dayofyear": "%j", "week": "%V", "isoweek": "%V", "isoyear": "%G", "epoch": "%s",
}

func datePart(unit string, v value) value {
	switch {
	case v.kind == duration && unit == "epoch":
		return typed(decimal, "round(%s * 86400, 3)", v)
	case v.kind == clock && unit == "epoch":
		return typed(decimal, "as_clock(%s, %s)", v, quote(v.written))
	case v.kind == duration && unit == "day", v.kind == integer && unit == "day" && v.origin == nil:
		return typed(integer, "CAST(%s AS INTEGER)", v)
	case v.kind == duration:
		refuse("for the length of %s write extract(epoch FROM %[1]s) / 3600, which is in hours", v.written)
	case unit == "quarter":
		return typed(integer, "((%s + 2) / 3)", datePart("month", v))
	case partFormats[unit] == "":
		refuse("a date has no part %q; write year, quarter, month, week (ISO), day, dow (0 is Sunday), doy, hour, minute or epoch", unit)
	}
	result := typed(integer, "CAST(strftime('%s', %s) AS INTEGER)", partFormats[unit], moment(v, use{}))
	result.ordinal = slices.Contains([]string{"year", "month", "day", "week", "doy"}, unit)
	if unit == "epoch" {
		result.kind = decimal
	}
	return result
}

func truncated(unit string, v value) value {
	v = moment(v, use{})
	switch unit {
	case "year", "month", "day":
		return typed(date, "date(%s, 'start of %s')", v, unit)
	case "quarter":
		return typed(date, "date(%s, 'start of month', (-((strftime('%%m', %[1]s) - 1) %% 3)) || ' months')", v)
	case "week":
		return typed(date, "date(%s, '-6 days', 'weekday 1')", v)
	case "hour":
		return typed(timestamp, "strftime('%%Y-%%m-%%dT%%H:00:00', %s)", v)
	case "minute":
		return typed(timestamp, "strftime('%%Y-%%m-%%dT%%H:%%M:00', %s)", v)
	}
	return refuse("write date_trunc('month', day), with year, quarter, month, week, day, hour or minute")
}

// boundaries counts how often a new day, month or other unit begins between two times, as datediff does wherever it takes a unit.
func boundaries(unit string, from, to value) value {
	index := func(v value) value {
		if months, ok := monthsOf[unit]; ok {
			return typed(integer, "((%s * 12 + %s - 1) / %d)", datePart("year", v), datePart("month", v), months)
		}
		return typed(integer, "CAST(floor(unixepoch(%s) / %d.0) AS INTEGER)", moment(v, use{}), secondsOf[unit])
	}
	if unit == "week" {
		refuse("weeks are counted in several ways; write (date(%s) - date(%s)) / 7.0", to.written, from.written)
	}
	return typed(integer, "(%s - %s)", index(onSameDay(from, to)), index(from))
}

// fullUnits counts the whole months, hours or other units that pass between two times, as MySQL's timestampdiff does.
func fullUnits(unit string, from, to value) value {
	months, ok := monthsOf[unit]
	if !ok {
		return typed(integer, "(%s / %d)", secondsBetween(from, to), secondsOf[unit])
	}
	// The month is in the high digits, so that the division drops one that is not yet full.
	position := func(v value) value {
		v = moment(v, use{})
		return typed(integer, "((strftime('%%Y', %s) * 12 + strftime('%%m', %[1]s)) * 100000000 + strftime('%%d%%H%%M%%S', %[1]s))", v)
	}
	return typed(integer, "((%s - %s) / 100000000 / %d)", position(to), position(from), months)
}

// namesUnit reports whether an argument is a unit, as in dateadd(day, …), and not a column of that name.
func namesUnit(e *expr) bool {
	return (e.Op == opString || e.Op == opColumn && e.Table == "") && isTimeUnit(e.Name)
}

// foreignTime translates the functions of dates that other dialects have.
func (s *scope) foreignTime(e *expr) (value, bool) {
	arg := func(i int) value { return s.expr(e.Args[i], use{}) }
	name, count := e.Name, len(e.Args)
	is := func(arguments int, names ...string) bool { return count == arguments && slices.Contains(names, name) }
	switch {
	case is(0, "now", "getdate", "sysdate", "current_timestamp"):
		return typed(timestamp, "current_timestamp"), true
	case is(0, "current_date", "curdate", "today"):
		return typed(date, "current_date"), true
	case is(0, "current_time"):
		return typed(clock, "current_time"), true
	case is(1, "year", "quarter", "month", "day", "hour", "minute", "second", "dayofmonth", "dayofyear"):
		return datePart(name, arg(0)), true
	case is(2, "extract", "date_part", "datepart"):
		return datePart(unitOf(e.Args[0].Name), s.expr(e.Args[1], use{duration: true})), true
	case is(2, "date_trunc", "datetrunc") && e.Args[0].Op != opString && namesUnit(e.Args[1]):
		return truncated(unitOf(e.Args[1].Name), arg(0)), true
	case is(2, "date_trunc", "datetrunc"):
		return truncated(unitOf(e.Args[0].Name), arg(1)), true
	case is(2, "datediff"):
		return boundaries("day", arg(1), arg(0)), true
	case is(3, "date_diff") && e.Args[0].Op != opString && namesUnit(e.Args[2]):
		return boundaries(unitOf(e.Args[2].Name), arg(1), arg(0)), true
	case is(3, "datediff", "date_diff") && namesUnit(e.Args[0]):
		return boundaries(unitOf(e.Args[0].Name), arg(1), arg(2)), true
	case is(3, "timestampdiff") && namesUnit(e.Args[0]):
		return fullUnits(unitOf(e.Args[0].Name), arg(1), arg(2)), true
	case is(3, "dateadd", "date_add", "timestampadd") && namesUnit(e.Args[0]):
		return interval{{number(arg(1)), unitOf(e.Args[0].Name)}}.addTo(arg(2), "+"), true
	case is(2, "date_add") && isInterval(e.Args[1]):
		return s.interval(e.Args[1]).addTo(arg(0), "+"), true
	case is(2, "date_sub") && isInterval(e.Args[1]):
		return s.interval(e.Args[1]).addTo(arg(0), "-"), true
	case is(1, "last_day", "eomonth"):
		return typed(date, "date(%s, 'start of month', '+1 month', '-1 day')", moment(arg(0), use{})), true
	case is(3, "make_date", "datefromparts"):
		return typed(date, "date(printf('%%04d-%%02d-%%02d', %s, %s, %s))", number(arg(0)), number(arg(1)), number(arg(2))), true
	case is(1, "monthname"):
		return pattern("FMMonth", postgresPatterns, arg(0)), true
	case is(1, "dayname"):
		return pattern("FMDay", postgresPatterns, arg(0)), true
	case is(2, "to_char") && e.Args[1].Op == opString && !arg(0).kind.isNumber():
		return pattern(e.Args[1].Name, postgresPatterns, arg(0)), true
	case is(2, "date_format") && e.Args[1].Op == opString:
		return pattern(e.Args[1].Name, mysqlPatterns, arg(0)), true
	}
	return value{}, false
}
