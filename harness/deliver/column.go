package deliver

import (
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/width"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

const maxWidth = 60 // characters; longer text wraps

// column is how a column of a sheet looks.
type column struct {
	Name         string
	Width        int
	NumberFormat string
	DateFormat   string
	Right        bool // no cell is text, so the header stands above the figures
	numerals     bool // all its text spells numbers
}

// sheetValue turns the numbers that a sheet cannot hold exactly into text.
func sheetValue(cell any) any {
	switch n := cell.(type) {
	case int64:
		if n >= 1e15 || n <= -1e15 {
			return Text(n)
		}
	case float64:
		if math.IsInf(n, 0) || math.IsNaN(n) {
			return Text(n)
		}
	}
	return cell
}

// sheetDate is Date for the days that Excel counts correctly.
func sheetDate(s string) (time.Time, bool) {
	date, ok := Date(s)
	return date, ok && !date.Before(time.Date(1900, time.March, 1, 0, 0, 0, 0, time.UTC))
}

// layOut looks at every cell of column i.
func layOut(t *Table, i int) (column, error) {
	c := column{Name: t.Columns[i], DateFormat: "yyyy-mm-dd", Right: len(t.Rows) > 0}
	if units(c.Name) > maxCellLength {
		return c, fault.New(fault.TooLarge, "The name of column %d passes Excel's limit of %d characters in a cell. Shorten it.",
			i+1, maxCellLength)
	}
	widest, largest, whole, cents, prose := Width(c.Name)+1, 0.0, true, true, false
	for n, row := range t.Rows {
		switch cell := sheetValue(row[i]).(type) {
		case int64:
			largest = max(largest, math.Abs(float64(cell)))
		case float64:
			largest, whole = max(largest, math.Abs(cell)), whole && cell == math.Trunc(cell)
			cents = cents && math.Abs(cell*100-math.Round(cell*100)) <= math.Abs(cell)*1e-11 // as sums of money are
		case string:
			if date, ok := sheetDate(cell); ok {
				if !date.Equal(date.Truncate(24 * time.Hour)) {
					c.DateFormat = "yyyy-mm-dd hh:mm:ss"
				}
				widest = max(widest, len(c.DateFormat))
				continue
			}
			if len(cell) > maxCellLength && units(cell) > maxCellLength {
				return c, fault.New(fault.TooLarge, "Row %d of the column %q passes Excel's limit of %d characters in a cell. "+
					"Shorten or split it, or write .csv.", n+1, text.Head(c.Name, 80), maxCellLength)
			}
			widest, c.Right = max(widest, Width(cell)), false
			prose = prose || cell != "" && (!isDecimal(cell) || isCode(cell))
			c.numerals = !prose && (c.numerals || cell != "")
		}
	}
	digits := len(Text(math.Trunc(largest))) + 1
	switch {
	case largest >= 1e15 || !cents:
		c.NumberFormat, digits = "General", max(digits, 12)
	case whole:
		c.NumberFormat = "0" // General would show a 13-digit article number with an exponent
	default:
		c.NumberFormat, digits = "#,##0.00", digits+digits/3+3
	}
	c.Width = min(max(widest, digits, 7), maxWidth) + 2
	return c, nil
}

// units is the length of s as Excel counts it.
func units(s string) int { return len(utf16.Encode([]rune(s))) }

// Width is that of the longest line of s, in characters, where an East Asian one counts twice.
func Width(s string) (widest int) {
	for line := range strings.Lines(s) {
		n := 0
		for _, r := range line {
			switch kind := width.LookupRune(r).Kind(); {
			case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
				n += 2
			case r != '\n' && !unicode.Is(unicode.Mn, r):
				n++
			}
		}
		widest = max(widest, n)
	}
	return widest
}
