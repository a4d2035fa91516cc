package pdf

import (
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/requests"

	"github.com/werkbank/werkbank/harness/office"
)

// Units is the width of a page's picture, and also its height, in a Place.
const Units = 10_000

// Place is the left, top, right and bottom of a part of a page as it is drawn: cropped and rotated.
type Place [4]int

// Stretch is some words of a page, named by where they stand in the text that Extract has written for it.
type Stretch struct {
	Page  int
	Text  string
	Spans [][2]int // of bytes, ascending
	// Struck says that struck and hidden words belong to it. Otherwise it passes over them.
	Struck bool
}

// Locate gives the places of each stretch, in the order of reading. One that cannot be placed whole and for certain has none.
// It lays the page out again, so each letter of the text leads back to its own glyph, and nothing is searched for.
func Locate(data []byte, cacheFolder string, stretches []Stretch) ([][]Place, error) {
	f, err := open(data, cacheFolder)
	if err != nil {
		return nil, err
	}
	defer f.close()
	found, pages := make([][]Place, len(stretches)), map[int]*lettering{}
	for i, s := range stretches {
		if s.Page < 1 || s.Page > f.pages {
			continue
		}
		if pages[s.Page] == nil {
			pages[s.Page] = letteringOf(f.readPage(s.Page))
		}
		found[i] = f.onPicture(s.Page, inLines(pages[s.Page].of(s)))
	}
	return found, nil
}

// A letter is where a byte of the text comes from. The zero letter is of our own words, such as a mark's label.
type letter struct {
	box    // upright by its turn
	turn   int8
	drawn  bool
	struck bool // or hidden
	lost   bool // it is on the page, but nobody knows where
	// whole is set in a word whose letters cannot be told apart. It counts the word's bytes, of which this is the nth.
	whole, nth int
}

// lettering is a page's text without white space, with a letter for each byte.
type lettering struct {
	text    string
	letters []letter
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), "") }

func letteringOf(page pageText) *lettering {
	byLine := map[int][][]word{}
	for _, o := range page.origins {
		byLine[o.line] = o.cells
	}
	var text strings.Builder
	var letters []letter
	add := func(words string, theirs []letter) {
		for at, r := range words {
			if size := len(string(r)); !unicode.IsSpace(r) && at+size <= len(theirs) {
				text.WriteRune(r)
				letters = append(letters, theirs[at:at+size]...)
			}
		}
	}
	for n, line := range page.lines {
		if byLine[n] == nil {
			add(line, slices.Repeat([]letter{fieldOf(line, page.fields)}, len(line)))
		}
		for _, words := range byLine[n] {
			add(cellLetters(words))
		}
	}
	return &lettering{text.String(), letters}
}

// fieldOf is the form field that a line stands for, if any.
func fieldOf(line string, fields []annotation) (found letter) {
	for _, a := range fields {
		if line == "["+a.field+"]" {
			found = letter{box: a.box, drawn: true, lost: found.drawn}
		}
	}
	return found
}

func cellLetters(words []word) (string, []letter) {
	text := markedText(words)
	letters, sound := make([]letter, len(text)), true
	join(words, true, func(w word, before string) {
		at := len(office.Plain(before))
		if sound = sound && at <= len(text) && strings.HasPrefix(text[at:], w.text); sound {
			w.spellOut(letters[at : at+len(w.text)])
		}
	})
	if !sound { // brackets within a mark have been escaped
		return text, slices.Repeat([]letter{{lost: true}}, len(text))
	}
	return text, letters
}

// spellOut gives each byte of the word its glyph. The text may lack some, such as a hyphen or the dots of a leader.
func (w word) spellOut(letters []letter) {
	at, all := 0, letter{drawn: true, struck: w.look >= struck, whole: len(letters), lost: len(w.glyphs) == 0}
	for i := range w.glyphs {
		g := &w.glyphs[i]
		if i == 0 {
			all.box, all.turn = g.box(), g.turn
		}
		broken := i > 0 && w.glyphs[i-1].code == '-' && !all.level(g.box()) // one box would cover both lines
		all.box, all.lost = all.with(g.box()), all.lost || broken
		if spelt := spell([]rune{g.code}); strings.HasPrefix(w.text[at:], spelt) {
			for range len(spelt) {
				letters[at] = letter{box: g.box(), turn: g.turn, drawn: true, struck: all.struck}
				at++
			}
		} else if g.code == '-' && at > 0 {
			letters[at-1].box = letters[at-1].with(g.box())
		}
	}
	if at == len(letters) && !w.rightToLeft() {
		return
	}
	for all.nth = range letters {
		letters[all.nth] = all
	}
}

// of gives the letters of a stretch that are drawn, or nil.
func (l *lettering) of(s Stretch) (found []letter) {
	if len(s.Spans) == 0 {
		return nil
	}
	known := squeezed(s.Text)
	offset := func(at int) int { return len(squeezed(s.Text[:min(max(at, 0), len(s.Text))])) }
	shift := 0
	if l.text == "" || !strings.HasPrefix(known, l.text) { // another release has written the text
		start := offset(s.Spans[0][0])
		words := known[start:max(start, offset(s.Spans[len(s.Spans)-1][1]))]
		if !standsOnce(words, known) || !standsOnce(words, l.text) {
			return nil
		}
		shift = strings.Index(l.text, words) - start
	}
	for _, span := range s.Spans {
		start, end := offset(span[0])+shift, offset(span[1])+shift
		if start < 0 || start > end || end > len(l.letters) || !l.mayCut(start) || !l.mayCut(end) {
			return nil
		}
		for _, each := range l.letters[start:end] {
			if each.lost {
				return nil
			} else if each.drawn && (s.Struck || !each.struck) {
				found = append(found, each)
			}
		}
	}
	return found
}

func standsOnce(words, text string) bool {
	at := strings.Index(text, words)
	return at >= 0 && at == strings.LastIndex(text, words)
}

// mayCut allows a cut through a word whose letters cannot be told apart only if it parts punctuation from it.
func (l *lettering) mayCut(at int) bool {
	if at == len(l.letters) || l.letters[at].nth == 0 {
		return true
	}
	start := at - l.letters[at].nth
	end := min(start+l.letters[at].whole, len(l.text))
	return start >= 0 && (!strings.ContainsFunc(l.text[start:at], isAlphanumeric) || !strings.ContainsFunc(l.text[at:end], isAlphanumeric))
}

// inLines joins letters that stand next to each other, and gives their boxes in the page's own space.
func inLines(letters []letter) (boxes []box) {
	var joined []letter
	for _, l := range letters {
		if n := len(joined) - 1; n >= 0 && joined[n].turn == l.turn && l.turn != askew && joined[n].level(l.box) &&
			joined[n].across(l.box) < l.height() {
			joined[n].box = joined[n].with(l.box)
		} else {
			joined = append(joined, l)
		}
	}
	for _, l := range joined {
		boxes = append(boxes, l.upright(-int(l.turn)))
	}
	return slices.Compact(boxes)
}

// onPicture gives nothing if a box lies outside what is shown of the page.
func (f *file) onPicture(number int, boxes []box) (places []Place) {
	point := func(x, y float32) (int, int) {
		at := must(f.engine.FPDF_PageToDevice(&requests.FPDF_PageToDevice{
			Page: f.page(number), SizeX: Units, SizeY: Units, PageX: float64(x), PageY: float64(-y),
		}))
		return int(int32(at.DeviceX)), int(int32(at.DeviceY))
	}
	within := func(n int) int { return min(max(n, 0), Units) }
	for _, b := range boxes {
		x0, y0 := point(b.left, b.top)
		x1, y1 := point(b.right, b.bottom)
		p := Place{within(min(x0, x1)), within(min(y0, y1)), within(max(x0, x1)), within(max(y0, y1))}
		if 10*(p[2]-p[0]) < 9*max(x0-x1, x1-x0) || 2*(p[3]-p[1]) < max(y0-y1, y1-y0) {
			return nil
		}
		places = append(places, p)
	}
	return places
}
