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
	box // once it is located
	veil
	object   uint64
	toPage   matrix
	above    int   // so many layers
	doubtful []box // where it may not be seen
	coat     int
}

func (s *surveyor) locate(t *inscription) {
	if t.box == (box{}) {
		t.box = s.place(t.object, t.toPage)
	}
}

// sight is how it is known that a glyph is hidden.
type sight uint8

const (
	presumed sight = iota // it is too small to be looked for, and lies in a suspect place
	unseen
	clipped // or off the page
)

// maxComparisons bounds the search for suspects, which compares each text object with each layer.
const maxComparisons = 2_000_000

// findSuspects finds the text that is veiled, and the places where the picture has to decide.
func (s *surveyor) findSuspects() {
	for i := range s.texts {
		t := &s.texts[i]
		ink, visible := s.inkOf(t.object)
		if t.invisible = t.invisible || !visible; t.invisible || t.clip != everywhere {
			s.findVeil(t)
		}
		if !t.invisible && len(s.texts)*len(s.layers) <= maxComparisons {
			s.findCovers(t, ink)
		}
	}
}

func (s *surveyor) findVeil(t *inscription) {
	s.locate(t)
	switch {
	case t.invisible && s.isPictured(t.box):
	case t.invisible && s.outlines > 0 && !t.clip.cuts(t.box): // it may stand for letters that were turned into drawings
		s.suspect(t, t.box)
	case t.invisible || t.clip.cuts(t.box):
		s.veiled, t.doubtful = append(s.veiled, t), append(t.doubtful, t.box)
	}
}

func (s *surveyor) findCovers(t *inscription, ink colour) {
	if t.above == len(s.layers) && !ink.white() &&
		!slices.ContainsFunc(s.layers, func(l layer) bool { return !l.image && l.colour.like(ink) }) {
		return // which saves asking for its place
	}
	s.locate(t)
	ground := groundOf(t.box, s.layers[:t.above])
	if !ground.image && ground.colour.like(ink) && !groundOf(t.box, s.layers[t.above:]).image {
		s.suspect(t, t.box)
		return
	}
	for i, cover := range s.layers[t.above:] {
		if cover.across(t.box) >= -1 || !cover.level(t.box) {
			continue
		}
		// A picture as low as a line is a patch. A higher one may be a scan with its text below it.
		if cover.image && cover.height() < 3*t.height() || !cover.image && !groundOf(t.box, s.layers[t.above+i:]).image {
			s.suspect(t, cover.box)
		}
	}
}

func (s *surveyor) suspect(t *inscription, place box) {
	s.suspects, t.doubtful = append(s.suspects, place), append(t.doubtful, place)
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

// markUnseen marks the glyphs that lie off the page, or leave no trace in its picture.
func (f *file) markUnseen(page requests.Page, c *content, glyphs []glyph) {
	const side, mostSuspects = 1700, 2000
	suspects := c.drawing.suspects[:min(len(c.drawing.suspects), mostSuspects)]
	cores, edge := map[*glyph]box{}, veil{clip: c.box}
	for i := range glyphs {
		g := &glyphs[i]
		if g.look == hidden {
			continue
		}
		if (g.turn != 0 || g.left < c.left || g.right > c.right || g.base < c.top || g.base > c.bottom) && edge.hides(g) {
			g.look, g.sight = hidden, clipped
		}
		if len(suspects) == 0 || g.look == hidden || g.turn == askew {
			continue
		}
		// The part that every letter has ink in, and no neighbour.
		inset := (g.right - g.left) / 8
		core := box{g.left + inset, g.base - 0.55*g.size, g.right - inset, g.base - 0.05*g.size}.upright(-int(g.turn))
		// A sign that is drawn by itself may be too small to hold the middle of that part.
		spine := box{g.centre(), g.base - 0.55*g.size, g.centre(), g.base - 0.05*g.size}.upright(-int(g.turn))
		if !slices.ContainsFunc(suspects, func(place box) bool { return place.across(spine) <= 0 && place.down(spine) <= 0 }) {
			continue
		}
		if !isAlphanumeric(g.code) {
			g.look = hidden
		}
		if isAlphanumeric(g.code) || isMinus(g.code) {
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
			g.look, g.sight = hidden, unseen
		}
	}
}

func isMinus(r rune) bool { return r == '-' || r == '−' || r == '–' }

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

func someHidden(glyphs []glyph) bool {
	for i := range glyphs {
		if glyphs[i].look == hidden {
			return true
		}
	}
	return false
}

// settleHidden judges by whole words, and keeps punctuation hidden only next to what is known to be.
func settleHidden(glyphs []glyph) {
	if !someHidden(glyphs) {
		return
	}
	for start, end := 0, 0; start < len(glyphs); start = end {
		some := glyphs[start].look == hidden
		for end = start + 1; end < len(glyphs) && !glyphs[end].spaced && glyphs[end].index == glyphs[end-1].index+1; end++ {
			some = some || glyphs[end].look == hidden
		}
		if some {
			run(glyphs[start:end]).settleWord()
		}
	}
	for start, end := 0, 0; start < len(glyphs); start = max(end, start+1) {
		known := false
		for end = start; end < len(glyphs) && glyphs[end].look == hidden; end++ {
			known = known || glyphs[end].sight != presumed
		}
		for i := start; i < end && !known; i++ {
			glyphs[i].look = plain
		}
	}
}

// settleWord shows a word whole that a box merely overlaps, or whose end is clipped. A figure that is clipped is doubted.
func (r run) settleWord() {
	if !slices.ContainsFunc(r, func(g glyph) bool { return g.look != hidden && isAlphanumeric(g.code) }) {
		return
	}
	figure := slices.ContainsFunc(r, func(g glyph) bool { return unicode.IsDigit(g.code) })
	lost := func(how sight) bool {
		return figure && slices.ContainsFunc(r, func(g glyph) bool {
			return g.look == hidden && g.sight == how && (unicode.IsDigit(g.code) || isMinus(g.code) || g.code == '(')
		})
	}
	if lost(unseen) {
		return
	}
	if lost(clipped) {
		r.doubt(cutOff)
	}
	for i := range r {
		r[i].look = plain
	}
}
