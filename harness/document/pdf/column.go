package pdf

import (
	"cmp"
	"slices"
	"sort"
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
