package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Nearly every program draws text in reading order, so arrange keeps that order and decides only where
// cells and lines end. The common exceptions are put right in reorder.go.
func arrange(words []word) []row {
	var rows []row
	for _, b := range bands(phrases(words)) {
		rows = append(rows, b.rows()...)
	}
	closeUp(rows)
	rows = untangle(placeLate(zipColumns(rows)))
	keepColumns(rows)
	return rows
}

// phrase is words on one line with no wide gap between them.
type phrase struct {
	box
	text string
	size float32 // the height of its letters
}

// wide reports whether the phrase is as long as a line of a narrow column of prose.
func (p phrase) wide() bool { return p.right-p.left > 9*p.size }

// numeric allows for a sign, a currency or a unit.
func (p phrase) numeric() bool {
	digits, letters := 0, 0
	for _, r := range p.text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > letters
}

// flows reports whether the phrase goes on with a sentence, or could in a script without capitals.
func (p phrase) flows() bool {
	first, _ := utf8.DecodeRuneInString(p.text)
	return p.wide() && (p.text != "" && unicode.IsLetter(first) && !unicode.IsUpper(first) || first == ' ')
}

func phrases(words []word) (found []phrase) {
	var text []byte
	for i := 0; i < len(words); {
		p := phrase{box: words[i].box, size: words[i].height()}
		text = append(text[:0], words[i].text...)
		for i++; i < len(words); i++ {
			w := words[i]
			if !w.level(words[i-1].box) || w.across(p.box) > 0.9*max(p.size, w.height()) {
				break
			}
			p.box, text = p.with(w.box), append(append(text, ' '), w.text...)
		}
		p.text = string(text) // it begins with a space if dehyphenate has taken its first word
		found = append(found, p)
	}
	return found
}

// block is phrases below each other: a paragraph, a wrapped cell, or a column.
type block struct {
	box
	lines []phrase
}

func newBlock(lines ...phrase) block {
	b := block{lines[0].box, lines}
	for _, line := range lines {
		b.box = b.with(line.box)
	}
	return b
}

func most[T any](items []T, test func(T) bool) bool { return count(items, test)*2 > len(items) }

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// band is blocks beside each other, drawn one after the other: a table's row, or a page's columns.
type band []block

func bands(phrases []phrase) (found []band) {
	var open band
	for _, p := range phrases {
		if len(open) > 0 && open.continues(p) {
			last := &open[len(open)-1]
			last.box, last.lines = last.with(p.box), append(last.lines, p)
			continue
		}
		if len(open) == 1 { // the lines above p are not of its row
			lines := open[0].lines
			if i := slices.IndexFunc(lines, func(l phrase) bool { return l.bottom > p.top+0.25*p.size }); i > 0 {
				found, open = append(found, band{newBlock(lines[:i]...)}), band{newBlock(lines[i:]...)}
			}
		}
		if len(open) > 0 && !open.admits(p) {
			found, open = append(found, open), nil
		}
		open = append(open, newBlock(p))
	}
	if len(open) > 0 {
		found = append(found, open)
	}
	return found
}

// continues reports whether p is the next line of the band's last block.
func (b band) continues(p phrase) bool {
	lines, others := b[len(b)-1].lines, b[:len(b)-1]
	last := lines[len(lines)-1]
	pitch := p.middle() - last.middle()
	if pitch <= 0 || pitch > 1.5*min(p.size, last.size) || p.across(last.box) > 0 {
		return false
	}
	if slices.ContainsFunc(others, func(o block) bool { return o.across(p.box) < 0 }) {
		return false
	}
	// A number alone below a row is a sum, not the rest of a cell.
	return len(others) == 0 || !p.numeric() || slices.ContainsFunc(others, func(o block) bool { return o.bottom > p.middle() })
}

// admits reports whether p begins a block beside the band's others.
func (b band) admits(p phrase) bool {
	return b[len(b)-1].across(p.box) > 0 && slices.ContainsFunc(b, func(o block) bool { return o.down(p.box) < -0.25*p.size })
}

// areColumns tells columns of a page or a table from wrapped cells of one row.
func (b band) areColumns() bool {
	prose := count(b, func(o block) bool { return len(o.lines) >= 5 && most(o.lines, phrase.wide) })
	tall := count(b, func(o block) bool { return len(o.lines) > 8 })
	numbers := count(b, func(o block) bool { return len(o.lines) >= 3 && most(o.lines, phrase.numeric) })
	labels := count(b, func(o block) bool {
		return len(o.lines) >= 2 && most(o.lines, func(p phrase) bool { return strings.HasSuffix(p.text, ":") })
	})
	return prose > 1 || prose > 0 && tall > 0 || tall > 1 || numbers > 0 || labels > 0
}

// row is a line of the text.
type row struct {
	box
	cells []phrase
}

func (b band) rows() (rows []row) {
	if len(b) == 1 || b.areColumns() {
		for _, column := range b {
			for _, line := range column.lines {
				rows = append(rows, row{line.box, []phrase{line}})
			}
		}
		return rows
	}
	r := row{box: b[0].box}
	for _, wrapped := range b {
		var texts []string
		for _, line := range wrapped.lines {
			texts = append(texts, line.text)
		}
		r.box, r.cells = r.with(wrapped.box), append(r.cells, phrase{wrapped.box, strings.Join(texts, " "), wrapped.lines[0].size})
	}
	return []row{r}
}

// compose writes rows with tabs between cells, an empty line between paragraphs, and each remark after the row nearest to it.
func compose(rows []row, remarks []word) (lines []string) {
	after := map[int][]string{}
	for _, remark := range remarks {
		nearest, least := -1, float32(0)
		for i, r := range rows {
			distance := max(r.across(remark.box), 0) + 20*max(r.middle()-remark.middle(), remark.middle()-r.middle())
			if i == 0 || distance < least {
				nearest, least = i, distance
			}
		}
		after[nearest] = append(after[nearest], remark.text)
	}
	lines = after[-1]
	for i, r := range rows {
		if i > 0 && (len(r.cells) == 1 || len(rows[i-1].cells) == 1) && r.down(rows[i-1].box) > 0.7*r.cells[0].size {
			lines = append(lines, "")
		}
		cells := make([]string, len(r.cells))
		for j, cell := range r.cells {
			cells[j] = oneLine(cell.text)
		}
		if line := strings.Join(cells, "\t"); line != "" {
			lines = append(lines, line)
		}
		lines = append(lines, after[i]...)
	}
	return lines
}
