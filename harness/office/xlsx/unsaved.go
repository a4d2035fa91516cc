package xlsx

import (
	"bytes"
	"io"
)

// NeedsCalculation reports whether a workbook has formulas whose value is missing, or is saved but may be out of date.
// It searches the sheets' bytes, and parses no cell.
func NeedsCalculation(r io.ReaderAt, size, maxUnpacked int64) (bool, error) {
	book, err := Open(r, size, maxUnpacked)
	if err != nil {
		return false, err
	}
	for _, sheet := range book.Sheets {
		if sheet.part == nil {
			continue
		}
		l, err := book.layout(sheet.part)
		if err != nil {
			return false, damaged(err)
		}
		if l.unsaved > 0 || l.formulas > 0 && (book.uncalculated || l.uncalculated) {
			return true, nil
		}
	}
	return false, nil
}

// census counts what a sheet holds, from its tags alone.
type census struct {
	rows, cells       int // that are not empty
	formulas, unsaved int
	zeros             int // formulas whose saved value is 0

	rowCounted, cellCounted bool
	yieldsText              bool // the cell's formula does, so that an empty value is a value
	awaitsValue             bool
}

// count takes a tag from after its bracket, and the text that follows it.
func (c *census) count(name, tag []byte) {
	switch string(name) {
	case "row":
		c.rowCounted = false
	case "c":
		c.cellCounted, c.awaitsValue = false, false
		c.yieldsText = bytes.Contains(tag, []byte(`"str"`)) || bytes.Contains(tag, []byte(`'str'`))
	case "f":
		c.formulas, c.unsaved, c.awaitsValue = c.formulas+1, c.unsaved+1, true
		c.countCell()
	case "v", "is":
		hasText := string(name) == "is" || !bytes.HasSuffix(tag, []byte("><")) && !bytes.Contains(tag, []byte("/>"))
		if c.awaitsValue && (hasText || c.yieldsText) {
			c.unsaved, c.awaitsValue = c.unsaved-1, false
			if bytes.HasSuffix(tag, []byte(">0<")) {
				c.zeros++
			}
		}
		if hasText {
			c.countCell()
		}
	}
}

func (c *census) countCell() {
	if !c.cellCounted {
		c.cells++
	}
	if !c.rowCounted {
		c.rows++
	}
	c.cellCounted, c.rowCounted = true, true
}
