package shape

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// The orders of a date's parts, as indexes of a Date's readings.
const (
	dmy = iota
	mdy
	ymd
)

// calendarDay is a day of the calendar as the number 20250131, or 0.
type calendarDay int32

// writtenDate is what a spelling can mean.
type writtenDate struct {
	By        [3]calendarDay
	Clock     string // the time of day as ISO 8601 has it, from its T on
	Dotted    bool   // like 31.01.2025
	ShortYear bool
}

// ISO writes one reading.
func (d writtenDate) ISO(order int) string {
	digits := strconv.Itoa(int(d.By[order]) + 1e8)
	return digits[1:5] + "-" + digits[5:7] + "-" + digits[7:] + d.Clock
}

func newDay(year, month, day int) calendarDay {
	pastMonthsEnd := day > 28 && time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() != day
	if month < 1 || month > 12 || day < 1 || year < 1000 || pastMonthsEnd {
		return 0
	}
	return calendarDay(year*10000 + month*100 + day)
}

// datePart is a number or a month's name, and what follows it.
type datePart struct {
	value, digits int
	separator     string
}

func (p datePart) year() int {
	switch {
	case p.digits == 4:
		return p.value
	case p.digits != 2:
		return 0
	case p.value < 50:
		return 2000 + p.value
	}
	return 1900 + p.value
}

const weekdays = " Monday Tuesday Wednesday Thursday Friday Saturday Sunday"

// parseDate reads a date, with or without a time, as people write it.
func parseDate(s string) (d writtenDate, ok bool) {
	if len(s) < 6 || len(s) > 48 {
		return d, false
	}
	if weekday, rest, found := strings.Cut(s, ", "); found && len(weekday) >= 3 && strings.Contains(weekdays, " "+weekday) {
		s = rest
	}
	var parts [3]datePart
	for i := range parts {
		parts[i], s = readDatePart(s)
		if parts[i].digits > 4 || parts[i].digits == 3 || parts[i].digits == 0 && parts[i].value == 0 {
			return d, false
		}
	}
	a, b, c := parts[0], parts[1], parts[2]
	d.Clock, ok = parseTimeOfDate(s)
	if !ok || c.digits == 0 || s == "" && c.separator != "" && c.separator != "日" && c.separator != "일" && c.separator != "." {
		return d, false
	}
	same := func(one calendarDay) [3]calendarDay { return [3]calendarDay{one, one, one} }
	numeric := a.separator == b.separator && a.separator != "" && a.separator != " " && a.separator[0] != ','
	d.ShortYear = a.digits != 4 && c.digits == 2
	switch {
	case a.digits == 4 && (numeric || b.digits == 0 || a.separator != b.separator && a.separator > "~"):
		d.By = same(newDay(a.value, b.value, c.value))
	case a.digits == 0 && b.digits > 0:
		d.By = same(newDay(c.year(), a.value, b.value))
	case a.digits > 0 && b.digits == 0:
		d.By = same(newDay(c.year(), b.value, a.value))
	case numeric && (!d.ShortYear || a.separator == "/" || a.digits == 2 && b.digits == 2): // 1.2.10 is a version
		d.By = [3]calendarDay{dmy: newDay(c.year(), b.value, a.value), mdy: newDay(c.year(), a.value, b.value)}
		d.Dotted = a.separator[0] == '.'
		if d.ShortYear {
			d.By[ymd] = newDay(a.year(), b.value, c.value)
		}
	}
	return d, d.By != [3]calendarDay{}
}

func readDatePart(s string) (p datePart, rest string) {
	for p.digits < len(s) && p.digits < 5 && isDigit(s[p.digits]) {
		p.value, p.digits = p.value*10+int(s[p.digits]-'0'), p.digits+1
	}
	s = s[p.digits:]
	if p.digits == 0 {
		rest = strings.TrimLeftFunc(s, unicode.IsLetter)
		p.value, s = month(s[:len(s)-len(rest)]), rest
		if p.value == 0 {
			return p, s
		}
	}
	if len(s) > 1 && isDigit(s[1]) && strings.IndexByte("-/. T", s[0]) >= 0 {
		p.separator = s[:1]
		return p, s[1:]
	}
	if len(s) > 2 && (s[:2] == "st" || s[:2] == "nd" || s[:2] == "rd" || s[:2] == "th") {
		s = s[2:]
	}
	rest = strings.TrimPrefix(strings.TrimLeft(s, "-/., 年月日년월일"), "de ")
	p.separator = s[:len(s)-len(rest)]
	return p, rest
}

// months has the names in English, German, French, Spanish, Italian, Dutch and Portuguese. Their beginnings count too.
var months = [...]string{
	" january januar janvier enero gennaio januari janeiro jänner", " february februar février febrero febbraio februari fevereiro",
	" march märz mrz mars marzo maart mrt março", " april avril abril aprile", " may mai mayo maggio mei maio",
	" june juni juin junio giugno junho", " july juli juillet julio luglio julho", " august août agosto augustus",
	" september septembre septiembre settembre setembro", " october oktober octobre octubre ottobre outubro",
	" november novembre noviembre novembro", " december dezember décembre diciembre dicembre dezembro",
}

func month(word string) int {
	if len(word) < 3 || len(word) > 10 {
		return 0
	}
	word = " " + strings.ToLower(word)
	for i, names := range months {
		if strings.Contains(names, word) {
			return i + 1
		}
	}
	return 0
}

// parseTimeOfDate reads 9:30, 09:30:15.250 or 9:30 PM, and an offset from UTC, which is kept.
func parseTimeOfDate(s string) (iso string, ok bool) {
	if s == "" {
		return "", true
	}
	zone := strings.TrimLeft(s, "0123456789:.")
	clock, fraction, _ := strings.Cut(s[:len(s)-len(zone)], ".")
	if strings.Count(clock, ":") == 1 {
		clock += ":00"
	}
	parsed, err := time.Parse(time.TimeOnly, clock)
	if err != nil || strings.ContainsAny(fraction, ":.") {
		return "", false
	}
	hour := parsed.Hour()
	zone = strings.ToUpper(strings.TrimSpace(zone))
	if strings.HasPrefix(zone, "AM") || strings.HasPrefix(zone, "PM") {
		hour %= 12
		if zone[0] == 'P' {
			hour += 12
		}
		zone = strings.TrimSpace(zone[2:])
	}
	switch digits := strings.ReplaceAll(zone[min(1, len(zone)):], ":", ""); {
	case zone == "":
	case zone == "Z", zone == "UTC", zone == "GMT":
		zone = "Z"
	case (zone[0] == '+' || zone[0] == '-') && (len(digits) == 2 || len(digits) == 4) && strings.Trim(digits, "0123456789") == "":
		zone = zone[:1] + digits[:2] + ":" + (digits + "00")[2:4]
	default:
		return "", false
	}
	if fraction != "" {
		fraction = "." + fraction
	}
	return fmt.Sprintf("T%02d%s%s%s", hour, clock[len(clock)-6:], fraction, zone), true
}
