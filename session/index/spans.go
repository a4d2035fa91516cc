package index

import (
	"slices"
	"sort"
	"strings"
)

// span is a stretch of text that is not cut, since a part of it would not say what it is.
type span struct {
	start, end int
	removed    bool // it is deleted, struck out or hidden
}

type spans []span

// The marks are those that documents are extracted with, and that the check of a citation knows.
var (
	removals = []string{"[deleted", "[moved away", "[struck out", "[hidden"}
	remarks  = []string{"[inserted", "[moved here", "[Comment", "[Reply"}
)

const (
	maxRemark       = 1500 // a longer one is cut like any text: its words do stand
	maxRemovalLines = 40   // ends a bracket that an author has never closed
)

// spansOf finds the tracked changes, comments and struck words of a text, and in one of rows, the fields in quotation marks.
func spansOf(text string, rows bool) (all spans) {
	openers := "[~"
	if rows {
		openers += `"`
	}
	for at := 0; ; {
		next := strings.IndexAny(text[at:], openers)
		if next < 0 {
			return all
		}
		at += next
		length, removed := spanAt(text, at)
		if length > 0 {
			all = append(all, span{at, at + length, removed})
		}
		at += max(length, 1)
	}
}

func spanAt(text string, at int) (length int, removed bool) {
	rest := text[at:]
	begins := func(mark string) bool { return strings.HasPrefix(rest, mark) }
	switch {
	case slices.ContainsFunc(removals, func(mark string) bool { return begins(mark+": ") || begins(mark+" by ") }):
		return bracketLength(rest), true
	case slices.ContainsFunc(remarks, begins):
		if length := bracketLength(rest[:min(len(rest), maxRemark)]); length < maxRemark && rest[length-1] == ']' {
			return length, false
		}
	case begins("~~") && !begins("~~~") && !begins("~~ "):
		if struck, _, closed := strings.Cut(rest[2:], "~~"); closed && !strings.ContainsAny(struck, "\r\n") {
			return len(struck) + len("~~~~"), true
		}
	case begins(`"`) && (at == 0 || strings.IndexByte(",;\t\"\r\n", text[at-1]) >= 0):
		if end := strings.IndexByte(rest[1:min(len(rest), maxWhole/2)], '"'); end >= 0 {
			return end + len(`""`), false
		}
	}
	return 0, false
}

// bracketLength takes a text that begins with a bracket. One that is not closed reaches to the end.
func bracketLength(text string) int {
	depth, lines := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '[':
			depth++
		case ']':
			depth--
		case '\n':
			lines++
		}
		if depth == 0 || lines > maxRemovalLines {
			return i + 1
		}
	}
	return len(text)
}

// from returns the spans that end after an offset.
func (all spans) from(at int) spans {
	return all[sort.Search(len(all), func(i int) bool { return all[i].end > at }):]
}

// forbid reports whether a cut at an offset would part a span.
func (all spans) forbid(at int) bool {
	later := all.from(at)
	return len(later) > 0 && later[0].start < at
}
