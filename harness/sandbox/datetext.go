package sandbox

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// This file reads a date from text as Node does. The standard defines only the ISO form,
// and goja's guesses for the rest find a date in a timestamp or in "Q3 2025".

const maxTime = 8.64e15

var (
	isoDate = regexp.MustCompile(`^(\d{4}|[+-]\d{6})(?:-(0[1-9]|1[0-2])(?:-(0[1-9]|[12]\d|3[01]))?)?`)
	isoTime = regexp.MustCompile(`^[Tt](\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:[Zz]|([+-])([01]\d|2[0-3]):?([0-5]\d))?$`)

	monthNames = map[string]int{
		"jan": 1, "feb": 2, "mar": 3, "apr": 4, "may": 5, "jun": 6, "jul": 7, "aug": 8, "sep": 9, "oct": 10, "nov": 11, "dec": 12,
	}
	zoneHours = map[string]int{
		"z": 0, "ut": 0, "utc": 0, "gmt": 0, "edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8,
	}
)

// dateReader collects the parts of a date from left to right.
type dateReader struct {
	rest     string
	calendar []int // up to three numbers, in the order of the text
	clock    []int // hour, minute, second, millisecond
	month    int   // if it was named
	meridiem string
	iso      bool
	begun    bool // a number has been read, so unknown words are no longer skipped

	zoned           bool
	sign, offset    int // in minutes
	awaitingMinutes bool
}

// parseDate returns milliseconds since 1970, or NaN. Text without a zone is in UTC, like the sandbox.
func parseDate(text string) float64 {
	r := dateReader{rest: text}
	r.readISO()
	ok := true
	for ok && r.rest != "" {
		ok = r.readPart()
	}
	if !ok || len(r.calendar) == 0 || len(r.calendar) > 3 || len(r.clock) > 4 {
		return math.NaN()
	}
	return r.milliseconds()
}

// readISO takes as much of the text as is in the ISO form.
func (r *dateReader) readISO() {
	date := isoDate.FindStringSubmatch(r.rest)
	if date == nil || date[1] == "-000000" || startsWithDigit(r.rest[len(date[0]):]) {
		return
	}
	for _, part := range date[1:] {
		if part != "" {
			r.calendar = append(r.calendar, integer(part))
		}
	}
	r.rest, r.begun = r.rest[len(date[0]):], true
	if clock := isoTime.FindStringSubmatch(r.rest); clock != nil {
		r.clock = []int{integer(clock[1]), integer(clock[2]), integer(clock[3]), thousandths(clock[4])}
		r.sign, r.offset = integer(clock[5]+"1"), 60*integer(clock[6])+integer(clock[7])
		r.rest = ""
	}
	r.iso = r.rest == ""
	if len(r.calendar) < 3 {
		r.skip("-")
	}
}

func (r *dateReader) readPart() bool {
	if digits := r.take(isDigit); digits != "" {
		return r.readNumber(integer(digits))
	}
	if word := r.take(isWordCharacter); word != "" {
		return r.readWord(strings.ToLower(word))
	}
	if r.take(isSpace) != "" {
		return true
	}
	mark := r.rest[0]
	r.rest = r.rest[1:]
	switch mark {
	case '(':
		r.skipComment()
	case ')':
		return !r.begun
	case '+', '-':
		if len(r.clock) > 0 || r.zoned && r.offset == 0 {
			return r.readOffset(integer(string(mark) + "1"))
		}
		return !r.begun
	}
	return true
}

func (r *dateReader) readNumber(n int) bool {
	r.begun = true
	if r.skip(":") {
		r.clock = append(r.clock, n)
		r.skip(".")
		return true
	}
	continuesClock := (len(r.clock) == 1 || len(r.clock) == 2) && n < 60 || len(r.clock) == 3 && n < 1000
	dotted := r.skip(".")
	switch {
	case dotted && continuesClock:
		fraction := r.take(isDigit)
		r.endClock(n, thousandths(fraction))
		return fraction != ""
	case r.awaitingMinutes && n < 60:
		r.offset += n
		r.awaitingMinutes = false
	case continuesClock:
		r.endClock(n)
		ahead := *r
		return r.rest == "" || ahead.take(isSpace) != "" || ahead.skip("+") || ahead.skip("-") ||
			strings.EqualFold(ahead.take(isWordCharacter), "z")
	default:
		r.calendar = append(r.calendar, n)
		r.skip("-")
	}
	return true
}

func (r *dateReader) endClock(parts ...int) { r.clock = padded(append(r.clock, parts...), 4, 0) }

func (r *dateReader) readWord(word string) bool {
	month, isMonth := monthNames[word[:min(3, len(word))]]
	hours, isZone := zoneHours[word]
	switch {
	case (word == "am" || word == "pm") && len(r.clock) > 0:
		r.meridiem = word
	case isMonth:
		r.month = month
		r.skip("-")
	case isZone && r.begun:
		r.zoned, r.sign, r.offset, r.awaitingMinutes = true, 1, 60*hours, false
	default:
		return !r.begun && !startsWithDigit(r.rest)
	}
	return true
}

// readOffset reads what follows the sign in +1, +0100 or +01:00.
func (r *dateReader) readOffset(sign int) bool {
	digits := r.take(isDigit)
	n := integer(digits)
	r.begun, r.zoned, r.sign, r.offset = true, true, sign, 60*n
	r.awaitingMinutes = strings.HasPrefix(r.rest, ":")
	if r.awaitingMinutes {
		return true
	}
	if len(digits) > 2 {
		r.offset = n/100*60 + n%100
	}
	return digits != "" && len(digits) <= 4
}

func (r *dateReader) skipComment() {
	for depth := 1; depth > 0 && r.rest != ""; r.rest = r.rest[1:] {
		switch r.rest[0] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
}

// day puts the calendar's numbers in order: the year first if that number can be no day, and otherwise the American way.
func (r *dateReader) day() (year, month, day int) {
	n := padded(r.calendar, 3, 1)
	yearFirst := r.iso || n[0] < 1 || n[0] > 31
	switch {
	case r.month > 0 && yearFirst:
		year, month, day = n[0], r.month, n[1]
	case r.month > 0:
		year, month, day = n[1], r.month, n[0]
	case yearFirst:
		year, month, day = n[0], n[1], n[2]
	default:
		year, month, day = n[2], n[0], n[1]
	}
	switch {
	case r.iso || year < 0 || year > 99:
	case year < 50:
		year += 2000
	default:
		year += 1900
	}
	return year, month, day
}

func (r *dateReader) milliseconds() float64 {
	year, month, day := r.day()
	clock := padded(r.clock, 4, 0)
	hour, minute, second, milli := clock[0], clock[1], clock[2], clock[3]
	validDay := month >= 1 && month <= 12 && day >= 1 && day <= 31 && year < 1e6
	validTime := hour < 24 && minute < 60 && second < 60 && milli < 1000 || hour == 24 && minute+second+milli == 0
	if !validDay || !validTime || r.meridiem != "" && hour > 12 {
		return math.NaN()
	}
	switch r.meridiem {
	case "am":
		hour %= 12
	case "pm":
		hour = hour%12 + 12
	}
	at := float64(time.Date(year, time.Month(month), day, hour, minute-r.sign*r.offset, second, milli*1e6, time.UTC).UnixMilli())
	if math.Abs(at) > maxTime {
		return math.NaN()
	}
	return at
}

func (r *dateReader) skip(mark string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, mark)
	return found
}

func (r *dateReader) take(wanted func(rune) bool) string {
	before := r.rest
	r.rest = strings.TrimLeftFunc(before, wanted)
	return before[:len(before)-len(r.rest)]
}

func isDigit(c rune) bool              { return c >= '0' && c <= '9' }
func isSpace(c rune) bool              { return unicode.IsSpace(c) || c == '\uFEFF' }
func isWordCharacter(c rune) bool      { return c >= 'A' && !isSpace(c) }
func startsWithDigit(text string) bool { return text != "" && isDigit(rune(text[0])) }

// integer reads digits. None give 0, and too many a number that no part of a date can be.
func integer(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

func thousandths(fraction string) int { return integer((fraction + "000")[:3]) }

func padded(numbers []int, length, filler int) []int {
	for len(numbers) < length {
		numbers = append(numbers, filler)
	}
	return numbers
}
