package review

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
)

var (
	// A figure is tried whole, with the spaces that may group its thousands, and also in the parts between spaces.
	figures = []*regexp.Regexp{regexp.MustCompile(`\d(?:[\d.,'’]|\pZ\d{3}\b)*`), regexp.MustCompile(`\d[\d.,'’]*`)}
	// inFigure drops what only groups digits.
	inFigure = regexp.MustCompile(`['’\pZ]`)
	digits   = regexp.MustCompile(`\d+`)
	// scales have the words after which a figure is not the whole number, in the page's languages.
	scales = map[float64]*regexp.Regexp{
		0.01: regexp.MustCompile(`(?i)%|percent|prozent`),
		1e3:  regexp.MustCompile(`(?i)\d\pZ*(k|tsd|thousand|tausend)\b|\bT(EUR|€)`),
		1e6:  regexp.MustCompile(`(?i)\d\pZ*(m|mio|million(en|s)?)\b`),
		1e9:  regexp.MustCompile(`(?i)\d\pZ*(bn|mrd|billions?|milliarden?)\b`),
	}
)

// bearsOut is false if a quotation has figures and none of them can be read as the value. That may be right, as when
// months are turned into days, but it is also how a wrong number gets a true quotation.
func bearsOut(quote string, column event.Column, value json.RawMessage) bool {
	if !strings.ContainsAny(quote, "0123456789") {
		return true
	}
	switch column.Type {
	case Number:
		number, err := strconv.ParseFloat(string(value), 64)
		return err != nil || hasNumber(quote, math.Abs(number))
	case Date:
		date, err := time.Parse(`"`+time.DateOnly+`"`, string(value))
		return err != nil || hasDate(quote, date)
	}
	return true
}

func hasNumber(quote string, number float64) bool {
	factors := []float64{1}
	for factor, words := range scales {
		if words.MatchString(quote) {
			factors = append(factors, factor)
		}
	}
	for _, pattern := range figures {
		for _, figure := range pattern.FindAllString(quote, -1) {
			for _, reading := range readings(strings.TrimRight(inFigure.ReplaceAllString(figure, ""), ".,")) {
				if slices.ContainsFunc(factors, func(factor float64) bool { return math.Abs(reading*factor-number) <= number*1e-12 }) {
					return true
				}
			}
		}
	}
	return false
}

var (
	withPoint = regexp.MustCompile(`^\d+(,\d{2,3})*,\d{3}(\.\d+)?$|^\d+(,\d{3})?(\.\d+)?$`)
	withComma = regexp.MustCompile(`^\d+(\.\d{3})*(,\d+)?$`)
)

// readings are the numbers that a figure can be, with a decimal point and with a decimal comma.
func readings(figure string) (all []float64) {
	add := func(plain string) {
		if number, err := strconv.ParseFloat(plain, 64); err == nil {
			all = append(all, number)
		}
	}
	if withPoint.MatchString(figure) {
		add(strings.ReplaceAll(figure, ",", ""))
	}
	if withComma.MatchString(figure) {
		add(strings.NewReplacer(".", "", ",", ".").Replace(figure))
	}
	return all
}

// monthNames are English and German. Those in lower case are left out, as "may" and "march" are other words too.
var monthNames = func() map[string]int {
	months := map[string]int{}
	for n, names := range []string{
		"January Januar Jänner Jan", "February Februar Feb", "March März Maerz Mar Mär Mrz", "April Apr", "May Mai", "June Juni Jun",
		"July Juli Jul", "August Aug", "September Sept Sep", "October Oktober Oct Okt", "November Nov", "December Dezember Dec Dez",
	} {
		for name := range strings.FieldsSeq(names + " " + strings.ToUpper(names)) {
			months[name] = n + 1
		}
	}
	return months
}()

var letters = regexp.MustCompile(`\pL+`)

// wholeDates are the ways to write one, each with the groups that may be its day, month and year.
var wholeDates = []struct {
	pattern *regexp.Regexp
	orders  [][3]int
}{
	{regexp.MustCompile(`\b(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)\b`), [][3]int{{3, 2, 1}}},
	{regexp.MustCompile(`\b(\d\d?)\. ?(\d\d?)\. ?(\d{4}|\d\d)\b`), [][3]int{{1, 2, 3}}},
	{regexp.MustCompile(`\b(\d\d?)[-/](\d\d?)[-/](\d{4}|\d\d)\b`), [][3]int{{1, 2, 3}, {2, 1, 3}}},
	{regexp.MustCompile(`\b(\d\d?)(?:st|nd|rd|th)?[.\s\pZ]+(\pL+)[.,\s\pZ]+(\d{4})\b`), [][3]int{{1, 2, 3}}},
	{regexp.MustCompile(`(\pL+)[.\s\pZ]+(\d\d?)(?:st|nd|rd|th)?[,\s\pZ]+(\d{4})\b`), [][3]int{{2, 1, 3}}},
}

// hasDate takes a whole date only as it stands. Other days go with any month and year of the quotation, as in "1 to 15 March 2025".
func hasDate(quote string, date time.Time) (found bool) {
	isDay := func(part string) bool { return partOfDate(part) == date.Day() }
	isMonth := func(part string) bool { return partOfDate(part) == int(date.Month()) }
	isYear := func(part string) bool { return partOfDate(part) == date.Year() || partOfDate(part) == date.Year()%100 }
	rest := quote
	for _, form := range wholeDates {
		rest = form.pattern.ReplaceAllStringFunc(rest, func(written string) string {
			parts := form.pattern.FindStringSubmatch(written)
			if slices.ContainsFunc(parts[1:], isNoPartOfDate) { // such as a month in another language
				return written
			}
			for _, at := range form.orders {
				found = found || isDay(parts[at[0]]) && isMonth(parts[at[1]]) && isYear(parts[at[2]])
			}
			return " "
		})
		if found {
			return true
		}
	}
	months := slices.DeleteFunc(letters.FindAllString(quote, -1), isNoPartOfDate)
	return slices.ContainsFunc(digits.FindAllString(rest, -1), isDay) && slices.ContainsFunc(digits.FindAllString(quote, -1), isYear) &&
		(len(months) == 0 || slices.ContainsFunc(months, isMonth))
}

// partOfDate reads digits or a month's name. It is -1 for anything else.
func partOfDate(part string) int {
	if month, is := monthNames[part]; is {
		return month
	} else if number, err := strconv.Atoi(part); err == nil {
		return number
	}
	return -1
}

func isNoPartOfDate(part string) bool { return partOfDate(part) < 0 }
