package pdf

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// findColumns lets the narrow entries say where the columns are, since wide ones may be headings of several.
func (t *table) findColumns() {
	t.findSpans()
	var entries []*entry
	for _, l := range t.lines {
		for i := range l.entries {
			if e := &l.entries[i]; (len(l.entries) > 1 || t.framed) && e.span == (box{}) {
				entries = append(entries, e)
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.width(), b.width()) })
	for _, e := range entries {
		t.admit(e)
	}
	if len(t.columns) == 0 {
		return
	}
	t.place()
	t.cutEntries()
	t.place()
	for i := len(t.columns) - 2; i >= 0; i-- {
		if t.areOne(i) {
			t.columns[i] = t.columns[i].with(t.columns[i+1])
			t.columns = slices.Delete(t.columns, i+1, i+2)
			t.place()
		}
	}
}

// maxColumns bounds the work on labels that are strewn over a page.
const maxColumns = 100

func (t *table) admit(e *entry) {
	place := t.withinCell(e)
	switch first, last := t.under(place); {
	case first > last && len(t.columns) < maxColumns:
		t.columns = slices.Insert(t.columns, first, place)
	case first == last:
		t.columns[first] = t.columns[first].with(place)
	}
}

// withinCell is an entry's place without what overflows into the next cell.
func (t *table) withinCell(e *entry) box {
	place := e.box
	for _, r := range t.vertical.within(e.left+e.size, e.right) {
		if r.covers(e.middle()) {
			place.right = r.at
			break
		}
	}
	return place
}

// under gives the columns that a place overlaps. If there is none, first is the one after it, and last the one before.
func (t *table) under(place box) (first, last int) {
	first = sort.Search(len(t.columns), func(i int) bool { return t.columns[i].right > place.left })
	return first, sort.Search(len(t.columns), func(i int) bool { return t.columns[i].left >= place.right }) - 1
}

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
			heads := i < maxHeadLines && !e.numeric() || !t.framed || e.isYear()
			heads = heads && near(span.centre(), e.centre(), 0.15*span.width()) &&
				slices.ContainsFunc(t.lines[i+1:min(i+maxHeadLines, len(t.lines))], func(o line) bool { return count(o.entries, within) > 1 })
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

// cutEntries parts the cells that stand no further apart than words, where other rows show the columns.
func (t *table) cutEntries() {
	// Two columns are surely two if some line has an entry in each.
	sure := make([]bool, len(t.columns))
	for i := range sure {
		sure[i] = t.share(i)
	}
	for i := range t.lines {
		l := &t.lines[i]
		if !slices.ContainsFunc(l.entries, func(e entry) bool { first, last := t.under(e.box); return first < last }) {
			continue
		}
		var out []entry
		for _, e := range l.entries {
			start := 0
			for at := 1; at < len(e.words) && e.span == (box{}); at++ {
				if t.isBorder(e.words[start:at], e.words[at:], len(l.entries) > 1, sure) {
					out, start = append(out, entry{phrase: newPhrase(e.words[start:at])}), at
				}
			}
			if start > 0 {
				e.phrase = newPhrase(e.words[start:])
			}
			out = append(out, e)
		}
		l.entries = out
	}
}

// isBorder reports whether the space between some words is the one between two columns.
func (t *table) isBorder(left, right []word, inRow bool, sure []bool) bool {
	a, b := left[len(left)-1], right[0]
	before, after := t.nearest(a.box), t.nearest(b.box)
	if b.glued || b.doubt&overprinted != 0 || after <= before || !slices.Contains(sure[before:after], true) {
		return false
	}
	from, to, slack := t.columns[before], t.columns[after], 0.15*a.height()
	endsFlush := slices.ContainsFunc(right[:min(len(right), 3)], func(w word) bool { return near(w.right, to.right, slack) })
	if isNumber(a.text) && isNumber(b.text) {
		return !isThousands(a.text, b.text) || near(a.right, from.right, slack) && endsFlush
	}
	return inRow && near(b.left, to.left, slack) && !isNumber(a.text+b.text) ||
		endsFlush && (isNumber(b.text) && (inRow || len(right) > 1) || inRow && near(a.right, from.right, slack))
}

// nearest is the column that a place overlaps most, or is closest to.
func (t *table) nearest(place box) int {
	first, last := t.under(place)
	best := max(min(first, last), 0)
	for i := best + 1; i <= min(max(first, last), len(t.columns)-1); i++ {
		if t.columns[i].across(place) < t.columns[best].across(place) {
			best = i
		}
	}
	return best
}

// isThousands reports whether two words could be one number that is written with spaces.
func isThousands(a, b string) bool {
	const digits = "0123456789"
	return len(b)-len(strings.TrimLeft(b, digits)) == 3 && len(a)-len(strings.TrimRight(a, digits)) <= 3 &&
		strings.ContainsRune(digits, lastRune(a)) && !strings.ContainsAny(a, ".,")
}

// place gives each entry its columns.
func (t *table) place() {
	for _, l := range t.lines {
		for i := range l.entries {
			e := &l.entries[i]
			place := t.withinCell(e)
			if e.span != (box{}) {
				place = e.span
			}
			e.first, e.last = t.under(place)
			// To graze a column is not to be in it.
			grazes := func(c box) bool { return -c.across(place) < 0.3*min(c.width(), place.width()) }
			if e.first < e.last && grazes(t.columns[e.first]) && (e.span != (box{}) || e.numeric()) {
				e.first++
			}
			if e.first < e.last && grazes(t.columns[e.last]) && (e.span != (box{}) || e.numeric()) {
				e.last--
			}
			if e.first > e.last {
				e.first = t.nearest(place)
				e.last = e.first
			}
		}
	}
}

// areOne reports whether column i and the next are the same: the wide spaces of some lines have parted them,
// or a heading is aligned otherwise than its figures.
func (t *table) areOne(i int) bool {
	left, right := t.columns[i], t.columns[i+1]
	if slices.ContainsFunc(t.vertical.within(left.right-touch, right.left+touch), func(r rule) bool {
		return min(r.to, t.bottom)-max(r.from, t.top) > min(t.height()/4, 20)
	}) {
		return false
	}
	var both, across, figures, notes int
	var alone [2]int
	var lowest [2]int
	var hasFigures [2]bool
	for n, l := range t.lines {
		var has [2]bool
		var figure, note bool // what the right one holds
		for _, e := range l.entries {
			switch {
			case e.first <= i && e.last > i && e.span == (box{}) && (len(l.entries) > 1 || t.framed):
				across++
			case e.first == e.last && (e.first == i || e.first == i+1):
				has[e.first-i], lowest[e.first-i] = true, n
				hasFigures[e.first-i] = hasFigures[e.first-i] || e.numeric() && !e.isYear()
				note = len(e.text) == 3 && e.text[0] == '(' && t.framed
				figure = e.numeric()
			}
		}
		switch {
		case has[0] && has[1] && note:
			notes++
		case has[0] && has[1]:
			both++
			if figure {
				figures++
			}
		case has[0]:
			alone[0]++
		case has[1]:
			alone[1]++
		}
	}
	if t.framed && figures < 2 && (both < 3 || both*2 < alone[0]+alone[1]+across) {
		return true
	}
	if both += notes; both > 0 {
		return across > both
	}
	// A column that is nothing but a heading goes to the nearer of its neighbours.
	head := min(slices.IndexFunc(t.lines, line.isRecord), maxHeadLines)
	isHeading := func(side int) bool { return !hasFigures[side] && lowest[side] < min(max(head, 2), lowest[1-side]) }
	gap := left.across(right)
	return across > 0 || isHeading(0) && (i == 0 || gap <= left.across(t.columns[i-1]) || t.share(i-1)) ||
		isHeading(1) && (i+2 >= len(t.columns) || gap <= right.across(t.columns[i+2]) || t.share(i+1))
}

// share reports whether some line has entries in both column i and the next.
func (t *table) share(i int) bool {
	return slices.ContainsFunc(t.lines, func(l line) bool { return l.at(i) != nil && l.at(i).last == i && l.at(i+1) != nil })
}

// at gives the line's entry that begins in a column, or nil.
func (l line) at(column int) *entry {
	for i := range l.entries {
		if l.entries[i].first == column {
			return &l.entries[i]
		}
	}
	return nil
}
