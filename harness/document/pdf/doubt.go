package pdf

import (
	"strings"
	"unicode"
)

// doubt is a set of reasons why some text may not be as it is on the page.
type doubt uint16

const (
	overprinted doubt = 1 << iota
	crossed
	fused
	crowded
	straddling
	mixed
	dashed
	cutOff
	adrift
)

var reasons = [...]string{
	"text is printed over other text",
	"a line runs through the text, which may be struck out",
	"widely spaced digits may be several numbers",
	"several numbers stand in one cell",
	"a number stands between two columns",
	"figures from several lines stand together, so rows may be mixed",
	"a short line before the figure may be a minus sign",
	"the page shows only a part of the figure",
	"a line of the cell may belong to the next row",
}

func (d doubt) String() string {
	var all []string
	for i, reason := range reasons {
		if d&(1<<i) != 0 {
			all = append(all, reason)
		}
	}
	return strings.Join(all, "; ")
}

// doubtCells marks a cell with two numbers, in a column whose other cells have one.
func (t *table) doubtCells() {
	for c := range t.columns {
		var single int
		var double []phrase
		for _, r := range t.rows[min(1, len(t.rows)):] {
			switch cell := r[c]; {
			case !cell.numeric():
			case cell.hasTwoNumbers():
				double = append(double, cell)
			default:
				single++
			}
		}
		for _, cell := range double {
			if single > len(double) {
				cell.words[0].doubt |= crowded
			}
		}
	}
}

func (p phrase) hasTwoNumbers() bool {
	for i := 1; i < len(p.words); i++ {
		a, b := p.words[i-1], p.words[i]
		if !b.glued && !b.raised && a.look == b.look && unicode.IsDigit(lastRune(a.text)) && unicode.IsDigit(firstRune(b.text)) &&
			(b.wraps || b.left-a.right > 0.6*b.height() || !isThousands(a.text, b.text)) {
			return true
		}
	}
	return false
}

// doubtMixed marks the figures of several lines that were taken for one cell, in a row that is part of no table.
func (r row) doubtMixed() {
	for _, cell := range r.cells {
		if cell.numeric() && count(cell.lines(), phrase.isFigure) > 1 {
			cell.words[0].doubt |= mixed
		}
	}
}
