package pdf

import "slices"

// A row's figures may stand level with the last or the middle line of a wrapped cell. If there are no rules and the page is
// drawn line by line, only the spacing and the wording tell that the lines above the figures are theirs.

// tie is what is known of a line and the line above it.
type tie uint8

const (
	unknown tie = iota
	tied
	parted
	loose // it may as well belong to the row below
)

// findTies looks at the lines between each two anchors, which are the lines that surely are a row each.
func (s *stripe) findTies() {
	s.ties = make([]tie, len(s.lines))
	if len(s.lines) < 3 || s.byCell || s.ruled && s.countRecords() < 2 {
		return
	}
	isAnchor := func(l line) bool {
		return slices.ContainsFunc(l.entries, func(e entry) bool { return e.first > 0 && e.isFigure() })
	}
	switch anchors := count(s.lines, isAnchor); {
	case anchors == len(s.lines):
		return
	case anchors < 2:
		isAnchor = func(l line) bool { return l.entries[0].first == 0 && len(l.entries) > 1 }
	}
	var gaps []float32
	for i := 1; i < len(s.lines); i++ {
		if isAnchor(s.lines[i-1]) && isAnchor(s.lines[i]) {
			gaps = append(gaps, s.gapAbove(i))
		}
	}
	s.rowGap = 1
	if len(gaps) > 0 {
		s.rowGap = slices.Min(gaps)
	}
	above, led := -1, 0
	for i, l := range s.lines {
		if isAnchor(l) {
			above, led = i, s.tieBetween(above, i, led)
		}
	}
	s.tieBelow(above, len(s.lines), led)
}

// gapAbove is in heights of a line.
func (s *stripe) gapAbove(i int) float32 {
	return s.lines[i].down(s.lines[i-1].box) / s.lines[i].entries[0].size
}

// wider is by how much the gap between two rows has to exceed that between the lines of a cell.
const wider = 0.12

// tieBetween gives how many lines lead up to the lower anchor. led is that number for the upper one, which may be -1 for none.
func (s *stripe) tieBetween(upper, lower, led int) int {
	const mostLines = 12
	if lower-upper > mostLines {
		return 0
	}
	first := s.firstBySpacing(upper, lower)
	if first < 0 {
		first = s.firstByWording(upper, lower)
	}
	for i := first + 1; i <= lower; i++ {
		s.ties[i] = tied
	}
	if first < lower {
		s.ties[first] = parted
	}
	s.tieBelow(upper, first, led)
	return lower - first
}

// firstBySpacing gives the first line of the lower anchor's row, or -1 if no gap stands out.
func (s *stripe) firstBySpacing(upper, lower int) int {
	widest, first := float32(-1), lower
	for ; first > upper+1 && s.mayLead(first-1, lower); first-- {
		if widest = max(widest, s.gapAbove(first)); first > 1 && s.gapAbove(first-1) > widest+wider {
			return first - 1
		}
	}
	for i := upper + 1; i < lower && upper >= 0; i++ {
		if s.gapAbove(lower) > s.gapAbove(i)+wider {
			return lower
		}
	}
	return -1
}

// firstByWording is for lines that are evenly spaced. It notes a line of which nothing can be told.
func (s *stripe) firstByWording(upper, lower int) int {
	first := lower
	for first > upper+1 && s.mayLead(first-1, lower) && s.runsOn(first-1, lower) {
		first--
	}
	if first < lower && !s.lines[first].entries[0].continues() && (first == 0 || !s.runsOn(first-1, first)) {
		return first
	}
	if lower > upper+1 && s.mayLead(lower-1, lower) && (first < lower || lower > 1 && !s.runsOn(lower-2, lower-1)) {
		s.ties[lower-1] = loose
	}
	return lower
}

// tieBelow gives an anchor as many lines below as lead up to it, if they are as close: its cell is centred.
func (s *stripe) tieBelow(anchor, end, led int) {
	for i := anchor + 1; i < end && i <= anchor+led; i++ {
		if !near(s.gapAbove(i), s.gapAbove(2*anchor+1-i), wider) {
			return
		}
		if s.ties[i] != loose && (end == len(s.lines) || s.gapAbove(end) > s.gapAbove(i)+wider || s.runsOn(i-1, i)) {
			s.ties[i] = tied
		}
	}
}

// sequel is the next line, down to the given one, of the column of an entry in line i.
func (s *stripe) sequel(e entry, i, last int) *entry {
	for _, l := range s.lines[i+1 : min(last+2, len(s.lines))] {
		if next := l.at(e.first); next != nil {
			if next.down(e.box) < 0.6*e.size && !next.isFigure() {
				return next
			}
			break
		}
	}
	return nil
}

// mayLead reports whether line i can be an early line of cells in the anchor's row.
// A label alone is rather a heading, unless it fills its line and either runs on or stands closer than rows do.
func (s *stripe) mayLead(i, anchor int) bool {
	l := s.lines[i]
	return !slices.ContainsFunc(l.entries, func(e entry) bool {
		next := s.sequel(e, i, anchor)
		if next == nil || e.last > e.first || lastRune(e.text) == ':' {
			return true
		}
		if e.first > 0 || len(l.entries) > 1 {
			return false
		}
		tight := next.down(e.box)/e.size < s.rowGap-wider && near(e.left, next.left, 0.2*e.size)
		return !s.isFull(&e, *next) || !tight && !s.runsOn(i, anchor)
	})
}

// runsOn reports whether the wording shows that a cell of line i goes on below.
func (s *stripe) runsOn(i, last int) bool {
	return slices.ContainsFunc(s.lines[i].entries, func(e entry) bool {
		next := s.sequel(e, i, last)
		return next != nil && !e.isFigure() && (e.isUnfinished() || next.continues() && (!e.continues() || s.mostlyCapitals(e.first)))
	})
}

// doubtAdrift marks a loose line that was given to the row above, unless it is the short end of a line that was full.
func (s *stripe) doubtAdrift(i int) {
	if s.ties[i] != loose {
		return
	}
	for _, e := range s.lines[i].entries {
		over, next := s.last[e.first], s.sequel(e, i, i+1)
		if next != nil && (over == nil || !s.isFull(over, e) || s.isFull(&e, *next)) {
			e.words[0].doubt |= adrift
		}
	}
}
