package guard

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// view is a text as a reader sees it: without invisible characters, and with one spelling for each character.
type view struct {
	text string
	// For each byte of text, the bytes of the original that it stands for. Nil if they are the same.
	from []struct{ start, end int32 }
}

// original turns a range of the view that is not empty into a span of the original.
func (v view) original(start, end int, with string) span {
	if v.from == nil {
		return span{start, end, with}
	}
	return span{int(v.from[start].start), int(v.from[end-1].end), with}
}

func invisible(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func plain(r rune) rune {
	switch {
	case invisible(r):
		return -1
	case r >= '‐' && r <= '–' || r == '−':
		return '-'
	case r == '’':
		return '\''
	}
	return r
}

// see makes the view of a text. A loose one is also in one case, and has one space for each run of white space.
func see(text string, loose bool) view {
	if !loose && isASCII(text) {
		return view{text: text}
	}
	out := make([]byte, 0, len(text))
	from := make([]struct{ start, end int32 }, 0, len(text))
	for start := 0; start < len(text); {
		end := characterEnd(text, start)
		seen := text[start:end]
		if len(seen) > 1 {
			seen = norm.NFKC.String(strings.Map(plain, seen))
		}
		if loose {
			seen = loosen(seen)
			if seen == " " && len(out) > 0 && out[len(out)-1] == ' ' {
				seen = ""
			}
		}
		out = append(out, seen...)
		for range len(seen) {
			from = append(from, struct{ start, end int32 }{int32(start), int32(end)})
		}
		start = end
	}
	return view{string(out), from}
}

var folder = cases.Fold()

func loosen(character string) string {
	switch {
	case character != "" && strings.TrimSpace(character) == "":
		return " "
	case len(character) <= 1:
		return strings.ToLower(character)
	case character == "İ" || character == "ı": // Turkish pairs these with i and I
		return "i"
	}
	return norm.NFKC.String(folder.String(character))
}

// characterEnd passes over a character and what combines with it, even across invisible ones.
func characterEnd(text string, start int) int {
	_, size := utf8.DecodeRuneInString(text[start:])
	end := start + size
	// Unicode allows for 30 marks on a character. The bound also keeps a run of invisible ones linear.
	for at, n := end, 0; at < len(text) && text[at] >= utf8.RuneSelf && n < 30; n++ {
		r, size := utf8.DecodeRuneInString(text[at:])
		combines := unicode.IsMark(r) || !norm.NFKC.PropertiesString(text[at:]).BoundaryBefore()
		at += size
		if invisible(r) {
			continue
		}
		if !combines || r == utf8.RuneError {
			break
		}
		end = at
	}
	return end
}
