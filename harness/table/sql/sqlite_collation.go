package sql

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/ncruces/go-sqlite3"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// addCollations adds orders for text in any alphabet and for times. Only NOCASE takes different texts for equal.
func addCollations(db *sqlite3.Conn) error {
	collator := collate.New(language.Und)
	dictionary := func(a, b []byte) int {
		if bytes.Equal(a, b) {
			return 0
		}
		if order := quickOrder(a, b); order != 0 {
			return order
		}
		if order := collator.Compare(a, b); order != 0 {
			return order
		}
		return bytes.Compare(a, b)
	}
	return errors.Join(
		db.CreateCollation("dictionary", dictionary),
		db.CreateCollation("nocase", func(a, b []byte) int { return dictionary(foldCase(a), foldCase(b)) }),
		db.CreateCollation("outline", func(a, b []byte) int { return cmp.Or(compareLevels(a, b), dictionary(a, b)) }),
		db.CreateCollation("chronological", chronological),
	)
}

// compareLevels orders by the numbers that lead two texts, level by level, so that 1.10 follows 1.9. Text without a number comes last.
func compareLevels(a, b []byte) int {
	first, second := outlineLevels(a), outlineLevels(b)
	if first == nil || second == nil {
		return len(second) - len(first)
	}
	return slices.Compare(first, second)
}

func outlineLevels(s []byte) []int {
	var numbers []int
	rest := bytes.TrimLeft(s, "0123456789.")
	for level := range bytes.SplitSeq(s[:len(s)-len(rest)], []byte(".")) {
		if n, err := strconv.Atoi(string(level)); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// quickOrder settles most comparisons without the collator, and returns 0 for the others.
// A leading digit or sign keeps its place in ASCII, so that the label '>90' follows '61-90'.
func quickOrder(a, b []byte) int {
	if len(a) == 0 || len(b) == 0 {
		return len(a) - len(b)
	}
	if order := cmp.Compare(min(a[0], 'A'), min(b[0], 'A')); order != 0 {
		return order
	}
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			continue
		}
		if !isAlphanumeric(a[i]) || !isAlphanumeric(b[i]) {
			break
		}
		return cmp.Compare(a[i]|0x20, b[i]|0x20)
	}
	return 0
}

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// foldCase goes by way of upper case, so that both forms of the Greek sigma become one.
func foldCase(s []byte) []byte { return bytes.ToLower(bytes.ToUpper(s)) }

func chronological(a, b []byte) int {
	const plain = len(time.DateTime)
	if len(a) != plain || len(b) != plain || a[10] != b[10] {
		if order := parseInstant(a).Compare(parseInstant(b)); order != 0 {
			return order
		}
	}
	return bytes.Compare(a, b)
}

// parseInstant is the zero time for what is no time.
func parseInstant(s []byte) time.Time {
	t, _ := sqlite3.TimeFormatAuto.Decode(string(s))
	return t
}
