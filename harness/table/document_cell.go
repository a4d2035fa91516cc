package table

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/office"
	"github.com/werkbank/werkbank/harness/office/xlsx"
	"github.com/werkbank/werkbank/harness/table/shape"
)

// cell is the text of a document's cell that is in force, and what was taken out of it.
type cell struct {
	text     string
	struck   string // the text with its strike-outs marked, if it has any
	omits    omission
	left, up bool // it is one with that neighbour
}

// value leaves it to package shape what becomes of a strike-out, as in a sheet.
func (c cell) value() xlsx.Value {
	if c.struck == "" {
		return xlsx.Value{Text: norm.NFC.String(c.text)}
	}
	v := xlsx.Value{Text: norm.NFC.String(c.struck), Marks: xlsx.Marks{Struck: xlsx.InPart}}
	if _, struck := v.Parts(); office.StruckOut(struck.Text) == v.Text {
		v.Text, v.Struck = struck.Text, xlsx.Whole
	}
	return v
}

func (c *cell) extend(with cell, gap string) {
	join := func(a, b string) string {
		if a == "" || b == "" {
			return a + b
		}
		return a + gap + b
	}
	if c.struck != "" || with.struck != "" {
		c.struck = join(cmp.Or(c.struck, c.text), cmp.Or(with.struck, with.text))
	}
	c.text, c.omits = join(c.text, with.text), c.omits|with.omits
}

// omission is a set of what has been left out of a cell.
type omission uint8

const (
	trackedChange omission = 1 << iota
	struckText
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
		var u unmarker
		c.text = u.unmark(marked, 0)
		c.omits = u.omits
	}
	c.text = strings.TrimSpace(c.text)
	if c.omits&struckText != 0 {
		c.struck = withoutNoteMark(strings.TrimSpace((&unmarker{keepsStruck: true}).unmark(marked, 0)))
	}
	if bare := withoutNoteMark(c.text); bare != c.text {
		c.text, c.omits = bare, c.omits|noteMark
	}
	return c
}

// unmarker notes what it takes out of a text.
type unmarker struct {
	omits       omission
	keepsStruck bool
}

func (u *unmarker) unmark(rest string, depth int) string {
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
		live.WriteString(u.resolve(kind, detail, depth))
	}
	return live.String() + rest
}

// standsAlone reports whether a mark can be without a detail. "[deleted]" is what an author types in place of a clause.
func standsAlone(kind string) bool {
	return strings.HasPrefix(kind, "row ") || kind == "Image" || kind == "Comment"
}

// resolve returns what stays of a mark.
func (u *unmarker) resolve(kind, detail string, depth int) string {
	switch kind {
	case "inserted", "moved here":
		u.omits |= trackedChange
		return u.unmark(detail, depth+1)
	case "highlighted", "underlined":
		return u.unmark(detail, depth+1)
	case "deleted", "moved away", "row inserted":
		u.omits |= trackedChange
	case "row deleted":
		u.omits |= deletedRow
	case "struck out":
		if u.omits |= struckText; u.keepsStruck {
			return office.StruckOut(unescaped.Replace(detail))
		}
	case "hidden":
		u.omits |= hiddenText
	case "^":
		u.omits |= noteMark
	case "Comment", "Reply":
		u.omits |= comment
	case "Table":
		u.omits |= innerTable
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
