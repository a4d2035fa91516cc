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
	wanted  map[*language][]wanted // by term
}

// wanted is a term in one language.
type wanted struct {
	*form
	root     string
	minor    bool
	partlike bool
	// whole is the form of the word that it is a part of, or nil. void says that this language does not split that word.
	whole *form
	void  bool
}

func newMatcher(q *query, words lexicon) *matcher {
	m := &matcher{query: q, lexicon: words, known: map[*form][]likeness{}, wanted: map[*language][]wanted{}}
	for _, l := range q.languages {
		for _, t := range q.terms {
			f := t.forms[l]
			w := wanted{form: f, root: l.rootOf(f.stem), minor: q.isMinor(l, t), partlike: isPartlike(f.stem)}
			if t.whole != nil {
				w.whole = t.whole.forms[l]
				w.void = !w.whole.compound && len(lettersAndDigits(t.whole.word)) == 1
			}
			m.wanted[l] = append(m.wanted[l], w)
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
	for i := range m.wanted[l] {
		switch w := &m.wanted[l][i]; {
		case w.void || w.whole != nil && is(w.whole.stem): // it counts as the whole
		case is(w.stem) || slices.ContainsFunc(w.others, is):
			found = append(found, likeness{i, sameStem, w.minor})
		case !w.minor && w.isRelated(f):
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

func (w *wanted) isRelated(f *form) bool {
	if f.compound && w.partlike && strings.Contains(f.stem, w.stem) {
		return true
	}
	// One letter of a script without spaces is in two pairs.
	return w.root != "" && (strings.HasPrefix(f.stem, w.root) || strings.HasSuffix(f.stem, w.stem) && utf8.RuneCountInString(w.stem) == 1)
}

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
