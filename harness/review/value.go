package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
)

// The types of a column.
const (
	Text    = "text"
	Number  = "number"
	Date    = "date"
	Boolean = "boolean"
	Choice  = "choice"
)

// maxText is in characters, for a value, a quotation, a reason, a question or a note.
const maxText = 4000

// IsNull reports whether a value says nothing.
func IsNull(value json.RawMessage) bool { return len(value) == 0 || string(value) == "null" }

// typed returns a value in its stored form. Its error says what the column takes. Nothing is converted:
// "1.200" could be either of two numbers.
func typed(column event.Column, value json.RawMessage) (json.RawMessage, error) {
	var decoded any
	_ = json.Unmarshal(value, &decoded) // a number that is out of range stays nil
	words, isText := decoded.(string)
	words = strings.TrimSpace(words)
	switch column.Type {
	case Number:
		if _, is := decoded.(float64); !is || len(value) > 40 {
			return nil, errors.New("must be a number such as 1200.5, without quotation marks, separators or a unit")
		}
		return value, nil
	case Boolean:
		if _, is := decoded.(bool); !is {
			return nil, errors.New("must be true or false")
		}
		return value, nil
	case Date:
		if _, err := time.Parse(time.DateOnly, words); err != nil {
			return nil, errors.New(`must be a date that exists, written as "2025-03-14"`)
		}
	case Choice:
		at := slices.IndexFunc(column.Options, func(option string) bool { return strings.EqualFold(option, words) })
		if at < 0 {
			return nil, fmt.Errorf("must be one of %s", text.JSON(column.Options))
		}
		words = column.Options[at]
	default:
		if !isText || words == "" || utf8.RuneCountInString(words) > maxText {
			return nil, fmt.Errorf("must be a text of 1 to %d characters", maxText)
		}
	}
	return text.JSON(words), nil
}

// Plain returns a cell's value as a string, a float64 or a bool. It is nil if there is none, or if the column has another type now.
func (c Cell) Plain(column event.Column) (plain any) {
	if value, err := typed(column, c.Value); err == nil {
		_ = json.Unmarshal(value, &plain) // typed has read it
	}
	return plain
}

var (
	// A figure is tried whole, with the spaces that may group its thousands, and also in the parts between spaces.
	figures = []*regexp.Regexp{regexp.MustCompile(`\d(?:[\d.,'’]|\pZ\d{3}\b)*`), regexp.MustCompile(`\d[\d.,'’]*`)}
	// inFigure drops what only groups digits.
	inFigure = regexp.MustCompile(`['’\pZ]`)
	digits   = regexp.MustCompile(`\d+`)
	// scale finds the words after which a figure is not the whole number, in the page's languages.
	scale = regexp.MustCompile(`(?i)\d\pZ*(k|m|bn|mio|mrd|tsd|thousand|tausend|million(en|s)?|billions?|milliarden?)\b` +
		`|%|percent|prozent|\bT(EUR|€)`)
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
		has := func(n ...int) bool {
			return slices.ContainsFunc(digits.FindAllString(quote, -1), func(found string) bool {
				parsed, _ := strconv.Atoi(found)
				return slices.Contains(n, parsed)
			})
		}
		return err != nil || has(date.Day()) && has(date.Year(), date.Year()%100)
	}
	return true
}

func hasNumber(quote string, number float64) bool {
	factors := []float64{1}
	if scale.MatchString(quote) {
		factors = []float64{1, 1e3, 1e6, 1e9, 0.01}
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
