package table

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/table/shape"
)

// cell is the text of a document's cell that is in force, and what was taken out of it.
type cell struct {
	text     string
	struck   string
	omits    omission
	left, up bool // it is one with that neighbour
}

// omission is a set of what has been left out of a cell.
type omission uint8

const (
	trackedChange omission = 1 << iota
	hiddenText
	noteMark
	comment
	innerTable
	deletedRow
)

// markHead is how the marks in a document's text begin. What it does not match is the author's own bracket.
var markHead = sync.OnceValue(func() *regexp.Regexp {
	const kinds = `inserted|moved here|deleted|moved away|row deleted|row inserted|struck out|hidden|highlighted|underlined|` +
		`not filled in|Comment|Reply|Link|Image|Alt text|Table`
	return regexp.MustCompile(`^\[(?:(\^)[^\]\s]{1,12}(\])|(` + kinds + `)(?: by [^\]\n]{1,200}?)?(?: \(resolved\))?` +
		`(?: (?:on )?"[^\n]{0,400}?")?(: |\]))`)
})

// readCell takes the marks out of a cell's text.
func readCell(marked string) (c cell) {
	c.text = marked
	if strings.Contains(marked, "[") {
		c.text = c.unmark(marked, 0)
	}
	c.text, c.struck = strings.TrimSpace(c.text), strings.TrimSpace(c.struck)
	if bare := withoutNoteMark(c.text); bare != c.text {
		c.text, c.omits = bare, c.omits|noteMark
	}
	return c
}

func (c *cell) unmark(rest string, depth int) string {
	const maxDepth, maxHead = 20, 700
	var live strings.Builder
	for depth < maxDepth {
		at := strings.IndexByte(rest, '[')
		if at < 0 {
			break
		}
		live.WriteString(rest[:at])
		rest = rest[at:]
		head := markHead().FindStringSubmatch(rest[:min(len(rest), maxHead)])
		if head == nil || head[4] == "]" && !standsAlone(head[3]) {
			live.WriteByte('[')
			rest = rest[1:]
			continue
		}
		kind, detail := head[1]+head[3], ""
		if rest = rest[len(head[0]):]; head[4] == ": " {
			detail, rest = cutDetail(rest)
		}
		if kind == "^" && rest != "" && unicode.IsDigit(rune(rest[0])) {
			live.WriteByte('\n') // the figures on its two sides must not become one
		}
		live.WriteString(c.resolve(kind, detail, depth))
	}
	return live.String() + rest
}

// standsAlone reports whether a mark can be without a detail. "[deleted]" is what an author types in place of a clause.
func standsAlone(kind string) bool {
	return strings.HasPrefix(kind, "row ") || kind == "Image" || kind == "Comment"
}

// resolve returns what stays of a mark.
func (c *cell) resolve(kind, detail string, depth int) string {
	switch kind {
	case "inserted", "moved here":
		c.omits |= trackedChange
		return c.unmark(detail, depth+1)
	case "highlighted", "underlined":
		return c.unmark(detail, depth+1)
	case "deleted", "moved away", "row inserted":
		c.omits |= trackedChange
	case "row deleted":
		c.omits |= deletedRow
	case "struck out":
		c.struck += " " + unescaped.Replace(detail)
	case "hidden":
		c.omits |= hiddenText
	case "^":
		c.omits |= noteMark
	case "Comment", "Reply":
		c.omits |= comment
	case "Table":
		c.omits |= innerTable
	}
	return ""
}

var unescaped = strings.NewReplacer(`\[`, `[`, `\]`, `]`, `\\`, `\`)

// cutDetail cuts at the bracket that closes a mark. Where an author's own bracket is left open, the mark takes the rest.
func cutDetail(s string) (detail, rest string) {
	for i, depth := 0, 0; i < len(s); i++ {
		switch {
		case s[i] == '\\' && i+1 < len(s) && strings.ContainsRune(`[]\`, rune(s[i+1])):
			i++
		case s[i] == '[':
			depth++
		case s[i] == ']' && depth == 0:
			return s[:i], s[i+1:]
		case s[i] == ']':
			depth--
		}
	}
	return strings.TrimSuffix(s, "]"), ""
}

const raisedSigns = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰ"

var (
	trailingMark = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(` ?(?:\(?[` + raisedSigns + `]+(?:, ?[` + raisedSigns + `]+)*[)⁾]?|[*†‡]{1,3}\)?)$`)
	})
	// takesPower matches the ends of texts after which a raised figure is an exponent: 10⁶, 2·10³, m², inch².
	takesPower = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)((^|[x×·*] ?)10|(^|\PL)\pL{1,2}|inch|feet|foot|yards?|miles?|met(er|re)s?)$`)
	})
)

// withoutNoteMark drops a raised footnote mark from the end of a figure or a word, and stars from the end of a figure.
func withoutNoteMark(s string) string {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(s, ")"))
	if !strings.ContainsRune(raisedSigns+"⁾*†‡", last) {
		return s
	}
	mark := trailingMark().FindString(s)
	if strings.HasSuffix(mark, ")") && !strings.Contains(mark, "(") && strings.Count(s, "(") == strings.Count(s, ")") {
		if inner, _ := strings.CutSuffix(s, ")"); withoutNoteMark(inner) != inner { // the bracket closes a negative figure
			return withoutNoteMark(inner) + ")"
		}
		return s
	}
	bare := strings.TrimSuffix(s, mark)
	switch {
	case bare == "":
		return s
	case strings.ContainsAny(mark, "*†‡"):
		if !isFigure(bare) {
			return s
		}
	case strings.Trim(mark, "⁰¹²³⁴⁵⁶⁷⁸⁹") == "" && takesPower().MatchString(bare):
		return s
	}
	return bare
}

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{1,4}[-./]\d{1,2}[-./]\d{0,4}|\d{1,2}[-. ]+\pL{3,9}[-. ]+\d{2,4}|\pL{3,9}\.? \d{1,2}, \d{4}|\d+:\d\d)$`)
})

// isFigure recognises a number or a date.
func isFigure(s string) bool {
	if len(s) > 40 || !strings.ContainsAny(s, "0123456789") {
		return false
	}
	_, isNumber := shape.ParseNumber(s)
	return isNumber || datePattern().MatchString(s)
}

func isYear(s string) bool {
	return len(s) == 4 && s >= "1900" && s <= "2100" && strings.Trim(s, "0123456789") == ""
}

// isWord is true of what is neither empty, nor a figure, nor a dash that stands for one.
func isWord(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) && !isFigure(s) }
