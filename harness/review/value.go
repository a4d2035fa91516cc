package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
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
