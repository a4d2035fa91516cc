package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// spell makes a word's characters plain.
func spell(codes []rune) string {
	text := make([]byte, 0, 64)
	ascii := true
	for i, r := range codes {
		switch {
		case r >= ' ' && r <= '~':
			text = append(text, byte(r))
			continue
		case r == '\u00AD' && (i == len(codes)-1 || unicode.IsDigit(codes[i+1])):
			text = append(text, '-') // some fonts map the glyph of every hyphen to the soft one
		case r == '\u00AD' || r == '\u200B' || r == '\uFEFF':
		case r >= 0xFB00 && r <= 0xFDFF || r >= 0xFE70 && r <= 0xFEFC || r >= 0x2F00 && r <= 0x2FD5:
			text = norm.NFKC.AppendString(text, string(r)) // ligatures, Arabic letter forms, and radicals drawn for ideographs
		case len(codes) == 1 && (r == 0xF0B7 || r == 0xF0A7):
			text = append(text, "•"...) // as Word sets it, in Symbol and Wingdings
		case isUnknown(r):
			text = utf8.AppendRune(text, utf8.RuneError)
		default:
			text = utf8.AppendRune(text, r)
		}
		ascii = false
	}
	if ascii {
		return string(text)
	}
	return norm.NFC.String(string(text))
}

// isUnknown is true for a code that stands for no letter.
func isUnknown(r rune) bool {
	return unicode.IsControl(r) || r == utf8.RuneError || !utf8.ValidRune(r) || r >= 0xE000 && unicode.Is(unicode.Co, r)
}

// soundness says whether the glyphs can be read as text. unmapped says that their fonts do not name their letters.
func soundness(glyphs []glyph, unmapped bool) gap {
	var unknown, small, vowels, digits int
	for i := range glyphs {
		switch r := glyphs[i].code; {
		case r == 'a' || r == 'e' || r == 'i' || r == 'o' || r == 'u':
			small, vowels = small+1, vowels+1
		case r >= 'a' && r <= 'z':
			small++
		case r >= '0' && r <= '9':
			digits++
		case isUnknown(r) && (i > 0 && !glyphs[i].spaced || i+1 < len(glyphs) && !glyphs[i+1].spaced):
			unknown++ // alone, it is an icon or a bracket in a formula
		}
	}
	all := len(glyphs)
	// The codes of a font that is ordered like ASCII, as TeX's are, can be told from mere numbers of glyphs.
	likeASCII := unknown*20 <= all && (small+digits)*2 > all && vowels*4 >= small
	switch {
	case unknown*10 > all*6, unmapped && !likeASCII:
		return garbled
	case unknown >= 10 && unknown*50 > all:
		return partlyGarbled
	}
	return none
}

// mender joins the words that a line's end has broken, so that a search finds them.
type mender struct {
	page      []word
	compounds map[string]bool
}

// mend joins the first word of a line to the last of the line before, if they are one, and reports whether it has.
// The hyphen stays where the page shows that it belongs to the word.
func (m *mender) mend(end *word, rest word) bool {
	stem, broken := strings.CutSuffix(end.text, "-")
	after := firstRune(rest.text)
	if !broken || end.look != rest.look || !unicode.IsLower(lastRune(stem)) || !unicode.IsLetter(after) || isConjunction(rest.text) {
		return false
	}
	if m.compounds == nil {
		m.compounds = map[string]bool{}
		for _, w := range m.page {
			if strings.Contains(w.text, "-") {
				m.compounds[bare(w.text)] = true
			}
		}
	}
	if unicode.IsUpper(after) || strings.Contains(stem+rest.text, "-") || m.compounds[bare(end.text+rest.text)] {
		stem = end.text
	}
	end.text, end.doubt, end.glyphs = stem+rest.text, end.doubt|rest.doubt, slices.Concat(end.glyphs, rest.glyphs)
	return true
}

// unwrap makes one line of the lines of a cell.
func (m *mender) unwrap(words []word) []word {
	out := make([]word, 0, len(words))
	for _, w := range words {
		if w.wraps && len(out) > 0 {
			end := &out[len(out)-1]
			if m.mend(end, w) {
				continue
			}
			last := lastRune(end.text)
			hyphenated := last == '-' && len(end.text) > 1 && !isConjunction(w.text)
			w.glued = hyphenated || w.text == ")" || isIdeograph(last) && isIdeograph(firstRune(w.text))
		}
		out = append(out, w)
	}
	return out
}

func bare(word string) string { return strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) }

// isConjunction spots the likes of "pre- and post-tax".
func isConjunction(word string) bool {
	return word == "and" || word == "or" || word == "und" || word == "oder"
}
