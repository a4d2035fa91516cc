package document

import (
	"image"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// sheet is a page's picture as tesseract reads it best: dark on light, straight, and without ruling lines.
type sheet struct {
	*image.Gray
	orientation int
	straighten  f64.Aff3 // what was done to it after it was turned upright
	// across and down say, for each pixel, whether a ruling line ran there.
	across, down []bool
	words        []seenWord
}

func newSheet(picture *image.RGBA, orientation int) *sheet {
	picture = upright(picture, orientation)
	s := &sheet{Gray: grayOf(picture), orientation: orientation}
	slope := s.slope()
	middleX, middleY := float64(s.Rect.Dx())/2, float64(s.Rect.Dy())/2
	s.straighten = f64.Aff3{1, slope, -slope * middleY, -slope, 1, slope * middleX}
	if slope != 0 {
		straight := cropped(picture, picture.Rect) // so the corners keep the paper's colour
		draw.ApproxBiLinear.Transform(straight, s.straighten, picture, picture.Rect, draw.Src, nil)
		s.Gray = grayOf(straight)
	}
	s.invertDarkGrounds()
	s.lightEvenly()
	s.across = s.eraseRules(s.Rect.Dy(), s.Stride, s.Rect.Dx(), 1)
	s.down = s.eraseRules(s.Rect.Dx(), 1, s.Rect.Dy(), s.Stride)
	s.eraseLeaders()
	return s
}

func cropped(picture *image.RGBA, part image.Rectangle) *image.RGBA {
	copied := image.NewRGBA(image.Rectangle{Max: part.Size()})
	draw.Draw(copied, copied.Rect, picture, part.Min, draw.Src)
	return copied
}

// contrast is how much darker than its surroundings ink is at least.
const contrast = 48

// isEdge reports whether ink begins below a pixel.
func (s *sheet) isEdge(x, y int) bool {
	return int(s.Pix[y*s.Stride+x])-int(s.Pix[(y+2)*s.Stride+x]) > contrast
}

// slope is that of the lines of text, up to about six degrees: the one along which the ink's edges gather in the fewest rows.
func (s *sheet) slope() float64 {
	var edges []image.Point
	for y := range s.Rect.Dy() - 2 {
		for x := y % 7; x < s.Rect.Dx(); x += 7 {
			if s.isEdge(x, y) {
				edges = append(edges, image.Pt(x, y))
			}
		}
	}
	margin := s.Rect.Dx()/8 + 1
	rows := make([]int, s.Rect.Dy()+2*margin)
	gathering := func(slope float64) (score float64) {
		clear(rows)
		for i := 0; i < len(edges); i += 1 + len(edges)/50_000 {
			rows[margin+edges[i].Y-int(math.Round(slope*float64(edges[i].X)))]++
		}
		for _, n := range rows {
			score += float64(n) * float64(n)
		}
		return score
	}
	best, most := 0.0, gathering(0)*1.05
	for step := -100; step <= 100; step++ {
		if score := gathering(float64(step) / 1000); score > most {
			best, most = float64(step)/1000, score
		}
	}
	return best
}

// fullest is the part of the sheet that has the most ink, as a sample. It is empty if the sheet is blank.
func (s *sheet) fullest() (part image.Rectangle) {
	const side = 1000
	most := 0
	for top := 0; top < s.Rect.Dy(); top += side / 2 {
		for left := 0; left < s.Rect.Dx(); left += side / 2 {
			square, edges := image.Rect(left, top, left+side, top+side).Intersect(s.Rect), 0
			for y := square.Min.Y; y < square.Max.Y-2; y += 2 {
				for x := square.Min.X; x < square.Max.X; x += 3 {
					if s.isEdge(x, y) {
						edges++
					}
				}
			}
			if edges > most {
				part, most = square, edges
			}
		}
	}
	return part
}

// onPicture is where a part of the sheet lies on the page's picture.
func (s *sheet) onPicture(part image.Rectangle) Box {
	box := Box{boxUnits, boxUnits, 0, 0}
	slope := s.straighten[1]
	for _, corner := range []image.Point{part.Min, part.Max, {part.Min.X, part.Max.Y}, {part.Max.X, part.Min.Y}} {
		x, y := float64(corner.X)-s.straighten[2], float64(corner.Y)-s.straighten[5]
		x, y = (x-slope*y)/(1+slope*slope)/float64(s.Rect.Dx()), (y+slope*x)/(1+slope*slope)/float64(s.Rect.Dy())
		switch s.orientation {
		case 3:
			x, y = 1-x, 1-y
		case 6:
			x, y = y, 1-x
		case 8:
			x, y = 1-y, x
		}
		left, top := int(min(max(x, 0), 1)*boxUnits), int(min(max(y, 0), 1)*boxUnits)
		box = Box{min(box[0], left), min(box[1], top), max(box[2], left), max(box[3], top)}
	}
	return box
}
