package document

import (
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// bearsOut reports whether a figure's ink has no more characters, points or commas than its text, no raised mark,
// and no gap as between two cells.
func (s *sheet) bearsOut(word seenWord) bool {
	blots := s.blots(word.box)
	if len(blots) == 0 || len(blots) > utf8.RuneCountInString(word.text)+2*strings.Count(word.text, "%") {
		return false
	}
	var heights, bottoms []int
	for _, blot := range blots {
		if 2*blot.Dy() > word.box.Dy() {
			heights, bottoms = append(heights, blot.Dy()), append(bottoms, blot.Max.Y)
		}
	}
	if heights == nil {
		return false
	}
	height, baseline := median(heights), slices.Sorted(slices.Values(bottoms))[(len(bottoms)-1)/2]
	points, commas, either := strings.Count(word.text, "."), strings.Count(word.text, ","), 0
	for i, blot := range blots {
		isLow := 2*(baseline-blot.Min.Y) < height && blot.Dx() <= 2*blot.Dy()
		switch {
		case i > 0 && 4*(blot.Min.X-blots[i-1].Max.X) > 3*height:
			return false
		case isLow && 12*(blot.Max.Y-baseline) > height:
			commas--
		case isLow && 25*(blot.Max.Y-baseline) < height:
			points--
		case isLow:
			either++
		case 3*(baseline-blot.Max.Y) > height && 3*blot.Dy() > height && !strings.ContainsAny(word.text, `*'"°’”`):
			return false
		}
	}
	return points >= 0 && commas >= 0 && points+commas >= either
}

// pointBefore finds a point or a comma just before a word, and the ink before that. Either may be empty.
func (s *sheet) pointBefore(word image.Rectangle) (point, before image.Rectangle) {
	height := word.Dy()
	blots := s.blots(image.Rect(word.Min.X-2*height, word.Min.Y, word.Max.X, word.Max.Y+height/4))
	blots = slices.DeleteFunc(blots, func(blot image.Rectangle) bool { return blot.Max.X > word.Min.X })
	if len(blots) == 0 {
		return point, before
	}
	last := blots[len(blots)-1]
	if last.Min.Y < word.Min.Y+height/2 || 10*last.Dy() < height || 2*last.Dx() > height || word.Min.X-last.Max.X > height {
		return point, before
	}
	if len(blots) > 1 {
		before = blots[len(blots)-2]
	}
	return last, before
}

// isWithinFigure reports whether a point belongs to the digits after it: one that ends a clause has a space only behind it.
// A typewriter's comma stands off its middle, but is told by the room before it and the three digits after it.
func isWithinFigure(before, point image.Rectangle, after seenWord) bool {
	left, right, height := point.Min.X-before.Max.X, after.box.Min.X-point.Max.X, before.Dy()
	isTyped := 5*left > height && 2*before.Dx() > height && 3*left > right
	isThousand := len(after.text)-len(strings.TrimLeftFunc(after.text, unicode.IsDigit)) == 3
	return !point.Empty() && (before.Empty() || 2*left > right || isTyped && isThousand)
}

func beginsWithDigit(word string) bool { return strings.IndexFunc(word, unicode.IsDigit) == 0 }

// followsAPoint reports whether a figure has lost its start, as 75 has that stands for .75.
func (s *sheet) followsAPoint(word seenWord) bool {
	point, before := s.pointBefore(word.box)
	return beginsWithDigit(word.text) && isWithinFigure(before, point, word)
}

// joinSplitFigures mends the figures of a typewriter, whose points and commas have so much room that tesseract ends a word there.
func (s *sheet) joinSplitFigures() {
	for i, rest := range slices.Backward(s.words) {
		point, before := s.pointBefore(rest.box)
		if !beginsWithDigit(rest.text) || before.Empty() || !isWithinFigure(before, point, rest) {
			continue
		}
		at := slices.IndexFunc(s.words, func(w seenWord) bool { return w.box.Overlaps(before) && isFigure(w.text) })
		if at < 0 || at == i {
			continue
		}
		start := &s.words[at]
		switch {
		case strings.TrimRight(start.text, ".,") != start.text:
		case 12*(point.Max.Y-before.Max.Y) > before.Dy():
			start.text += ","
		default:
			start.text += "."
		}
		start.text, start.box, start.confidence = start.text+rest.text, start.box.Union(rest.box), min(start.confidence, rest.confidence)
		start.belied = start.belied || rest.belied
		s.words = slices.Delete(s.words, i, i+1)
	}
}
