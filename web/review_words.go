package web

import (
	"context"
	"encoding/json"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/web/i18n"
)

// A mark is one thing that is said of a cell. Its name is also that of the filter which finds such cells.
type mark struct{ name, icon, words string }

// The marks that are not among review.States, or decisions.
const (
	doubtful = "doubtful"
	outdated = "outdated"
	toCheck  = "unchecked"
)

func markOf(ctx context.Context, name string) mark {
	switch name {
	case toCheck:
		return mark{name, "circle", i18n.T(ctx, "Left to check")}
	case review.Answered:
		return mark{name, "read", i18n.T(ctx, "Quotation found")}
	case review.Unverified:
		return mark{name, "alert", i18n.T(ctx, "Unverified")}
	case doubtful:
		return mark{name, "question", i18n.T(ctx, "Doubtful")}
	case review.NotFound:
		return mark{name, "circle", i18n.T(ctx, "Does not say")}
	case review.Unread:
		return mark{name, "unread", i18n.T(ctx, "Could not be read")}
	case review.Failed:
		return mark{name, "close", i18n.T(ctx, "No valid answer")}
	case review.Stale:
		return mark{name, "retry", i18n.T(ctx, "Out of date")}
	case review.Accept:
		return mark{name, "check", i18n.T(ctx, "Accepted")}
	case review.Correct:
		return mark{name, "edit", i18n.T(ctx, "Corrected")}
	case review.Flag:
		return mark{name, "flag", i18n.T(ctx, "Flagged")}
	case outdated:
		return mark{name, "retry", i18n.T(ctx, "Check is out of date")}
	}
	return mark{review.Pending, "dots", i18n.T(ctx, "Not asked yet")}
}

var reviewFilters = []string{
	toCheck, review.Flag, review.Accept, review.Correct, outdated,
	review.Answered, review.Unverified, doubtful, review.NotFound, review.Unread, review.Failed, review.Stale, review.Pending,
}

// isToCheck is what review.Tally counts as that.
func isToCheck(c review.Cell) bool { return !c.IsOpen() && (c.Check == nil || c.Check.Outdated) }

func isShownAs(c review.Cell, filter string) bool {
	switch filter {
	case toCheck:
		return isToCheck(c)
	case doubtful:
		return c.Doubtful
	case review.Unverified:
		return c.IsUnverified()
	case outdated:
		return c.Check != nil && c.Check.Outdated
	case review.Accept, review.Correct, review.Flag:
		return c.Check != nil && c.Check.Decision == filter
	}
	return c.State == filter
}

func isCorrected(c review.Cell) bool {
	return c.Check != nil && c.Check.Decision == review.Correct || c.Proposed != nil
}

// marksOf names what the table says beside a value, the weightiest first. A plain answer that nobody has checked has none.
func marksOf(c review.Cell) []string {
	names := standingOf(c)
	if c.IsUnverified() && !isCorrected(c) && !slices.Contains(names, review.Unverified) {
		return append(names, review.Unverified)
	}
	return names
}

func standingOf(c review.Cell) (names []string) {
	switch {
	case c.Check == nil:
	case c.Check.Outdated && c.Check.Decision == review.Flag:
		return []string{review.Flag, outdated}
	case c.Check.Outdated:
		return []string{outdated}
	default:
		names = append(names, c.Check.Decision)
	}
	switch {
	case isCorrected(c) && review.IsNull(c.Value):
		return append(names, review.NotFound)
	case isCorrected(c), c.State == review.Answered && !c.Doubtful:
		return names
	case c.State == review.Answered:
		return append(names, doubtful)
	}
	return append(names, c.State)
}

// valueWords is a value in the reader's language, and "" for none. It goes by the value, whose column may have another type by now.
func valueWords(ctx context.Context, column event.Column, value json.RawMessage) string {
	var words string
	switch {
	case review.IsNull(value):
		return ""
	case string(value) == "true":
		return i18n.T(ctx, "Yes")
	case string(value) == "false":
		return i18n.T(ctx, "No")
	case value[0] != '"' || json.Unmarshal(value, &words) != nil:
		return i18n.Exactly(ctx, decimalOf(value))
	}
	if day, err := time.Parse(time.DateOnly, words); err == nil && column.Type == review.Date {
		return i18n.Day(ctx, day)
	}
	return words
}

// decimalOf writes a number of JSON without its exponent, unless that would take over a hundred digits.
func decimalOf(value json.RawMessage) string {
	_, exponent, found := strings.Cut(strings.ToLower(string(value)), "e")
	if !found || len(strings.TrimLeft(exponent, "+-0")) > 2 {
		return string(value)
	}
	number, ok := new(big.Rat).SetString(string(value))
	if !ok {
		return string(value)
	}
	places, _ := number.FloatPrec()
	return number.FloatString(places)
}

// typedNumber is a number as a person would type it. Three places get a fourth, or they could be taken for thousands.
func typedNumber(ctx context.Context, value json.RawMessage) string {
	if review.IsNull(value) {
		return ""
	}
	whole, places, found := strings.Cut(decimalOf(value), ".")
	if !found {
		return whole
	} else if len(places) == 3 {
		places += "0"
	}
	return whole + i18n.DecimalSign(ctx) + places
}
