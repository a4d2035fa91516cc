package pdf

import (
	"math"
	"slices"
	"unicode"
)

// partAbutting parts a figure from the text of the next cell. A spreadsheet sets the one right and the other left, so that no more
// than a space is between them. What tells is that the texts begin at one place, where a heading or another text begins alone.
func partAbutting(phrases []phrase) []phrase {
	place := func(w word) int { return int(math.Round(float64(w.left) * 2)) }
	abuts := func(words []word, i int) bool {
		return unicode.IsLetter(firstRune(words[i].text)) && !words[i].glued && !words[i].raised && isNumber(words[i-1].text)
	}
	alone := map[int]bool{}
	texts := map[int][]string{} // the first few that differ
	for _, p := range phrases {
		alone[place(p.words[0])] = alone[place(p.words[0])] || unicode.IsLetter(firstRune(p.text))
		for i := 1; i < len(p.words); i++ {
			at, text := place(p.words[i]), p.words[i].text
			// Units are short, or all the same.
			if abuts(p.words, i) && len(text) > 3 && len(texts[at]) < 2 && !slices.Contains(texts[at], text) {
				texts[at] = append(texts[at], text)
			}
		}
	}
	var parts []phrase
	for _, p := range phrases {
		words := p.words
		for i := 1; i < len(words); i++ {
			if at := place(words[i]); alone[at] && len(texts[at]) > 1 && abuts(words, i) {
				parts, words, i = append(parts, newPhrase(words[:i])), words[i:], 0
				p = newPhrase(words)
			}
		}
		parts = append(parts, p)
	}
	return parts
}
