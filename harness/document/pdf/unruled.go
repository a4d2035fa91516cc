package pdf

import (
	"slices"
	"strings"
)

// insertTable puts a table after the last row above it, or else before the first below it.
func insertTable(rows []row, t *table) []row {
	at := slices.IndexFunc(rows, func(r row) bool { return r.across(t.box) < 0 && r.middle() > t.top })
	if at < 0 {
		at = len(rows)
	}
	for i, r := range rows {
		if r.across(t.box) < 0 && r.middle() < t.top {
			at = i + 1
		}
	}
	return slices.Insert(rows, at, t.row())
}

func (t *table) row() row { return row{box: t.box, cells: t.source[:1], table: t} }

// stretch is rows that may be a table.
type stretch struct {
	box
	start, end int
	columns    []box
}

// finder makes tables of the rows whose cells line up.
type finder struct {
	rows  []row
	rules ruling
	taken []bool // by a table, or as a header or footer
}

func findTables(rows []row, rules ruling) (out []row) {
	if len(rows) > maxRows {
		return rows
	}
	if len(rows) > 2 && rows[0].isStampOver(rows[1]) {
		return append(rows[:1:1], findTables(rows[1:], rules)...)
	}
	f := finder{rows, rules, make([]bool, len(rows))}
	running := f.runningRows()
	for _, i := range running {
		f.taken[i] = true
	}
	all := f.stretches()
	// The largest first, since pieces of its head may look like tables of their own.
	slices.SortStableFunc(all, func(a, b stretch) int { return (b.end - b.start) - (a.end - a.start) })
	tables := map[int]*table{}
	for _, s := range all {
		if s.end-s.start == 1 && rows[s.start].table != nil || len(s.columns) < 2 || slices.Contains(f.taken[s.start:s.end], true) {
			continue
		}
		members := f.grow(s)
		var phrases []phrase
		for _, i := range members {
			phrases = append(phrases, f.phrases(i, i+1)...)
		}
		if t := newTable(phrases, rules, false); t != nil && t.isSound() {
			tables[s.start] = t
			for _, i := range members {
				f.taken[i] = true
			}
		}
	}
	for i, r := range rows {
		if t := tables[i]; t != nil {
			out = append(out, t.row())
		} else if !f.taken[i] || slices.Contains(running, i) {
			out = append(out, r)
		}
	}
	return out
}

// isStampOver is true for the small line with the time and the title that a browser prints close above a page's text.
func (r row) isStampOver(next row) bool {
	first := r.cells[0]
	return r.table == nil && len(r.cells) == 2 && first.numeric() && strings.Contains(first.text, ":") && first.size < 0.9*next.cells[0].size
}

func (f finder) phrases(start, end int) (all []phrase) {
	for _, r := range f.rows[start:end] {
		if r.table != nil {
			all = append(all, r.table.source...)
			continue
		}
		for _, cell := range r.cells {
			all = append(all, cell.lines()...)
		}
	}
	return all
}

// isTabular is true for a row of several cells that is not an item of a list.
func (r row) isTabular() bool {
	if r.table != nil || len(r.cells) < 2 {
		return false
	}
	last := r.cells[len(r.cells)-1]
	return !r.cells[0].isMarker() || last.numeric() || len(r.cells) > 2 && (r.cells[0].numeric() || !last.wide())
}

// isCaption is true for the likes of "Table 4." or "Note:", with a long text beside it.
func (r row) isCaption() bool {
	if len(r.cells) != 2 {
		return false
	}
	label, words := r.cells[0], r.cells[1]
	return !label.wide() && words.width() > 15*words.size && words.across(label.box) < 3*label.size
}

func (r row) isCaptionOf(o row) bool {
	return r.isCaption() && (len(o.cells) > 2 || o.cells[1].left > r.cells[1].left+4*r.cells[1].size && o.cells[0].right > r.cells[1].left)
}

func (f finder) columns(start, end int) []box {
	if t := sketch(f.phrases(start, end), f.rules, false); t != nil {
		return t.columns
	}
	return nil
}

func (f finder) stretches() (found []stretch) {
	for start, end := 0, 0; start < len(f.rows); start = end {
		if end = start + 1; f.taken[start] {
			continue
		}
		first := f.rows[start]
		s := stretch{box: first.box, start: start}
		for ; first.isTabular() && end < len(f.rows) && !f.taken[end]; end++ {
			r := f.rows[end]
			if !r.isTabular() || r.down(s.box) > 1.2*r.cells[0].size || r.across(s.box) > 0 ||
				r.isCaptionOf(f.rows[end-1]) || f.rows[end-1].isCaptionOf(r) {
				break
			}
			s.box = s.with(r.box)
		}
		s.end = end
		switch {
		case first.table != nil:
			s.columns = first.table.columns
		case first.isTabular():
			s.columns = f.columns(start, end)
		default:
			continue
		}
		if n := len(found); n > 0 && (f.join(&found[n-1], s) || f.joinBeside(&found[n-1], s)) {
			continue
		}
		found = append(found, s)
	}
	return found
}

// join makes one stretch of two that have the same columns, and nothing between them but labels and the rest of cells.
func (f finder) join(a *stretch, b stretch) bool {
	if len(a.columns) < 2 || len(b.columns) < 2 || b.start-a.end > 100 || slices.Contains(f.taken[a.end:b.start], true) ||
		b.bottom < a.top || a.across(b.box) > 0 {
		return false
	}
	size, gaps := f.rows[b.start].cells[0].size, float32(3)
	if above, below := f.rows[a.end-1].table, f.rows[b.start].table; above != nil || below != nil {
		// Only a grid that is a mere head is a part of something more.
		if below != nil || len(above.rows) > 2 || b.start > a.end {
			return false
		}
		gaps = 1
	}
	// Two lines that each have a gap are little evidence.
	if a.end-a.start == 1 && b.end-b.start == 1 && len(a.columns) == 2 && !f.rows[b.start].hasFigures() && b.down(a.box) > 2*size {
		return false
	}
	whole := a.box
	for _, r := range f.rows[a.end : b.start+1] {
		crosses := r.left < a.columns[0].right && r.right > a.columns[max(len(a.columns)/2, 1)].centre()
		isProse := crosses && !r.isTabular() && r.cells[0].wide() && !a.fits(r) && !r.cells[0].isRule()
		if r.down(whole) > gaps*size || r.bottom < a.top || isProse {
			return false
		}
		whole = whole.with(r.box)
	}
	fewer, more := a.columns, b.columns
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	taken := -1
	for _, column := range fewer {
		under := func(o box) bool { return o.across(column) < 0 }
		at := slices.IndexFunc(more, under)
		isHead := a.end-a.start <= 2 && b.start == a.end && len(a.columns) <= len(b.columns) && !f.rows[a.start].isCaption()
		if !isHead && (at <= taken || count(more, under) > 1 && at > 0) {
			return false
		}
		taken = at
	}
	repeats := f.rows[b.start].cells[0].text == f.rows[a.start].cells[0].text
	if b.down(a.box) > 1.5*size && (repeats || f.beginsWithHead(b)) && slices.ContainsFunc(f.rows[a.start:a.end], row.hasFigures) {
		return false
	}
	a.box, a.end, a.columns = whole.with(b.box), b.end, more
	return true
}

// joinBeside mends a table that was drawn column by column, and whose first columns were taken for the cells of one row.
func (f finder) joinBeside(a *stretch, b stretch) bool {
	first, size := f.rows[a.start], f.rows[a.start].cells[0].size
	if a.end-a.start > 1 || first.table != nil || f.rows[b.start].table != nil || b.left < a.right || b.start-a.end > 100 ||
		!near(a.top, b.top, size/4) || a.height() < 2*size || slices.ContainsFunc(first.cells[0].lines(), phrase.flows) ||
		!slices.ContainsFunc(f.rows[b.start:b.end], row.hasFigures) || slices.Contains(f.taken[a.end:b.start], true) {
		return false
	}
	a.box, a.end, a.columns = a.with(b.box), b.end, slices.Concat(a.columns, b.columns)
	return true
}

func (r row) hasFigures() bool {
	return r.table != nil || slices.ContainsFunc(r.cells[1:], phrase.numeric)
}

func (f finder) beginsWithHead(s stretch) bool {
	rows := f.rows[s.start:s.end]
	return !rows[0].hasFigures() && slices.ContainsFunc(rows, row.hasFigures)
}
