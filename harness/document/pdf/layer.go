package pdf

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"
)

// word is text between white space.
type word struct {
	box
	text   string
	broken bool // by a hyphen at the line's end, which text lacks
}

// layer is a page's text, in the order in which it is drawn.
type layer struct {
	words      []word
	turn       int
	characters int  // without white space
	unknown    int  // those that stand for no letter
	unmapped   bool // most are a font's own codes, which may or may not be ASCII
}

// hyphenMark is what PDFium puts for a hyphen at a line's end, and for the line break with it.
const hyphenMark = 2

func (f *file) readLayer(page requests.Page) layer {
	ref := must(f.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})).TextPage
	defer func() { _, _ = f.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: ref}) }()
	codes := f.codes(ref)
	var l layer
	l.turn, l.unmapped = f.sample(ref, codes)
	boxOf := func(i int) box {
		return upright(must(f.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: ref, Index: i})).Rect, l.turn)
	}
	for i := 0; i < len(codes); i++ {
		first, broken := i, false
		for ; i < len(codes) && !unicode.IsSpace(codes[i]); i++ {
			broken = i > first && codes[i] == hyphenMark
			if broken {
				break
			}
		}
		if i > first {
			// Asking for the ends alone saves most of the calls.
			l.words = append(l.words, word{boxOf(first).with(boxOf(i - 1)), l.spell(codes[first:i]), broken})
		}
	}
	dehyphenate(l.words)
	return l
}

// codes gives a page's characters, each at the index by which its place is asked for.
func (f *file) codes(ref references.FPDF_TEXTPAGE) []rune {
	total := must(f.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: ref})).Count
	if total <= 0 {
		return nil
	}
	// The whole text is quick to get, but it leaves out some characters and stands in for others.
	codes := []rune(must(f.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: ref, Count: total})).Text)
	if len(codes) != total {
		codes = make([]rune, total)
	}
	for i, r := range codes {
		if r == 0 || r >= utf8.RuneError {
			codes[i] = rune(must(f.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: ref, Index: i})).Unicode)
		}
	}
	return codes
}

// sample asks a few characters, spread over the page, how they are turned and whether their font maps them.
func (f *file) sample(ref references.FPDF_TEXTPAGE, codes []rune) (turn int, unmapped bool) {
	var turns [4]int
	balance := 0
	for i := 0; i < len(codes); i += len(codes)/24 + 1 {
		if unicode.IsSpace(codes[i]) {
			continue
		}
		angle := must(f.engine.FPDFText_GetCharAngle(&requests.FPDFText_GetCharAngle{TextPage: ref, Index: i})).CharAngle
		quarter := int(math.Round(float64(angle)/(math.Pi/2))) & 3
		turns[quarter]++
		if turns[quarter] > turns[turn] {
			turn = quarter
		}
		balance--
		if must(f.engine.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: ref, Index: i})).HasUnicodeMapError {
			balance += 2
		}
	}
	return turn, balance > 0
}

// spell makes a word's characters plain, and counts them.
func (l *layer) spell(codes []rune) string {
	var text strings.Builder
	for i := 0; i < len(codes); i++ {
		r := codes[i]
		if i+1 < len(codes) && utf16.IsSurrogate(r) {
			r, i = utf16.DecodeRune(r, codes[i+1]), i+1
		}
		l.characters++
		switch {
		case r == '\u00AD' && i == len(codes)-1 || r == '\u00AD' && unicode.IsDigit(codes[i+1]):
			text.WriteByte('-') // some fonts map the glyph of every hyphen to the soft one
		case r == '\u00AD' || r == '\u200B' || r == '\uFEFF':
		case r >= 0xFB00 && r <= 0xFDFF || r >= 0xFE70 && r <= 0xFEFC || r >= 0x2F00 && r <= 0x2FD5:
			text.WriteString(norm.NFKC.String(string(r))) // ligatures, Arabic letter forms, and radicals drawn for ideographs
		case len(codes) == 1 && (r == 0xF0B7 || r == 0xF0A7):
			text.WriteRune('•') // as Word sets it, in Symbol and Wingdings
		case unicode.IsControl(r) || r == utf8.RuneError || !utf8.ValidRune(r) || r >= 0xE000 && unicode.Is(unicode.Co, r):
			if len(codes) > 1 { // alone, it is an icon or a bracket in a formula
				l.unknown++
			}
			text.WriteRune(utf8.RuneError)
		default:
			text.WriteRune(r)
		}
	}
	return norm.NFC.String(text.String())
}

// dehyphenate joins the words that a line's end has broken, so that a search finds them.
// The hyphen stays where the page shows that it belongs to the word.
func dehyphenate(words []word) {
	var compounds map[string]bool
	for i := range words {
		w := &words[i]
		if !w.broken {
			continue
		}
		if compounds == nil {
			compounds = map[string]bool{}
			for _, other := range words {
				compounds[bare(other.text)] = true
			}
		}
		rest := ""
		if i+1 < len(words) {
			rest = words[i+1].text
		}
		before, _ := utf8.DecodeLastRuneInString(w.text)
		after, _ := utf8.DecodeRuneInString(rest)
		switch {
		case !unicode.IsLower(before) || !unicode.IsLetter(after) || isConjunction(rest):
			w.text += "-"
		case unicode.IsUpper(after) || strings.Contains(w.text+rest, "-") || compounds[bare(w.text+"-"+rest)]:
			w.text, words[i+1].text = w.text+"-"+rest, ""
		default:
			w.text, words[i+1].text = w.text+rest, ""
		}
	}
}

func bare(word string) string { return strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) }

// isConjunction spots the likes of "pre- and post-tax".
func isConjunction(word string) bool {
	return word == "and" || word == "or" || word == "und" || word == "oder"
}

func (l *layer) soundness() gap {
	switch {
	case l.unknown*10 > l.characters*6, l.unmapped && !l.looksLikeASCII():
		return garbled
	case l.unknown >= 10 && l.unknown*50 > l.characters:
		return partlyGarbled
	}
	return none
}

// looksLikeASCII tells the codes of a font that is ordered like ASCII, as TeX's are, from mere numbers of glyphs.
func (l *layer) looksLikeASCII() bool {
	var small, vowels, digits int
	for _, w := range l.words {
		for _, r := range w.text {
			switch {
			case strings.ContainsRune("aeiou", r):
				small, vowels = small+1, vowels+1
			case r >= 'a' && r <= 'z':
				small++
			case r >= '0' && r <= '9':
				digits++
			}
		}
	}
	return l.unknown*20 <= l.characters && (small+digits)*2 > l.characters && vowels*4 >= small
}
