package guard

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/spec"
)

// decimal leaves out what ParseFloat would take besides, such as NaN, which is outside no range.
var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

func number(field string, allowed spec.Range) rule {
	return comparing(field, "number", func(value string) (string, error) {
		if !decimal.MatchString(value) {
			return "", fmt.Errorf("%s is not a number", field)
		}
		switch n, _ := strconv.ParseFloat(value, 64); { // one that is too large is infinite, and compares as it should
		case allowed.Min != nil && n < *allowed.Min:
			return field + " is below " + strconv.FormatFloat(*allowed.Min, 'f', -1, 64), nil
		case allowed.Max != nil && n > *allowed.Max:
			return field + " is above " + strconv.FormatFloat(*allowed.Max, 'f', -1, 64), nil
		}
		return "", nil
	})
}

func boolean(field string, trips bool) rule {
	return comparing(field, "boolean", func(value string) (string, error) {
		switch strings.ToLower(value) {
		case strconv.FormatBool(trips):
			return fmt.Sprintf("%s is %t", field, trips), nil
		case strconv.FormatBool(!trips):
			return "", nil
		}
		return "", fmt.Errorf("%s is neither true nor false", field)
	})
}

// comparing makes the rule that tests each value of a field, whether or not it is written as a string.
func comparing(field, kind string, test func(value string) (reason string, err error)) rule {
	return func(_ context.Context, text string, _ Judge) (filtered, reason string, err error) {
		filtered, err = rewriteField(text, field, func(value string) (string, error) {
			found, err := test(strings.TrimSpace(unquote(value)))
			if found == "" {
				return value, err
			}
			reason = found
			return quote(mark(kind)), nil
		})
		return filtered, reason, err
	}
}
