package shape

import (
	"math"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// clocks is what has been seen of a column's times of day and durations.
type clocks struct {
	sighting
	beyondDay            sighting // is negative, or more than 24 hours
	twoParts, threeParts sighting // of those that are text
	elapsed              int      // how many are formatted or spelled as durations
	unit                 *xlsx.Unit
}

func (c *tally) observeClock(row int, cell xlsx.Value, t Clock) {
	k := &c.clocks
	k.add(row, cell.Text)
	for mark := range c.total {
		c.total[mark] += t.Value
	}
	if t.OfDay == "" {
		k.beyondDay.add(row, cell.Text)
	}
	switch {
	case cell.Kind == xlsx.Duration, t.Elapsed:
		k.elapsed++
	case cell.Kind == xlsx.Time:
	case t.HasSeconds:
		k.threeParts.add(row, cell.Text)
	default:
		k.twoParts.add(row, cell.Text)
	}
	if k.count == 1 {
		k.unit = cell.Unit
	} else if k.unit != cell.Unit {
		k.unit = nil
	}
}

// IsTimeOfDay reports whether the column's text is times of day, perhaps with a few words among them.
func (c *Column) IsTimeOfDay() bool { return c.class == clock }

// PerHour is how many of its unit make an hour in a column of durations, and 0 in any other.
func (c *Column) PerHour() float64 { return c.perHour }

func (c *Column) isDuration() bool { return c.clocks.elapsed > 0 || c.named(namesDuration) }

func (c *Column) holdsClocks() bool {
	switch count := c.clocks.count; {
	case count == 0, c.asked == Date:
		return false
	case c.asked == Number, c.clocks.elapsed > 0:
		return true
	default:
		return !c.codeLike && count >= c.words.count+c.booleans+c.dates && (count >= c.numbers || c.isDuration())
	}
}

// decideClocks makes durations numbers, so that they add up, and times of day text that sorts.
func (t *Table) decideClocks(c *Column) {
	k := &c.clocks
	isDuration := c.isDuration()
	inHours := len(c.units) == 1 && c.units[0].text == "h" && c.bare.count == 0
	hasAmounts := (c.least != 0 || c.most != 0) && !inHours
	switch {
	case len(c.units) > 1 || len(c.units) == 1 && c.units[0].text != "h":
		c.doubt("mixes times (%s) with other units (%s). Give %s to get them as written.",
			t.firstOf(k.sighting), t.firstOf(c.units[len(c.units)-1]), c.option(Text))
	case c.asked == Number:
		t.readDurations(c)
	case isDuration && hasAmounts:
		c.doubt("mixes durations (%s) with plain numbers. If those are hours, give %s; otherwise %s.",
			t.firstOf(k.sighting), c.option(Number), c.option(Text))
	case isDuration && k.twoParts.count > 0 && k.threeParts.count > 0:
		c.doubt("has %s beside %s. If the first is hours and minutes, give %s; otherwise %s.",
			t.firstOf(k.twoParts), t.firstOf(k.threeParts), c.option(Number), c.option(Text))
	case isDuration:
		t.readDurations(c)
	case k.beyondDay.count > 0:
		c.doubt("has %s, which is no time of day. Give %s for durations as decimal hours, or %s.",
			t.firstOf(k.beyondDay), c.option(Number), c.option(Text))
	default:
		c.class = clock
		c.note("has times of day, as text. If they are durations, give %s for decimal hours.", c.option(Number))
	}
}

func (t *Table) readDurations(c *Column) {
	k := &c.clocks
	c.class, c.perHour, c.fractional = number, 1, [2]bool{true, true}
	unit := "hours"
	switch {
	case k.unit == xlsx.Minutes && c.numbers == 0:
		c.perHour, unit = 60, k.unit.Name
	case k.unit == xlsx.Seconds && c.numbers == 0:
		c.perHour, unit = 3600, k.unit.Name
	case k.twoParts.count == k.count:
		unit = "hours, or minutes if it is written as minutes and seconds"
	}
	first, _ := ParseClock(k.text)
	c.note("is in decimal %s: %s is %.6g.", unit, t.firstOf(k.sighting), first.Value*c.perHour)
}

// Day numbers of a spreadsheet.
const (
	serialOf1927 = 10_000
	serialOf1982 = 30_000
	serialOf2000 = 36_526
	serialOf2050 = 54_789
	serialOf2100 = 73_051
	lastSerial   = 2_958_465
)

func (c *tally) hasDaysWithin(first, last float64) bool {
	twoMarks := c.notBy[point].count > 0 && c.notBy[comma].count > 0
	return c.numbers > 0 && len(c.units) == 0 && c.codes.count == 0 && !twoMarks && c.least >= first && c.most <= last
}

// findSerials counts a column's numbers as dates, if they are a spreadsheet's day numbers that have lost their format.
func (t *Table) findSerials(c *Column) {
	if c.asked == Date && c.hasDaysWithin(1, lastSerial) {
		t.readSerials(c)
		return
	}
	// Days since 1970, which databases export, end below those of 1982.
	plausible := c.hasDaysWithin(serialOf1927, serialOf2100) && c.most >= serialOf1982 && c.twoNumbers.count == 0
	if !plausible || c.asked != "" || t.options.DateOrder == "none" || c.codeLike || c.named(namesRate) {
		return
	}
	otherwise := c.named(namesAmount) || c.named(namesCode)
	recent := c.hasDaysWithin(serialOf2000, serialOf2050)
	switch {
	case c.dates > 0 && !otherwise, c.named(namesDate) && !otherwise:
		t.readSerials(c)
	case c.named(namesDate), c.named(namesEvent) && recent && !otherwise:
		c.doubt("may hold a spreadsheet's day numbers: %v would be %s. Give %s or %s.",
			c.least, xlsx.SerialDate(c.least, t.grid.From1904, false), c.option(Date), c.option(Number))
	}
}

func (t *Table) readSerials(c *Column) {
	if c.notBy[point].count > 0 {
		c.mark = comma
	}
	c.serials, c.from1904 = true, t.grid.From1904
	c.dates, c.numbers, c.clock = c.dates+c.numbers, 0, c.clock || c.fractional[c.mark]
	c.note("reads a spreadsheet's day numbers as dates: %v is %s.", c.least, xlsx.SerialDate(math.Floor(c.least), c.from1904, false))
}

func (c *Column) dateOf(cell xlsx.Value) (writtenDate, bool) {
	if !c.serials {
		return dateIn(cell)
	}
	n, ok := numberIn(cell)
	if !ok {
		return dateIn(cell)
	}
	const second = 1.0 / (24 * 60 * 60) // an export has too few digits for less
	return parseDate(xlsx.SerialDate(math.Round(n.By[c.mark].Float/second)*second, c.from1904, true))
}
