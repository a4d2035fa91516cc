package pdf

import (
	"slices"

	"github.com/klippa-app/go-pdfium/enums"
)

// A veil is what keeps a text object, or a part of it, from being drawn at all.
type veil struct {
	clip      box
	invisible bool
}

// everywhere is the clip of what is not clipped.
var everywhere = box{-1e7, -1e7, 1e7, 1e7}

// clipOf narrows a clip by the bounds of an object's own. The engine has dropped a lone rectangle that holds the whole object.
func (s *surveyor) clipOf(object uint64, toPage matrix, clip box) box {
	const mostPaths = 16
	paths := s.ask(s.clipPath, object)
	for i := range uint64(min(max(int32(s.ask(s.clipPaths, paths)), 0), mostPaths)) {
		bounds := s.clipBounds(paths, i, toPage)
		clip = box{max(clip.left, bounds.left), max(clip.top, bounds.top), min(clip.right, bounds.right), min(clip.bottom, bounds.bottom)}
	}
	return clip
}

// clipBounds reads the points from the engine's memory, where they lie in a row: a spreadsheet clips every cell,
// and two calls for each point would be slow.
func (s *surveyor) clipBounds(paths, path uint64, toPage matrix) box {
	const pointSize = 12 // x, y, and the kind of step
	count := int(int32(s.ask(s.clipSegments, paths, path)))
	if count < 1 || count > maxSegments {
		return everywhere
	}
	points, ok := s.memory.Read(uint32(s.ask(s.clipSegment, paths, path, 0)), uint32(count*pointSize))
	if !ok {
		return everywhere
	}
	var bounds box
	for i := range count {
		point := results(points[i*pointSize:])
		x, y := toPage.apply(point.float(0), point.float(1))
		if i == 0 {
			bounds = between(x, y, x, y)
		}
		bounds = bounds.with(between(x, y, x, y))
	}
	return bounds
}

// inkOf gives the colour of a text object, and whether it leaves any.
func (s *surveyor) inkOf(object uint64) (ink colour, visible bool) {
	switch enums.FPDF_TEXT_RENDERMODE(int32(s.ask(s.renderMode, object))) {
	case enums.FPDF_TEXTRENDERMODE_INVISIBLE:
		return ink, false
	case enums.FPDF_TEXTRENDERMODE_STROKE:
		return s.colourOf(s.strokeColour, object)
	case enums.FPDF_TEXTRENDERMODE_FILL_STROKE:
		if ink, visible = s.colourOf(s.strokeColour, object); visible {
			if fill, filled := s.colourOf(s.fillColour, object); filled {
				ink = fill
			}
			return ink, true
		}
	}
	return s.colourOf(s.fillColour, object)
}

// isPictured reports whether a place lies over or under a picture, as the text of a scan does.
func (s *surveyor) isPictured(place box) bool {
	return slices.ContainsFunc(s.layers, func(l layer) bool { return l.image && l.across(place) < 0 && l.down(place) < 0 })
}

// cuts reports whether a clip takes more from a place than its rim.
func (b box) cuts(place box) bool {
	rim := 0.15 * min(place.width(), place.height())
	return b.with(box{place.left + rim, place.top + rim, place.right - rim, place.bottom - rim}) != b
}

// hides reports whether the veil keeps a glyph from being drawn. A line of which a strip is left can still be read.
func (v *veil) hides(g *glyph) bool {
	clip, x := v.clip.upright(int(g.turn)), g.centre()
	return v.invisible || x < clip.left || x > clip.right ||
		clip.top > g.base || clip.bottom < g.base-0.55*g.size || clip.top >= clip.bottom
}

// veiler gives a function that marks a glyph if its object's veil hides it, or nil if nothing is veiled.
// Asking for the object is slow, so it first looks whether the glyph lies where something is hidden.
func (d *drawing) veiler() func(g *glyph, object func() uint64) {
	if len(d.veiled) == 0 {
		return nil
	}
	var level []*inscription // with the last glyph
	var last glyph
	return func(g *glyph, object func() uint64) {
		if g.base != last.base || g.size != last.size || g.turn != last.turn {
			level, last = level[:0], *g
			line := box{everywhere.left, g.base - 0.6*g.size, everywhere.right, g.base + 0.2*g.size}.upright(-int(g.turn))
			for _, t := range d.veiled {
				if g.turn == askew || t.top < line.bottom && t.bottom > line.top && t.left < line.right && t.right > line.left {
					level = append(level, t)
				}
			}
		}
		for _, t := range level {
			if place := t.upright(int(g.turn)); place.left <= g.right && place.right >= g.left && t.hides(g) && t.object == object() {
				g.look, g.sight = hidden, clipped
				if t.invisible {
					g.sight = unseen
				}
				return
			}
		}
	}
}
