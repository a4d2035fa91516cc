package pdf

import (
	"slices"
	"strings"
)

// Nearly every program draws text in reading order, so arrange keeps that order and decides only where
// cells and lines end. The common exceptions are put right in reorder.go.
func arrange(phrases []phrase) []row {
	var rows []row
	for _, b := range bands(phrases) {
		rows = append(rows, b.rows()...)
	}
	closeUp(rows)
	return untangle(placeLate(zipColumns(rows)))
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
	for at, p := range phrases {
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
		if len(open) > 0 && !open.admits(p) && !open.admitsCentred(phrases[at:]) {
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

// admitsCentred reports whether some lines begin a wrapped cell so tall that its row's other cells stand beside its middle.
func (b band) admitsCentred(lines []phrase) bool {
	if len(b) < 2 || b[len(b)-1].across(lines[0].box) <= 0 || lines[0].left < b[len(b)-1].right {
		return false
	}
	cell := newBlock(lines[0])
	for _, p := range lines[1:min(len(lines), 9)] {
		if !(band{cell}).continues(p) {
			break
		}
		cell.box, cell.lines = cell.with(p.box), append(cell.lines, p)
	}
	return near(cell.middle(), b[len(b)-1].middle(), lines[0].size/2)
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

// row is a line of the text, or a table.
type row struct {
	box
	cells []phrase
	table *table
}

func rowOf(p phrase) row { return row{box: p.box, cells: []phrase{p}} }

func (b band) rows() (rows []row) {
	if len(b) == 1 || b.areColumns() {
		for _, column := range b {
			for _, line := range column.lines {
				rows = append(rows, rowOf(line))
			}
		}
		return rows
	}
	r := row{box: b[0].box}
	for _, wrapped := range b {
		r.box, r.cells = r.with(wrapped.box), append(r.cells, joinPhrases(wrapped.lines))
	}
	return []row{r}
}

// closeUp makes one phrase again of each justified line whose spaces are as wide as the gaps between cells.
// Such a line has equal gaps, and ends flush with a line of prose next to it.
func closeUp(rows []row) {
	join := func(r *row, neighbour row) {
		prose := neighbour.cells[0]
		if len(r.cells) == 1 || len(neighbour.cells) > 1 || !prose.wide() || r.down(prose.box) > prose.size/2 ||
			!near(r.right, prose.right, prose.size/4) || most(r.cells, phrase.numeric) {
			return
		}
		gap := r.cells[1].across(r.cells[0].box)
		for i, cell := range r.cells[1:] {
			if gap > 5*prose.size || !near(cell.across(r.cells[i].box), gap, prose.size/4) {
				return
			}
		}
		r.cells = []phrase{joinPhrases(r.cells)}
	}
	for i := 1; i < len(rows); i++ {
		join(&rows[i], rows[i-1])
	}
	for i := len(rows) - 1; i > 0; i-- {
		join(&rows[i-1], rows[i])
	}
}
