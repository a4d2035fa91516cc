package sql

import (
	"fmt"
	"slices"

	"github.com/werkbank/werkbank/harness/table/shape"
)

// timeOfDay spells a literal such as '9:30' or '1:05 PM' as SQLite reads it. It is empty for any other value.
func (v value) timeOfDay() string {
	if !v.isString() {
		return ""
	}
	c, _ := shape.ParseClock(v.literal.Name)
	return c.OfDay
}

func (v value) isClock() bool { return v.kind == clock || v.timeOfDay() != "" }

// withPaddedClocks lets '9:00' sort among times of day, as in greatest(start, '9:00').
func withPaddedClocks(values []value) []value {
	if !slices.ContainsFunc(values, func(v value) bool { return v.kind == clock }) {
		return values
	}
	for i, v := range values {
		if v.timeOfDay() != "" {
			values[i] = moment(v, use{})
		}
	}
	return values
}

// holdsDurations reports whether v is a file's column of durations, which were read as numbers.
func (v value) holdsDurations() bool { return v.origin != nil && v.origin.PerHour() > 0 }

// comparesClocks also covers text that is ranked against a time, as in substr(placed, 12, 5) > '9:00'.
func comparesClocks(a value, orders bool, b value) bool {
	if a.kind == clock || b.kind == clock {
		return true
	}
	isText := func(v value) bool { return (v.kind == textual || v.kind == unknown) && !v.hasCollation() }
	return orders && isText(a) && isText(b) && (missortsAsText(a, b) || missortsAsText(b, a))
}

// missortsAsText spares a padded time beside other text, as in slot < '12:00' for slots such as '09:00-10:00'.
func missortsAsText(literal, other value) bool {
	isTime := func(s string) bool {
		_, ok := shape.ParseClock(s)
		return ok
	}
	return literal.isClock() && (literal.timeOfDay() != literal.literal.Name || other.origin.holds(isTime))
}

// alignClocks compares times of day by their seconds, since as text '9:30' follows '10:00' and '17:00:00' follows '17:00'.
func alignClocks(a value, orders bool, b value) (value, value) {
	seconds := func(v value) value {
		isFigure := v.isString() && v.literal.Name[0] >= '0' && v.literal.Name[0] <= '9'
		switch {
		case v.kind.isTime():
			refuse("%s has a date, unlike a time of day; write time(%[1]s), or add a date to the time: day + start", v.written)
		case v.kind.isNumber(), v.kind == duration, isFigure && !v.isClock():
			refuse("%s cannot be compared with a time of day; write a time as '08:00', or take a part, as in hour(start)", v.written)
		case !orders: // a word among the times equals itself
			return v.with("coalesce(try_clock(%s), %[1]s)", v)
		}
		return v.with("as_clock(%s, %s)", v, quote(v.written))
	}
	if !orders && a.origin != nil && a.origin == b.origin { // a join of a table with itself keeps its index
		return a, b
	}
	return seconds(a), seconds(b)
}

// onSameDay is the later of two times. It refuses a night shift, which would come out as minus 16 hours.
func onSameDay(from, to value) value {
	if from.kind != clock || to.kind != clock || from.constant || to.constant {
		return to
	}
	message := fmt.Sprintf("from %s to %s may pass midnight; "+
		"for hours write (unixepoch(%[2]s) - unixepoch(%[1]s) + 86400) %% 86400 / 3600.0, "+
		"or (unixepoch(%[2]s) - unixepoch(%[1]s)) / 3600.0 if they can be negative", from.written, to.written)
	return to.with("CASE WHEN refuse_if(try_clock(%s) - try_clock(%s) >= 43200, %s) THEN %[2]s END", from, to, quote(message))
}

// secondsBetween takes two dates or two times of day.
func secondsBetween(from, to value) value {
	if from.isClock() && to.kind.isTime() || from.kind.isTime() && to.isClock() {
		refuse("only one of %s and %s has a date; write time(x) to drop it, or day + start to add one", from.written, to.written)
	}
	return typed(integer, "(unixepoch(%s) - unixepoch(%s))", moment(onSameDay(from, to), use{}), moment(from, use{}))
}

// inUnitOf reads '7:30' as a column of durations has read it, be that in hours or minutes.
func inUnitOf(n, literal value) value {
	c, ok := shape.ParseClock(literal.literal.Name)
	if !ok || c.HasSeconds || !n.holdsDurations() || n.origin.PerHour() > 60 {
		refuse("%s is a number and %s is not; write a number in the same unit, such as 7.5 for 7:30 hours", n.written, literal.written)
	}
	return typed(decimal, "(%v)", c.Value)
}
