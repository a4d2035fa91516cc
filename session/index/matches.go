package index

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// likeness says that a word is one of the query's terms, or is related to it.
type likeness struct {
	term   int
	degree int
	minor  bool // the term says little in the word's language
}

// The degrees of likeness.
const (
	sameStem = iota
	relatedStem
)

// match is a likeness at its place in a block.
type match struct {
	likeness
	word int
}

// matcher compares words with a query. It is for one goroutine.
type matcher struct {
	*query
	lexicon lexicon
	known   map[*form][]likeness
	roots   map[*language][]string // by term
}

func newMatcher(q *query) *matcher {
	m := &matcher{query: q, lexicon: lexicon{}, known: map[*form][]likeness{}, roots: map[*language][]string{}}
	for _, l := range q.languages {
		for _, t := range q.terms {
			m.roots[l] = append(m.roots[l], l.rootOf(t.forms[l].stem))
		}
	}
	return m
}

func (m *matcher) likenesses(l *language, f *form) []likeness {
	found, known := m.known[f]
	if known {
		return found
	}
	is := func(stem string) bool { return stem == f.stem || slices.Contains(f.others, stem) }
	for i, t := range m.terms {
		wanted, root := t.forms[l], m.roots[l][i]
		switch {
		case t.whole != nil && is(t.whole.forms[l].stem): // it counts as the whole
		case t.whole != nil && !t.whole.forms[l].compound && len(lettersAndDigits(t.whole.word)) == 1:
		case is(wanted.stem) || slices.ContainsFunc(wanted.others, is):
			found = append(found, likeness{i, sameStem, m.isMinor(l, t)})
		case m.isMinor(l, t):
		case root != "" && strings.HasPrefix(f.stem, root), root == wanted.stem && strings.HasSuffix(f.stem, root) && isOneLetter(root),
			f.compound && isPartlike(wanted.stem) && strings.Contains(f.stem, wanted.stem):
			found = append(found, likeness{i, relatedStem, false})
		}
	}
	m.known[f] = found
	return found
}

// isMinor is false if the query has nothing else.
func (q *query) isMinor(l *language, t *term) bool {
	isListed := func(t *term) bool { return !t.capital && minorWords()[l.code][t.forms[l].plain] }
	return isListed(t) && slices.ContainsFunc(q.terms, func(t *term) bool { return !isListed(t) })
}

func isOneLetter(s string) bool { return utf8.RuneCountInString(s) == 1 }

// reading is a text's words, and what the query finds among them.
type reading struct {
	words   []word
	matches []match // in the order of the words
	phrases []phraseMatch
}

// phraseMatch is a phrase from its first word to its last.
type phraseMatch struct{ phrase, first, last int }

func (m *matcher) read(l *language, text string) (r reading) {
	r.words = slices.AppendSeq(make([]word, 0, len(text)/5), m.lexicon.words(l, text))
	for i, w := range r.words {
		for _, found := range m.likenesses(l, w.form) {
			r.matches = append(r.matches, match{found, i})
			for n, p := range m.phrases {
				isAsTyped := func(t int, w word) bool { return m.terms[t].forms[l].plain == w.plain }
				if found.term == p[0] && slices.EqualFunc(p, r.words[i:min(i+len(p), len(r.words))], isAsTyped) {
					r.phrases = append(r.phrases, phraseMatch{n, i, i + len(p) - 1})
				}
			}
		}
	}
	return r
}

func (r reading) hasPhrase(n, from, to int) bool {
	return slices.ContainsFunc(r.phrases, func(p phraseMatch) bool { return p.phrase == n && p.first >= from && p.last < to })
}
