package pdf

import (
	"cmp"
	"slices"
	"sort"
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

// weave makes one run of those that touch or interlock, whenever they were drawn.
func weave(runs []run) []run {
	byPlace := make([]*run, len(runs))
	for i := range runs {
		byPlace[i] = &runs[i]
	}
	lead := func(r *run) *glyph { return &(*r)[len(*r)/2] }
	slices.SortFunc(byPlace, func(a, b *run) int { return cmp.Compare(lead(a).base, lead(b).base) })
	for len(byPlace) > 0 {
		first, n := *lead(byPlace[0]), 1
		for n < len(byPlace) && lead(byPlace[n]).base-first.base < 0.12*first.size {
			n++
		}
		line := byPlace[:n]
		byPlace = byPlace[n:]
		slices.SortStableFunc(line, func(a, b *run) int { return cmp.Compare((*a)[0].left, (*b)[0].left) })
		for open, i := line[0], 1; i < len(line); i++ {
			if !open.absorb(*line[i], n <= maxWoven) {
				if line[i].right() > open.right() {
					open = line[i]
				}
				continue
			}
			*line[i] = nil
		}
	}
	runs = slices.DeleteFunc(runs, func(r run) bool { return r == nil })
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a[0].index, b[0].index) })
	return runs
}

// maxWoven is how many runs on one line are compared letter by letter.
const maxWoven = 2000

func (r run) right() float32 { return r[len(r)-1].right }

// absorb takes in those glyphs of o that r lacks. If the two are different texts at one place, both are marked instead.
func (r *run) absorb(o run, closely bool) bool {
	own := *r
	size := min(own[len(own)-1].size, o[0].size)
	if gap := o[0].left - own.right(); gap > 0.4*size || !closely || max(own[0].size, o[0].size) > 2*size {
		return false
	}
	var fresh run
	for _, g := range o {
		switch other := own.under(&g); {
		case other == nil:
			fresh = append(fresh, g)
		case other.code == g.code:
		case other.code == '_' || g.code == '_': // a form's line, and its answer
			return false
		default:
			own.doubt(overprinted)
			o.doubt(overprinted)
			return false
		}
	}
	*r = append(own, fresh...)
	if len(fresh) > 0 && fresh[0].left < own[len(own)-1].left {
		slices.SortStableFunc(*r, func(a, b glyph) int { return cmp.Compare(a.left, b.left) })
	}
	return true
}

// under finds the glyph that takes up the place of g, and prefers one that is like it.
func (r run) under(g *glyph) (found *glyph) {
	from := sort.Search(len(r), func(i int) bool { return r[i].left > g.left-1.5*g.size })
	for i := from; i < len(r) && i < from+20 && r[i].left < g.right; i++ {
		other := &r[i]
		shared := min(other.right, g.right) - max(other.left, g.left)
		switch {
		case shared <= 0.6*min(other.right-other.left, g.right-g.left):
		case other.code == g.code:
			return other
		case !isAccent(other.code) && !isAccent(g.code):
			found = other
		}
	}
	return found
}

func (r run) doubt(why doubt) {
	for i := range r {
		r[i].doubt |= why
	}
}

// findSpaces trusts the engine's spaces only between letters that it saw as neighbours. It misses the gaps
// in a widely spaced string, which may be a heading's letters or the figures of several cells.
func (r run) findSpaces() {
	r[0].spaced = true
	for i := 1; i < len(r); i++ {
		g, before := &r[i], &r[i-1]
		gap := (g.left - before.right) / g.size
		switch {
		case g.index != before.index+1 && g.index != before.index-1:
			g.spaced = gap > 0.15
		case g.index < before.index: // right to left, so the space was noted on the other
			g.spaced = gap > 0.12
		case g.spaced || gap < 0.2 || !unicode.IsDigit(g.code) || !unicode.IsDigit(before.code):
		case gap > 0.5 || !r.isSpacedOut(i, gap):
			g.spaced = true
		case !slices.ContainsFunc(r, func(o glyph) bool { return unicode.IsLetter(o.code) }):
			g.doubt |= fused
		}
	}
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
		for end = start + 1; end < len(r) && near(r[end].base, first.base, 0.1*first.size) && near(r[end].size, first.size, 0.1*first.size); {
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
	return ratio > 0.4 && ratio < 0.9 && rise > 0.15 && gap < 0.4*text.size || ratio >= 0.9 && ratio < 1.05 && rise > 0.25 && gap < 0.1*text.size
}
