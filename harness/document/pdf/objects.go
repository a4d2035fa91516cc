package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// drawing is what a page draws besides its text.
type drawing struct {
	objects  int
	strokes  []shape // thin, and either horizontal or vertical
	fills    []shape // rectangles, in the order of drawing
	pictured float32 // the area of its images
	suspects []box   // where text may not be seen
	outlines int     // filled shapes with curves, such as letters that were turned into drawings
	texts    []inscription
	veiled   []*inscription
}

type shape struct {
	box
	colour colour
}

type colour struct{ red, green, blue uint8 }

func (c colour) white() bool { return min(c.red, c.green, c.blue) > 250 }

const (
	maxThickness = 3.5 // of a stroke, in points
	// Past these, a page is a map or a plan.
	maxShapes, maxSegments, maxNesting = 20_000, 5000, 16
)

func (f *file) drawing(page references.FPDF_PAGE) drawing {
	s := surveyor{direct: f.direct}
	s.texts = f.spareTexts[:0]
	s.objects = must(f.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: requests.Page{ByReference: &page}})).Count
	address := s.pageAddress(page)
	for i := range s.objects {
		s.object(s.ask(s.pageObject, address, uint64(i)), matrix{a: 1, d: 1}, veil{clip: everywhere}, 0)
	}
	s.findSuspects()
	f.spareTexts = s.texts
	return s.drawing
}

// surveyor walks through a page's objects.
type surveyor struct {
	*direct
	drawing
	layers []layer // in the order of drawing
}

func (s *surveyor) object(object uint64, toPage matrix, outer veil, depth int) {
	switch enums.FPDF_PAGEOBJ(s.ask(s.kind, object)) {
	case enums.FPDF_PAGEOBJ_TEXT:
		outer.clip = s.clipOf(object, toPage, outer.clip)
		s.texts = append(s.texts, inscription{object: object, toPage: toPage, veil: outer, above: len(s.layers)})
	case enums.FPDF_PAGEOBJ_IMAGE:
		place := s.place(object, toPage)
		s.pictured += place.width() * place.height()
		s.layers = append(s.layers, layer{shape{box: place}, true})
		if min(place.width(), place.height()) <= 1.5 && len(s.strokes) < maxShapes { // some printer drivers draw lines so
			s.strokes = append(s.strokes, shape{box: place})
		}
	case enums.FPDF_PAGEOBJ_PATH:
		if len(s.strokes)+len(s.fills) < maxShapes {
			s.path(object, toPage)
		}
	case enums.FPDF_PAGEOBJ_FORM:
		if depth < maxNesting {
			inner := s.matrixOf(object).then(toPage)
			_, visible := s.colourOf(s.fillColour, object)
			own := veil{s.clipOf(object, toPage, outer.clip), outer.invisible || !visible}
			for i := range int32(s.ask(s.formObjects, object)) {
				s.object(s.ask(s.formObject, object, uint64(i)), inner, own, depth+1)
			}
		}
	}
}

func (s *surveyor) matrixOf(object uint64) matrix {
	s.call(s.matrix, object, s.out)
	return s.results().matrix()
}

func (s *surveyor) place(object uint64, toPage matrix) box {
	r, ok := s.askFour(s.bounds, object)
	if !ok {
		return box{}
	}
	x0, y0 := toPage.apply(r.float(0), r.float(1))
	x1, y1 := toPage.apply(r.float(2), r.float(3))
	return between(x0, y0, x1, y1)
}

func (s *surveyor) path(object uint64, toPage matrix) {
	mode, _ := s.askFour(s.drawMode, object)
	filled, stroked := mode.whole(0) != 0, mode.whole(1) != 0
	var fill, stroke colour
	if filled {
		fill, filled = s.colourOf(s.fillColour, object)
	}
	if stroked {
		stroke, stroked = s.colourOf(s.strokeColour, object)
	}
	count := int(int32(s.ask(s.segments, object)))
	switch {
	case filled && !stroked && count <= 5:
		s.addFilled(shape{s.place(object, toPage), fill})
	case (filled || stroked) && count <= maxSegments:
		s.trace(object, count, s.matrixOf(object).then(toPage), func(side box) {
			if stroked && min(side.width(), side.height()) < 0.5 && max(side.width(), side.height()) > 1 {
				s.strokes = append(s.strokes, shape{side, stroke})
			}
		}, func(figure box) {
			if filled {
				s.addFilled(shape{figure, fill})
			}
		})
	}
}

func (s *surveyor) colourOf(f function, object uint64) (c colour, visible bool) {
	r, ok := s.askFour(f, object)
	if !ok { // a pattern
		return colour{}, true
	}
	return colour{uint8(r.whole(0)), uint8(r.whole(1)), uint8(r.whole(2))}, r.whole(3) > 0
}

func (s *surveyor) addFilled(figure shape) {
	if min(figure.width(), figure.height()) <= maxThickness {
		s.strokes = append(s.strokes, figure)
	} else {
		s.fills, s.layers = append(s.fills, figure), append(s.layers, layer{shape: figure})
	}
}

// trace reports the bounds of a path's straight sides, and of those of its figures that have four corners.
// It gives up on a path that is mostly curves, which is a picture or a letter.
func (s *surveyor) trace(object uint64, count int, toPage matrix, side, figure func(box)) {
	var bounds box
	var lastX, lastY float32
	corners, curves := 0, 0
	finish := func() {
		if corners == 4 || corners == 5 {
			figure(bounds)
		}
	}
	for i := range count {
		segment := s.ask(s.segment, object, uint64(i))
		step := enums.FPDF_SEGMENT(s.ask(s.stepOf, segment))
		r, _ := s.askFour(s.point, segment)
		x, y := toPage.apply(r.float(0), r.float(1))
		switch step {
		case enums.FPDF_SEGMENT_MOVETO:
			finish()
			bounds, corners = between(x, y, x, y), 1
		case enums.FPDF_SEGMENT_LINETO:
			line := between(lastX, lastY, x, y)
			side(line)
			bounds, corners = bounds.with(line), corners+1
		default:
			const roundedCorners = 4 * 3
			if corners, curves = 6, curves+1; curves > roundedCorners {
				s.outlines++
				return
			}
		}
		lastX, lastY = x, y
	}
	finish()
}
