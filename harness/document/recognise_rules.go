package document

import (
	"image"
	"image/draw"
	"slices"
)

// A ruling line is at least ruleLength pixels long, and within ruleReach on both sides of it is paper.
const ruleLength, ruleReach = 90, 5

// eraseRules takes the lines of one direction off the sheet, and says where they were. Tesseract reads them as 1, | or _,
// and misreads the words that they touch. Letters that cross a line keep their ink.
// The sheet is taken as count tracks, which are apart bytes from each other, and have length pixels, each step bytes from the next.
func (s *sheet) eraseRules(count, apart, length, step int) []bool {
	ruled, reach := make([]bool, len(s.Pix)), ruleReach*apart
	beside := func(at int) uint8 { return min(s.Pix[at-reach], s.Pix[at+reach]) }
	isThin := func(at int) bool { return int(beside(at))-int(s.Pix[at]) > contrast/2 }
	for track := ruleReach + 1; track < count-ruleReach-1; track++ {
		run, thin := 0, 0
		for i := 0; i <= length; i++ {
			at := track*apart + i*step
			switch {
			case i < length && isThin(at):
				run, thin = run+1, thin+1
			case i < length && s.Pix[at] < 128:
				run++
			default:
				for back := 1; run >= ruleLength && 3*thin > run && back <= run; back++ {
					ruled[at-back*step] = true
				}
				run, thin = 0, 0
			}
		}
	}
	erased := append([]uint8(nil), s.Pix...)
	for at, isRule := range ruled {
		if isRule && isThin(at) {
			for _, near := range []int{at - apart, at, at + apart} { // with its blurred edge
				erased[near] = max(erased[near], beside(at))
			}
		}
	}
	s.Pix = erased
	return ruled
}

// eraseLeaders takes off the rows of dots or dashes that lead to a figure, which tesseract reads as words.
func (s *sheet) eraseLeaders() {
	const fewest, mostApart, uneven = 6, 70, 3
	var leaders []image.Rectangle
	for y := range s.Rect.Dy() {
		var chain []image.Rectangle
		for _, dot := range append(s.dotsAlong(y), image.Rectangle{}) {
			if n := len(chain); n > 0 {
				pitch := dot.Min.X - chain[n-1].Min.X
				isEven := n == 1 || max(pitch-chain[1].Min.X+chain[0].Min.X, chain[1].Min.X-chain[0].Min.X-pitch) <= uneven
				if dot.Empty() || pitch > mostApart || !isEven {
					if n >= fewest {
						leaders = append(leaders, chain...)
					}
					chain = nil
				}
			}
			if !dot.Empty() {
				chain = append(chain, dot)
			}
		}
	}
	for _, dot := range leaders {
		draw.Draw(s.Gray, dot, image.White, image.Point{}, draw.Src)
	}
}

// dotsAlong gives a box for each stretch of ink in a line of pixels. It is empty unless that is small, and has paper above and below.
func (s *sheet) dotsAlong(y int) (dots []image.Rectangle) {
	const longest, reach, above = 26, 7, 16
	isPaper := func(box image.Rectangle) bool {
		for at := box.Min.Y; at < box.Max.Y && box.In(s.Rect); at++ {
			if slices.Min(s.Pix[at*s.Stride:][box.Min.X:box.Max.X]) < 128 {
				return false
			}
		}
		return true
	}
	row := s.Pix[y*s.Stride:][:s.Rect.Dx()]
	for x := 0; x < len(row); x++ {
		start := x
		for x < len(row) && row[x] < 128 {
			x++
		}
		if x == start {
			continue
		}
		dot := image.Rect(start-2, y-reach, x+2, y+reach)
		if x-start > longest || !isPaper(image.Rect(dot.Min.X, y-above, dot.Max.X, dot.Min.Y)) ||
			!isPaper(image.Rect(dot.Min.X, dot.Max.Y-1, dot.Max.X, dot.Max.Y)) {
			dot = image.Rectangle{}
		}
		dots = append(dots, dot)
	}
	return dots
}
