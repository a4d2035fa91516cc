package table

import (
	"math"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
)

// row is a row of a document's table.
type row struct {
	cells  []cell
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

// overlap is how far two columns lie over each other, or less than 0 by their distance.
func overlap(a, b [2]float64) float64 { return min(a[1], b[1]) - max(a[0], b[0]) }

// byPlace finds for each column of a part the table's column that it stands in, or returns nil.
// A column that is empty on a page is missing there, and one that has a wide gap in it may have become two.
func byPlace(table, columns [][2]float64, shift float64) (targets []int) {
	const slack = 6 // points, by which a short value may miss its header
	for _, column := range columns {
		column = [2]float64{column[0] - shift, column[1] - shift}
		best, most := -1, math.Inf(-1)
		for i, known := range table {
			if by := overlap(known, column); by > most {
				best, most = i, by
			}
		}
		if most < -slack || len(targets) > 0 && best < targets[len(targets)-1] {
			return nil
		}
		targets = append(targets, best)
	}
	return targets
}

func inOrder(width int) []int {
	targets := make([]int, width)
	for i := range targets {
		targets[i] = i
	}
	return targets
}

// byNames matches the columns by a repeated header. It returns nil unless each column has a name.
func byNames(header, repeated row) (targets []int) {
	for i, c := range header.cells {
		if c.text != "" {
			targets = append(targets, i)
		}
	}
	if len(targets) != len(repeated.cells) || len(repeated.filled()) != len(targets) {
		return nil
	}
	return targets
}

// moved returns a row with its cells in the columns of a table. Two figures that get into one column stay apart.
func (r row) moved(targets []int, width int) row {
	cells := make([]cell, width)
	for i, c := range r.cells {
		to := &cells[targets[i]]
		switch {
		case to.text == "" && to.struck == "":
			c.omits |= to.omits
			*to = c
		case isFigure(to.text) && isFigure(c.text):
			to.extend(c, " ¦ ")
			r.doubt = "two figures stand in one column"
		default:
			to.extend(c, " ")
		}
	}
	r.cells = cells
	return r
}

func (c *cell) extend(with cell, gap string) {
	if c.text == "" || with.text == "" {
		gap = ""
	}
	c.text, c.struck, c.omits = c.text+gap+with.text, strings.TrimSpace(c.struck+" "+with.struck), c.omits|with.omits
}
