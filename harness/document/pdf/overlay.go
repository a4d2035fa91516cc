package pdf

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/klippa-app/go-pdfium/requests"
)

// Where text lies on text that may not be seen, the engine drops the letters that the two have in common, and the page's picture
// shows ink at the place of both. So such a page is read in coats, in each of which the other coats' text is switched off.

const maxCoats = 4

// findCoats puts each text object in a later coat than those below it, if one of the two may not be seen there.
func (s *surveyor) findCoats() (coats int) {
	suspects := count(s.texts, func(t inscription) bool { return len(t.doubtful) > 0 })
	if suspects == 0 || suspects*len(s.texts) > maxComparisons {
		return 1
	}
	var earlier []*inscription // suspects
	for i := range s.texts {
		t := &s.texts[i]
		if t.invisible && len(t.doubtful) > 0 {
			t.coat, coats = 1, max(coats, 2)
			continue
		}
		s.locate(t)
		lieOn := func(below *inscription) {
			if below.invisible || below.down(t.box) >= 0 || below.across(t.box) > -1 || !below.level(t.box) {
				return
			}
			shared := box{max(t.left, below.left), max(t.top, below.top), min(t.right, below.right), min(t.bottom, below.bottom)}
			meets := func(place box) bool { return place.across(shared) < 0 && place.down(shared) < 0 }
			if slices.ContainsFunc(below.doubtful, meets) || slices.ContainsFunc(t.doubtful, meets) {
				t.coat = max(t.coat, min(below.coat+1, maxCoats-1))
			}
		}
		if len(t.doubtful) == 0 {
			for _, below := range earlier {
				lieOn(below)
			}
		} else {
			for j := range i {
				lieOn(&s.texts[j])
			}
			earlier = append(earlier, t)
		}
		coats = max(coats, t.coat+1)
	}
	return coats
}

// readGlyphs gives the page its glyphs, with those marked that are not seen.
func (f *file) readGlyphs(page requests.Page, c *content) {
	c.glyphs, c.unmapped = f.glyphs(page, c.drawing.veiler())
	// What a clip takes away is often only spaces.
	if len(c.drawing.suspects) > 0 || len(c.drawing.veiled) > 0 && someHidden(c.glyphs) {
		if coats := (&surveyor{direct: f.direct, drawing: c.drawing}).findCoats(); coats > 1 {
			c.glyphs = withoutCopies(f.readCoats(page, c, coats))
			settleHidden(c.glyphs)
			c.liftTypedOver()
			return
		}
	}
	f.markUnseen(page, c, c.glyphs)
	settleHidden(c.glyphs)
}

// readCoats gives the glyphs of all coats in the order of drawing.
func (f *file) readCoats(page requests.Page, c *content, coats int) []glyph {
	numbers := map[uint64]int{}
	for i, t := range c.drawing.texts {
		numbers[t.object] = i
	}
	byObject, largest := make([][]glyph, len(c.drawing.texts)), 0
	for coat := range coats {
		var restores []func()
		for _, t := range c.drawing.texts {
			if t.coat != coat {
				restores = append(restores, f.direct.switchOff(t.object))
			}
		}
		var objects []int
		veil := c.drawing.veiler()
		latest := 0 // the engine has put the objects of a line in order, and they stay so
		glyphs, unmapped := f.glyphs(page, func(g *glyph, object func() uint64) {
			if veil != nil {
				veil(g, object)
			}
			latest = max(latest, numbers[object()])
			objects = append(objects, latest)
		})
		if len(glyphs) > largest {
			largest, c.unmapped = len(glyphs), unmapped
		}
		f.markUnseen(page, c, glyphs)
		for _, restore := range restores {
			restore()
		}
		for i, g := range glyphs {
			g.index += int32(coat) << 24 // no two coats' glyphs are neighbours
			byObject[objects[i]] = append(byObject[objects[i]], g)
		}
	}
	return slices.Concat(byObject...)
}

// switchOff also moves the object far away, since the engine drops a copy even of an object that is switched off.
func (d *direct) switchOff(object uint64) (restore func()) {
	const farAway, rise = 1e6, 5 * 4 // rise is where a matrix has its last number
	d.call(d.matrix, object, d.out)
	own := slices.Clone(d.results())
	binary.LittleEndian.PutUint32(d.results()[rise:], math.Float32bits(farAway))
	d.call(d.setMatrix, object, d.out)
	d.call(d.setActive, object, 0)
	return func() {
		copy(d.results(), own)
		d.call(d.setMatrix, object, d.out)
		d.call(d.setActive, object, 1)
	}
}

// pieces cuts glyphs where a line ends, a wide gap is, or what is hidden begins or ends.
func pieces(glyphs []glyph) (found []run) {
	for start, end := 0, 0; start < len(glyphs); start = end {
		for end = start + 1; end < len(glyphs); end++ {
			if g, before := &glyphs[end], &glyphs[end-1]; g.look != before.look || g.turn != before.turn || !g.goesOn(before) {
				break
			}
		}
		found = append(found, glyphs[start:end:end])
	}
	return found
}

func (r run) box() box { return r[0].box().with(r[len(r)-1].box()) }

// liesOn reports whether the glyph shares its place with the run.
func (g *glyph) liesOn(r run) bool {
	return g.turn == r[0].turn && near(g.base, r[0].base, 0.6*g.size) && g.box().across(r.box()) < -0.3*(g.right-g.left)
}

// withoutCopies drops hidden text that is also drawn to be seen, as on a page that is printed in bands.
func withoutCopies(glyphs []glyph) (kept []glyph) {
	isSingle := func(g glyph) bool {
		return !slices.ContainsFunc(glyphs, func(o glyph) bool {
			return o.code == g.code && o.look != hidden && near(o.left, g.left, 0.1*g.size) && near(o.base, g.base, 0.1*g.size)
		})
	}
	for _, piece := range pieces(glyphs) {
		if piece[0].look != hidden || slices.ContainsFunc(piece, isSingle) {
			kept = append(kept, piece...)
		}
	}
	return kept
}

// liftTypedOver makes a remark of hidden text that has other text in its place, so that the line reads as it is seen.
// What was typed over it later takes its turn in the order of drawing.
func (c *content) liftTypedOver() {
	all := pieces(c.glyphs)
	moved := make([]bool, len(all))
	c.glyphs = nil
	for i, piece := range all {
		covered := false
		for j := 0; j < len(all) && piece[0].look == hidden; j++ {
			over := all[j]
			if over[0].look == hidden || !slices.ContainsFunc(over, func(g glyph) bool { return g.liesOn(piece) }) {
				continue
			}
			covered = true
			if j > i && !moved[j] && near(over[0].size, piece[0].size, 0.3*piece[0].size) {
				c.glyphs, moved[j] = append(c.glyphs, over...), true
			}
		}
		switch {
		case covered:
			c.typedOver = append(c.typedOver, remark{
				box:  piece.box().upright(-int(piece[0].turn)),
				text: "[Under other text: " + markedText(piece.words(nil, nil)) + "]",
			})
		case !moved[i]:
			c.glyphs = append(c.glyphs, piece...)
		}
	}
	renumber(c.glyphs)
}

// renumber leaves a number out between glyphs that the engine did not see as neighbours, so that its spaces do not hold there.
func renumber(glyphs []glyph) {
	var last, next int32
	for i := range glyphs {
		if glyphs[i].index != last+1 {
			next++
		}
		last, glyphs[i].index = glyphs[i].index, next
		next++
	}
}
