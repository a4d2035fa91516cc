package office

import (
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
)

// Until a Block is printed, our brackets and bullets are control characters. XML cannot hold these, so no author's text does.
const (
	markStart  = "\x01"
	markDetail = "\x02"
	// MarkEnd closes what OpenMark has opened.
	MarkEnd = "\x03"
	// Bullet stands before an item of a list without numbers.
	Bullet = "\x04"

	signs = markStart + markDetail + MarkEnd + Bullet
)

// Mark stands for something that is not running text: "[Image: A map]", or "[Image]" without a detail.
func Mark(kind, detail string) string {
	detail = strings.TrimSpace(detail)
	if detail == "" {
		return markStart + kind + MarkEnd
	}
	return OpenMark(kind) + detail + MarkEnd
}

// OpenMark is what comes before a Mark's detail.
func OpenMark(kind string) string { return markStart + kind + markDetail }

var asText = strings.NewReplacer(markStart, "[", markDetail, ": ", MarkEnd, "]", Bullet, "-")

// Plain spells out a text's marks and bullets.
func Plain(text string) string {
	var out strings.Builder
	removed := false
	var outer []bool
	for {
		at := strings.IndexAny(text, signs)
		if at < 0 {
			return out.String() + text
		}
		words, sign := text[:at], text[at:at+1]
		text = text[at+1:]
		if removed && blursMark(words) {
			words = escaped.Replace(words)
		}
		out.WriteString(words + asText.Replace(sign))
		switch {
		case sign == markStart:
			outer = append(outer, removed)
		case len(outer) == 0: // a sign of no mark
		case sign == markDetail:
			removed = removed || lookOf(words) == markup.Deleted || words == "hidden"
		case sign == MarkEnd:
			outer, removed = outer[:len(outer)-1], outer[len(outer)-1]
		}
	}
}

var escaped = strings.NewReplacer(`[`, `\[`, `]`, `\]`, `\`, `\\`)

// blursMark reports whether a reader could not tell where a mark around these words ends,
// and so would take removed words for words in force. A deletion may hold just one of a pair of brackets.
func blursMark(words string) bool {
	depth := 0
	for _, r := range words {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth < 0 {
			return true
		}
	}
	return depth > 0 || strings.Contains(words, "]\n") || strings.Contains(words, `\[`) || strings.Contains(words+"]", `\]`)
}

// spans parts our marks from the author's words.
func spans(text string) (all []markup.Span) {
	var look markup.Look
	var outer []markup.Look
	for {
		at := strings.IndexAny(text, signs)
		if at < 0 {
			return addSpan(all, text, look)
		}
		all = addSpan(all, text[:at], look)
		words, sign := text[:at], text[at:at+1]
		text = text[at+1:]
		switch {
		case sign == Bullet:
			all = addSpan(all, "•", markup.Label)
		case sign == markStart:
			outer, look = append(outer, look), markup.Label
			all = addSpan(all, "[", markup.Label)
		case len(outer) == 0: // a sign of no mark
		case sign == markDetail:
			look = outer[len(outer)-1] | lookOf(words)
			all = addSpan(all, ": ", markup.Label)
		default:
			outer, look = outer[:len(outer)-1], outer[len(outer)-1]
			all = addSpan(all, "]", markup.Label)
		}
	}
}

func addSpan(all []markup.Span, text string, look markup.Look) []markup.Span {
	if text == "" {
		return all
	}
	return append(all, markup.Span{Text: text, Look: look})
}

func lookOf(kind string) markup.Look {
	switch verb, _, _ := strings.Cut(kind, " by "); verb {
	case "inserted", "moved here":
		return markup.Inserted
	case "deleted", "moved away", "struck out":
		return markup.Deleted
	}
	return 0
}

// StruckOut is the plain text for words that are struck out. White space around them stays outside the mark.
func StruckOut(text string) string {
	words := strings.TrimSpace(text)
	if words == "" {
		return text
	}
	before, after, _ := strings.Cut(text, words)
	return before + Plain(Mark("struck out", unsigned.Replace(words))) + after
}

// Hidden is the plain text for words that are not shown.
func Hidden(words string) string { return Plain(Mark("hidden", unsigned.Replace(words))) }

// unsigned is for text that does not come from XML, and so may hold the signs of marks.
var unsigned = strings.NewReplacer(markStart, "", markDetail, "", MarkEnd, "", Bullet, "")
