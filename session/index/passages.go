package index

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

const (
	// A passage grows from its best sentence up to passageLength characters, and beyond its paragraph only up to shortPassage.
	passageLength = 400
	shortPassage  = 200

	// These are BM25's k1 and b, with their usual values.
	saturation, lengthShare = 1.2, 0.75
	minorShare              = 0.1 // what is left of the worth of one of minorWords
	// These are shares of a passage's score, beside 1 for its own words.
	sentenceShare = 0.4 // the words of its best sentence
	blockShare    = 0.2 // the words around it
	pairShare     = 0.4 // words that follow each other as in the query
	// namedShare is what is left of a word's worth in the text where the file's name has it too.
	namedShare = 0.3
	// localShare is how far a word's worth goes by its rarity among the sentences that were read, and not in the indexes.
	localShare = 0.5
)

// ranking finds the best passages of the blocks that it is given.
type ranking struct {
	*matcher
	blocks []*readBlock
	// pieces counts those of all blocks, and having, by term, those that have it and those that have it or a related word.
	pieces int64
	having [][2]int64
	worths [][2]float64 // of the same two
	// counts and gains are room for the sums of one score.
	counts, gains []float64
}

// readBlock is a block with its pieces and its matches.
type readBlock struct {
	block
	reading
	from          *origin
	name, heading reading
	pieces        []piece
	// These have an entry for each piece, and one for the end: the words, matches and characters that come before.
	wordsBefore, matchesBefore, lengthBefore []int
	named                                    []float64 // by term, its worth in the file's name
}

func newRanking(q *query, words lexicon) *ranking {
	n := len(q.terms)
	return &ranking{
		matcher: newMatcher(q, words),
		having:  make([][2]int64, n), worths: make([][2]float64, n), counts: make([]float64, n), gains: make([]float64, n),
	}
}

func (r *ranking) add(from *origin, stored block) {
	l := from.language
	b := &readBlock{
		block: stored, from: from, pieces: piecesOf(stored.text, hasRows(from.file.Path)),
		reading: r.read(l, stored.text), name: r.read(l, nameOf(from.file.Path)), heading: r.read(l, stored.label()),
		wordsBefore: []int{0}, matchesBefore: []int{0}, lengthBefore: []int{0}, named: make([]float64, len(r.terms)),
	}
	words, matches, length := 0, 0, 0
	seen := make([][2]int, len(r.terms)) // the last piece, from 1
	for i, p := range b.pieces {
		for words < len(b.words) && b.words[words].start < p.end {
			words++
		}
		for ; matches < len(b.matches) && b.matches[matches].word < words; matches++ {
			m := b.matches[matches]
			for degree := m.degree; degree < 2 && seen[m.term][degree] <= i; degree++ {
				seen[m.term][degree] = i + 1
				r.having[m.term][degree]++
			}
		}
		length += utf8.RuneCountInString(b.text[p.start:p.end])
		b.wordsBefore, b.matchesBefore = append(b.wordsBefore, words), append(b.matchesBefore, matches)
		b.lengthBefore = append(b.lengthBefore, length)
	}
	for _, m := range b.name.matches {
		if share := [2]float64{nameShare, nameShare * relatedShare}[m.degree]; !m.minor {
			b.named[m.term] = max(b.named[m.term], share*r.terms[m.term].label.worth)
		}
	}
	r.blocks, r.pieces = append(r.blocks, b), r.pieces+int64(len(b.pieces))
}

// weigh blends the terms' worth in the indexes with that among the pieces at hand. Where there are few blocks, or all are about
// one thing, only the latter tells a word such as "the" from one that matters.
func (r *ranking) weigh() {
	for i, t := range r.terms {
		share := 1.0
		if t.whole != nil {
			share = partShare
		}
		related := cmp.Or(t.related.worth, relatedShare*t.exact.worth)
		r.worths[i] = [2]float64{
			(1-localShare)*t.exact.worth + localShare*share*rarity(r.having[i][0], r.pieces),
			(1-localShare)*related + localShare*share*relatedShare*rarity(r.having[i][1], r.pieces),
		}
	}
}

// passage is a block's pieces from first up to end.
type passage struct {
	*readBlock
	first, end int
	score      float64
}

func (p passage) length() int  { return p.lengthBefore[p.end] - p.lengthBefore[p.first] }
func (p passage) own() []match { return p.matches[p.matchesBefore[p.first]:p.matchesBefore[p.end]] }

func (r *ranking) worthOf(m match) float64 {
	if m.minor {
		return minorShare * r.worths[m.term][m.degree]
	}
	return r.worths[m.term][m.degree]
}

// wordScore is BM25, for a text of a length beside the usual one. The matches of a heading count as the text's own.
func (r *ranking) wordScore(p passage, length float64, heading []match) (score float64) {
	clear(r.counts)
	clear(r.gains)
	for _, matches := range [][]match{p.own(), heading} {
		for _, m := range matches {
			r.counts[m.term]++
			r.gains[m.term] = max(r.gains[m.term], r.worthOf(m))
		}
	}
	for t, count := range r.counts {
		gain := r.gains[t] * count * (saturation + 1) / (count + saturation*(1-lengthShare+lengthShare*length))
		if p.named[t] > 0 {
			gain *= namedShare
		}
		score += gain
	}
	return score
}

// pairScore counts each word once that follows the one before it in the query, with at most one other between.
func (r *ranking) pairScore(p passage) (score float64) {
	own := p.own()
	clear(r.gains)
	for i, m := range own {
		for j := i - 1; j >= 0 && m.word-own[j].word <= 2; j-- {
			if before := own[j]; before.word < m.word && r.follows(before.term, m.term) && p.named[m.term]*p.named[before.term] == 0 {
				r.gains[m.term] = min(r.worthOf(before), r.worthOf(m))
			}
		}
	}
	for _, gain := range r.gains {
		score += gain
	}
	return score
}

func (q *query) follows(before, term int) bool {
	for i := 1; i < len(q.sequence); i++ {
		if q.sequence[i] == term && q.sequence[i-1] == before {
			return true
		}
	}
	return false
}

// phraseScore outweighs all that words apart can reach.
func (r *ranking) phraseScore(p passage) (score float64) {
	for n := range r.phrases {
		if p.hasPhrase(n, p.wordsBefore[p.first], p.wordsBefore[p.end]) || p.name.hasPhrase(n, 0, len(p.name.words)) {
			for t, worth := range r.worths {
				score += 3 * (max(worth[0], worth[1]) + r.terms[t].label.worth)
			}
		}
	}
	return score
}

// grow makes a passage around one piece, of those that are not taken. It goes to the side that has more of the query.
func (r *ranking) grow(b *readBlock, core int, scores []float64, taken []bool) passage {
	p := passage{readBlock: b, first: core, end: core + 1}
	fits := func(next, border int) bool {
		if next < 0 || next == len(b.pieces) || taken[next] {
			return false
		}
		isApart := b.pieces[border].opens && scores[next] < scores[core]/2
		return p.length()+b.lengthBefore[next+1]-b.lengthBefore[next] <= passageLength && (!isApart || p.length() < shortPassage) ||
			next == p.end && b.pieces[next-1].kind >= heading // a heading does not stand alone
	}
	for {
		switch back, forth := fits(p.first-1, p.first), fits(p.end, p.end); {
		case back && (!forth || scores[p.first-1] > scores[p.end]):
			p.first--
		case forth:
			p.end++
		default:
			length := float64(max(p.length(), shortPassage)) / passageLength
			p.score = r.wordScore(p, length, b.heading.matches) + sentenceShare*scores[core] + pairShare*r.pairScore(p) + r.phraseScore(p)
			return p
		}
	}
}

// passagesOf cuts a block into passages that do not overlap, the best first. Its start is among them, in case only its name matches.
func (r *ranking) passagesOf(b *readBlock) (all []passage) {
	scores, taken := make([]float64, len(b.pieces)), make([]bool, len(b.pieces))
	for i := range scores {
		scores[i] = r.wordScore(passage{readBlock: b, first: i, end: i + 1}, 1, nil)
	}
	common := blockShare * r.wordScore(passage{readBlock: b, end: len(b.pieces)}, 1, b.heading.matches)
	for _, worth := range b.named {
		common += (1 + sentenceShare + blockShare) * worth
	}
	for {
		best := passage{score: -1}
		for core, score := range scores {
			if !taken[core] && (score > 0 || b.wordsBefore[core] == 0 && b.wordsBefore[core+1] > 0) {
				if p := r.grow(b, core, scores, taken); p.score > best.score {
					best = p
				}
			}
		}
		if best.readBlock == nil {
			return all
		}
		for i := best.first; i < best.end; i++ {
			taken[i] = true
		}
		best.score += common
		all = append(all, best)
	}
}

// hits ranks the passages of all blocks so far.
func (r *ranking) hits(limit int) []workspace.Hit {
	r.weigh()
	var all []passage
	for _, b := range r.blocks {
		all = append(all, r.passagesOf(b)...)
	}
	slices.SortStableFunc(all, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
	hits, shown, files := []workspace.Hit{}, []*gist{}, map[string]bool{}
	for _, p := range all {
		path := p.from.file.Path
		// Its name alone finds a file once.
		if !isTelling(p.own()) && !isTelling(p.heading.matches) && (files[path] || !isTelling(p.name.matches)) {
			continue
		}
		g := gistOf(p)
		if at := slices.IndexFunc(shown, g.repeats); at >= 0 {
			if h := &hits[at]; h.Path != path && !slices.Contains(h.Similar, path) && len(h.Similar) < maxSimilar {
				h.Similar = append(h.Similar, path)
			}
		} else if len(hits) < limit {
			hits, shown = append(hits, r.hitOf(p)), append(shown, g)
		}
		files[path] = true
	}
	return hits
}

// isTelling reports whether some matches are of more than minor words.
func isTelling(matches []match) bool {
	return slices.ContainsFunc(matches, func(m match) bool { return !m.minor })
}

// bounds are those of a passage's text within its block's, without the space around it.
func (p passage) bounds() (start, end int) {
	start, end = p.pieces[p.first].start, p.pieces[p.end-1].end
	start = end - len(strings.TrimLeftFunc(p.text[start:end], unicode.IsSpace))
	return start, start + len(strings.TrimRightFunc(p.text[start:end], unicode.IsSpace))
}

func (r *ranking) hitOf(p passage) workspace.Hit {
	start, end := p.bounds()
	return workspace.Hit{
		Path: p.from.file.Path, Hash: p.from.file.Hash, Line: p.line + countLines(p.text[:start]), Section: p.place(),
		Text: p.text[start:end], Marks: r.marksOf(p, start, end),
		Passage: event.Passage{
			Text: p.from.text.Hash, Encoding: p.from.text.Encoding, Start: p.start + int64(start), End: p.start + int64(end),
		},
	}
}

// marksOf leaves out the words that count for next to nothing, unless they are in a phrase.
func (r *ranking) marksOf(p passage, start, end int) (marks [][2]int) {
	most := 0.0
	for _, m := range p.own() {
		most = max(most, r.worthOf(m))
	}
	for _, m := range p.own() {
		inPhrase := slices.ContainsFunc(p.phrases, func(found phraseMatch) bool { return found.first <= m.word && m.word <= found.last })
		mark := [2]int{p.words[m.word].start - start, min(p.words[m.word].end, end) - start}
		switch last := len(marks) - 1; {
		case !inPhrase && (m.minor || r.worthOf(m) < most/10):
		case last >= 0 && mark[0] <= marks[last][1]:
			marks[last][1] = mark[1]
		default:
			marks = append(marks, mark)
		}
	}
	return marks
}
