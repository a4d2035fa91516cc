package shape

import (
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

func (c *Column) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf("Column %q ", c.Name)+fmt.Sprintf(format, args...))
}

func (c *Column) doubt(format string, args ...any) {
	c.note(format, args...)
	c.Type, c.class, c.Doubt = Ambiguous, word, c.Notes[len(c.Notes)-1]
}

// decideTypes lets a column's own values decide how it is read, then the options, then the file's other columns.
func (t *Table) decideTypes() {
	var marks, orders [2]bool // that some column proves
	for _, c := range t.Columns {
		c.Type, c.class = Text, word
		others := c.words.count + c.booleans
		t.findSerials(c)
		switch {
		case c.asked == Text, c.Doubt != "":
		case c.holdsClocks():
			t.decideClocks(c)
		case c.booleans > 0 && c.booleans+c.placeholders.count+c.formulas.count == c.filled:
			c.Type = Boolean
		case c.numbers > 0 && (c.numbers >= others+c.dates+c.clocks.count || c.asked == Number) && t.holdsNumbers(c):
			c.class = number
			marks[point] = marks[point] || c.notBy[comma].count > 0
			marks[comma] = marks[comma] || c.notBy[point].count > 0
		case c.dates > 0 && (c.dates >= others+c.numbers+c.clocks.count && t.options.DateOrder != "none" || c.asked == Date):
			c.class = date
			orders[dmy] = orders[dmy] || c.notIn[mdy].count > 0 && c.notIn[dmy].count == 0
			orders[mdy] = orders[mdy] || c.notIn[dmy].count > 0 && c.notIn[mdy].count == 0
		}
	}
	commas := false
	for _, c := range t.Columns {
		switch c.class {
		case number:
			t.decideNumber(c, marks)
			commas = commas || c.class == number && c.mark == comma && c.notBy[point].count > 0
		case date:
			t.decideDate(c, orders)
		}
		t.checkFormulas(c)
		if c.placeholders.count > 0 && (c.class != word || c.Type == Boolean) {
			c.note("has null for %s.", t.allOf(c.placeholders))
		}
	}
	if commas {
		t.note("Numbers have decimal commas.")
	}
}

// holdsNumbers says why, if a column that has mostly numbers must stay text.
func (t *Table) holdsNumbers(c *Column) bool {
	const cast = "SQL does not compute with text."
	switch {
	case c.addresses == c.numbers:
		c.note("is text, because it reads as IP addresses.")
	case c.notBy[point].count > 0 && c.notBy[comma].count > 0:
		c.note("is text, because it mixes decimal marks: %s, %s. %s", t.firstOf(c.notBy[comma]), t.firstOf(c.notBy[point]), cast)
	case c.asked == Number:
		c.splitsUnits = c.mixesUnits()
		return true
	case c.codeLike:
		c.note("is text because of %s. %s", t.allOf(c.words), cast)
	case c.codes.count > 0 && !c.isPaddedCount():
		c.note("is text, to keep codes such as %s. If they are amounts, give %s.", t.firstOf(c.codes), c.option(Number))
	case c.mixesUnits():
		t.doubtUnits(c)
	case c.mayBeOutline():
		c.numbersClauses = c.named(namesOutline) || c.outline.hasTenthAfterNinth()
		c.note("is text, to keep numbering such as %s. If they are amounts, give %s.", t.firstOf(c.outline.tenth), c.option(Number))
	default:
		return true
	}
	return false
}

// checkFormulas refuses a column whose formulas have no value that can be trusted, since a sum would leave them out unseen.
func (t *Table) checkFormulas(c *Column) {
	const calculate = "Saving the workbook in a spreadsheet program calculates them."
	hasFigures := c.class != word || c.Type == Boolean || c.errors.count == c.filled
	kept := Text
	switch c.class {
	case number:
		kept = Number
	case date:
		kept = Date
	}
	switch {
	case c.asked != "":
		if c.formulas.count > 0 && c.class != word {
			c.note("has null for formulas without a saved value: %s.", t.allOf(c.formulas))
		}
		if c.stale.count > 0 {
			c.note("has formulas whose saved values may be out of date: %s.", t.allOf(c.stale))
		}
	case c.formulas.count > 0:
		c.doubt("has formulas that were never calculated: %s. %s Until then compute the values from the other columns; "+
			"%s reads the formulas as text.", t.allOf(c.formulas), calculate, c.option(Text))
	case c.stale.count > 0:
		c.doubt("has formulas whose saved values may be out of date, since the workbook asks to be calculated again: %s. %s "+
			"Until then compute the values from the other columns, or give %s to use them as saved, and say so.",
			t.allOf(c.stale), calculate, c.option(kept))
	case c.errors.count > 0 && hasFigures && c.Doubt == "":
		c.doubt("has errors in place of values: %s. Give %s to read it anyway, and say that those are missing.",
			t.allOf(c.errors), c.option(kept))
	}
}

func (t *Table) decideNumber(c *Column, proven [2]bool) {
	switch {
	case c.notBy[point].count > 0:
		c.mark = comma
	case c.notBy[comma].count > 0, c.twoNumbers.count == 0:
	case t.options.Decimal != "":
		c.mark = max(0, strings.Index(".,", t.options.Decimal))
	case proven[point] != proven[comma] || t.grid.Point && !proven[comma]:
		if proven[comma] {
			c.mark = comma
		}
		c.note("reads %s as %v, going by the rest of the file; if that is wrong, give decimal=%q.",
			t.firstOf(c.twoNumbers), c.sample(c.mark), ",."[c.mark:][:1])
	default:
		c.doubt(`is ambiguous: %s is %v with decimal="." and %v with decimal=",". Give one of them.`,
			t.firstOf(c.twoNumbers), c.sample(point), c.sample(comma))
		return
	}
	c.Type = Integer
	if c.fractional[c.mark] {
		c.Type = Number
	}
	others := c.words.count + c.booleans + c.dates
	if c.perHour == 0 {
		others += c.clocks.count
	}
	if others > 0 {
		c.Type = Mixed
		c.note("has text among its numbers (%s). To compute in SQL, leave it out with typeof(x) != 'text'.", t.strangers(c, others))
	}
	switch {
	case len(c.units) == 0, c.splitsUnits:
	case c.units[0].text == "%":
		c.note("has percentages as fractions: 12%% is 0.12.")
	default:
		c.note("is in %s.", c.units[0].text)
	}
}

func (c *Column) sample(mark int) float64 {
	n, _ := ParseNumber(c.twoNumbers.text)
	return n.By[mark].Float
}

// strangers words the values of a column that are not of its class.
func (t *Table) strangers(c *Column, count int) string {
	if c.words.count == 0 {
		return fmt.Sprintf("%d of %d", count, c.filled)
	}
	first := c.words
	first.count = count
	if first.row == t.first && count == 1 && t.grid.Names == nil {
		return fmt.Sprintf("%s; if that is the header, give header_row=%d", t.firstOf(first), first.row)
	}
	return t.allOf(first)
}

var orderNames = []string{dmy: "dmy", mdy: "mdy", ymd: "ymd"}

func (t *Table) decideDate(c *Column, proven [2]bool) {
	fits := func(order int) bool { return order >= 0 && c.notIn[order].count == 0 }
	switch named := slices.Index(orderNames, t.options.DateOrder); {
	case fits(named):
		c.order = named
	case !fits(dmy) && !fits(mdy):
		c.class = word
		c.note("is text, because no order of day and month fits both %s and %s.", t.firstOf(c.notIn[mdy]), t.firstOf(c.notIn[dmy]))
		return
	case !fits(dmy):
		c.order = mdy
	case !fits(mdy), c.twoDates.count == 0:
	case proven[dmy] != proven[mdy] || !c.notAllDotted: // with dots the day comes first everywhere
		if proven[mdy] && c.notAllDotted {
			c.order = mdy
		}
		c.respelled = c.twoDates
	default:
		d, _ := parseDate(c.twoDates.text)
		c.doubt(`is ambiguous: %s is %s with date_order="dmy" and %s with date_order="mdy". Give one of them.`,
			t.firstOf(c.twoDates), d.ISO(dmy), d.ISO(mdy))
		return
	}
	c.Type = Date
	if c.clock {
		c.Type = DateTime
	}
	if c.respelled.count > 0 {
		century := ""
		if c.shortYear {
			century = ", with years from 1950 to 2049"
		}
		c.note("reads %s as %v%s; date_order can change that.",
			t.firstOf(c.respelled), c.value(xlsx.Value{Text: c.respelled.text}), century)
	}
	if others := c.words.count + c.booleans + c.numbers + c.clocks.count; others > 0 {
		c.Type = Text
		c.note("has other values among its dates, kept as written (%s).", t.strangers(c, others))
	}
}
