package table

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// matching says where the columns of a part are in its table.
type matching struct {
	targets []int
	// columns are the table's, if the targets were found by their places.
	columns [][2]float64
}

// match finds the table's column for each of the part's. The targets are nil if they do not fit.
func (t *joined) match(p *part, repeated int) matching {
	width := len(t.kinds)
	for _, r := range slices.Backward(p.rows[:repeated]) {
		if header, _, found := t.headerOf(r); found && byNames(header, r) != nil {
			return matching{targets: byNames(header, r)}
		}
	}
	asItIs := matching{targets: inOrder(width)}
	if p.Columns == nil || t.columns == nil {
		if p.width == width {
			return asItIs
		}
		return matching{}
	}
	placed := matching{byPlace(t.columns, p.Columns), t.columns}
	distinct := len(slices.Compact(slices.Clone(placed.targets)))
	switch {
	case distinct == p.width && distinct >= min(width, 2):
		return placed
	case p.width == width && p.Page != t.lastPage() && t.kinds.clashes(p.rows[repeated:]) == 0:
		return asItIs // the margins of left and right pages may differ
	case 2*distinct > max(width, p.width):
		return placed
	}
	return matching{}
}

// apply moves a row into the table's columns. Where a page shows no gap between two of them, as with debits and a single credit,
// each cell goes by its own place.
func (m matching) apply(r row, k kinds) row {
	if m.columns == nil || r.places == nil {
		return r.moved(m.targets, len(k))
	}
	var cells []cell
	var targets []int
	for i, c := range r.cells {
		best, covered := m.place(i, r.places[i])
		figure, words, _ := strings.Cut(c.text, " ")
		switch {
		case c.text == "" && c.struck == "":
			best = m.targets[i]
		case len(covered) == 2 && k.holdsFigures(covered[0]) && isFigure(figure) && !k.holdsFigures(covered[1]) && c.struck == "" &&
			unicode.IsLetter([]rune(words + " ")[0]):
			// A spreadsheet sets a figure right and the next text left.
			cells, targets = append(cells, cell{text: figure}), append(targets, covered[0])
			c.text, best = words, covered[1]
		case len(covered) > 1 && strings.ContainsAny(c.text, "0123456789"):
			r.doubt = "a cell stands across two columns"
		}
		cells, targets = append(cells, c), append(targets, best)
	}
	r.cells = cells
	return r.moved(targets, len(k))
}

// place returns the columns that a cell covers, of those which no other column of its part has taken, and the one it covers most.
func (m matching) place(column int, edges [2]int16) (best int, covered []int) {
	place := [2]float64{float64(edges[0]), float64(edges[1])}
	best = m.targets[column]
	for i, known := range m.columns {
		if overlap(known, place) <= 0 || i != m.targets[column] && slices.Contains(m.targets, i) {
			continue
		}
		if covered = append(covered, i); overlap(known, place) > overlap(m.columns[best], place) {
			best = i
		}
	}
	return best, covered
}

// overlap is how far two columns lie over each other, or less than 0 by their distance.
func overlap(a, b [2]float64) float64 { return min(a[1], b[1]) - max(a[0], b[0]) }

// byPlace finds for each column of a part the table's column that it stands in, or returns nil.
// A column that is empty on a page is missing there, and one that has a wide gap in it may have become two.
func byPlace(table, columns [][2]float64) (targets []int) {
	const slack = 6 // points, by which a short value may miss its header
	for _, column := range columns {
		best, most := -1, math.Inf(-1)
		for i, known := range table {
			if by := overlap(known, column); by > most {
				best, most = i, by
			}
		}
		if most < -slack || len(targets) > 0 && best < targets[len(targets)-1] {
			return nil
		}
		targets = append(targets, best)
	}
	return targets
}

func inOrder(width int) []int {
	targets := make([]int, width)
	for i := range targets {
		targets[i] = i
	}
	return targets
}

// byNames matches the columns by a repeated header. It returns nil unless each column has a name.
func byNames(header, repeated row) (targets []int) {
	for i, c := range header.cells {
		if c.text != "" {
			targets = append(targets, i)
		}
	}
	if len(targets) != len(repeated.cells) || len(repeated.filled()) != len(targets) {
		return nil
	}
	return targets
}

// moved returns a row with its cells in the columns of a table. Two figures that get into one column stay apart.
func (r row) moved(targets []int, width int) row {
	cells := make([]cell, width)
	for i, c := range r.cells {
		to := &cells[targets[i]]
		switch {
		case to.text == "" && to.struck == "":
			c.omits |= to.omits
			*to = c
		case isFigure(to.text) && isFigure(c.text):
			to.extend(c, " ¦ ")
			r.doubt = "two figures stand in one column"
		default:
			to.extend(c, " ")
		}
	}
	r.cells, r.places = cells, nil
	return r
}
