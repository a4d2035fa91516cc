package shape

import "slices"

// settleFoot decides the rows that are pending at the table's end.
func (s *survey) settleFoot() {
	apart, closed, grand := false, false, false
	for i, row := range s.pending {
		label, first := labelOf(row), slices.IndexFunc(row.Cells, isFilled)
		apart = apart || row.Gap || s.afterTotal
		closed = closed || s.afterTotal && !s.sumsBelow && !slices.ContainsFunc(s.pending[i:], isLabelledFigure)
		alone, misplaced := isLone(row), s.isMisplaced(row)
		switch {
		case s.Count == 0:
			s.settle(row)
		case s.isTotal(row, label), s.Count > 1 && words(row) == 0 && (first > 0 || apart) && s.addsUp(row, 1),
			label == totalLabel && (words(row) == 1 && s.endsEntries(i) || misplaced),
			label == totalWord && words(row) == 1 && (apart || misplaced):
			s.skipTotal(row)
			grand = grand || label == totalLabel && s.totals.last == row.Number
		case closed && !alone && !isRemark(row) && s.isStray(row, grand):
			s.skip(row, &s.strays)
		case isRemark(row) && (apart || s.lone.count == 0), misplaced && (alone || apart), alone && (closed || apart && s.lone.count == 0):
			s.skip(row, &s.footnotes)
			apart = true
		case label != unlabelled && particulars(row) < 3, alone:
			s.doubtful.addRow(row)
			s.accept(row)
		default:
			s.acceptSuspect(row, label)
		}
	}
}

// endsEntries reports whether a pending row begins with its label, and no entry with an empty cell follows it.
func (s *survey) endsEntries(at int) bool {
	next := s.pending[min(at+1, len(s.pending)-1)]
	return beginsWithWord(s.pending[at]) &&
		(at == len(s.pending)-1 || next.Gap || isLone(next) || isRemark(next) || words(next) == 0 || labelOf(next) != unlabelled)
}

// isStray decides a row below the last total. Below a grand total that adds up, only a whole entry is data.
func (s *survey) isStray(row Row, grand bool) bool {
	if grand {
		return particulars(row) < 2 && !hasClass(row, date) || s.lacks(row) > 1
	}
	return s.isSparse(row) && (particulars(row) == 0 || row.Cells[0].Text == "" && particulars(row) == 1 || s.isBare(row))
}

// settleLeading decides a total that stands first, once all rows are summed.
func (s *survey) settleLeading() {
	switch {
	case s.leading == nil:
	case s.addsUp(*s.leading, s.summed):
		s.skip(*s.leading, &s.totals)
	default:
		below := s.belowTotal
		s.doubtful.addRow(*s.leading)
		s.accept(*s.leading)
		s.belowTotal = below
	}
}

func isLabelledFigure(row Row) bool { return labelOf(row) != unlabelled && !isLone(row) }
