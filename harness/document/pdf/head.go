package pdf

import (
	"slices"
	"strconv"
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
	for n > 0 && len(lines[n-1].entries) == 1 && lines[n-1].entries[0].first == 0 {
		n--
	}
	if n < 2 || n > maxHeadLines || count(lines[:n], func(l line) bool { return l.at(0) != nil }) > 1 || lines[0].at(0) != nil && n > 2 {
		return 0
	}
	return n
}

// isRecord is true for a line with a label, and figures that are not years.
func (l line) isRecord() bool {
	return l.entries[0].first == 0 && slices.ContainsFunc(l.entries[1:], func(e entry) bool {
		year, err := strconv.Atoi(e.text)
		return e.isFigure() && (err != nil || year < 1900 || year > 2100)
	})
}

// addHead joins the lines of each column's heading. What stands below a heading of several columns goes to a further row.
func (t *table) addHead(lines []line) {
	var tiers [][]entry
	above := make([]*entry, len(t.columns))
	depth := make([]int, len(t.columns))
	for _, l := range lines {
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
			if tier == len(tiers) {
				tiers = append(tiers, nil)
			}
			tiers[tier] = append(tiers[tier], *e)
		}
	}
	for _, tier := range tiers {
		t.addRow(tier)
	}
}
