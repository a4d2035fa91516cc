package pdf

import (
	"cmp"
	"slices"
	"unicode"
)

// readMinuses makes a glyph of each short line that is drawn as the sign of a figure. One that stands further off is doubted.
func (c *content) readMinuses() {
	if !slices.ContainsFunc(c.drawing.strokes, func(s shape) bool { return isDash(s.box) || isDash(s.upright(1)) }) {
		return
	}
	var dashes [askew]rules
	var known [askew]bool
	signs := map[int]glyph{}
	for i := range c.glyphs {
		g := &c.glyphs[i]
		if g.turn == askew || !beginsFigure(c.glyphs, i) {
			continue
		}
		if !known[g.turn] {
			dashes[g.turn], known[g.turn] = c.drawing.dashes(int(g.turn)), true
		}
		for _, dash := range dashes[g.turn].within(g.base-0.5*g.size, g.base-0.15*g.size) {
			gap, length := (g.left-dash.to)/g.size, (dash.to-dash.from)/g.size
			if gap < -0.1 || gap > 0.8 || length < 0.2 || length > 1.05 || !c.standsAlone(dash, g) {
				continue
			}
			// The line may be left of a figure that was typed over, and be covered too.
			if gap > 0.35 || slices.ContainsFunc(c.typedOver, func(r remark) bool { return r.upright(int(g.turn)).level(g.box()) }) {
				g.doubt |= dashed
			} else {
				signs[i] = c.signOf(i, dash)
				c.drawing.strokes = slices.DeleteFunc(c.drawing.strokes, func(s shape) bool {
					own := dash.around(g.size)
					return own.with(s.upright(int(g.turn))) == own
				})
			}
			break
		}
	}
	if len(signs) == 0 {
		return
	}
	all, added := make([]glyph, 0, len(c.glyphs)+len(signs)), int32(0)
	for i, g := range c.glyphs {
		if sign, ok := signs[i]; ok {
			sign.index += added
			all, added = append(all, sign), added+1
		}
		g.index += added
		all = append(all, g)
	}
	c.glyphs = all
}

// beginsFigure is true for a first digit, and for a currency or a decimal point before it.
func beginsFigure(glyphs []glyph, i int) bool {
	g := &glyphs[i]
	if !unicode.IsDigit(g.code) {
		leads := g.code == '.' || g.code == '$' || g.code > unicode.MaxASCII && unicode.Is(unicode.Sc, g.code)
		if !leads || i+1 == len(glyphs) || !unicode.IsDigit(glyphs[i+1].code) {
			return false
		}
	}
	return i == 0 || g.spaced || !near(g.left, glyphs[i-1].right, 0.2*g.size)
}

func isDash(b box) bool {
	const shortest, longest = 1, 40
	return b.width() > max(shortest, 2*b.height()) && b.width() < longest
}

// dashes gives the short strokes that are horizontal for text of the given turn.
func (d drawing) dashes(turn int) (found rules) {
	for _, stroke := range d.strokes {
		if b := stroke.upright(turn); isDash(b) {
			found = append(found, rule{b.middle(), b.left, b.right})
		}
	}
	slices.SortFunc(found, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	return found
}

// around is the room that the strokes of a dash take up, in text of the given size.
func (r rule) around(size float32) box {
	return box{r.from - 0.6, r.at - 0.12*size, r.to + 0.6, r.at + 0.12*size}
}

// standsAlone reports whether a dash before g can be seen and is no part of something else: of a dashed line,
// a chart's axis, a plus, a strike-out, or a cell of its own.
func (c *content) standsAlone(dash rule, g *glyph) bool {
	turn := int(g.turn)
	own := dash.around(g.size)
	ground, seen := colour{255, 255, 255}, false
	for _, fill := range c.drawing.fills {
		if fill.upright(turn).holds(own) {
			ground = fill.colour
		}
	}
	for _, stroke := range c.drawing.strokes {
		switch b := stroke.upright(turn); {
		case b.down(own) > 0:
		case own.with(b) == own:
			seen = seen || !stroke.colour.like(ground)
		case b.left < g.left && b.right > own.left, b.width() > b.height() && near(b.right, dash.from, 0.6*g.size):
			return false
		}
	}
	return seen && !slices.ContainsFunc(c.glyphs, func(o glyph) bool {
		return o.turn == g.turn && near(o.base, g.base, 0.5*g.size) && min(o.right, dash.to)-max(o.left, dash.from) > 0.12*g.size
	})
}

// signOf gives the glyph for a dash before glyph i, and sets the spaces around it. Midway between two words it is no sign.
func (c *content) signOf(i int, dash rule) glyph {
	g := &c.glyphs[i]
	sign := *g
	sign.code, sign.left, sign.right, sign.spaced, sign.guessed = '-', dash.from, g.left, true, false
	g.spaced, g.guessed = false, false
	if i > 0 && near(c.glyphs[i-1].base, g.base, 0.5*g.size) {
		before, after := dash.from-c.glyphs[i-1].right, g.left-dash.to
		if near(before, after, 0.1*g.size) {
			sign.right, sign.spaced, g.spaced = dash.to, after > 0.2*g.size, after > 0.2*g.size
		}
	}
	return sign
}
