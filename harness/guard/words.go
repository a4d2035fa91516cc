package guard

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func words(list []string) finder {
	var wanted []string
	for _, word := range list {
		if seen := strings.TrimSpace(see(word, true).text); seen != "" {
			wanted = append(wanted, seen)
		}
	}
	removed := mark("word")
	return func(text, _ string) (spans []span, reasons []string, _ error) {
		v := see(text, true)
		for _, word := range wanted {
			for at := 0; ; at++ {
				i := strings.Index(v.text[at:], word)
				if i < 0 {
					break
				}
				at += i
				s := v.original(at, at+len(word), removed)
				if v.between(at) && v.between(at+len(word)) && !withinWord(text, s.start) && !withinWord(text, s.end) {
					spans = append(spans, s)
				}
			}
		}
		if len(spans) > 0 {
			reasons = []string{"a listed word"}
		}
		return spans, reasons, nil
	}
}

// between reports whether a place in a loose view is not inside one character, such as the ss of ß.
func (v view) between(at int) bool {
	return at == 0 || at == len(v.text) || v.from[at-1] != v.from[at]
}

// withinWord looks at the original, where ™ is not yet TM, and a zero-width space still parts two words.
func withinWord(text string, at int) bool {
	const softHyphen = "\u00ad"
	before, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(text[:at], softHyphen))
	after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[at:], softHyphen))
	return joins(before) && joins(after)
}

// joins is false for the scripts that put no space around a word.
func joins(r rune) bool {
	return unicode.In(r, unicode.L, unicode.Nd, unicode.M) && !invisible(r) && r != 'ー' && !unicode.In(r, spaceless...)
}

var spaceless = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}
