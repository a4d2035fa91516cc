package guard

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A finder gives the places in plain text that trip a rule, in any order, and why they do.
// In JSON, key says what the text is.
type finder func(text, key string) (spans []span, reasons []string, err error)

// maxNesting is how often JSON within a JSON string is decoded in turn. Services do wrap their answers so.
const maxNesting = 4

// searching makes the rule that looks through a text, or through each key, string and number if it is JSON.
func searching(field string, find finder) rule {
	return func(_ context.Context, text string, _ Judge) (filtered, reason string, err error) {
		s := &search{find: find}
		if field == "" {
			filtered, err = s.filter(text, "", 0)
		} else {
			filtered, err = rewriteField(text, field, func(value string) (string, error) { return s.filterJSON(value, field, 0) })
		}
		if len(s.reasons) > 0 {
			reason = "it has " + strings.Join(s.reasons, " and ")
		}
		return filtered, reason, err
	}
}

type search struct {
	find    finder
	reasons []string
}

func (s *search) filter(text, key string, nesting int) (string, error) {
	body, ok, err := structured(text)
	if err != nil {
		return "", err
	}
	if ok && nesting < maxNesting {
		// A string that holds JSON is still a string, such as a file's content, and may match as it is written.
		if filtered, err := s.filterJSON(body, key, nesting); err != nil || nesting == 0 || filtered != body {
			return filtered, err
		}
	}
	spans, reasons, err := s.find(text, key)
	for _, reason := range reasons {
		if !slices.Contains(s.reasons, reason) {
			s.reasons = append(s.reasons, reason)
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return replace(text, spans), err
}

func (s *search) filterJSON(body, key string, nesting int) (string, error) {
	return rewriteTokens(body, key, func(text, key string) (string, error) { return s.filter(text, key, nesting+1) })
}
