package xlsx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
)

// printer writes rows in batches, so that it knows which columns are in use without holding the sheet.
type printer struct {
	*markup.Writer
	room           int64 // a shared string is stored once but may be shown a million times
	unsaved, stale int

	layout  Layout
	columns []int32
	batch   []Row
	above   Row
	// The rows from firstCopy to the one above hold only copies of formulas, and are not written yet. It is 0 if there are none.
	firstCopy int
}

// What stands for a formula without a saved value, if it is a copy of its neighbour.
const (
	likeAbove = "=↑"
	likeLeft  = "=←"
)

// fewFormulas is the most without a saved value that a sheet marks one by one.
const fewFormulas = 20

func (p *printer) sheet(book *Book, sheet Sheet) error {
	layout, err := book.Layout(sheet)
	if err != nil {
		return err
	}
	if layout.Filtered {
		p.Line("[This sheet was saved with a filter. The rows that it hides are here too, and marked.]")
	}
	if len(layout.StruckByRule) > 0 {
		p.Line("[A conditional format may strike out cells in " + strings.Join(layout.StruckByRule, " ") + ". Those are not marked.]")
	}
	if layout.Unsaved > fewFormulas {
		p.Line("[In this sheet, what begins with = is a formula without a saved value. " +
			likeAbove + " and " + likeLeft + " repeat the one above or to the left, as filling it in would.]")
	}
	p.layout, p.columns, p.above = layout, nil, Row{}
	if err := book.Rows(sheet, p.add); err != nil {
		return err
	}
	return p.flush()
}

func (p *printer) add(row Row) error {
	p.batch = append(p.batch, row)
	if len(p.batch) < 1000 {
		return nil
	}
	return p.flush()
}

func (p *printer) flush() error {
	p.addColumns()
	line := make([]string, 1+len(p.columns))
	for _, row := range p.batch {
		copies := p.describe(row, line)
		if p.room < 0 {
			return tooLarge(p.MaxUnpacked)
		}
		if copies == len(row.Cells) && copies == len(p.above.Cells) && row.Hidden == p.above.Hidden {
			p.firstCopy = cmp.Or(p.firstCopy, row.Number)
		} else {
			p.endCopies()
			p.Row(line)
		}
		p.above = row
	}
	p.endCopies()
	p.batch = p.batch[:0]
	return nil
}

// addColumns begins a new table if the batch uses more columns.
func (p *printer) addColumns() {
	known := len(p.columns)
	for _, row := range p.batch {
		for _, cell := range row.Cells {
			if at, found := slices.BinarySearch(p.columns, cell.Column); !found {
				p.columns = slices.Insert(p.columns, at, cell.Column)
			}
		}
	}
	if len(p.columns) == known {
		return
	}
	line := []string{"row"}
	for _, column := range p.columns {
		line = append(line, p.layout.Heading(column))
	}
	p.Blank()
	p.Row(line)
	p.Rule(len(line))
}

// describe fills a row's line, and counts the cells that are copies of the formulas above them.
func (p *printer) describe(row Row, line []string) (copies int) {
	clear(line)
	line[0] = strconv.Itoa(row.Number)
	if row.Hidden {
		line[0] += " (hidden)"
	}
	p.room -= int64(3 * len(line))
	for i, cell := range row.Cells {
		text := cell.Described()
		if cell.Stale {
			p.stale++
		}
		if cell.Kind == Formula {
			text = p.formula(row, i)
			if text == likeAbove {
				copies++
			}
		}
		at, _ := slices.BinarySearch(p.columns, cell.Column)
		line[1+at] = text
		p.room -= int64(len(text))
	}
	return copies
}

// formula words a cell without a saved value. A template has thousands of them.
func (p *printer) formula(row Row, i int) string {
	cell := row.Cells[i]
	p.unsaved++
	switch {
	case p.layout.Unsaved <= fewFormulas:
		return cell.Described()
	case p.above.Number == row.Number-1 && cell.copies(p.above.cellAt(cell.Column), place{row: 1}):
		return likeAbove
	case i > 0 && row.Cells[i-1].Column == cell.Column-1 && cell.copies(row.Cells[i-1], place{column: 1}):
		return likeLeft
	}
	return cell.Shown()
}

// copies reports whether the cell's formula is what filling the other's on by a step would give.
func (c Cell) copies(other Cell, step place) bool {
	return other.Kind == Formula && other.Struck == c.Struck && formula{text: other.Text}.at(step) == c.Text
}

func (r Row) cellAt(column int32) Cell {
	at, found := slices.BinarySearchFunc(r.Cells, column, func(c Cell, column int32) int { return int(c.Column - column) })
	if !found {
		return Cell{}
	}
	return r.Cells[at]
}

func (p *printer) endCopies() {
	if p.firstCopy == 0 {
		return
	}
	rows := strconv.Itoa(p.firstCopy)
	if p.above.Number > p.firstCopy {
		rows += "-" + strconv.Itoa(p.above.Number)
	}
	if p.above.Hidden {
		rows += " (hidden)"
	}
	p.Row([]string{rows, fmt.Sprintf("[the formulas of row %d, filled down, without saved values]", p.firstCopy-1)})
	p.firstCopy = 0
}
