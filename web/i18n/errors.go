package i18n

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Error translates the message of one of the server's errors. One without a translation stays as it is.
//
// The format is recognised in the finished message, and the values are carried over as they were written. So an error is
// translated wherever it comes from: from this request, from another node, or from a log of years ago.
func Error(ctx context.Context, message string) string {
	if !isGerman(ctx) {
		return message
	}
	for _, known := range errorFormats() {
		if found := known.english.FindStringSubmatch(message); found != nil {
			values, further := found[1:len(found)-1], found[len(found)-1]
			return strings.TrimSpace(fill(known.german, values) + " " + Error(ctx, further))
		}
	}
	return message
}

type errorFormat struct {
	english *regexp.Regexp // with a group for each value, and one for any further sentences
	german  string         // with the same verbs, in the same order
}

// errorFormats has the longest first, since a short format's value might take in the further words of a long one.
var errorFormats = sync.OnceValue(func() (formats []errorFormat) {
	for english, text := range germanErrors {
		formats = append(formats, errorFormat{patternOf(english), text})
	}
	slices.SortFunc(formats, func(a, b errorFormat) int {
		x, y := a.english.String(), b.english.String()
		return cmp.Or(len(y)-len(x), strings.Compare(x, y))
	})
	return formats
})

func patternOf(format string) *regexp.Regexp {
	words := verb.Split(format, -1)
	for i := range words {
		words[i] = regexp.QuoteMeta(words[i])
	}
	return regexp.MustCompile(`(?s)^` + strings.Join(words, `(.*?)`) + `(?: (.*))?$`)
}

var thousands = regexp.MustCompile(`^\d{1,3}(,\d{3})+$`)

func fill(format string, values []string) string {
	return verb.ReplaceAllStringFunc(format, func(string) string {
		value := values[0]
		values = values[1:]
		if thousands.MatchString(value) { // in German, the comma would make a fraction of it
			return strings.ReplaceAll(value, ",", ".")
		}
		return cmp.Or(germanValues[value], value)
	})
}
