package pdf

import (
	"math"
	"slices"
	"strings"
)

// stripe is the lines of a table between two rules, which may be one row or many.
type stripe struct {
	*table
	lines []line
	ruled bool // the table has a rule after most rows

	drawnAsOne []bool  // by line: it was drawn in one go with the line above, cell by cell
	byCell     bool    // some were
	rowPitch   float32 // the least distance between two lines that are surely two rows
	ties       []tie   // by line
	rowGap     float32 // the least between two anchors, in heights of a line
	open       []entry // the row so far
	last       []*entry
}

func (s *stripe) addRows() {
	if len(s.lines) > 1 {
		s.findDrawnAsOne()
		s.findRowPitch()
	}
	s.findTies()
	s.last = make([]*entry, len(s.columns))
	for i, l := range s.lines {
		if i > 0 && !s.goesOn(i) {
			s.addRow(s.open)
			s.open = s.open[:0]
			clear(s.last)
		} else if i > 0 {
			s.doubtAdrift(i)
		}
		s.open = append(s.open, l.entries...)
		for j := range l.entries {
			s.last[l.entries[j].first] = &l.entries[j]
		}
	}
	if len(s.open) > 0 {
		s.addRow(s.open)
	}
}

// findDrawnAsOne uses that most programs finish a cell before they begin the next, and a row before the next.
func (s *stripe) findDrawnAsOne() {
	earliest := make([]int32, len(s.lines)+1)
	earliest[len(s.lines)] = math.MaxInt32
	for i, l := range slices.Backward(s.lines) {
		earliest[i] = earliest[i+1]
		for _, e := range l.entries {
			earliest[i] = min(earliest[i], e.words[0].order)
		}
	}
	s.drawnAsOne = make([]bool, len(s.lines))
	latest, start := int32(-1), 0
	for i, l := range s.lines {
		for _, e := range l.entries {
			latest = max(latest, e.words[0].order)
		}
		if earliest[i+1] < latest {
			continue
		}
		group := s.lines[start : i+1]
		byColumn := len(group) > 2 && len(group)*10 > len(s.table.lines)*7 || count(group, line.isRecord) > 1
		for j := start + 1; j <= i && !byColumn; j++ {
			s.drawnAsOne[j], s.byCell = true, true
		}
		start = i + 1
	}
}

func (s *stripe) findRowPitch() {
	var pitches []float32
	for i := 1; i < len(s.lines); i++ {
		if l := s.lines[i]; len(l.entries) > 1 && l.at(0) != nil && !s.drawnAsOne[i] && !l.entries[0].continues() {
			pitches = append(pitches, l.middle()-s.lines[i-1].middle())
		}
	}
	if slices.Sort(pitches); len(pitches) > 0 {
		s.rowPitch = pitches[len(pitches)/4]
	}
}

// goesOn reports whether line i belongs to the open row.
func (s *stripe) goesOn(i int) bool {
	l, above := s.lines[i], s.lines[i-1]
	size, gap := l.entries[0].size, l.down(above.box)
	stacked := count(l.entries, func(e entry) bool { return s.last[e.first] != nil && s.last[e.first].isFigure() && e.isFigure() })
	labelled := l.entries[0].first == 0
	onlyLabel := !slices.ContainsFunc(s.last[1:], isSet)
	switch {
	case stacked > 0 && (stacked*2 >= len(l.entries) && !s.drawnAsOne[i] || stacked > 1 || l.isRecord() || !s.ruled && !s.drawnAsOne[i]):
		return false
	case s.ruled && s.countRecords() < 2:
		return gap < 0.7*size || !labelled || len(l.entries) == 1 || s.last[0] == nil
	case s.drawnAsOne[i] || gap < -0.3*size || s.ties[i] == tied:
		return true
	case gap > 0.6*size || s.ties[i] == parted:
		return false
	case s.byCell && !onlyLabel:
		// All that can follow is the rest of the cell that was drawn last.
		e := l.entries[0]
		if len(l.entries) > 1 || labelled || i+1 < len(s.lines) && s.drawnAsOne[i+1] || slices.ContainsFunc(s.last[e.first+1:], isSet) {
			return false
		}
	}
	tight := l.middle()-above.middle() < 0.85*s.rowPitch
	if onlyLabel {
		label, first := s.last[0], l.entries[0]
		switch {
		case strings.HasSuffix(label.text, ":"):
			return false
		case !labelled:
			return len(l.entries) > 1 && label.last == 0
		}
		return label.isUnfinished() || tight && s.isFull(label, first) || first.continues() && s.mostlyCapitals(0)
	}
	wraps := func(e entry) bool {
		over := s.last[e.first]
		if over == nil {
			return tight && !s.byCell
		}
		return !over.isFigure() && e.last <= max(over.last, e.first) && (tight || over.isUnfinished() || s.byCell && s.isFull(over, e) ||
			e.continues() && (s.mostlyCapitals(e.first) || !labelled && s.isFull(over, e)) ||
			!labelled && !e.isFigure() && len(l.entries)*2 <= len(s.columns) && s.last[0] != nil)
	}
	return count(l.entries, wraps) == len(l.entries)
}

func isSet(e *entry) bool { return e != nil }

func (s *stripe) countRecords() int { return count(s.lines[:min(len(s.lines), 50)], line.isRecord) }

// isFull reports whether the first word of next would not have fitted on the line of e.
func (t *table) isFull(e *entry, next entry) bool {
	return e.width()+next.words[0].width()+0.25*e.size > 0.9*t.columns[e.first].width()
}

// mostlyCapitals reports whether the cells of a column begin so that a small letter tells a further line.
func (t *table) mostlyCapitals(column int) bool {
	balance := 0
	for _, l := range t.lines[:min(len(t.lines), 100)] {
		if e := l.at(column); e != nil && len(l.entries) > 1 && l.at(0) != nil && !e.continues() {
			balance += 2
		} else if e != nil && len(l.entries) > 1 && l.at(0) != nil {
			balance--
		}
	}
	return balance > 0
}
