package pdf

import (
	"cmp"
	"slices"
	"strings"
)

// maxRows keeps the pairing of rows, which is quadratic, away from maps and plans. No table has that many cells on a page.
const maxRows = 5000

// zipColumns puts the rows of a table that was drawn column by column together again, and a form's values beside their labels.
func zipColumns(rows []row) []row {
	if len(rows) > maxRows {
		return rows
	}
	// From the last column backwards, so that numbers vouch for the columns of words before them.
	end := len(rows)
	for start := end - 1; start > 0; start-- {
		if rows[start].top < rows[start-1].middle() {
			zipRun(rows[:start], rows[start:end])
			end = start
		}
	}
	return slices.DeleteFunc(rows, func(r row) bool { return r.cells == nil })
}

// zipRun moves a downward run of rows to the earlier ones that they are level with, if they are values and not prose.
func zipRun(earlier, run []row) {
	type pair struct{ to, from *row }
	var pairs []pair
	for i := range run {
		for j := range slices.Backward(earlier) {
			if earlier[j].level(run[i].box) && earlier[j].clears(run[i]) {
				pairs = append(pairs, pair{&earlier[j], &run[i]})
				break
			}
		}
	}
	prose := count(pairs, func(p pair) bool { return p.to.cells[0].flows() || p.from.cells[0].flows() })
	values := count(pairs, func(p pair) bool {
		if len(p.to.cells) > 1 && len(p.to.cells) == len(p.from.cells) {
			return false // a list that goes on in the next column
		}
		cells := slices.Concat(p.to.cells, p.from.cells)
		return slices.ContainsFunc(cells, func(c phrase) bool { return c.numeric() || strings.HasSuffix(c.text, ":") })
	})
	if prose*5 > len(pairs) || values*2 < len(pairs) {
		return
	}
	for _, p := range pairs {
		p.to.merge(*p.from)
		p.from.cells = nil
	}
}

func (r *row) merge(o row) {
	r.box, r.cells = r.with(o.box), slices.Concat(r.cells, o.cells)
	slices.SortStableFunc(r.cells, func(a, b phrase) int { return cmp.Compare(a.left, b.left) })
}

// placeLate moves what was drawn after the text below it, such as a title or a table's head, up to its place.
// Rows that were drawn one below the other keep their order.
func placeLate(rows []row) (out []row) {
	if len(rows) > maxRows {
		return rows
	}
	at := 0
	for i, r := range rows {
		if i > 0 && r.top < rows[i-1].middle() {
			at = 0
		}
		for at < len(out) && !r.heads(out[at]) {
			at++
		}
		switch {
		case at > 0 && len(r.cells)+len(out[at-1].cells) > 2 && r.level(out[at-1].box) && r.clears(out[at-1]):
			out[at-1].merge(r)
			continue
		case at > 0 && r.across(out[at-1].box) < 0 && r.down(out[at-1].box) < -0.5*out[at-1].cells[0].size:
			at = len(out) // a stamp or a watermark, which must not break the sentence that it lies on
		}
		out = slices.Insert(out, at, r)
		at++
	}
	return out
}

// heads reports whether r stands above o, in the same column.
func (r row) heads(o row) bool {
	return r.middle() < o.top && -r.across(o.box) > min(r.right-r.left, o.right-o.left)/2
}

// clears reports whether the cells of o fit between or beside those of r.
func (r row) clears(o row) bool {
	return !slices.ContainsFunc(r.cells, func(a phrase) bool {
		return slices.ContainsFunc(o.cells, func(b phrase) bool { return a.across(b.box) < 0 })
	})
}

// untangle parts two columns of prose that were drawn line by line across the page.
func untangle(rows []row) (out []row) {
	for len(rows) > 0 {
		var sides [2][]row
		n := 0
		if first := rows[0].cells; len(first) == 2 && first[0].right < first[1].left {
			gutter := first[1].left - min(2*first[1].size, (first[1].left-first[0].right)/2)
			for ; n < len(rows) && rows[n].spares(gutter); n++ {
				for _, cell := range rows[n].cells {
					side := &sides[0]
					if cell.left > gutter {
						side = &sides[1]
					}
					*side = append(*side, rowOf(cell))
				}
			}
		}
		n = max(n, 1)
		if isProse(sides[0]) && isProse(sides[1]) {
			out = append(append(out, sides[0]...), sides[1]...)
		} else {
			out = append(out, rows[:n]...)
		}
		rows = rows[n:]
	}
	return out
}

// spares reports whether the row has at most one cell on each side of the gutter, and none across it.
func (r row) spares(gutter float32) bool {
	left := count(r.cells, func(c phrase) bool { return c.right < gutter })
	right := count(r.cells, func(c phrase) bool { return c.left > gutter })
	return left <= 1 && right <= 1 && left+right == len(r.cells)
}

// isProse wants sentences that run on over closely set lines, which a table's cells do not.
func isProse(lines []row) bool {
	running := 0
	for i := 1; i < len(lines); i++ {
		if p := lines[i].cells[0]; p.flows() && p.down(lines[i-1].box) < 0.5*p.size && !strings.HasSuffix(lines[i-1].cells[0].text, ".") {
			running++
		}
	}
	return running >= 3 && running*2 >= len(lines)
}
