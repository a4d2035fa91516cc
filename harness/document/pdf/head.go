package pdf

import (
	"slices"
	"strconv"
	"strings"
)

const maxHeadLines = 9

// headLines is how many lines the table's head has, if that is more than one and can be told.
func (t *table) headLines(stripes [][]line) int {
	lines := stripes[0]
	if len(stripes) > 1 && len(lines) <= maxHeadLines && count(lines, line.isRecord) < min(2, len(lines)) {
		return len(lines)
	}
	// Without a rule, the head is what stands above the first figures, as long as it labels no two rows.
	n := slices.IndexFunc(lines, line.isRecord)
	if n < 0 {
		return 0
	}
	// A line that was drawn after the first row's label, though the head was not, is of that row.
	label := lines[n].entries[0].words[0].order
	isLater := func(e entry) bool { return e.words[0].order > label }
	for n > 1 && slices.ContainsFunc(lines[n-1].entries, isLater) && !slices.ContainsFunc(lines[0].entries, isLater) {
		n--
	}
	for n > 0 && len(lines[n-1].entries) == 1 && lines[n-1].entries[0].first == 0 {
		n--
	}
	n = aboveCentred(lines, n)
	if n < 2 || n > maxHeadLines || count(lines[:n], func(l line) bool { return l.at(0) != nil }) > 1 || lines[0].at(0) != nil && n > 2 {
		return 0
	}
	return n
}

// aboveCentred finds where the record in line n begins, if a wrapped cell of it reaches higher: below the widest gap.
func aboveCentred(lines []line, n int) int {
	gap := func(i int) float32 { return lines[i].top - lines[i-1].bottom }
	for i := n - 1; i > 0 && len(lines[i].entries) == 1 && !lines[i].entries[0].isFigure(); i-- {
		if gap(i) > gap(n)+0.2*lines[i].entries[0].size {
			n = i
		}
	}
	return n
}

// isRecord is true for a line with a label, and figures that are not years.
func (l line) isRecord() bool {
	return l.entries[0].first == 0 && slices.ContainsFunc(l.entries[1:], func(e entry) bool { return e.isFigure() && !e.isYear() })
}

// isYear is also true for a business year, such as 2003–04.
func (p phrase) isYear() bool {
	if len(p.text) < 4 || p.text[:2] != "19" && p.text[:2] != "20" {
		return false
	}
	_, err := strconv.Atoi(p.text[:4])
	return err == nil && (len(p.text) == 4 || len(p.text) <= 11 && strings.ContainsRune("-–/", firstRune(p.text[4:])))
}

// addHead joins the lines of each column's heading. What stands below a heading of several columns goes to a further row.
func (t *table) addHead(lines []line) {
	var tiers [][]entry
	above := make([]*entry, len(t.columns))
	depth := make([]int, len(t.columns))
	for _, l := range lines {
		own := make([]int, len(l.entries))
		for i := range l.entries {
			e := &l.entries[i]
			tier := 0
			for c := e.first; c <= e.last; c++ {
				tier = max(tier, depth[c])
				if over := above[c]; over != nil && !over.level(e.box) &&
					(over.first < e.first || over.last > e.last || t.horizontal.part(over.middle(), e.middle(), e.centre())) {
					tier = max(tier, depth[c]+1)
				}
			}
			for c := e.first; c <= e.last; c++ {
				above[c], depth[c] = e, tier
			}
			own[i] = tier
		}
		for i, e := range l.entries {
			// Figures on one line, such as years, are headings of one kind, however far the one above them reaches.
			if e.isFigure() && e.first > 0 && own[i] == 0 && !slices.ContainsFunc(slices.Concat(tiers...), e.isUnder) {
				own[i] = slices.Max(own)
			}
			for own[i] >= len(tiers) {
				tiers = append(tiers, nil)
			}
			tiers[own[i]] = append(tiers[own[i]], e)
		}
	}
	for _, tier := range tiers {
		if len(tier) > 0 {
			t.addRow(tier)
		}
	}
}

func (e entry) isUnder(o entry) bool { return o.first == e.first && o.last == e.last }
