package pdf

import (
	"cmp"
	"slices"
	"sort"
)

// rule is a straight line. A horizontal one lies at a y and runs from one x to another, and a vertical one the other way round.
type rule struct{ at, from, to float32 }

func (r rule) covers(v float32) bool { return r.from <= v && v <= r.to }

// rules are in the order of at.
type rules []rule

// within gives those that lie between two places.
func (all rules) within(low, high float32) rules {
	all = all[sort.Search(len(all), func(i int) bool { return all[i].at >= low }):]
	return all[:sort.Search(len(all), func(i int) bool { return all[i].at > high })]
}

// part reports whether one lies between low and high, and runs past v.
func (all rules) part(low, high, v float32) bool {
	return slices.ContainsFunc(all.within(low, high), func(r rule) bool { return r.covers(v) })
}

// cut is part for the gap between two words of the given size. The edge of a highlight or of a box around a word is too short.
func (all rules) cut(low, high, v, size float32) bool {
	return slices.ContainsFunc(all.within(low, high), func(r rule) bool { return r.covers(v) && r.to-r.from > 2*size })
}

// ruling is the lines that may part cells.
type ruling struct{ horizontal, vertical rules }

func (r *ruling) add(b box) {
	if b.width() >= b.height() {
		r.horizontal = append(r.horizontal, rule{b.middle(), b.left, b.right})
	} else {
		r.vertical = append(r.vertical, rule{b.centre(), b.top, b.bottom})
	}
}

// joined makes one rule of the pieces in which a line was drawn, and drops what is too short to be one.
func (all rules) joined() (out rules) {
	const drift, dash, shortest = 0.6, 2.5, 3
	slices.SortFunc(all, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	for len(all) > 0 {
		line := all.within(all[0].at, all[0].at+drift)
		all = all[len(line):]
		at := line[len(line)/2].at
		slices.SortFunc(line, func(a, b rule) int { return cmp.Compare(a.from, b.from) })
		for i := 0; i < len(line); {
			whole := rule{at, line[i].from, line[i].to}
			for i++; i < len(line) && line[i].from <= whole.to+dash; i++ {
				whole.to = max(whole.to, line[i].to)
			}
			if whole.to-whole.from >= shortest {
				out = append(out, whole)
			}
		}
	}
	return out
}

// ruling gives the strokes, and the edges of shaded areas, as they lie for text of the given turn.
// ink is only the horizontal strokes that can be seen on white.
func (d drawing) ruling(turn int) (all ruling, ink rules) {
	for _, stroke := range d.strokes {
		b := stroke.upright(turn)
		all.add(b)
		if b.width() > b.height() && !stroke.colour.white() {
			ink = append(ink, rule{b.middle(), b.left, b.right})
		}
	}
	for _, edge := range visibleEdges(d.fills) {
		all.add(edge.upright(turn))
	}
	return ruling{all.horizontal.joined(), all.vertical.joined()}, ink.joined()
}

// maxFills bounds the search for edges, which is quadratic.
const maxFills = 400

// visibleEdges leaves out the edges with one colour on both sides: a cell is often shaded in several pieces.
func visibleEdges(fills []shape) (edges []box) {
	if len(fills) > maxFills {
		return nil
	}
	colourAt := func(x, y float32) colour {
		for _, fill := range slices.Backward(fills) {
			if fill.has(x, y) {
				return fill.colour
			}
		}
		return colour{255, 255, 255}
	}
	const step = 0.5
	for _, f := range fills {
		for _, y := range [...]float32{f.top, f.bottom} {
			if colourAt(f.centre(), y-step) != colourAt(f.centre(), y+step) {
				edges = append(edges, box{f.left, y, f.right, y})
			}
		}
		for _, x := range [...]float32{f.left, f.right} {
			if colourAt(x-step, f.middle()) != colourAt(x+step, f.middle()) {
				edges = append(edges, box{x, f.top, x, f.bottom})
			}
		}
	}
	return edges
}
