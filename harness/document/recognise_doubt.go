package document

import (
	"context"
	"image"
	"image/draw"
	"slices"
	"strings"
	"unicode"
)

// check finds what tesseract's confidence misses: it takes a 5 for a 9, or drops a decimal point, a sign or a whole cell,
// and is sure of the rest. So the words are compared with the ink, and the figures are read a second time.
func (s *sheet) check(ctx context.Context, programs Programs) error {
	s.joinSplitFigures()
	for i := range s.words {
		word := &s.words[i]
		word.struck = s.isStruck(word.box)
		mayBeMinus := strings.ContainsAny(word.text[:1], "~_=")
		word.belied = isFigure(word.text) && (mayBeMinus || !s.bearsOut(*word) || s.followsAPoint(*word))
	}
	s.words = append(s.words, s.passedOver()...)
	if !slices.ContainsFunc(s.words, seenWord.needsSecondReading) {
		return nil
	}
	again, err := readWordsOn(ctx, programs, s.figuresAlone(), asLines)
	for i, word := range s.words {
		if word.needsSecondReading() {
			s.words[i] = word.comparedWith(again)
		}
	}
	s.joinSplitFigures() // whose start only the second reading has seen
	return err
}

func (w seenWord) needsSecondReading() bool { return w.text == "" || hasDigit(w.text) }

// The second reading is of a picture that is narrowed to this many eighths, so that it does not make the same mistakes.
const narrowing = 7

// figuresAlone is the sheet, narrowed, without the words that need no second reading.
func (s *sheet) figuresAlone() *image.Gray {
	alone := whitePaper(s.Rect.Size())
	for _, word := range s.words {
		if box := word.box.Inset(-3); word.needsSecondReading() {
			draw.Draw(alone, box, s.Gray, box.Min, draw.Src)
		}
	}
	return grayOf(scaled(alone, image.Pt(max(s.Rect.Dx()*narrowing/8, 1), s.Rect.Dy())))
}

// comparedWith gives the word as it stands after a second reading.
func (w seenWord) comparedWith(again []seenWord) seenWord {
	second, confidence := "", 100.0
	for _, other := range again {
		middle := other.box.Min.Add(other.box.Max).Div(2)
		if middle.X = middle.X * 8 / narrowing; middle.In(w.box) {
			second, confidence = second+other.text, min(confidence, other.confidence)
		}
	}
	switch {
	case w.text == "" && isFigure(second) && confidence >= sureWord:
		w.text = second // and it stays doubtful
	case w.text == "":
	case valueOf(second) != valueOf(w.text):
		w.belied = true
	default:
		w.confidence = max(w.confidence, confidence)
	}
	return w
}

// valueOf is what matters of a word that has digits.
func valueOf(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Pd, r) {
			return '-'
		}
		return r
	}, strings.TrimRight(word, ".,;:"))
}

func isFigure(word string) bool {
	return hasDigit(word) && !strings.ContainsFunc(word, unicode.IsLetter)
}

// blots are the pieces of ink within a box that paper parts from left to right.
func (s *sheet) blots(box image.Rectangle) (blots []image.Rectangle) {
	box = box.Intersect(s.Rect)
	darkest, lightest := uint8(255), uint8(0)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := s.Pix[y*s.Stride:][box.Min.X:box.Max.X]
		darkest, lightest = min(darkest, slices.Min(row)), max(lightest, slices.Max(row))
	}
	if int(lightest)-int(darkest) < 2*contrast {
		return nil
	}
	ink := darkest/3 + lightest/3*2 // so that a hairline holds a 0 together
	for x := box.Min.X; x < box.Max.X; x++ {
		var column image.Rectangle
		for y := box.Min.Y; y < box.Max.Y; y++ {
			if s.Pix[y*s.Stride+x] < ink {
				column = column.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		if last := len(blots) - 1; last >= 0 && blots[last].Max.X == x {
			blots[last] = blots[last].Union(column)
		} else if !column.Empty() {
			blots = append(blots, column)
		}
	}
	return blots
}

// isStruck reports whether a line ran through the middle of a word.
func (s *sheet) isStruck(box image.Rectangle) bool {
	crossed := 0
	for x := box.Min.X; x < box.Max.X; x++ {
		for y := box.Min.Y + box.Dy()/4; y < box.Max.Y-box.Dy()/4; y++ {
			if s.across[y*s.Stride+x] {
				crossed++
				break
			}
		}
	}
	return 4*crossed > 3*box.Dx()
}

// passedOver finds ink of the size of letters that is in no word, in the rows that have words. What is close to a figure,
// such as a sign, makes that doubtful.
func (s *sheet) passedOver() (unread []seenWord) {
	covered := make([]bool, len(s.Pix))
	for _, word := range s.words {
		for y := word.box.Min.Y; y < word.box.Max.Y; y++ {
			for x := word.box.Min.X; x < word.box.Max.X; x++ {
				covered[y*s.Stride+x] = true
			}
		}
	}
	for _, row := range rowsOf(s.cells()) {
		band, height := row.band(), row.height()
		band.Min.X, band.Max.X = 0, s.Rect.Dx()
		for _, blot := range s.blots(band.Inset(-height / 5)) {
			middle := blot.Min.Add(blot.Max).Div(2)
			isLetterSized := blot.Dy() <= band.Dy()+height/5 && 3*max(blot.Dx(), blot.Dy()) >= height
			if covered[middle.Y*s.Stride+middle.X] || !isLetterSized {
				continue
			}
			last := len(unread) - 1
			switch {
			case s.doubtFigureBeside(blot, height):
			case last >= 0 && unread[last].text == "" && blot.Inset(-height).Overlaps(unread[last].box) && unread[last].box.Max.X <= blot.Min.X:
				unread[last].box = unread[last].box.Union(blot)
			case s.isBullet(blot, height):
				unread = append(unread, seenWord{text: "•", box: blot, line: -1 - len(unread), confidence: sureWord})
			case 2*blot.Dy() >= height:
				unread = append(unread, seenWord{box: blot, line: -1 - len(unread)})
			}
		}
	}
	return unread
}

func (s *sheet) doubtFigureBeside(blot image.Rectangle, height int) (found bool) {
	blot.Min.X, blot.Max.X = blot.Min.X-height/2, blot.Max.X+height/2
	for i, word := range s.words {
		if word.box.Overlaps(blot) && hasDigit(word.text) {
			s.words[i].belied, found = true, true
		}
	}
	return found
}

// isBullet reports whether a blot is a solid dot, of less than the height of its row.
func (s *sheet) isBullet(blot image.Rectangle, height int) bool {
	isRound := 4*max(blot.Dx(), blot.Dy()) < 5*min(blot.Dx(), blot.Dy())
	return isRound && blot.Dy() < height && brightnessOf(s.SubImage(blot.Inset(blot.Dy()/5)).(*image.Gray), 95) < 128
}
