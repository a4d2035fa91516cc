package xlsx

import (
	"bytes"
	"strconv"
	"strings"
)

// Place is a cell of a workbook. Sheets and columns count from 0, and rows from 1.
type Place struct{ Sheet, Row, Column int }

// Range is a rectangle of cells on one sheet.
type Range struct{ First, Last Place }

// Holds reports whether a cell is in the range.
func (r Range) Holds(p Place) bool {
	return p.Sheet == r.First.Sheet && r.First.Row <= p.Row && p.Row <= r.Last.Row && r.First.Column <= p.Column && p.Column <= r.Last.Column
}

func (r Range) size() int {
	return (r.Last.Row - r.First.Row + 1) * (r.Last.Column - r.First.Column + 1)
}

// parseRange takes the likes of B7, $B$7:C9, B:C and 7:9.
func parseRange(sheet int, reference string) Range {
	from, to, isRange := strings.Cut(strings.ReplaceAll(reference, "$", ""), ":")
	if !isRange {
		to = from
	}
	left, top := position(from)
	right, bottom := position(to)
	if left < 0 {
		left, right = 0, maxColumns
	}
	if top == 0 {
		top, bottom = 1, 1<<20
	}
	return Range{Place{sheet, min(top, bottom), min(left, right)}, Place{sheet, max(top, bottom), max(left, right)}}
}

// Result is a formula's value, as a cell stores it. The zero Result is none.
type Result struct {
	Type  string // "n", "str", "b" or "e"
	Value string
}

// NumberResult is a number, or a date as its day number.
func NumberResult(number float64) Result {
	return Result{"n", strconv.FormatFloat(number, 'g', -1, 64)}
}

// TextResult is a text.
func TextResult(text string) Result { return Result{"str", text} }

// BoolResult is TRUE or FALSE.
func BoolResult(value bool) Result {
	if value {
		return Result{"b", "1"}
	}
	return Result{"b", "0"}
}

func (r Result) isBlank() bool {
	return r.Value == "" || r.Type == "n" && strings.Trim(r.Value, "0.") == ""
}

// Results are those of a workbook's formulas.
type Results map[Place]Result

// WithoutPlaceholders is none if all are 0 or empty, which is what libraries save that cannot calculate.
func (r Results) WithoutPlaceholders() Results {
	for _, result := range r {
		if !result.isBlank() {
			return r
		}
	}
	return nil
}

// WithResults gives a workbook whose formulas have these results. A formula that is not among them has none.
func WithResults(workbook []byte, maxUnpacked int64, results Results) ([]byte, error) {
	book, err := openBytes(workbook, maxUnpacked)
	if err != nil {
		return nil, err
	}
	return book.rewrite(func(c *formulaCell) {
		// LibreOffice writes a plain truth value as a formula.
		if result, saved := results[c.Place]; saved || c.formula != "TRUE()" && c.formula != "FALSE()" {
			c.result = result
		}
	})
}

func openBytes(workbook []byte, maxUnpacked int64) (*Book, error) {
	return Open(bytes.NewReader(workbook), int64(len(workbook)), maxUnpacked)
}
