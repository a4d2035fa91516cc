package index

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/text"
)

const (
	maxQueryBytes = 2000
	maxTerms      = 64
	maxPhrases    = 8
	maxSplitWords = 8
	minPart       = 4 // letters of a word that is looked for within others
	minRoot       = 5

	// These say what a match is worth, beside one of the word itself.
	relatedShare = 0.7 // a word that begins alike, or a compound that holds it
	partShare    = 0.5 // a part of the word
	nameShare    = 1.3 // the word in the file's name
)

// query is a search's words, as the languages of the indexes spell them.
type query struct {
	languages []*language
	terms     []*term
	sequence  []int // the terms as they were typed
	phrases   []phrase
}

// term is a word of the query, or a part of one.
type term struct {
	word    string
	forms   map[*language]*form
	capital bool  // it was typed like a name, such as May or IT
	whole   *term // of which it is a part, or nil
	// These find the word itself, the words that are related to it, and the word in a name or a heading.
	exact, related, label lookup
	relatedLabel          string // the expression of label, widened to the related words
}

// lookup is a question to the indexes.
type lookup struct {
	expression string // of FTS5; empty if it is not asked
	blocks     int64  // that match, in all indexes
	worth      float64
}

// phrase is terms that count most where they stand together as they were typed.
type phrase []int

// quoted also takes an identifier or a figure that is made of several words.
var quoted = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`["“„«»]([^"“”„«»]+)["“”«»]|[A-Za-z\d]+(?:[-‐‑–_/.,:'’@][A-Za-z\d]+)+`)
})

func newQuery(typed string, held []*language) *query {
	q := &query{languages: held}
	typed = text.Head(strings.ToValidUTF8(text.Head(typed, 4*maxQueryBytes), " "), maxQueryBytes)
	var starts []int
	for start, end := range text.Words(typed) {
		if len(q.terms) == maxTerms {
			break
		}
		q.sequence, starts = append(q.sequence, q.add(typed[start:end], nil)), append(starts, start)
		if word := typed[start:end]; len(word) > 1 && !startsLow(word) && (len(starts) > 1 || word == strings.ToUpper(word)) {
			q.terms[q.sequence[len(starts)-1]].capital = true
		}
	}
	q.addPhrase(q.sequence)
	for _, at := range quoted().FindAllStringSubmatchIndex(typed, -1) {
		if found := typed[at[0]:at[1]]; at[2] >= 0 || len(found) >= 5 && strings.ContainsAny(found, "0123456789_@") {
			first, _ := slices.BinarySearch(starts, at[0])
			end, _ := slices.BinarySearch(starts, at[1])
			q.addPhrase(q.sequence[first:end])
		}
	}
	for _, t := range q.terms {
		if parts := lettersAndDigits(t.word); len(parts) == 2 && len(q.terms) < maxTerms {
			q.add(parts[0], t)
			q.add(parts[1], t)
		}
	}
	return q
}

func (q *query) addPhrase(p phrase) {
	isNew := !slices.ContainsFunc(q.phrases, func(other phrase) bool { return slices.Equal(p, other) })
	if isNew && len(p) > 1 && len(p) <= maxTerms && len(q.phrases) < maxPhrases {
		q.phrases = append(q.phrases, p)
	}
}

// add returns the number of the term that a word is.
func (q *query) add(word string, whole *term) int {
	word = text.FoldWord(text.Head(word, maxWordBytes))
	if at := slices.IndexFunc(q.terms, func(t *term) bool { return t.word == word }); at >= 0 {
		return at
	}
	q.terms = append(q.terms, q.newTerm(word, whole))
	return len(q.terms) - 1
}

func (q *query) newTerm(word string, whole *term) *term {
	t := &term{word: word, whole: whole, forms: map[*language]*form{}}
	var exact, related []string
	for _, l := range q.languages {
		f := l.formOf(word)
		if strings.ContainsFunc(word, unicode.IsDigit) {
			f.others = nil // its parts are terms of their own
		}
		t.forms[l] = f
		for _, stem := range append(f.others, f.stem) {
			exact = append(exact, stem+`"`)
		}
		if root := l.rootOf(f.stem); root != "" {
			related = append(related, root+`"*`)
		}
		if isPartlike(f.stem) {
			related = append(related, backwards(f.stem)+`"*`)
		}
	}
	t.exact.expression, t.related.expression = anyOf(`"`, exact), anyOf(`"`, related)
	t.label.expression, t.relatedLabel = anyOf(`"`+labelMark, exact), anyOf(`"`+labelMark, append(exact, related...))
	return t
}

// anyOf joins alternatives, each of which gets a start. No token holds a quotation mark.
func anyOf(start string, alternatives []string) string {
	if len(alternatives) == 0 {
		return ""
	}
	return start + strings.Join(slices.Compact(slices.Sorted(slices.Values(alternatives))), " OR "+start)
}

func isPartlike(stem string) bool {
	return utf8.RuneCountInString(stem) >= minPart && !strings.ContainsFunc(stem, unicode.IsDigit)
}

// rootOf is how the words begin that are related to a stem, or "". It finds what a stemmer misses, such as disclose in disclosure.
func (l *language) rootOf(stem string) string {
	letters := []rune(stem)
	switch {
	case len(letters) > 0 && text.IsUnspaced(letters[0]):
		if len(letters) > 1 && !unicode.In(letters[0], unicode.Han, unicode.Hangul) { // only there does one letter mean something
			return ""
		}
		return string(letters[0])
	case !isPartlike(stem) || len(letters) < minRoot && l.compound == compoundsSeldom && l != inOther:
		return ""
	case l == inOther:
		return string(letters[:max(minPart, len(letters)*7/10)])
	}
	return string(letters[:min(len(letters), max(minRoot, len(letters)*7/10))])
}

// split adds the words with which the query's compounds begin and end, as far as exists knows them.
func (q *query) split(exists func(expression string) bool) {
	split := 0
	for _, t := range q.terms {
		if t.whole != nil || !slices.ContainsFunc(q.languages, func(l *language) bool { return t.forms[l].compound }) {
			continue
		}
		if split++; split > maxSplitWords {
			return
		}
		letters := []rune(t.word)
		addIfKnown := func(word []rune) bool {
			part := q.newTerm(string(word), t)
			isPart := func(l *language) bool {
				stem := part.forms[l].stem
				return t.forms[l].compound && len(stem) > 2 && len(stem)+2 < len(t.forms[l].stem) && strings.Contains(t.forms[l].stem, stem)
			}
			if !slices.ContainsFunc(q.languages, isPart) || !exists(part.exact.expression) {
				return false
			}
			q.add(part.word, t)
			return true
		}
		for n := len(letters) - 3; n >= minPart && !addIfKnown(letters[:n]); {
			n--
		}
		for n := 3; n <= len(letters)-minPart && !addIfKnown(letters[n:]); {
			n++
		}
	}
}

// rarity is BM25's weight for what some of all have.
func rarity(some, all int64) float64 {
	return math.Log(1 + (float64(max(all-some, 0))+0.5)/(float64(some)+0.5))
}

// weigh sets the lookups' worth, once they are counted.
func (t *term) weigh(blocks int64) {
	share := 1.0
	if t.whole != nil {
		share = partShare
	}
	t.exact.worth = share * rarity(t.exact.blocks, blocks)
	if t.related.expression != "" {
		t.related.worth = share * relatedShare * rarity(max(t.related.blocks, t.exact.blocks), blocks)
	}
	// That few names have a word such as "the" does not make it telling.
	switch inLabels := share * rarity(t.label.blocks, blocks); {
	case t.exact.blocks == 0:
		t.label.worth = inLabels
	case strings.ContainsFunc(t.word, unicode.IsDigit):
		t.label.worth = max(inLabels, t.exact.worth)
	default:
		t.label.worth = t.exact.worth
	}
}

// worth is the most that a block can get for the query's words. A phrase gets it on top, and so comes first.
func (q *query) worth() (sum float64) {
	for _, t := range q.terms {
		sum += t.exact.worth + t.related.worth + nameShare*t.label.worth
	}
	return sum
}

func (q *query) expressionOf(p phrase) string {
	var spellings []string
	for _, l := range q.languages {
		for _, mark := range []string{"", labelMark} {
			var stems []string
			for _, t := range p {
				stems = append(stems, mark+q.terms[t].forms[l].stem)
			}
			spellings = append(spellings, strings.Join(stems, " ")+`"`)
		}
	}
	return anyOf(`"`, spellings)
}
