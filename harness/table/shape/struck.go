package shape

import (
	"slices"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// A struck cell may be cancelled, corrected or only ticked off. In a column of text it keeps its mark.
// From any other it moves to a column of its own, so that no sum takes it unasked, and any sum can.

func (c *Column) observeStruck(row int, cell xlsx.Value) {
	if c.struck == nil {
		c.struck = &Column{index: c.index, isStruck: true}
	}
	live, struck := cell.Parts()
	if live.Text != "" {
		c.observe(row, live)
	} else {
		c.addToTotal(struck) // as a spreadsheet's SUM does
	}
	if struck.Text != "" {
		c.struck.observe(row, struck)
	}
}

func (t *Table) addStruckColumns() {
	for i, c := range slices.Backward(slices.Clone(t.Columns)) {
		if c.struck != nil {
			c.struck.Name = t.freeName(c.Name + "_struck")
			t.Columns = slices.Insert(t.Columns, i+1, c.struck)
		}
	}
}

// settleStruckColumns drops those again that belong to text.
func (t *Table) settleStruckColumns() {
	for _, c := range slices.Clone(t.Columns) {
		switch {
		case c.struck == nil:
		case c.keepsMarks():
			t.Columns = slices.DeleteFunc(t.Columns, func(other *Column) bool { return other == c.struck })
		default:
			c.note("lacks the values that are struck out, which a spreadsheet's SUM would take. They are in %q.", c.struck.Name)
		}
	}
}

func (c *Column) keepsMarks() bool {
	return c.class == word && c.Type != Boolean && !c.isStruck && !c.isUnits
}

// partOf is what the column holds of a cell that may be struck out.
func (c *Column) partOf(cell xlsx.Value) xlsx.Value {
	live, struck := cell.Parts()
	switch {
	case c.isStruck:
		return struck
	case c.keepsMarks():
		return cell
	}
	return live
}

func isStruck(cell xlsx.Value) bool { return cell.Struck != 0 && cell.Text != "" }
