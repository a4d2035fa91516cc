package pdf

import "slices"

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
}

func findTables(rows []row, rules ruling) (out []row) {
	if len(rows) > maxRows {
		return rows
	}
	f := finder{rows, rules}
	done := 0
	all := f.stretches()
	for i, s := range all {
		if s.end-s.start == 1 && rows[s.start].table != nil {
			continue
		}
		limit := len(rows)
		if i+1 < len(all) {
			limit = all[i+1].start
		}
		for s.start > done && f.isHeading(s) {
			s.start--
			s.box = s.with(rows[s.start].box)
		}
		for s.end < limit && f.isRest(s) {
			s.box, s.end = s.with(rows[s.end].box), s.end+1
		}
		if t := newTable(f.phrases(s.start, s.end), rules, false); t != nil && t.isSound() {
			out, done = append(append(out, rows[done:s.start]...), t.row()), s.end
		}
	}
	return append(out, rows[done:]...)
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
	return r.table == nil && (len(r.cells) > 2 || len(r.cells) == 2 && (!r.cells[0].isMarker() || r.cells[1].numeric()))
}

func (f finder) columns(start, end int) []box {
	if t := sketch(f.phrases(start, end), f.rules, false); t != nil {
		return t.columns
	}
	return nil
}

func (f finder) stretches() (found []stretch) {
	for start, end := 0, 0; start < len(f.rows); start = end {
		first := f.rows[start]
		s := stretch{box: first.box, start: start}
		for end = start + 1; first.isTabular() && end < len(f.rows); end++ {
			r := f.rows[end]
			if !r.isTabular() || r.down(s.box) > 1.2*r.cells[0].size || r.across(s.box) > 0 {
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
		if n := len(found); n > 0 && f.join(&found[n-1], s) {
			continue
		}
		found = append(found, s)
	}
	return found
}

// join makes one stretch of two that have the same columns, and nothing between them but labels and the rest of cells.
func (f finder) join(a *stretch, b stretch) bool {
	if len(a.columns) < 2 || len(b.columns) < 2 || b.start-a.end > 12 || b.bottom < a.top || a.across(b.box) > 0 {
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
	whole := a.box
	for _, r := range f.rows[a.end : b.start+1] {
		crosses := r.left < a.columns[0].right && r.right > a.columns[max(len(a.columns)/2, 1)].centre()
		if r.down(whole) > gaps*size || r.bottom < a.top || crosses && !r.isTabular() && r.cells[0].wide() {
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
		isHead := a.end-a.start <= 2 && b.start == a.end && len(a.columns) <= len(b.columns)
		if !isHead && (at <= taken || count(more, under) > 1 && at > 0) {
			return false
		}
		taken = at
	}
	if b.down(a.box) > 1.5*size && f.beginsWithHead(b) && slices.ContainsFunc(f.rows[a.start:a.end], row.hasFigures) {
		return false
	}
	a.box, a.end, a.columns = whole.with(b.box), b.end, more
	return true
}

func (r row) hasFigures() bool { return slices.ContainsFunc(r.cells[1:], phrase.numeric) }

func (f finder) beginsWithHead(s stretch) bool {
	rows := f.rows[s.start:s.end]
	return !rows[0].hasFigures() && slices.ContainsFunc(rows, row.hasFigures)
}

// isRuledOff reports whether a rule runs across a stretch between two heights.
func (f finder) isRuledOff(s stretch, top, bottom float32) bool {
	return slices.ContainsFunc(f.rules.horizontal.within(top, bottom), func(r rule) bool {
		return min(r.to, s.right)-max(r.from, s.left) > 0.9*s.width()
	})
}

// isHeading reports whether the row before a stretch is a part of its head, or a wrapped cell's first line.
func (f finder) isHeading(s stretch) bool {
	r := f.rows[s.start-1]
	size := r.cells[0].size
	if r.table != nil || len(s.columns) < 2 || r.down(s.box) > size || r.top > s.bottom || r.across(s.box) > 0 {
		return false
	}
	if r.bottom > s.top+0.3*size {
		return r.left > s.left-size && r.right < s.right+size
	}
	if f.isRuledOff(s, r.middle(), s.top+0.5*size) {
		return false
	}
	below := f.isRuledOff(s, r.top-2.5*size, r.middle())
	return r.left > s.columns[0].right && r.right < s.right+size && (below || r.down(s.box) < 0.4*size && !r.cells[0].wide()) ||
		below && r.right < s.columns[1].left && r.down(s.box) < 0.4*size
}

// isRest reports whether the row after a stretch is the rest of a cell, or a sum without a label.
func (f finder) isRest(s stretch) bool {
	r := f.rows[s.end]
	cell := r.cells[0]
	if r.table != nil || len(r.cells) > 1 || r.bottom < s.top || count(s.columns, func(c box) bool { return c.across(r.box) < 0 }) != 1 {
		return false
	}
	first := r.left < s.columns[0].right
	if cell.numeric() && !first {
		return r.down(s.box) < cell.size
	}
	return r.middle() < s.bottom || r.down(s.box) < 0.3*cell.size && (!first || cell.continues()) && !f.isRuledOff(s, s.bottom-0.5*cell.size, r.middle())
}
