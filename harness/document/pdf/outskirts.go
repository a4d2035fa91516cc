package pdf

import (
	"math"
	"slices"
)

// runningRows gives the page's header and footer, if they have several parts and so look like rows of a table.
// Unlike those, they stick out at the side, and end in no column.
func (f finder) runningRows() (found []int) {
	var tabular []int
	top, bottom := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for i, r := range f.rows {
		if top, bottom = min(top, r.bottom), max(bottom, r.top); r.isTabular() {
			tabular = append(tabular, i)
		}
	}
	for n, i := range tabular {
		r := f.rows[i]
		if len(r.cells) > 3 || r.height() > 1.5*r.cells[0].size || r.top > top && r.bottom < bottom {
			continue
		}
		last := r.cells[len(r.cells)-1]
		rest, aligned := box{left: math.MaxFloat32, right: -math.MaxFloat32}, false
		for _, j := range tabular[max(n-10, 0):min(n+10, len(tabular))] {
			if o := f.rows[j]; o.top > top && o.bottom < bottom {
				rest = rest.with(o.box)
				aligned = aligned || slices.ContainsFunc(o.cells, func(c phrase) bool {
					return near(c.right, last.right, 1) || near(c.left, last.left, 1) || near(c.centre(), last.centre(), 1)
				})
			}
		}
		usual := f.rows[tabular[len(tabular)/2]].cells[0].size
		if !aligned && rest.left < rest.right && r.left < rest.left-last.size && r.cells[0].size <= usual {
			found = append(found, i)
		}
	}
	return found
}

// grow gives the rows of a stretch, and those around it and within it that belong to its table.
func (f finder) grow(s stretch) (members []int) {
	for s.start > 0 && !f.taken[s.start-1] && f.isHeading(s) {
		s.start--
		s.box = s.with(f.rows[s.start].box)
	}
	for s.end < len(f.rows) && !f.taken[s.end] && f.isRest(s) {
		s.box, s.end = s.with(f.rows[s.end].box), s.end+1
	}
	size := f.rows[s.start].cells[0].size
	place := box{s.left - size, s.top, s.right + size, s.bottom}
	// Rules across the table show where it ends, in whatever order its cells were drawn.
	for _, r := range slices.Backward(f.rules.horizontal.within(s.top-1.5*maxHeadLines*size, s.top)) {
		if s.isCrossedBy(r) && !f.annex(&place, s, box{r.from, r.at, r.to, place.top}) {
			break
		}
	}
	for _, r := range f.rules.horizontal.within(s.bottom, s.bottom+6*size) {
		if s.isCrossedBy(r) {
			f.annex(&place, s, box{r.from, place.bottom, r.to, r.at})
			break
		}
	}
	for i, r := range f.rows {
		inside := r.left >= place.left && r.right <= place.right && r.middle() > place.top && r.middle() < place.bottom
		if i >= s.start && i < s.end || inside && !f.taken[i] && r.table == nil && r.cells[0].size < 2*size {
			members = append(members, i)
		}
	}
	return members
}

// annex adds a strip above or below a table to its place, if what stands there keeps to the columns.
func (f finder) annex(place *box, s stretch, strip box) bool {
	size := f.rows[s.start].cells[0].size
	if strip.width() > 1.3*s.width() { // the rule is the page's
		return false
	}
	var found []phrase
	for i, r := range f.rows {
		if r.down(strip) > 0 || r.across(strip) > 0 {
			continue
		}
		for _, p := range f.phrases(i, i+1) {
			if strip.holds(p.box) {
				found = append(found, p)
			}
		}
	}
	crosses := func(p phrase) bool {
		return p.left < s.columns[0].right && p.right > s.columns[1].left && len(p.split(nil)) == 1
	}
	beyond := func(p phrase) bool { return p.left > s.columns[0].right }
	adjoins := func(p phrase) bool { return p.down(*place) < 2*size }
	label := len(found) == 1 && strip.height() < 4*size && !f.isRuledOff(s, place.top-touch, place.top+touch)
	if len(found) == 0 && strip.height() > 2*size || slices.ContainsFunc(found, crosses) ||
		len(found) > 0 && (!slices.ContainsFunc(found, adjoins) || !label && !slices.ContainsFunc(found, beyond)) {
		return false
	}
	*place = place.with(strip)
	return true
}

func (s stretch) isCrossedBy(r rule) bool {
	return min(r.to, s.right)-max(r.from, s.left) > 0.9*s.width()
}

// fits reports whether a line has a part for most of the columns, though they stand too close to have been told apart.
func (s stretch) fits(r row) bool {
	if len(r.cells) > 1 || r.table != nil {
		return false
	}
	parts := r.cells[0].split(nil)
	inOne := func(p phrase) bool { return count(s.columns, func(c box) bool { return c.across(p.box) < 0 }) == 1 }
	return len(parts) > 1 && len(parts) <= len(s.columns) && len(parts)*2 > len(s.columns) && most(parts, inOne)
}

// isRuledOff reports whether a rule runs across a stretch between two heights.
func (f finder) isRuledOff(s stretch, top, bottom float32) bool {
	return slices.ContainsFunc(f.rules.horizontal.within(top, bottom), s.isCrossedBy)
}

// isHeading reports whether the row before a stretch is a part of its head, or a wrapped cell's first line.
func (f finder) isHeading(s stretch) bool {
	r := f.rows[s.start-1]
	size := r.cells[0].size
	if r.table != nil || len(s.columns) < 2 || r.down(s.box) > size || r.top > s.bottom || r.across(s.box) > 0 {
		return false
	}
	if r.bottom > s.top+0.3*size {
		return r.left > s.left-size && r.right < s.right+size
	}
	if f.isRuledOff(s, r.middle(), s.top+0.5*size) {
		return false
	}
	if s.fits(r) {
		return true
	}
	if under := f.rows[s.start].cells[0]; near(r.left, under.left, size) && r.down(under.box) < 0.3*size && under.continues() {
		return count(s.columns, func(c box) bool { return c.across(r.box) < 0 }) == 1
	}
	below := f.isRuledOff(s, r.top-2.5*size, r.middle())
	return r.left > s.columns[0].right && r.right < s.right+size && (below || r.down(s.box) < 0.4*size && !r.cells[0].wide()) ||
		below && r.right < s.columns[1].left && r.down(s.box) < 0.4*size
}

// isRest reports whether the row after a stretch is the rest of a cell, or a sum without a label.
func (f finder) isRest(s stretch) bool {
	r := f.rows[s.end]
	cell := r.cells[0]
	if r.table == nil && r.top > s.top && r.down(s.box) < cell.size && s.fits(r) {
		return true
	}
	if r.table != nil || len(r.cells) > 1 || r.bottom < s.top || count(s.columns, func(c box) bool { return c.across(r.box) < 0 }) != 1 {
		return false
	}
	first := r.left < s.columns[0].right
	if cell.numeric() && !first {
		return r.down(s.box) < cell.size
	}
	wraps := r.down(s.box) < 0.3*cell.size && (!first || cell.continues())
	return r.middle() < s.bottom || wraps && !f.isRuledOff(s, s.bottom-0.5*cell.size, r.middle())
}
