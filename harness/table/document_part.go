package table

import (
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
)

// row is a row of a document's table.
type row struct {
	cells  []cell
	places [][2]int16 // of its cells on the page, if they are known
	page   int
	marked string // its text with the marks, for notes
	doubt  string // why its cells may not be as they are on the page
}

func readRow(texts []string, page int) row {
	r := row{page: page, cells: make([]cell, len(texts))}
	for i, text := range texts {
		r.cells[i] = readCell(text)
	}
	r.marked = strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), " | ")
	return r
}

func (r row) filled() (texts []string) {
	for _, c := range r.cells {
		if c.text != "" {
			texts = append(texts, c.text)
		}
	}
	return texts
}

// key is the same for a header and its repetition, though their lines may break at other places.
func (r row) key() string {
	words := goesOn().ReplaceAllString(strings.Join(r.filled(), ""), "")
	return strings.ToLower(strings.Join(strings.FieldsFunc(words, func(r rune) bool { return strings.ContainsRune(" \n-()", r) }), ""))
}

// hasFigures is false of most headers, since it passes over years.
func (r row) hasFigures() bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return isFigure(c.text) && !isYear(c.text) })
}

func (r row) isCarryOver() bool { return slices.ContainsFunc(r.filled(), carryOver().MatchString) }

// part is a table of a document, or as much of one as a page holds.
type part struct {
	markup.Table
	rows  []row // all of one width
	width int
}

func readPart(stored markup.Table) *part {
	p := &part{Table: stored}
	for _, texts := range stored.Rows {
		p.width = max(p.width, len(texts))
	}
	for i, texts := range stored.Rows {
		r := readRow(texts, stored.Page)
		r.doubt = stored.Doubts[i]
		if i < len(stored.Places) && len(stored.Places[i]) == p.width {
			r.places = stored.Places[i]
		}
		r.cells = append(r.cells, make([]cell, p.width-len(texts))...)
		p.rows = append(p.rows, r)
	}
	for _, m := range stored.Merged {
		if m.Row >= 0 && m.Row < len(p.rows) && m.Column >= 0 && m.Column < p.width {
			c := &p.rows[m.Row].cells[m.Column]
			c.up, c.left = m.Up && m.Row > 0, !m.Up && m.Column > 0
		}
	}
	if len(p.Columns) != p.width {
		p.Columns = nil
	}
	return p
}

// kinds counts the figures and the words of each column.
type kinds []struct{ figures, words int }

func (k kinds) add(r row) {
	for i, c := range r.cells {
		if isFigure(c.text) {
			k[i].figures++
		} else if isWord(c.text) {
			k[i].words++
		}
	}
}

func (k kinds) holdsFigures(column int) bool { return k[column].figures > 2*k[column].words }

// fit counts a row's figures in columns of figures, and the cells that are of another kind than their columns.
func (k kinds) fit(r row) (agree, clash int) {
	for i, c := range r.cells {
		switch {
		case k.holdsFigures(i) && isFigure(c.text):
			agree++
		case k.holdsFigures(i) && isWord(c.text), k[i].figures == 0 && k[i].words > 1 && isFigure(c.text):
			clash++
		}
	}
	return agree, clash
}

// repeats reports whether a row is this header again. If the first lines below it have run into its cells, they are the rest.
func (r row) repeats(header row) (rest row, is bool) {
	if key := r.key(); key == header.key() {
		return row{}, key != ""
	}
	names, equal := header.filled(), 0
	if len(r.filled()) != len(names) || header.hasFigures() {
		return row{}, false
	}
	texts := make([]string, len(r.cells))
	for i, c := range r.cells {
		if c.text == "" {
			continue
		}
		more, begins := strings.CutPrefix(c.text, names[0]+" ")
		switch {
		case c.text == names[0]:
			equal++
		case begins && !isFigure(more):
			texts[i] = more
		default:
			return row{}, false
		}
		names = names[1:]
	}
	return readRow(texts, r.page), equal >= 3 && equal >= len(r.filled())-2
}

// clashes counts the rows that have more cells of the wrong kind than figures in the right place.
func (k kinds) clashes(rows []row) (n int) {
	for _, r := range rows {
		if agree, clash := k.fit(r); clash > 0 && clash >= agree {
			n++
		}
	}
	return n
}
