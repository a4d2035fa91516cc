package pdf

import (
	"slices"
	"unicode"
)

// run is glyphs that stand next to each other on one line, from left to right.
type run []glyph

// runsOf puts glyphs of one turn in their places, each once. The runs are in the order of drawing.
func runsOf(glyphs []glyph) []run {
	var runs []run
	for start, end := 0, 0; start < len(glyphs); start = end {
		for end = start + 1; end < len(glyphs) && glyphs[end].goesOn(&glyphs[end-1]); {
			end++
		}
		runs = append(runs, glyphs[start:end:end])
	}
	runs = weave(runs)
	for _, r := range runs {
		r.findSpaces()
		r.findRaised()
	}
	return runs
}

func (g *glyph) goesOn(before *glyph) bool {
	size := g.size
	if before.size > size {
		size = before.size
	}
	back := before.left - g.left
	// The letters of a ligature share a place, and an accent stands over its letter.
	inPlace := back < 0.01*size && (before.right-g.left < 0.35*size || back > -0.01*size) ||
		back < size && (isAccent(g.code) || isAccent(before.code))
	return inPlace && g.left-before.right < size && near(g.base, before.base, 0.6*size)
}

func isAccent(r rune) bool {
	return r >= 0xA8 && unicode.In(r, unicode.Mn, unicode.Sk, unicode.Lm) || r == '`' || r == '^' || r == '~'
}

// findSpaces trusts the engine's spaces only between letters that it saw as neighbours. It misses the gaps
// in a widely spaced string, which may be a heading's letters or the figures of several cells.
func (r run) findSpaces() {
	r[0].spaced = true
	spacing := r.letterSpacing()
	for i := 1; i < len(r); i++ {
		g, before := &r[i], &r[i-1]
		gap := (g.left - before.right) / g.size
		switch {
		case g.index != before.index+1:
			g.spaced = gap > 0.15
		case g.guessed:
			g.spaced = gap > spacing+0.12
		case g.spaced || gap < 0.2 || !unicode.IsDigit(g.code) || !unicode.IsDigit(before.code):
		case gap > 0.5 || !r.isSpacedOut(i, gap):
			g.spaced = true
		case !slices.ContainsFunc(r, func(o glyph) bool { return unicode.IsLetter(o.code) }):
			g.doubt |= fused
		}
	}
}

// letterSpacing is the gap between the letters of a heading that is spaced out, and else 0.
func (r run) letterSpacing() float32 {
	var gaps []float32
	for i := 1; i < len(r); i++ {
		if r[i].guessed && unicode.IsLetter(r[i].code) && unicode.IsLetter(r[i-1].code) {
			gaps = append(gaps, (r[i].left-r[i-1].right)/r[i].size)
		}
	}
	if slices.Sort(gaps); len(gaps) < 4 || len(gaps)*2 < len(r) || gaps[len(gaps)/2] > 0.6 {
		return 0
	}
	return max(gaps[len(gaps)/2], 0)
}

// isSpacedOut reports whether the gaps beside the one before r[i], if there are any, are like it.
func (r run) isSpacedOut(i int, gap float32) bool {
	like := func(j int) bool { return j > 0 && j < len(r) && near((r[j].left-r[j-1].right)/r[j].size, gap, 0.08) }
	return like(i-1) || like(i+1)
}

// findRaised marks a few small glyphs that stand higher than those next to them.
func (r run) findRaised() {
	const longest = 12
	for start, end := 0, 0; start < len(r); start = end {
		first := &r[start]
		slack := 0.1 * first.size
		for end = start + 1; end < len(r) && near(r[end].base, first.base, slack) && near(r[end].size, first.size, slack); {
			end++
		}
		follows := start > 0 && first.isAbove(&r[start-1], first.left-r[start-1].right)
		leads := end < len(r) && first.size < 0.9*r[end].size && first.isAbove(&r[end], (r[end].left-r[end-1].right)/2)
		for i := start; i < end && end-start <= longest && (follows || leads); i++ {
			r[i].raised = true
		}
	}
}

func (g *glyph) isAbove(text *glyph, gap float32) bool {
	rise, ratio := (text.base-g.base)/text.size, g.size/text.size
	if ratio < 0.9 {
		return ratio > 0.4 && rise > 0.15 && gap < 0.4*text.size
	}
	return ratio < 1.05 && rise > 0.25 && gap < 0.1*text.size
}
