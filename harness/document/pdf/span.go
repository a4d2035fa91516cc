package pdf

import "slices"

// findSpans notes the headings that a merged cell, or a rule below them, stretches over several entries.
func (t *table) findSpans() {
	for i, l := range t.lines {
		for j := range l.entries {
			e := &l.entries[j]
			if !t.framed && i >= maxHeadLines {
				return
			}
			span := t.spanOf(e)
			within := func(o entry) bool { return o.centre() > span.left && o.centre() < span.right }
			divides := func(r rule) bool { return min(r.to, t.bottom)-max(r.from, t.top) > e.size }
			below := t.lines[i+1 : min(i+maxHeadLines, len(t.lines))]
			heads := (!e.numeric() || !t.framed || e.isYear()) && near(span.centre(), e.centre(), 0.15*span.width()) &&
				slices.ContainsFunc(below, func(o line) bool { return count(o.entries, within) > 1 })
			merged := t.framed && slices.ContainsFunc(t.vertical.within(span.left+e.size, span.right-e.size), divides)
			if (merged || heads && (!t.framed || i == 0)) && count(l.entries, within) == 1 {
				e.span = span
			}
		}
	}
}

func (t *table) spanOf(e *entry) box {
	if t.framed {
		return t.cellAround(e)
	}
	return t.ruleBelow(e)
}

// cellAround gives the edges of an entry's cell in a grid.
func (t *table) cellAround(e *entry) box {
	cell := box{t.left - touch, e.top, t.right + touch, e.bottom}
	for _, r := range slices.Backward(t.vertical.within(cell.left-e.size, e.left+touch)) {
		if r.covers(e.middle()) {
			cell.left = max(r.at, cell.left)
			break
		}
	}
	for _, r := range t.vertical.within(e.left+touch, cell.right) {
		if r.covers(e.middle()) {
			cell.right = r.at
			break
		}
	}
	return cell
}

// ruleBelow gives the ends of the rule below an entry, unless it runs across the table.
func (t *table) ruleBelow(e *entry) box {
	for _, r := range t.horizontal.within(e.middle(), e.bottom+0.6*e.size) {
		span := box{r.from, e.top, r.to, e.bottom}
		if r.from > t.left+e.size && span.width() > e.width() && r.covers(e.centre()) {
			return span
		}
	}
	return box{}
}
