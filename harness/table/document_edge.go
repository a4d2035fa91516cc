package table

import (
	"slices"
	"strings"
)

// What stands at a page's edge may be a row, the rest of one, a sum that is carried over, or no part of the table.

func (t *joined) takeBetween(between []line) {
	for _, l := range between {
		r := l.row()
		if !t.repeatsHeader(r) && (r.hasFigures() || !goesOn().MatchString(l.text)) && !t.takeLine(l) {
			t.strays = append(t.strays, r)
		}
	}
}

// takeRest adds to the last row the words at the top of a page that go on in small letters, if only one column has long texts.
// It returns the other lines.
func (t *joined) takeRest(between []line, page int) []line {
	first := slices.IndexFunc(between, func(l line) bool { return l.page == page })
	if first < 0 || page == t.lastPage() || !goesOnSmall().MatchString(between[first].text) {
		return between
	}
	var words []string
	for _, l := range between[first:] {
		if strings.Contains(l.text, "\t") || isFigure(l.text) || goesOn().MatchString(l.text) {
			return between
		}
		words = append(words, l.text)
	}
	column := t.wordiest()
	if column < 0 || t.rows[len(t.rows)-1].cells[column].text == "" {
		return between
	}
	rest := readRow([]string{strings.Join(words, " ")}, page)
	t.rows[len(t.rows)-1].cells[column].extend(rest.cells[0], " ")
	t.rests = append(t.rests, rest)
	return between[:first]
}

// wordiest is the column of words that has twice as much text as any other in the last rows, or -1.
func (t *joined) wordiest() int {
	sizes := make([]int, len(t.kinds))
	for _, r := range t.rows[max(len(t.rows)-50, 0):] {
		for i, c := range r.cells {
			sizes[i] += len(c.text)
		}
	}
	column := slices.Index(sizes, slices.Max(sizes))
	for i, size := range sizes {
		if i != column && 2*size > sizes[column] || t.kinds.holdsFigures(column) {
			return -1
		}
	}
	return column
}

// takeLine adds a line that has a cell of the right kind for each column.
func (t *joined) takeLine(l line) bool {
	r := readRow(strings.Split(l.text, "\t"), l.page)
	if r.isCarryOver() {
		t.carried = append(t.carried, r)
		return true
	}
	if len(r.cells) != len(t.kinds) || len(r.cells) < 2 {
		return false
	}
	agree, clash := t.kinds.fit(r)
	if clash > 0 || agree == 0 {
		return false
	}
	t.add(r)
	return true
}

// takeRows leaves out the sums that are carried over the page's edge, and mends a row that the edge has cut.
func (t *joined) takeRows(rows []row) {
	for len(t.rows) > 1 && t.rows[len(t.rows)-1].isCarryOver() {
		t.carried, t.rows = append(t.carried, t.rows[len(t.rows)-1]), t.rows[:len(t.rows)-1]
	}
	for len(rows) > 0 && rows[0].isCarryOver() {
		t.carried, rows = append(t.carried, rows[0]), rows[1:]
	}
	if len(rows) > 0 && rows[0].page != t.lastPage() && t.isRest(rows[0]) {
		last := &t.rows[len(t.rows)-1]
		for i, c := range rows[0].cells {
			last.cells[i].extend(c, " ")
		}
		t.rests, rows = append(t.rests, rows[0]), rows[1:]
	}
	for _, r := range rows {
		t.add(r)
	}
}

// isRest recognises the last lines of wrapped cells: words alone, below words, in a table whose rows all have figures.
func (t *joined) isRest(r row) bool {
	last := t.rows[len(t.rows)-1]
	for i, c := range r.cells {
		if c.text != "" && (t.kinds.holdsFigures(i) || isFigure(last.cells[i].text) || last.cells[i].text == "") {
			return false
		}
	}
	body := t.rows[len(t.header()):]
	recent := body[max(len(body)-50, 0):]
	if len(recent) > 0 && !slices.ContainsFunc(recent, func(r row) bool { return !r.hasFigures() }) {
		return true
	}
	return r.cells[0].text == "" && len(recent) > 0 && !slices.ContainsFunc(recent, func(r row) bool { return r.cells[0].text == "" })
}
