package pdf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/text"
)

// look is what has been done to some words. Of several, the greatest counts.
type look uint8

const (
	plain look = iota
	highlighted
	struck
	hidden
)

var labels = [...]string{highlighted: "highlighted", struck: "struck out", hidden: "hidden"}

// strike marks the glyphs that a line runs through, and gives the lines that do so.
// An underline or a table's rule passes below or above the small letters.
func strike(runs []run, ink rules) (strikes map[rule]bool) {
	hit := map[rule][]*glyph{}
	for _, r := range runs {
		var candidates rules
		for i := range r {
			g := &r[i]
			if i == 0 || g.base != r[i-1].base || g.size != r[i-1].size {
				candidates = ink.within(g.base-0.5*g.size, g.base-0.14*g.size)
			}
			for _, line := range candidates[:min(len(candidates), 100)] {
				if line.covers(g.centre()) {
					hit[line] = append(hit[line], g)
				}
			}
		}
	}
	strikes = map[rule]bool{}
	for line, glyphs := range hit {
		left, right, size := glyphs[0].left, glyphs[0].right, glyphs[0].size
		for _, g := range glyphs {
			left, right = min(left, g.left), max(right, g.right)
		}
		// A line that runs far past the words may as well be a chart's.
		fits := left-line.from < 1.5*size && line.to-right < 1.5*size || right-left > 0.6*(line.to-line.from)
		strikes[line] = fits
		for _, g := range glyphs {
			if fits {
				g.look = max(g.look, struck)
			} else {
				g.doubt |= crossed
			}
		}
	}
	for _, r := range runs {
		r.strikeRaised()
	}
	return strikes
}

// strikeRaised takes in the raised marks of struck words, which the line passes below.
func (r run) strikeRaised() {
	for i := 1; i < len(r); i++ {
		if r[i].raised && r[i-1].look == struck {
			r[i].look = struck
		}
	}
}

// highlight marks the glyphs on a marker pen's colour. Unlike the shading of a cell, it ends where they do.
func highlight(runs []run, fills []shape, turn int) {
	for _, fill := range fills[:min(len(fills), maxFills)] {
		if !fill.colour.fluorescent() {
			continue
		}
		place := fill.upright(turn)
		on := glyphsIn(runs, place)
		if len(on) == 0 {
			continue
		}
		first, last := on[0], on[len(on)-1]
		hugs := near(place.left, first.left, 0.35*first.size) && near(place.right, last.right, 0.35*last.size)
		if hugs && place.height() < 1.7*first.size {
			setLook(on, highlighted)
		}
	}
}

// fluorescent is true for a colour that is both light and strong.
func (c colour) fluorescent() bool {
	light := c.green >= 240 || int(c.red)+int(c.green)+int(c.blue) >= 500
	return light && max(c.red, c.green, c.blue) >= 240 && min(c.red, c.green, c.blue) <= 130
}

func setLook(glyphs []*glyph, to look) {
	for _, g := range glyphs {
		g.look = max(g.look, to)
	}
}

// glyphsIn gives the glyphs in a place, in the order of their runs.
func glyphsIn(runs []run, place box) (found []*glyph) {
	for _, r := range runs {
		if lead := &r[len(r)/2]; lead.base < place.top-lead.size || lead.base > place.bottom+2*lead.size {
			continue
		}
		for i := range r {
			if g := &r[i]; place.has(g.centre(), g.base-0.3*g.size) {
				found = append(found, g)
			}
		}
	}
	return found
}

// maxAnchor is how many bytes of the commented text a comment repeats.
const maxAnchor = 200

// apply gives the glyphs under the annotations their look, and tells each comment its words.
func apply(runs []run, annotations []annotation, turn int) {
	for i := range annotations {
		a := &annotations[i]
		var words []string
		for _, quad := range a.quads {
			on := glyphsIn(runs, quad.upright(turn))
			setLook(on, a.look)
			copied := make(run, len(on))
			for j, g := range on {
				copied[j] = *g
				copied[j].look = plain
			}
			if len(on) > 0 {
				words = append(words, bareText(copied.words(nil, nil)))
			}
		}
		anchor := strings.Join(words, " ")
		if len(anchor) > maxAnchor {
			anchor = text.Head(anchor, maxAnchor) + "…"
		}
		a.anchor = cmp.Or(a.anchor, anchor)
	}
}

func (all rules) without(dropped map[rule]bool) rules {
	return slices.DeleteFunc(all, func(r rule) bool { return dropped[r] })
}
