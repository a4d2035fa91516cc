package shape

import (
	"regexp"
	"strconv"
	"strings"
)

// Clock is a time of day or a duration, such as 7:30, 31:00:15 or 9:05 PM.
type Clock struct {
	// Value counts in the unit of the first part: 7:30 is 7.5, be that hours or minutes.
	Value      float64
	HasSeconds bool   // it has three parts, so the first is hours
	Elapsed    bool   // it is spelled as a duration: 7h 30m
	OfDay      string // as a time of day that sorts as text; empty if it cannot be one
}

// ParseClock reads a time without a date.
func ParseClock(s string) (c Clock, ok bool) {
	if len(s) < 4 || len(s) > 20 || !isDigit(s[0]) && s[0] != '-' {
		return c, false
	}
	digits, negative := strings.CutPrefix(s, "-")
	suffix := strings.TrimLeft(digits, "0123456789:.")
	first, rest, found := strings.Cut(digits[:len(digits)-len(suffix)], ":")
	if !found {
		return parseSpelled(s)
	}
	minutes, seconds, hasSeconds := strings.Cut(rest, ":")
	hours, err := strconv.Atoi(first)
	m, minutesOK := sixtieths(minutes)
	sec, secondsOK := sixtieths(seconds)
	if err != nil || !minutesOK || hasSeconds && !secondsOK {
		return c, false
	}
	suffix = strings.ToUpper(strings.TrimSpace(suffix))
	switch {
	case suffix == "AM" && hours <= 12:
		hours %= 12
	case suffix == "PM" && hours <= 12:
		hours = hours%12 + 12
	case suffix != "":
		return c, false
	}
	c = Clock{Value: (float64(hours)*3600 + m*60 + sec) / 3600, HasSeconds: hasSeconds}
	if negative {
		c.Value = -c.Value
	} else if c.Value <= 24 {
		c.OfDay = strconv.Itoa(100 + hours)[1:] + ":" + rest
	}
	return c, true
}

var spelledDuration = regexp.MustCompile(`^(\d{1,6}) ?(?:h|hrs?|Std\.?) ?([0-5]?\d) ?(?:m|mins?|Min\.?)$`)

func parseSpelled(s string) (Clock, bool) {
	if !strings.ContainsAny(s, "hS") { // which spares most codes the search
		return Clock{}, false
	}
	match := spelledDuration.FindStringSubmatch(s)
	if match == nil {
		return Clock{}, false
	}
	return Clock{Value: readNumber(match[1]).Float + readNumber(match[2]).Float/60, Elapsed: true}, true
}

func sixtieths(s string) (float64, bool) {
	if len(s) < 2 || !isDigit(s[1]) || len(s) > 2 && s[2] != '.' {
		return 0, false
	}
	value, err := strconv.ParseFloat(s, 64)
	return value, err == nil && value < 60
}
