package pdf

import (
	"slices"

	"github.com/klippa-app/go-pdfium/requests"

	"github.com/werkbank/werkbank/harness/document/markup"
)

// content is all that the engine says of a page. From here on, nothing calls it.
type content struct {
	box
	glyphs      []glyph
	unmapped    bool
	drawing     drawing
	annotations []annotation
	typedOver   []remark // on the page as it is, not turned
}

// pageText is what is read of a page.
type pageText struct {
	lines  []string
	why    gap
	tables []markup.Table
	pinned []int // the annotations that hold a file
	// origins and fields lead back from the lines to the page. They hold only until the file's next page is read.
	origins []origin
	fields  []annotation
}

// origin is the words of a line's cells.
type origin struct {
	line  int
	cells [][]word
}

func (f *file) readPage(number int) (read pageText) {
	defer func() {
		if recover() != nil {
			read = pageText{why: unreadable}
		}
	}()
	ref := must(f.engine.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: f.ref, Index: number - 1})).Page
	defer func() { _, _ = f.engine.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: ref}) }()
	page := requests.Page{ByReference: &ref}
	c := content{drawing: f.drawing(ref), annotations: f.annotations(page)}
	c.box = boxOf(must(f.engine.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: page})).Rect)
	f.readGlyphs(page, &c)
	return c.read(number)
}

func (c *content) read(number int) pageText {
	why := soundness(c.glyphs, c.unmapped)
	switch why {
	case garbled:
		c.glyphs, c.typedOver = nil, nil
	case none:
		why = c.pictorial()
	}
	c.readMinuses()
	c.drawing.strokes = append(c.drawing.strokes, strokesOf(c.annotations)...)
	turnColumns(c.glyphs)
	turn, rows, words := c.layOut()
	remarks := remarksOf(c.annotations, turn)
	for _, r := range c.typedOver {
		r.box = r.upright(turn)
		remarks = append(remarks, r)
	}
	text := compose(rows, remarks, &mender{page: words}, number)
	text.why = why
	for _, a := range c.annotations {
		if a.field != "" {
			text.fields = append(text.fields, a)
		}
		if a.holdsFile {
			text.pinned = append(text.pinned, a.index)
		}
	}
	return text
}

// pictorial says whether the page's words are in a picture. A scan often carries a stamp, a header or a page number as text.
func (c *content) pictorial() gap {
	if len(c.glyphs) == 0 && c.drawing.objects > 0 {
		return scanned
	}
	const stamp, margin, letters = 200, 0.1, 300
	if c.drawing.pictured <= 0.5*c.width()*c.height() && c.drawing.outlines < letters {
		return none
	}
	x, y := margin*c.width(), margin*c.height()
	body := box{c.left + x, c.top + y, c.right - x, c.bottom - y}
	if count(c.glyphs, func(g glyph) bool { return body.upright(int(g.turn)).holds(g.box()) }) < stamp {
		return mostlyScanned
	}
	return none
}

// layOut reads the page as most of its text is turned. A few words that are turned otherwise, such as a column's
// heading, are read in their place. More of them, and diagonal ones, follow the rest.
func (c *content) layOut() (turn int, rows []row, all []word) {
	byTurn := c.byTurn()
	for t := range askew {
		if len(byTurn[t]) > len(byTurn[turn]) {
			turn = t
		}
	}
	phrases, rules, all := c.phrases(byTurn[turn], turn)
	var after []row
	for t, glyphs := range byTurn[:askew] {
		if t == turn || len(glyphs) == 0 {
			continue
		}
		turned, theirs, _ := c.phrases(glyphs, t)
		inGrid := func(p phrase) bool {
			place := p.upright(turn - t)
			return rules.horizontal.part(place.top-4*p.size, place.top+1, place.centre()) &&
				rules.horizontal.part(place.bottom-1, place.bottom+4*p.size, place.centre())
		}
		if len(glyphs) > 400 || !slices.ContainsFunc(turned, inGrid) {
			after = append(after, rowsOf(turned, theirs)...)
			continue
		}
		for _, p := range turned {
			phrases = append(phrases, p.turned(turn-t))
		}
	}
	if diagonal := run(byTurn[askew]).words(nil, nil); len(diagonal) > 0 {
		after = append(after, rowOf(newPhrase(diagonal)))
	}
	return turn, append(rowsOf(phrases, rules), after...), all
}

func (c *content) byTurn() (parts [askew + 1][]glyph) {
	if len(c.glyphs) > 0 && !slices.ContainsFunc(c.glyphs, func(g glyph) bool { return g.turn != c.glyphs[0].turn }) {
		parts[c.glyphs[0].turn] = c.glyphs
		return parts
	}
	for _, g := range c.glyphs {
		parts[g.turn] = append(parts[g.turn], g)
	}
	return parts
}

// phrases reads the glyphs of one turn.
func (c *content) phrases(glyphs []glyph, turn int) ([]phrase, ruling, []word) {
	rules, ink := c.drawing.ruling(turn)
	leftToRight(glyphs)
	runs := runsOf(glyphs)
	rules.horizontal = rules.horizontal.without(strike(runs, ink))
	highlight(runs, c.drawing.fills, turn)
	apply(runs, c.annotations, turn)
	words := make([]word, 0, len(glyphs)/4)
	for _, r := range runs {
		words = r.words(words, rules.vertical)
	}
	nameFootnotes(words)
	return phrasesOf(words, rules.vertical), rules, words
}

// turned gives the phrase as a block at the foot of its place on a page that is turned otherwise.
func (p phrase) turned(by int) phrase {
	p.box = p.upright(by)
	p.top = max(p.top, p.bottom-p.size)
	for i := range p.words {
		p.words[i].box = p.box
	}
	return p
}

func rowsOf(phrases []phrase, rules ruling) []row {
	tables, rest := ruledTables(phrases, rules)
	rows := arrange(rest)
	slices.SortStableFunc(tables, func(a, b *table) int { return int(a.top - b.top) })
	for _, t := range tables {
		rows = insertTable(rows, t)
	}
	return findTables(rows, rules)
}
