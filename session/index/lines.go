package index

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// hasRows reports whether each line of a file is a table's row.
func hasRows(file string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".tab"}, strings.ToLower(path.Ext(file)))
}

// countLines counts the line ends in a text as read_file does.
func countLines(text string) int {
	n := strings.Count(text, "\n")
	if strings.IndexByte(text, '\r') >= 0 {
		n += strings.Count(text, "\r") - strings.Count(text, "\r\n")
	}
	return n
}

// kind is what a line or a piece is.
type kind uint8

const (
	prose kind = iota
	row
	heading
	title   // prose that looks like a heading
	marker  // it may open a page, a sheet or a slide
	omitted // it is removed text, and too long to be shown with its mark
)

// line is a line that is not empty, with the empty ones that follow it. A span may make one of several.
type line struct {
	start, end int
	text       string // without the space around it
	kind       kind
	spaced     bool // an empty line follows
}

const (
	maxHeading = 200
	maxTitle   = 80
	fullLine   = 45 // a shorter one has not been wrapped
)

var (
	listItem = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[-*•–▪]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)|\d{1,2}\.)\s|^\d{1,2}(?:\.\d{1,2})+\.?\s+\p{Lu}\p{Ll}`)
	})
	numbered = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:§ ?|\p{Lu}\pL{2,11}\.? )?(\d{1,2}(?:\.\d{1,2})*[A-Za-z]?|[IVX]{1,5})[.:]?(?: [-–—])?\s+\p{Lu}\pL\D*$`)
	})
)

func linesOf(text string, rows bool, whole spans) (lines []line) {
	for start, end := 0, 0; start < len(text); start = end {
		for end = endOfLine(text, start); whole.forbid(end); {
			end = endOfLine(text, end)
		}
		l := line{start: start, end: end, text: strings.TrimSpace(text[start:end])}
		switch {
		case l.text == "" && len(lines) > 0 && end-lines[len(lines)-1].start < maxWhole:
			lines[len(lines)-1].end, lines[len(lines)-1].spaced = end, true
			continue
		case rows || strings.HasPrefix(l.text, "|"):
			l.kind = row
		case strings.HasPrefix(l.text, "--- ") && strings.HasSuffix(l.text, " ---") && len(l.text) <= maxWhole:
			l.kind = marker
		case headingLevel(l.text) > 0:
			l.kind = heading
		}
		lines = append(lines, l)
	}
	for i := range lines {
		if isTitle(lines, i) {
			lines[i].kind = title
		}
	}
	return lines
}

func endOfLine(text string, from int) int {
	end := strings.IndexAny(text[from:], "\r\n")
	switch {
	case end < 0:
		return len(text)
	case strings.HasPrefix(text[from+end:], "\r\n"):
		return from + end + 2
	}
	return from + end + 1
}

// headingLevel counts the signs with which a heading begins. It is 0 for any other line.
func headingLevel(line string) int {
	words := strings.TrimLeft(line, "#")
	if level := len(line) - len(words); level <= 6 && len(line) <= maxHeading && strings.HasPrefix(words, " ") {
		return level
	}
	return 0
}

// isTitle knows a heading in a text that marks none, such as a PDF's: a short line that follows a paragraph's end and comes
// before prose, and that is numbered, or in capitals, or set apart.
func isTitle(lines []line, i int) bool {
	l := lines[i]
	last, _ := utf8.DecodeLastRuneInString(l.text)
	if l.kind != prose || len(l.text) > maxTitle || !unicode.IsLetter(last) || i+1 == len(lines) || startsLow(lines[i+1].text) {
		return false
	}
	before, next := line{spaced: true}, lines[i+1]
	if i > 0 {
		before = lines[i-1]
	}
	isShort := len(before.text) < fullLine && !beginsItem(before.text)
	if before.kind == prose && !before.spaced && !endsSentence(before.text) && !isShort {
		return false
	}
	leadsProse := len(next.text) >= fullLine || endsSentence(next.text)
	if number := numbered().FindStringSubmatch(l.text); number != nil {
		return leadsProse || strings.HasPrefix(next.text, number[1]+".")
	}
	first, _ := utf8.DecodeRuneInString(l.text)
	if !leadsProse || !unicode.IsUpper(first) || before.kind == marker || strings.ContainsAny(l.text, ":0123456789") {
		return false // a page's first line is its header more often than not
	}
	inCapitals := l.text == strings.ToUpper(l.text) && next.text != strings.ToUpper(next.text)
	return inCapitals || before.spaced && (l.spaced || len(next.text) > 2*len(l.text)) && strings.Count(l.text, " ") < 6
}

// beginsItem reports whether a text begins with a list's bullet, letter or number.
func beginsItem(text string) bool { return listItem().MatchString(text[:min(len(text), 20)]) }

func startsLow(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// endsSentence takes a text without space at its end.
func endsSentence(text string) bool {
	text = strings.TrimRight(text, `"'”“’»«)]」`)
	last, _ := utf8.DecodeLastRuneInString(text)
	if last != '.' {
		return last == ':' || last == ';' || unicode.Is(unicode.Sentence_Terminal, last)
	}
	// An abbreviation, an initial or an ordinal number is short or has a further point.
	word := text[strings.LastIndexAny(text, " \t\r\n(")+1 : len(text)-1]
	letters := utf8.RuneCountInString(word)
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case unicode.IsDigit(first):
		return letters > 2
	case unicode.IsUpper(first):
		return letters > 3 && !strings.Contains(word, ".") || letters == 3 && word == strings.ToUpper(word) && word[1] != '.'
	}
	return letters > 1 && !strings.Contains(word, ".")
}

// runsOn reports whether a line's sentence goes on in the next.
func (l line) runsOn(next line) bool {
	if l.kind != prose || next.kind != prose || l.spaced {
		return false
	}
	return (!endsSentence(l.text) || startsLow(next.text)) && !beginsItem(next.text)
}
