package pdf

import (
	"slices"
	"strings"
)

// closeUp makes one phrase again of each justified line whose spaces are as wide as the gaps between cells.
// Such a line has equal gaps, and ends flush with a line of prose next to it.
func closeUp(rows []row) {
	join := func(r *row, neighbour row) {
		prose := neighbour.cells[0]
		if len(r.cells) == 1 || len(neighbour.cells) > 1 || !prose.wide() || r.down(prose.box) > prose.size/2 ||
			!near(r.right, prose.right, prose.size/4) || most(r.cells, phrase.numeric) {
			return
		}
		texts, gap := []string{r.cells[0].text}, r.cells[1].across(r.cells[0].box)
		for i, cell := range r.cells[1:] {
			if gap > 5*prose.size || !near(cell.across(r.cells[i].box), gap, prose.size/4) {
				return
			}
			texts = append(texts, cell.text)
		}
		r.cells = []phrase{{r.box, strings.Join(texts, " "), prose.size}}
	}
	for i := 1; i < len(rows); i++ {
		join(&rows[i], rows[i-1])
	}
	for i := len(rows) - 1; i > 0; i-- {
		join(&rows[i-1], rows[i])
	}
}

func near(a, b, within float32) bool { return max(a-b, b-a) <= within }

// keepColumns fills in the empty cells of tables, without which a credit would read as a debit.
func keepColumns(rows []row) {
	for start, end := 0, 0; start < len(rows); start = end {
		for end = start + 1; end < len(rows) && len(rows[start].cells) > 1 && rows[end].follows(rows[end-1]); {
			end++
		}
		table := rows[start:end]
		columns := columnsOf(table)
		for i := range table {
			if len(table[i].cells) < len(columns) {
				table[i].spread(columns)
			}
		}
	}
}

// follows reports whether r can be the row of a table after above.
func (r row) follows(above row) bool {
	first := r.cells[0]
	gap := r.down(above.box)
	return r.top > above.top && gap < 2.5*first.size && (len(r.cells) > 1 || first.numeric() || gap < first.size && !first.wide())
}

// columnsOf takes the columns from the fullest rows.
func columnsOf(table []row) (columns []box) {
	for _, r := range table {
		if len(r.cells) > len(columns) {
			columns = columns[:0]
			for _, cell := range r.cells {
				columns = append(columns, cell.box)
			}
		}
		if len(r.cells) == len(columns) {
			for i, cell := range r.cells {
				columns[i] = columns[i].with(cell.box)
			}
		}
	}
	return columns
}

// spread leaves the row as it is unless each cell has a column of its own.
func (r *row) spread(columns []box) {
	var cells []phrase
	for _, cell := range r.cells {
		at := slices.IndexFunc(columns, func(column box) bool { return cell.across(column) < 0 })
		if at < len(cells) {
			return
		}
		for len(cells) < at {
			cells = append(cells, phrase{size: cell.size})
		}
		cells = append(cells, cell)
	}
	r.cells = cells
}
