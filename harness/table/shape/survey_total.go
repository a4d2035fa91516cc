package shape

import (
	"slices"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// Four things tell a total from data: its formulas, its arithmetic, its label, and that it lacks what all data have.
// A row that shows too few of them is counted, and the notes name it.

// isSuspect is asked of every row, so it is quick for an ordinary one.
func (s *survey) isSuspect(row Row) bool {
	count, role := 0, xlsx.Role(0)
	for i := range row.Cells {
		if cell := &row.Cells[i]; cell.Text != "" {
			count, role = count+1, max(role, cell.Role)
		}
	}
	switch label := labelOf(row); {
	case role >= xlsx.Statistic:
		return true
	case len(s.Columns) < 2:
		return s.Count > 0 && label == totalLabel
	case label == totalWord && s.summed >= longestStatement && s.totals.count == 0 && count == len(s.Columns) && particulars(row) > 2:
		return false // a long list of entries, many of which may be a "Lump sum"
	case count == 1, label != unlabelled:
		return true
	case count < len(s.Columns) && s.lacks(row) > 0 && (row.Cells[0].Text == "" || len(s.pending) > 0 || s.isBare(row)):
		return true
	case (row.Gap || len(s.pending) > 0) && (isRemark(row) || s.isMisplaced(row) || s.standsBelowTotal(row)):
		return true
	}
	return s.summed < longestStatement && s.coincidence(row).digits >= suspectDigits
}

// longestStatement bounds the rows that are tried for being a total by arithmetic alone. Accounts are short, and exports long.
const longestStatement = 1000

// The significant digits in which a row must equal the sum of others to be doubted, and to be a total.
const suspectDigits, sureDigits = 3, 6

// lacks counts a row's empty cells in columns that nearly all data fill.
func (s *survey) lacks(row Row) (n int) {
	entries := s.Count - s.lone.count - s.doubtful.count
	for i, column := range s.Columns {
		if row.Cell(i).Text == "" && entries > 0 && 10*column.filled >= 9*entries {
			n++
		}
	}
	return n
}

func (s *survey) isSparse(row Row) bool { return s.lacks(row) > 0 }

// isBare reports whether a row is no more than figures and a label, where data have much more.
func (s *survey) isBare(row Row) bool {
	return s.lacks(row) > 1 && particulars(row) <= 1 && !isLone(row)
}

// isMisplaced reports whether a row begins with a word where numbers or dates belong, as a closing balance does.
func (s *survey) isMisplaced(row Row) bool {
	first := slices.IndexFunc(row.Cells, isFilled)
	return first >= 0 && first < len(s.Columns) && s.Columns[first].isTyped() &&
		classify(row.Cells[first]) == word && !isCodeLike(row.Cells[first].Text)
}

// standsBelowTotal reports whether a row is one of a few below a total, as last year's figure is.
func (s *survey) standsBelowTotal(row Row) bool {
	return slices.ContainsFunc(s.pending[max(0, len(s.pending)-3):], func(above Row) bool {
		return labelOf(above) == totalLabel && (s.roleOf(above, totalLabel) == xlsx.SumAbove || s.addsUp(above, 2))
	}) && particulars(row) < 2
}

// settle decides a pending row that has data below it.
func (s *survey) settle(row Row) {
	label, lone := labelOf(row), isLone(row) && len(s.Columns) > 1
	switch {
	case s.isTotal(row, label):
		s.skipTotal(row)
	case s.summed == 0 && s.leading == nil && label == totalLabel && !lone:
		s.leading = &row
	case lone:
		s.lone.addRow(row)
		s.accept(row)
		s.beginGroup(Row{})
	default:
		s.acceptSuspect(row, label)
	}
}

// isTotal needs no help from the row's place in the table.
func (s *survey) isTotal(row Row, label label) bool {
	sparse := s.isSparse(row)
	switch role := s.roleOf(row, label); {
	case role >= xlsx.SumBelow && (label != unlabelled || sparse || !hasClass(row, date)),
		role == xlsx.SumBeside && (label != unlabelled || sparse),
		role == xlsx.Statistic && (label != unlabelled || sparse || s.afterTotal || isStatistic(row)):
		return true
	case isStatistic(row) && particulars(row) == 1:
		return beginsWithWord(row) && (s.isBare(row) || s.afterTotal && label != unlabelled)
	case label == unlabelled && words(row) > 0:
		equal := s.coincidence(row)
		return equal.figures > 1 && equal.digits >= sureDigits && !hasClass(row, date)
	case label == unlabelled:
		// One figure may equal another by chance, so a group of one row counts only among other subtotals.
		equal := s.coincidence(row)
		return sparse && particulars(row) == 0 &&
			(equal.figures > 0 && row.Cells[0].Text == "" || equal.digits > suspectDigits || s.totals.count > 0 && s.addsUp(row, 1))
	case label == totalWord && !sparse && particulars(row) > 1: // a whole entry, such as a lump sum that equals the one before
		return s.coincidence(row).digits >= suspectDigits
	case s.addsUp(row, 1):
		return true
	}
	return sparse && particulars(row) == 1 && beginsWithWord(row) && !isLone(row) &&
		(label == totalLabel || s.totals.count > 0 || s.isBare(row))
}

// roleOf is the strongest role of a row's formulas, if those that take in other rows outweigh its other figures.
func (s *survey) roleOf(row Row, label label) xlsx.Role {
	if !s.byFormulas {
		return 0
	}
	var role xlsx.Role
	summing, typed, calculated := 0, 0, 0
	for _, cell := range row.Cells[max(0, slices.IndexFunc(row.Cells, isWord)):] { // an account's number comes before the label
		switch {
		case cell.Kind != xlsx.Number && cell.Kind != xlsx.Duration && cell.Kind != xlsx.Formula && cell.Role < xlsx.SumBeside:
		case cell.Role >= xlsx.Statistic:
			summing, role = summing+1, max(role, cell.Role)
		case cell.Role == 0:
			typed++
		default:
			calculated++
		}
	}
	if role <= xlsx.SumBeside {
		typed += calculated
	}
	if summing > typed || summing > 0 && label != unlabelled || role >= xlsx.SumBelow && s.isSparse(row) && particulars(row) < 2 {
		return role
	}
	return 0
}

func (s *survey) acceptSuspect(row Row, label label) {
	equals := s.coincidence(row).digits >= suspectDigits && !hasClass(row, date)
	if equals || s.resemblesTotal(row, label) {
		s.doubtful.addRow(row)
	}
	s.accept(row)
	if equals {
		s.beginGroup(Row{})
	}
}

// resemblesTotal reports whether a row that is not surely a total has a sign of one.
func (s *survey) resemblesTotal(row Row, label label) bool {
	sparse, unnamed := s.isSparse(row), row.Cells[0].Text == ""
	switch {
	case label == totalLabel, s.roleOf(row, label) != 0,
		slices.ContainsFunc(row.Cells, func(cell xlsx.Value) bool { return cell.Role >= xlsx.SumBelow }):
		return true
	case label == totalWord:
		saysTotal := slices.ContainsFunc(filled(row), func(text string) bool { return labelIn(text) == totalLabel })
		return saysTotal && !isStatistic(row) || particulars(row) == 1 && (sparse || s.totals.count > 0)
	}
	return s.isBare(row) && !hasClass(row, date) && (unnamed || row.Gap) ||
		sparse && unnamed && (s.afterTotal || particulars(row) == 0 && s.addsUp(row, 1))
}

func (s *survey) skipTotal(row Row) {
	label := labelOf(row)
	role := s.roleOf(row, label)
	from, isSum := s.groupOf(row, 1)
	// Formulas that subtract, or that sum other rows than those above, are not checked.
	claimsSum := role == 0 || role == xlsx.SumAbove && label == totalLabel
	if !isSum && claimsSum && hasClass(row, number) && !isStatistic(row) {
		s.skip(row, &s.unequal)
	} else {
		s.skip(row, &s.totals)
	}
	if isSum {
		s.groups = s.groups[:from+1]
	}
	s.beginGroup(row)
	s.afterTotal, s.sumsBelow, s.belowTotal = true, role == xlsx.SumBelow || s.summed == 0, roll{}
}
