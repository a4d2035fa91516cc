package shape

import (
	"net/netip"
	"strings"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// Type says what a column's values are, apart from nulls.
type Type string

// The types of a Column.
const (
	Text      Type = "text"
	Integer   Type = "integer"
	Number    Type = "number"
	Boolean   Type = "boolean"
	Date      Type = "date"
	DateTime  Type = "datetime"
	Mixed     Type = "number or text"
	Ambiguous Type = "ambiguous" // the values are text, as written
)

// Column is a column of a Table.
type Column struct {
	Name  string
	Type  Type
	Notes []string
	// Doubt, if the column is Ambiguous, says why and what settles it.
	Doubt string

	index int
	tally
	class             class // of the values that are converted
	mark, order       int
	asked             Type    // by the types option
	serials, from1904 bool    // its numbers are a spreadsheet's days, and from when they count
	perHour           float64 // of a column of durations: how many of its unit make an hour
	numbersClauses    bool    // it is text such as 1.9 and 1.10, and surely no amounts
	splitsUnits       bool    // a column of its units follows it
	isUnits           bool    // it is that column
	struck            *Column // what is struck out in it, if anything is
	isStruck          bool    // it is that column
}

// tally is what has been seen of a column's values. The arrays are by decimal mark or by order of date.
type tally struct {
	filled, numbers, dates, booleans int
	addresses                        int // numbers such as 192.168.100.200

	placeholders, words, codes sighting
	formulas, stale, errors    sighting
	codeLike                   bool // one of the words is like A17 or 1.2.3

	notBy       [2]sighting
	fractional  [2]bool
	total       [2]float64
	twoNumbers  sighting   // a value that the marks read differently
	units       []sighting // the first few that differ
	bare        sighting   // a typed number without a unit
	least, most float64
	padding     padding
	outline     outline
	clocks      clocks

	notIn                          [3]sighting
	twoDates, respelled            sighting
	clock, shortYear, notAllDotted bool
}

func (t *Table) addColumn(name string) {
	t.Columns = append(t.Columns, &Column{Name: strings.ReplaceAll(name, "\x00", ""), index: len(t.Columns)})
}

func (c *tally) isTyped() bool { return c.numbers+c.dates+c.clocks.count > c.words.count }

func numberIn(cell xlsx.Value) (WrittenNumber, bool) {
	switch cell.Kind {
	case xlsx.Number:
		n, ok := exactNumber(cell.Text)
		n.Code = isZeroLed(cell.Text)
		if cell.Unit != nil {
			n.Unit = cell.Unit.Name
		}
		return n, ok
	case xlsx.Text:
		return ParseNumber(cell.Text)
	case xlsx.Code:
		n, ok := ParseNumber(cell.Text)
		n.Code = true
		return n, ok
	}
	return WrittenNumber{}, false
}

// amountIn also takes a duration, as hours.
func amountIn(cell xlsx.Value) (WrittenNumber, bool) {
	if t, ok := ParseClock(cell.Text); ok {
		hours := numberReading{Float: t.Value, Valid: true}
		return WrittenNumber{By: [2]numberReading{hours, hours}}, true
	}
	return numberIn(cell)
}

func dateIn(cell xlsx.Value) (writtenDate, bool) {
	if cell.Kind != xlsx.Text && cell.Kind != xlsx.Date {
		return writtenDate{}, false
	}
	return parseDate(cell.Text)
}

func (c *tally) observe(row int, cell xlsx.Value) {
	c.filled++
	s := cell.Text
	if cell.Stale {
		c.stale.add(row, s)
	}
	// So many words make it text whatever follows, which spares the parsing.
	if c.codeLike && c.words.count > 1000+c.dates {
		c.words.count++
		if cell.Kind == xlsx.Formula {
			c.formulas.add(row, s)
		}
		return
	}
	if len(s) >= 10 && s[4] == '-' && s[7] == '-' { // no number looks so
		if d, ok := dateIn(cell); ok {
			c.observeDate(row, s, d)
			return
		}
	}
	if n, ok := numberIn(cell); ok {
		c.observeNumber(row, cell, &n)
		return
	}
	if d, ok := dateIn(cell); ok {
		c.observeDate(row, s, d)
		return
	}
	if t, ok := ParseClock(s); ok {
		c.observeClock(row, cell, t)
		return
	}
	switch {
	case cell.Kind == xlsx.Formula:
		c.formulas.add(row, s)
	case cell.Kind == xlsx.Error, isError(s):
		c.errors.add(row, s)
		c.placeholders.add(row, s)
	case strings.EqualFold(s, "true"), strings.EqualFold(s, "false"):
		c.booleans++
	case isPlaceholder(s):
		c.placeholders.add(row, s)
	default:
		c.words.add(row, s)
		c.codeLike = c.codeLike || cell.Kind == xlsx.Code || c.words.count > 1000+c.numbers || isCodeLike(s)
	}
}

func isCodeLike(s string) bool {
	digits := false
	for i := range len(s) {
		if s[i] == ' ' || i == 0 && (s[i] == '<' || s[i] == '>' || s[i] == '~') {
			return false
		}
		digits = digits || isDigit(s[i])
	}
	return digits
}

func (c *tally) observeNumber(row int, cell xlsx.Value, n *WrittenNumber) {
	c.numbers++
	if n.Code {
		c.codes.add(row, cell.Text)
		c.padding.observeCode(cell)
	}
	c.padding.observe(len(cell.Text))
	if !c.outline.ruledOut {
		c.outline.observe(row, cell)
	}
	value := n.By[point].Float
	if !n.By[point].Valid {
		value = n.By[comma].Float
	}
	if c.numbers == 1 || value < c.least {
		c.least = value
	}
	if c.numbers == 1 || value > c.most {
		c.most = value
	}
	if len(cell.Text) > 12 && !n.By[point].Valid {
		if _, err := netip.ParseAddr(cell.Text); err == nil {
			c.addresses++
		}
	}
	for mark := range n.By {
		r := &n.By[mark]
		if !r.Valid {
			c.notBy[mark].add(row, cell.Text)
			continue
		}
		c.fractional[mark] = c.fractional[mark] || !r.IsWhole
		c.total[mark] += r.Float
	}
	if point, comma := &n.By[point], &n.By[comma]; point.Valid && comma.Valid && point.Float != comma.Float {
		c.twoNumbers.add(row, cell.Text)
	}
	if n.Unit != "" {
		c.observeUnit(row, unitName(n.Unit))
	} else if cell.Kind == xlsx.Text && value != 0 {
		c.bare.add(row, cell.Text)
	}
}

func (c *tally) observeDate(row int, s string, d writtenDate) {
	c.dates++
	for order, day := range d.By {
		if day == 0 {
			c.notIn[order].add(row, s)
		}
	}
	if first, second := d.By[dmy], d.By[mdy]; first != second {
		c.notAllDotted = c.notAllDotted || !d.Dotted
		if first != 0 && second != 0 {
			c.twoDates.add(row, s)
		}
	}
	if len(s) < 10 || s[4] != '-' {
		c.respelled.add(row, s)
	}
	c.clock, c.shortYear = c.clock || d.Clock != "" && d.Clock != "T00:00:00", c.shortYear || d.ShortYear
}

func (c *Column) value(cell xlsx.Value) any {
	if cell.Struck != 0 || c.isStruck {
		cell = c.partOf(cell)
	}
	switch {
	case cell.Text == "":
		return nil
	case c.isUnits:
		return unitOf(cell)
	case c.class == word && c.Type != Boolean:
		return cell.Shown()
	}
	if value := c.converted(cell); value != nil {
		return value
	}
	switch {
	case cell.Kind == xlsx.Formula, cell.Kind == xlsx.Error, isPlaceholder(cell.Text):
		return nil
	case c.Type == Boolean:
		return strings.EqualFold(cell.Text, "true")
	}
	return cell.Shown()
}

// converted is nil for a value that is not of the column's class.
func (c *Column) converted(cell xlsx.Value) any {
	switch c.class {
	case number:
		if n, ok := numberIn(cell); ok && c.fractional[c.mark] {
			return n.By[c.mark].Float
		} else if ok {
			return n.By[c.mark].Integer
		}
		if t, ok := ParseClock(cell.Text); ok && c.perHour > 0 {
			return t.Value * c.perHour
		}
	case clock:
		if t, ok := ParseClock(cell.Text); ok {
			return t.OfDay
		}
	case date:
		if d, ok := c.dateOf(cell); ok {
			if !c.clock { // exports give plain dates a time of midnight
				d.Clock = ""
			}
			return d.ISO(c.order)
		}
	}
	return nil
}
