package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// phrase is words on one line with no wide gap between them, or the lines of a cell.
type phrase struct {
	box
	words []word
	text  string  // without marks
	size  float32 // the height of its letters
}

func newPhrase(words []word) phrase {
	p := phrase{box: words[0].box, words: words[:len(words):len(words)], text: bareText(words), size: words[0].height()}
	for _, w := range words[1:] {
		p.box = p.with(w.box)
	}
	return p
}

func phrasesOf(words []word, vertical rules) (found []phrase) {
	for start, end := 0, 0; start < len(words); start = end {
		for end = start + 1; end < len(words); end++ {
			w, before := &words[end], &words[end-1]
			gap := w.left - before.right
			if w.ruled || !w.level(before.box) || gap > 0.9*max(before.height(), w.height()) ||
				w.order != before.order && (gap < -0.5*w.height() || vertical.cut(before.right-1, w.left+1, w.middle(), w.height())) ||
				areTwoFigures(*before, *w) || endsInLeader(words[start:end]) && (isNumber(w.text) || isCurrency(w.text)) {
				break
			}
		}
		found = append(found, newPhrase(words[start:end]))
	}
	return found
}

// isWideGap reports whether more than a space parts two words. In a typewriter's font, a space is as wide as a letter.
func isWideGap(a, b word) bool {
	gap := b.left - a.right
	isLetterOf := func(w word) bool { return near(gap, w.width()/float32(utf8.RuneCountInString(w.text)), 0.06*gap) }
	return gap > 0.45*a.height() && (!isLetterOf(a) || !isLetterOf(b))
}

func areTwoFigures(a, b word) bool {
	return b.left-a.right > 0.55*a.height() && isWideGap(a, b) && isNumber(a.text) && isNumber(b.text) &&
		!strings.ContainsRune(".,;:", lastRune(a.text))
}

// endsInLeader spots the dots that lead the eye to a figure.
func endsInLeader(words []word) bool {
	dots := 0
	for i := len(words) - 1; i >= 0 && dots < 4; i-- {
		rest := strings.TrimRight(words[i].text, ".")
		if dots += len(words[i].text) - len(rest); rest != "" {
			break
		}
	}
	return dots >= 4
}

func isCurrency(text string) bool {
	return len(text) <= 3 && unicode.Is(unicode.Sc, lastRune(text))
}

// joinPhrases makes one of phrases that follow each other, on one line or on several.
func joinPhrases(parts []phrase) phrase {
	if len(parts) == 1 {
		return parts[0]
	}
	var words []word
	for i, part := range parts {
		first := len(words)
		words = append(words, part.words...)
		words[first].glued, words[first].wraps = false, i > 0 && !part.level(parts[i-1].box)
	}
	return newPhrase(words)
}

// wide reports whether the phrase is as long as a line of a narrow column of prose.
func (p phrase) wide() bool { return p.width() > 9*p.size }

func (p phrase) numeric() bool { return isNumber(p.text) }

// flows reports whether the phrase goes on with a sentence, or could in a script without capitals.
func (p phrase) flows() bool {
	first := firstRune(p.text)
	return p.wide() && unicode.IsLetter(first) && !unicode.IsUpper(first)
}

// isBullet is true for a list's sign, and isMarker for its numbers and letters too.
func (p phrase) isBullet() bool {
	return len(p.words) == 1 && len(p.text) <= 3 && strings.ContainsRune("•◦▪●■‣·○□➢►\uFFFD", firstRune(p.text))
}

func (p phrase) isMarker() bool {
	if len(p.words) > 2 || len(p.text) > 10 {
		return false
	}
	single := utf8.RuneCountInString(p.text) == 1 && !isIdeograph(firstRune(p.text))
	closed := strings.ContainsRune(".):", lastRune(p.text)) && len(strings.Trim(p.text, "(.):0123456789ivx")) <= 1
	return p.isBullet() || closed || single && !p.numeric() && !unicode.IsUpper(firstRune(p.text)) && !isCurrency(p.text) ||
		strings.Trim(p.text, "*") == "" || p.words[0].raised ||
		strings.Contains(p.text, ".") && strings.Trim(p.text, ".0123456789") == "" && len(p.text) <= 6
}

// isRule is true for a typewriter's.
func (p phrase) isRule() bool { return len(p.text) >= 8 && strings.Trim(p.text, "-=_ ") == "" }

func (p phrase) doubt() (d doubt) {
	for _, w := range p.words {
		d |= w.doubt
	}
	return d
}

// lines undoes joinPhrases.
func (p phrase) lines() (found []phrase) {
	if !slices.ContainsFunc(p.words, func(w word) bool { return w.wraps }) {
		return []phrase{p}
	}
	for start, end := 0, 0; start < len(p.words); start = end {
		for end = start + 1; end < len(p.words) && !p.words[end].wraps; {
			end++
		}
		words := slices.Clone(p.words[start:end])
		words[0].wraps = false
		found = append(found, newPhrase(words))
	}
	return found
}
