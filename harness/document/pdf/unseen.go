package pdf

import (
	"image"
	"slices"
	"unicode"

	"github.com/klippa-app/go-pdfium/requests"
)

// Text may lie under a box, or have the colour of its ground. The order of drawing only raises a suspicion, since a box may be
// clipped or transparent. The page's picture decides, and so only a page with a suspicion is drawn.

// layer is a rectangle or an image, which may cover text or be its ground.
type layer struct {
	shape
	image bool
}

// inscription is a text object.
type inscription struct {
	object uint64
	toPage matrix
	above  int // so many layers
}

// maxComparisons bounds the search for suspects, which compares each text object with each layer.
const maxComparisons = 2_000_000

// findSuspects gives the places where text may not be seen.
func (s *surveyor) findSuspects() (places []box) {
	if len(s.texts)*len(s.layers) > maxComparisons {
		return nil
	}
	for _, t := range s.texts {
		ink, visible := s.colourOf(s.fillColour, t.object)
		if t.above == len(s.layers) && visible && !ink.white() &&
			!slices.ContainsFunc(s.layers, func(l layer) bool { return !l.image && l.colour.like(ink) }) {
			continue // which saves asking for its place
		}
		place := s.place(t.object, t.toPage)
		if ground := groundOf(place, s.layers[:t.above]); !ground.image && (!visible || ground.colour.like(ink)) &&
			!groundOf(place, s.layers[t.above:]).image {
			places = append(places, place)
			continue
		}
		for i, cover := range s.layers[t.above:] {
			if !cover.image && cover.across(place) < -1 && cover.level(place) && !groundOf(place, s.layers[t.above+i:]).image {
				places = append(places, cover.box)
			}
		}
	}
	return places
}

// groundOf gives the topmost layer at a place, or the paper.
func groundOf(place box, layers []layer) layer {
	x, y := place.centre(), place.middle()
	for _, l := range slices.Backward(layers) {
		if l.has(x, y) {
			return l
		}
	}
	return layer{shape: shape{colour: colour{255, 255, 255}}}
}

// like is true for two colours that the eye does not tell apart.
func (c colour) like(o colour) bool {
	const slack = 6
	return near(float32(c.red), float32(o.red), slack) && near(float32(c.green), float32(o.green), slack) &&
		near(float32(c.blue), float32(o.blue), slack)
}

// markUnseen marks the glyphs that leave no trace in the page's picture.
func (f *file) markUnseen(page requests.Page, c *content) {
	const side, mostSuspects = 1700, 2000
	suspects := c.drawing.suspects[:min(len(c.drawing.suspects), mostSuspects)]
	if len(suspects) == 0 {
		return
	}
	cores := map[*glyph]box{}
	for i := range c.glyphs {
		g := &c.glyphs[i]
		if g.turn == askew || !isAlphanumeric(g.code) {
			continue
		}
		// The part that every letter has ink in, and no neighbour.
		inset := (g.right - g.left) / 8
		core := box{g.left + inset, g.base - 0.55*g.size, g.right - inset, g.base - 0.05*g.size}.upright(-int(g.turn))
		if slices.ContainsFunc(suspects, func(place box) bool { return place.holds(core) }) {
			cores[g] = core
		}
	}
	if len(cores) == 0 {
		return
	}
	rotation := int(must(f.engine.FPDFPage_GetRotation(&requests.FPDFPage_GetRotation{Page: page})).PageRotation)
	paper, release, err := f.render(requests.RenderPageInPixels{Page: page, Width: side, Height: side})
	if err != nil {
		return // a page that cannot be drawn can still be read
	}
	defer release()
	for g, core := range cores {
		if isBlank(paper, c.upright(-rotation), core.upright(-rotation)) {
			g.look = hidden
		}
	}
	hideSigns(c.glyphs)
}

// isBlank reports whether a place has one colour in the picture of a page.
func isBlank(paper *image.NRGBA, page, place box) bool {
	scale := float32(paper.Rect.Dx()) / page.width()
	pixel := func(v float32) int { return int(v*scale + 0.5) }
	area := image.Rect(pixel(place.left-page.left), pixel(place.top-page.top), pixel(place.right-page.left), pixel(place.bottom-page.top))
	if area = area.Intersect(paper.Rect); area.Dx() < 2 || area.Dy() < 2 {
		return false
	}
	at := func(x, y int) colour {
		c := paper.NRGBAAt(x, y)
		onWhite := func(v uint8) uint8 { return 255 - uint8(int(255-v)*int(c.A)/255) }
		return colour{onWhite(c.R), onWhite(c.G), onWhite(c.B)}
	}
	first := at(area.Min.X, area.Min.Y)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if !at(x, y).like(first) {
				return false
			}
		}
	}
	return true
}

// hideSigns takes in the punctuation of hidden words, which is too small to be looked for.
// A word that shows any of its letters and has lost no digit is not hidden: a box merely overlaps it.
func hideSigns(glyphs []glyph) {
	for start, end := 0, 0; start < len(glyphs); start = end {
		for end = start + 1; end < len(glyphs) && !glyphs[end].spaced; {
			end++
		}
		w := glyphs[start:end]
		seen := slices.ContainsFunc(w, func(g glyph) bool { return g.look != hidden && isAlphanumeric(g.code) })
		lost := slices.ContainsFunc(w, func(g glyph) bool { return g.look == hidden && (!seen || unicode.IsDigit(g.code)) })
		for i := range w {
			switch {
			case !lost:
				w[i].look = plain
			case !seen, i > 0 && w[i-1].look == hidden && !isAlphanumeric(w[i].code):
				w[i].look = hidden
			}
		}
	}
}
