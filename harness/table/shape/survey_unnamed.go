package shape

import (
	"math"
)

// A subtotal under an ordinary name has no mark once its formula is gone. Those that stand below their rows, in their column,
// are found as the rows are read. The others are looked for afterwards, and only doubted.

// longestGroup bounds the rows that such a subtotal is tried against.
const longestGroup = 100

// ampleDigits are the significant digits that are enough for a doubt, though the row looks like any other.
const ampleDigits = 5

// entry is a row of data with its amounts, by column and decimal mark.
type entry struct {
	Row
	amounts [][2]float64
}

// remember keeps the rows of a table that is as small as accounts are.
func (s *survey) remember(row Row) {
	const widest = 50
	if s.Count > longestStatement || len(row.Cells) > widest {
		s.entries, s.outgrown = nil, true
	}
	if s.outgrown {
		return
	}
	e := entry{cloneRow(row), make([][2]float64, widest)}
	for i, cell := range row.Cells {
		if n, ok := amountIn(cell); ok {
			e.amounts[i] = [2]float64{n.By[point].Float, n.By[comma].Float}
		}
	}
	s.entries = append(s.entries, e)
}

// unnamedSums finds the rows whose figures are the sums of the rows below them, or of those above them in the column before.
func (s *survey) unnamedSums() (found roll) {
	for i, e := range s.entries {
		figures, _ := s.figuresOf(e.Row, true)
		if len(figures) == 0 || words(e.Row) == 0 || hasClass(e.Row, date) {
			continue
		}
		digits := significantDigits(e.Row, figures)
		outer := len(figures) == 1 && figures[0].column > 0 && e.Cell(figures[0].column-1).Text == ""
		switch {
		case s.sumsRun(i, figures, 1, 0) && (digits >= ampleDigits || digits >= suspectDigits && !e.fillsLike(s.entries[i+1])),
			outer && (s.sumsRun(i, figures, -1, 1) || s.sumsRun(i, figures, 1, 1)):
			found.addRow(e.Row)
		}
	}
	return found
}

// sumsRun reports whether an entry's figures are the sums of two or more entries next to it, so many columns further left.
func (s *survey) sumsRun(at int, figures []figure, step, left int) bool {
	sums := make([][2]float64, len(figures))
	for n, i := 1, at+step; n <= longestGroup && i >= 0 && i < len(s.entries); n, i = n+1, i+step {
		if left > 0 && s.entries[i].Cell(figures[0].column).Text != "" {
			break
		}
		equal := n > 1
		for j, f := range figures {
			matches := false
			for mark, reading := range f.By {
				amount := s.entries[i].amounts[f.column-left][mark]
				matches = matches || reading.Valid && sums[j][mark] != 0 && math.Abs(sums[j][mark]+amount-reading.Float) < 0.001
				sums[j][mark] += amount
			}
			equal = equal && matches
		}
		if equal {
			return true
		}
	}
	return false
}

// fillsLike reports whether two entries leave the same cells empty.
func (e entry) fillsLike(o entry) bool {
	for i := range max(len(e.Cells), len(o.Cells)) {
		if isFilled(e.Cell(i)) != isFilled(o.Cell(i)) {
			return false
		}
	}
	return true
}
