package pdf

import (
	"cmp"
	"slices"
)

// maxRules keeps the search for grids, which is quadratic, away from maps and plans.
const maxRules = 3000

// touch is how far apart, in points, two rules may end and still meet.
const touch = 3

// grid is rules that hang together.
type grid struct {
	box
	ruling
}

// gridsOf gives the smallest first, so that a table is found before the frame around its page.
func gridsOf(all ruling) (grids []grid) {
	levels := len(all.horizontal)
	if levels+len(all.vertical) > maxRules {
		return nil
	}
	parent := make([]int, levels+len(all.vertical))
	for i := range parent {
		parent[i] = i
	}
	root := func(i int) int {
		for parent[i] != i {
			parent[i], i = parent[parent[i]], parent[parent[i]]
		}
		return i
	}
	for i, l := range all.horizontal {
		for j, p := range all.vertical {
			if p.at >= l.from-touch && p.at <= l.to+touch && l.at >= p.from-touch && l.at <= p.to+touch {
				parent[root(levels+j)] = root(i)
			}
		}
	}
	places := map[int]int{}
	for i, r := range slices.Concat(all.horizontal, all.vertical) {
		b := box{r.from, r.at, r.to, r.at}
		if i >= levels {
			b = box{r.at, r.from, r.at, r.to}
		}
		at, known := places[root(i)]
		if !known {
			at, places[root(i)], grids = len(grids), len(grids), append(grids, grid{box: b})
		}
		g := &grids[at]
		g.box = g.with(b)
		if i < levels {
			g.horizontal = append(g.horizontal, r)
		} else {
			g.vertical = append(g.vertical, r)
		}
	}
	grids = slices.DeleteFunc(grids, func(g grid) bool {
		return len(g.horizontal) == 0 || len(g.vertical.within(g.left+touch, g.right-touch)) == 0
	})
	slices.SortStableFunc(grids, func(a, b grid) int { return cmp.Compare(a.width()*a.height(), b.width()*b.height()) })
	return grids
}

// ruledTables takes the tables that have a grid out of a page's phrases.
func ruledTables(phrases []phrase, all ruling) (tables []*table, rest []phrase) {
	for _, g := range gridsOf(all) {
		for _, part := range g.parts() {
			part.widen(phrases)
			var inside, outside []phrase
			for _, p := range phrases {
				if part.holds(p.box) {
					inside = append(inside, p)
				} else {
					outside = append(outside, p)
				}
			}
			if t := newTable(inside, part.ruling, true); t != nil && t.isSound() {
				tables, phrases = append(tables, t), outside
			}
		}
	}
	return tables, phrases
}

// parts leaves out the titles and notes that stand within a grid's frame, and parts tables that touch but have other columns.
func (g grid) parts() (found []grid) {
	edges := []float32{g.top}
	for _, r := range g.horizontal.within(g.top+2*touch, g.bottom-2*touch) {
		if r.at > edges[len(edges)-1]+2*touch {
			edges = append(edges, r.at)
		}
	}
	edges = append(edges, g.bottom)
	inner := g.vertical.within(g.left+2*touch, g.right-2*touch)
	var above rules
	for i := 1; i < len(edges); i++ {
		here := slices.DeleteFunc(slices.Clone(inner), func(r rule) bool { return !r.covers((edges[i-1] + edges[i]) / 2) })
		shared := count(here, func(r rule) bool { return len(above.within(r.at-touch, r.at+touch)) > 0 })
		switch {
		case len(here) == 0:
			continue
		case len(found) == 0 || min(len(here), len(above)) > 1 && shared*2 < min(len(here), len(above)):
			found = append(found, grid{box{g.left, edges[i-1], g.right, edges[i]}, g.ruling})
		default:
			found[len(found)-1].bottom = edges[i]
		}
		above = here
	}
	return found
}

// widen takes in the labels of the rows, where they stand outside the frame.
func (g *grid) widen(phrases []phrase) {
	var inside, beside []phrase
	for _, p := range phrases {
		switch {
		case g.holds(p.box):
			inside = append(inside, p)
		case p.middle() > g.top && p.middle() < g.bottom && p.right < g.left+touch:
			beside = append(beside, p)
		}
	}
	labels := count(beside, func(p phrase) bool {
		return !p.flows() && slices.ContainsFunc(inside, func(o phrase) bool { return near(o.bottom, p.bottom, 0.2*p.size) })
	})
	if labels < 2 || labels*10 < len(beside)*9 || len(beside) > len(linesOf(inside)) || !most(inside, phrase.numeric) {
		return
	}
	for _, p := range beside {
		g.left = min(g.left, p.left)
	}
}
