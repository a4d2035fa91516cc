package shape

import (
	"math"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// group is a place from which a later total may sum: the table's start, a heading, an empty row or another total.
// A total that closes a group closes those within it too, so what is left are the open groups of each level.
type group struct {
	rows   int                // that were summed before it
	totals [][2]float64       // of those rows, by column and decimal mark
	above  [][2]numberReading // the total that it follows, if any
}

// maxGroups bounds the groups that are tried for a total. The table's start is always among them.
const maxGroups = 500

func (s *survey) beginGroup(above Row) {
	last := s.groups[len(s.groups)-1]
	if above.Cells == nil && last.rows == s.summed {
		return
	}
	g := group{rows: s.summed, totals: make([][2]float64, len(s.Columns))}
	for i, column := range s.Columns {
		g.totals[i] = column.total
	}
	for _, cell := range above.Cells {
		n, _ := amountIn(cell)
		g.above = append(g.above, n.By)
	}
	if len(s.groups) == maxGroups { // the outer levels are at the start
		s.groups = slices.Delete(s.groups, maxGroups/4, maxGroups/2)
	}
	s.groups = append(s.groups, g)
}

// addToTotal is for a value that is not data, but that the file's own totals take in.
func (c *tally) addToTotal(cell xlsx.Value) {
	n, _ := amountIn(cell)
	for mark, reading := range n.By {
		if reading.Valid {
			c.total[mark] += reading.Float
		}
	}
}

// figure is a number in a row that may be a total.
type figure struct {
	column int
	WrittenNumber
}

func (s *survey) addsUp(row Row, leastRows int) bool {
	_, found := s.groupOf(row, leastRows)
	return found
}

// equality is how much of a row equals the sums of other rows.
type equality struct{ figures, digits int }

// coincidence is zero unless every figure of a row is the sum of the same several rows.
func (s *survey) coincidence(row Row) (e equality) {
	figures, _ := s.figuresOf(row, true)
	if !slices.ContainsFunc(s.groups, func(g group) bool {
		return s.summed-g.rows > 1 && !slices.ContainsFunc(figures, func(f figure) bool { return !s.isSum(f, g, false) })
	}) {
		return e
	}
	return equality{len(figures), significantDigits(row, figures)}
}

func significantDigits(row Row, figures []figure) (n int) {
	for _, f := range figures {
		digits := strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, row.Cells[f.column].Text)
		n += len(strings.Trim(digits, "0"))
	}
	return n
}

// figuresOf parts a row's zeros from its other numbers. Before a label there may be an account's number, which is neither.
func (s *survey) figuresOf(row Row, afterLabel bool) (figures, zeros []figure) {
	start := 0
	if afterLabel {
		start = max(0, slices.IndexFunc(row.Cells, isWord))
	}
	for i := start; i < len(s.Columns); i++ {
		if n, ok := amountIn(row.Cell(i)); ok && n.By[point].Float == 0 && n.By[comma].Float == 0 {
			zeros = append(zeros, figure{i, n})
		} else if ok {
			figures = append(figures, figure{i, n})
		}
	}
	if start > 0 && figures == nil && zeros == nil && s.isBare(row) { // the label stands to their right
		return s.figuresOf(row, false)
	}
	return figures, zeros
}

// groupOf finds the latest group of which at least half of a row's numbers are the sums.
func (s *survey) groupOf(row Row, leastRows int) (at int, found bool) {
	label := labelOf(row)
	figures, zeros := s.figuresOf(row, label != unlabelled)
	if figures == nil && label != unlabelled { // accounts that balance
		figures = zeros
	}
	needed := max(1, (len(figures)+1)/2)
	if words(row) > 1 && label != totalLabel && (label == unlabelled || !s.isSparse(row)) {
		needed = max(needed, 2)
	}
	for at, g := range slices.Backward(s.groups) {
		sums := 0
		for _, f := range figures {
			if s.summed-g.rows >= leastRows && s.isSum(f, g, label != unlabelled) {
				sums++
			}
		}
		if sums >= needed {
			return at, true
		}
	}
	return 0, false
}

// isSum reports whether a figure is the sum of a group. One with a label may also be a result, which adds the group
// to the total before it or takes it away, and may be off by what rounding the rows has cost.
func (s *survey) isSum(f figure, g group, labelled bool) bool {
	for mark, reading := range f.By {
		if !reading.Valid {
			continue
		}
		sum := s.Columns[f.column].total[mark]
		if f.column < len(g.totals) {
			sum -= g.totals[f.column][mark]
		}
		size := math.Abs(reading.Float)
		slack := 1e-9*(size+1) + 0.011*min(1, size/10)
		if labelled {
			step := 1.0
			if s.Columns[f.column].fractional[mark] {
				step = 0.01
			}
			slack = max(slack, min(step*math.Sqrt(float64(s.summed-g.rows-1)), size/200))
		}
		if math.Abs(reading.Float-sum) <= slack {
			return true
		}
		if labelled && f.column < len(g.above) && g.above[f.column][mark].Valid {
			if change := reading.Float - g.above[f.column][mark].Float; math.Abs(math.Abs(change)-math.Abs(sum)) <= slack {
				return true
			}
		}
	}
	return false
}
