package recall

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/schema"
)

// Close reports whether two requests are the same case. A wrong yes answers in a person's name, and a wrong no
// only asks again. So JSON must have the same fields and the same values, but for texts that are worded closely.
func Close(a, b string) bool {
	x, errA := schema.Parse([]byte(a))
	y, errB := schema.Parse([]byte(b))
	if errA != nil || errB != nil {
		return closeWords(a, b)
	}
	return closeValues(x, y)
}

func closeValues(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, closeValues)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, closeValues)
	case string:
		b, ok := b.(string)
		return ok && closeWords(a, b)
	}
	return a == b
}

var fillers = strings.Fields("the please kindly bitte")

// closeWords allows for what cannot change a meaning: white space, the marks that end a clause, courtesy, and the case of plain words.
func closeWords(a, b string) bool {
	x, y := words(a), words(b)
	return a == b || len(x) > 0 && slices.Equal(x, y)
}

func words(text string) (all []string) {
	afterNumber := false // where mW is not MW
	for word := range strings.FieldsSeq(norm.NFC.String(strings.ReplaceAll(text, "’", "'"))) {
		word = strings.TrimRight(word, ".,;:!?。？！、")
		isNumber := strings.ContainsFunc(word, unicode.IsNumber)
		if !isNumber && !afterNumber {
			word = strings.ToLower(word)
		}
		afterNumber = isNumber
		if word != "" && !slices.Contains(fillers, word) {
			all = append(all, word)
		}
	}
	return all
}
