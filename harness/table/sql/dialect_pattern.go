package sql

import (
	"slices"
	"strings"
	"unicode"
)

// code is a piece of another dialect's format for dates. It means a format of strftime, or else SQL in which @ is the date.
type code struct{ written, means string }

const (
	monthName = `json_extract('["","January","February","March","April","May","June","July","August","September","October",` +
		`"November","December"]', '$[' || (strftime('%m', @) + 0) || ']')`
	dayName = `json_extract('["Sunday","Monday","Tuesday","Wednesday","Thursday","Friday","Saturday"]', '$[' || strftime('%w', @) || ']')`
)

var postgresPatterns = []code{
	{"YYYY", "%Y"}, {"yyyy", "%Y"}, {"IYYY", "%G"}, {"MM", "%m"}, {"mm", "%m"}, {"DDD", "%j"}, {"DD", "%d"}, {"dd", "%d"},
	{"HH24", "%H"}, {"MI", "%M"}, {"SS", "%S"}, {"IW", "%V"}, {"ID", "%u"},
	{"YY", "substr(strftime('%Y', @), 3)"}, {"Q", "((strftime('%m', @) + 2) / 3)"},
	{"FMMonth", monthName}, {"Month", monthName}, {"Mon", "substr(" + monthName + ", 1, 3)"},
	{"FMDay", dayName}, {"Day", dayName}, {"Dy", "substr(" + dayName + ", 1, 3)"},
}

var mysqlPatterns = []code{
	{"%Y", "%Y"}, {"%m", "%m"}, {"%d", "%d"}, {"%H", "%H"}, {"%i", "%M"}, {"%s", "%S"}, {"%y", "substr(strftime('%Y', @), 3)"},
	{"%M", monthName}, {"%b", "substr(" + monthName + ", 1, 3)"}, {"%W", dayName}, {"%a", "substr(" + dayName + ", 1, 3)"},
}

// pattern writes a date as to_char or date_format would.
func pattern(written string, codes []code, v value) value {
	v = moment(v, use{})
	var format string
	var computed []value
	for rest := written; rest != ""; {
		at := slices.IndexFunc(codes, func(c code) bool { return strings.HasPrefix(rest, c.written) })
		switch {
		case at >= 0 && codes[at].means[0] == '%':
			format, rest = format+codes[at].means, rest[len(codes[at].written):]
		case at >= 0:
			computed = append(computed, typed(textual, "%s", strings.ReplaceAll(codes[at].means, "@", v.sql)))
			format, rest = format+"%%s", rest[len(codes[at].written):]
		case rest[0] == '"':
			var quoted string
			quoted, rest, _ = strings.Cut(rest[1:], `"`)
			format += quoted
		case rest[0] == '%', unicode.IsLetter(rune(rest[0])):
			refuse("the format %s is not known here; write strftime('%%Y-%%m-%%d', %s) or the like", quote(written), v.written)
		default:
			format, rest = format+rest[:1], rest[1:]
		}
	}
	result := formatted(literal(&expr{Op: opString, Name: format}), v)
	if computed != nil {
		return typed(textual, "nullif(printf(%s, %s), '')", result, joined(computed, value.String))
	}
	return result
}
