package table

import (
	"slices"
)

const maxHeaderRows = 5

// header returns the rows that later pages may repeat: the first, and those between it and the first figures.
func (t *joined) header() []row {
	n := 1
	for n < min(len(t.rows), maxHeaderRows) && !t.rows[n].hasFigures() {
		n++
	}
	return t.rows[:n]
}

// headerOf finds the row of the header that a row repeats.
func (t *joined) headerOf(r row) (header, rest row, found bool) {
	for _, header := range t.header() {
		if rest, is := r.repeats(header); is {
			return header, rest, true
		}
	}
	return row{}, row{}, false
}

func (t *joined) repeatsHeader(r row) bool {
	_, _, found := t.headerOf(r)
	return found
}

// goOn adds a part to the table if it is the table's next.
func (t *joined) goOn(p *part, between []line) bool {
	if p.Page > t.lastPage()+1 {
		return false
	}
	var rows []row
	repeated, named := 0, false
	for _, r := range p.rows[:min(len(p.rows), len(t.header()))] {
		_, rest, found := t.headerOf(r)
		if !found || rest.cells != nil && p.Columns == nil {
			break
		}
		if rest.cells != nil {
			rows = append(rows, rest)
		}
		repeated, named = repeated+1, named || len(r.filled()) > 1
	}
	if !named {
		repeated = 0
	}
	if named && t.headerDiffers(p, repeated) {
		return false
	}
	m := t.match(p, repeated)
	if m.targets == nil || !t.bridges(between, p, named) {
		return false
	}
	rows = append(rows, p.rows[repeated:]...)
	for i, r := range rows {
		rows[i] = m.apply(r, t.kinds)
	}
	if !named && !t.looksLikeMore(rows, p, between) {
		return false
	}
	t.takeBetween(t.takeRest(between, p.Page))
	t.takeRows(rows)
	return true
}

// headerDiffers recognises a wide table that goes on sideways: the header's first rows come again, and then other columns' names.
func (t *joined) headerDiffers(p *part, repeated int) bool {
	if repeated >= min(len(t.header()), len(p.rows)) || !t.hasFigures() {
		return false
	}
	own, other := t.header()[repeated], p.rows[repeated]
	return len(own.filled()) > 1 && len(other.filled()) > 1 && !other.hasFigures() && slices.ContainsFunc(p.rows, row.hasFigures) &&
		slices.ContainsFunc(inOrder(len(own.cells)), func(i int) bool { return t.kinds.holdsFigures(i) && own.cells[i].text != "" })
}

// bridges reports whether the text between the table and a part lets them be one. A new heading does not.
func (t *joined) bridges(between []line, p *part, named bool) bool {
	if slices.ContainsFunc(between, func(l line) bool { return goesOn().MatchString(l.text) && len(l.text) < 120 }) {
		return true
	}
	isLayout := p.Columns != nil
	above, below := 0, 0 // on the part's page, and on the page before it
	for _, l := range between {
		switch r := l.row(); {
		case caption().MatchString(l.text):
			return false
		case isLayout && (t.repeatsHeader(r) || len(r.cells) > 1 && r.hasFigures()):
		case l.page == p.Page:
			above++
		default:
			below++
		}
	}
	switch {
	case !isLayout:
		return named && above+below == 0
	case named:
		return above == 0
	}
	// The rest of a wrapped cell may stand at the top of a page.
	return (above <= 2 || above <= 6 && p.Page != t.lastPage()) && below <= 6
}

// looksLikeMore reports whether rows without the table's header are its data, and not another table under a header of its own.
func (t *joined) looksLikeMore(rows []row, p *part, between []line) bool {
	if 3*t.kinds.clashes(rows) > len(rows) {
		return false
	}
	for _, r := range rows[:min(len(rows), 3)] {
		agree, clash := t.kinds.fit(r)
		switch {
		case r.isCarryOver():
			return true
		case clash > 0 && clash >= agree, agree > 1 && !r.hasFigures() && t.hasFigures():
			return false // words or years that head columns of figures
		case agree > 0:
			return p.Page != t.lastPage() || !t.rows[0].hasFigures() || len(between) == 0
		}
	}
	// Nothing but its place tells of a table of words.
	return p.Page != t.lastPage() && len(between) == 0
}

func (t *joined) hasFigures() bool { return slices.ContainsFunc(t.rows[1:], row.hasFigures) }
