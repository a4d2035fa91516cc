package pdf

import (
	"math"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// glyph is a character that is not white space. Its place is upright by its own turn.
type glyph struct {
	left, right float32
	base, size  float32 // the baseline, and the font's size
	code        rune
	index       int32 // in the order of drawing
	turn        int8  // clockwise quarter turns, or askew
	spaced      bool  // white space comes before it
	guessed     bool  // by the engine, from a gap
	raised      bool
	look        look
	sight       sight
	doubt       doubt
}

// askew is the turn of diagonal text, such as a watermark.
const askew = 4

// box has the same proportions for all fonts, since what fonts say of their height is often wrong.
func (g *glyph) box() box { return box{g.left, g.base - 0.9*g.size, g.right, g.base + 0.25*g.size} }

func (g *glyph) centre() float32 { return (g.left + g.right) / 2 }

// hyphenMark is what PDFium puts for a hyphen at a line's end, and for the line break with it.
const hyphenMark = 2

// glyphs reads a page's text layer. unmapped says that most are a font's own codes, which may or may not be ASCII.
// each, which may be nil, is told of every glyph, and can ask for its text object.
func (f *file) glyphs(page requests.Page, each func(g *glyph, object func() uint64)) (found []glyph, unmapped bool) {
	ref := must(f.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})).TextPage
	defer func() { _, _ = f.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: ref}) }()
	d, text := f.direct, f.direct.textAddress(ref)
	codes := f.codes(ref)
	found = f.spare[:0]
	var g glyph
	var last box
	var object uint64
	var i int
	itsObject := func() uint64 { return d.ask(d.charObject, text, uint64(i)) }
	for ; i < len(codes); i++ {
		if unicode.IsSpace(codes[i]) {
			// Only the spaces after single letters are worth a call: they may be a heading's that is spaced out.
			single := i == 1 || i > 1 && unicode.IsSpace(codes[i-2])
			guessed := codes[i] == '\r' || codes[i] == '\n' || single && d.ask(d.charGuessed, text, uint64(i)) == 1
			g.spaced, g.guessed = true, guessed && (g.guessed || !g.spaced)
			continue
		}
		d.call(d.charBox, text, uint64(i), d.out)
		r := d.results()
		place := between(r.float(0), r.float(1), r.float(2), r.float(3))
		// Letters that are as high as the last, and on its line, are set like it. That saves most of the calls.
		if now := place.upright(int(g.turn)); len(found) == 0 || g.turn == askew || now.top != last.top || now.bottom != last.bottom {
			if its := itsObject(); its != object || its == 0 || g.turn == askew || isIdeograph(codes[i]) {
				object = its
				d.setting(&g, text, i, place)
			}
		}
		last = place.upright(int(g.turn))
		g.left, g.right, g.code, g.index = last.left, last.right, codes[i], int32(len(found))
		if g.code == hyphenMark && len(found) > 0 && !g.spaced {
			g.code = '-'
		} else if i+1 < len(codes) && utf16.IsSurrogate(g.code) {
			g.code, i = utf16.DecodeRune(g.code, codes[i+1]), i+1
		}
		found = append(found, g)
		if each != nil {
			each(&found[len(found)-1], itsObject)
		}
		g.spaced, g.guessed = codes[i] == hyphenMark, codes[i] == hyphenMark
	}
	f.spare = found
	return found, f.isUnmapped(ref, codes)
}

// setting finds a glyph's turn, baseline and size.
func (d *direct) setting(g *glyph, text uint64, i int, place box) {
	d.call(d.charMatrix, text, uint64(i), d.out)
	m := d.results().matrix()
	size := math.Float64frombits(d.call(d.charSize, text, uint64(i)))
	if size < 0 {
		m.a, m.b, size = -m.a, -m.b, -size
	}
	quarters := math.Atan2(float64(-m.b), float64(m.a)) / (math.Pi / 2)
	g.turn = int8(math.Round(quarters)) & 3
	if math.Abs(quarters-math.Round(quarters)) > 0.1 {
		g.turn = askew
	}
	d.call(d.charOrigin, text, uint64(i), d.out, d.out+8)
	x, y := d.results().double(0), d.results().double(1)
	g.base = between(x, y, x, y).upright(int(g.turn)).top
	g.size = bounded(float32(size * math.Abs(float64(m.a*m.d-m.b*m.c)) / math.Hypot(float64(m.a), float64(m.b))))
	// A font that is drawn within the file has units of its own.
	if place = place.upright(int(g.turn)); g.size < place.height()/8 || g.size > 20*place.height() {
		g.size = max(1.4*place.height(), 2*place.width())
	}
	g.size = max(g.size, 0.1)
}

// codes gives a page's characters, each at the index by which its place is asked for.
func (f *file) codes(ref references.FPDF_TEXTPAGE) []rune {
	total := must(f.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: ref})).Count
	if total <= 0 {
		return nil
	}
	// The whole text is quick to get, but it leaves out some characters and stands in for others.
	codes := []rune(must(f.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: ref, Count: total})).Text)
	if len(codes) != total {
		codes = make([]rune, total)
	}
	text := f.direct.textAddress(ref)
	for i, r := range codes {
		if r == 0 || r >= utf8.RuneError {
			codes[i] = rune(f.direct.ask(f.direct.charCode, text, uint64(i)))
		}
	}
	return codes
}

// isUnmapped asks a few characters, spread over the page, whether their font maps them.
func (f *file) isUnmapped(ref references.FPDF_TEXTPAGE, codes []rune) bool {
	balance := 0
	for i := 0; i < len(codes); i += len(codes)/24 + 1 {
		if unicode.IsSpace(codes[i]) {
			continue
		}
		balance--
		if must(f.engine.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: ref, Index: i})).HasUnicodeMapError {
			balance += 2
		}
	}
	return balance > 0
}
