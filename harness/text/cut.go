package text

import (
	"fmt"
	"unicode/utf8"
)

// Head returns at most the first n bytes of s, and cuts no character in two.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:max(n, 0)]
}

// Clip is Head with an ellipsis where it has cut.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return Head(s, n) + "…"
}

// Abridge returns s, or if that is over n bytes, its beginning and its end with a note in between.
func Abridge(s string, n int) string {
	if len(s) <= n {
		return s
	}
	head, tail := Head(s, n*2/3), Tail(s, n/3)
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", head, len(s)-len(head)-len(tail), tail)
}

// Tail returns at most the last n bytes of s, and cuts no character in two.
func Tail(s string, n int) string {
	start := len(s) - min(len(s), max(n, 0))
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return s[start:]
}

// Within keeps the items that fit into size bytes, and counts the rest.
func Within(items []string, size int) []string {
	for i, item := range items {
		if size -= len(item); size < 0 {
			return append(items[:i:i], fmt.Sprintf("and %d more", len(items)-i))
		}
	}
	return items
}
