package pdf

import (
	"cmp"
	"slices"
	"sort"
)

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
	runs = placeScripts(runs)
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.order(), b.order()) })
	return runs
}

// order is when the run was drawn. Its first or last glyph may have been added later.
func (r run) order() int32 { return r[len(r)/2].index }

// placeScripts puts raised and lowered marks that were drawn by themselves into their lines.
func placeScripts(runs []run) []run {
	const longest = 4
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a[0].base, b[0].base) })
	bases := make([]float32, len(runs))
	for i, r := range runs {
		bases[i] = r[0].base
	}
	for i, mark := range runs {
		if len(mark) > longest {
			continue
		}
		g := mark[0]
		from, _ := slices.BinarySearch(bases, g.base-0.5*g.size)
		for j := from; j < len(runs) && j < from+200 && bases[j] < g.base+g.size; j++ {
			host := runs[j]
			if len(host) == 0 || g.size > 0.9*host[0].size || near(g.base, bases[j], 0.15*g.size) ||
				g.left < host[0].left || g.left > host.right()+0.3*g.size ||
				slices.ContainsFunc(mark, func(g glyph) bool { return host.under(&g) != nil }) {
				continue
			}
			if runs[j].absorb(mark, true) {
				runs[i] = nil
				break
			}
		}
	}
	return slices.DeleteFunc(runs, func(r run) bool { return r == nil })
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
	*r = append(*r, fresh...)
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
