package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// unspaced are the scripts in which no space parts a word from the next, or from its particles.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// IsUnspaced reports whether Words takes a letter in pairs with its neighbours.
func IsUnspaced(r rune) bool {
	return r >= 'ก' && unicode.IsLetter(r) && (r == 'ー' || r == 'ｰ' || unicode.In(r, unspaced...))
}

func isWordly(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r)
}

// isInvisible is true of a soft hyphen and the joiners.
func isInvisible(r rune) bool {
	return r == '\u00ad' || r == '\u200c' || r == '\u200d' || r == '\u2060'
}

// clings reports whether a character belongs to the letter before it.
func clings(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.IsMark(r) || isInvisible(r) || r == 'ﾞ' || r == 'ﾟ')
}

// endOfRun is the end of the characters, from an offset on, that are of a kind.
func endOfRun(s string, from int, isOfKind func(rune) bool) int {
	for i, r := range s[from:] {
		if !isOfKind(r) {
			return from + i
		}
	}
	return len(s)
}

func continuesWord(r rune) bool { return isWordly(r) && !IsUnspaced(r) || clings(r) }

// Words yields the start and the end of each word that a search takes a text to have: a run of letters and digits.
// In a script without spaces it is each pair of letters, so these words overlap.
func Words(s string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		previous := -1 // the start of the letter before, if it is unspaced
		for start, end := 0, 0; start < len(s); start = end {
			r, size := utf8.DecodeRuneInString(s[start:])
			end = start + size
			more := true
			switch {
			case IsUnspaced(r):
				end = endOfRun(s, end, clings)
				if next, _ := utf8.DecodeRuneInString(s[end:]); previous >= 0 {
					more = yield(previous, end)
				} else if !IsUnspaced(next) {
					more = yield(start, end)
				}
				previous = start
			case isWordly(r):
				end, previous = endOfRun(s, end, continuesWord), -1
				more = yield(start, end)
			default:
				previous = -1
			}
			if !more {
				return
			}
		}
	}
}

// FoldWord gives one spelling for a word in any case, with or without ligatures, and with ß or ss. Its accents stay.
// Of ASCII, the result has only letters and digits.
func FoldWord(word string) string {
	return strings.ReplaceAll(strings.Map(func(r rune) rune {
		switch {
		case r == 'ς':
			return 'σ'
		case isInvisible(r) || r < utf8.RuneSelf && !isWordly(r):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(word)), "ß", "ss")
}
