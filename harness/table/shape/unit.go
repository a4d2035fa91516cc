package shape

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

const maxUnitsNamed = 6

func (c *tally) observeUnit(row int, unit string) {
	known := slices.ContainsFunc(c.units, func(s sighting) bool { return s.text == unit })
	if !known && len(c.units) < maxUnitsNamed {
		c.units = append(c.units, sighting{1, row, unit})
	}
}

// mixesUnits takes a number without a unit to have that of the others, unless that one changes a value, as % does.
func (c *tally) mixesUnits() bool {
	return len(c.units) > 1 || len(c.units) == 1 && changesValue(c.units[0].text) && c.bare.count > 0
}

func (t *Table) doubtUnits(c *Column) {
	var units []string
	for _, unit := range c.units {
		units = append(units, t.firstOf(unit))
	}
	if len(units) == 1 {
		units = append(units, "none with "+t.firstOf(c.bare))
	}
	c.doubt("mixes units or currencies, which cannot be added or compared: %s. Give %s to get the amounts and a column %q, "+
		"and group by that to sum each; or %s to get them as written.",
		strings.Join(units, ", "), c.option(Number), t.unitsName(c), c.option(Text))
}

func (t *Table) unitsName(c *Column) string { return t.freeName(c.Name + "_unit") }

// addUnitColumns puts each row's unit beside the amounts of a column that has several.
func (t *Table) addUnitColumns() {
	for i, c := range slices.Backward(slices.Clone(t.Columns)) {
		if c.splitsUnits {
			units := &Column{Name: t.unitsName(c), Type: Text, index: c.index, isUnits: true, isStruck: c.isStruck}
			c.note("mixes units or currencies: sum it only by %q.", units.Name)
			t.Columns = slices.Insert(t.Columns, i+1, units)
		}
	}
}

func unitOf(cell xlsx.Value) any {
	if n, ok := numberIn(cell); ok && n.Unit != "" {
		return unitName(n.Unit)
	}
	return nil
}

func isCurrency(s string) bool {
	switch s {
	case "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "INR", "BRL", "MXN",
		"ZAR", "SGD", "HKD", "KRW", "AED", "SAR", "ILS", "TRY", "RON", "BGN", "ISK", "RUB", "UAH", "THB", "TWD", "IDR", "MYR",
		"ARS", "CLP", "COP", "US$", "CA$", "AU$", "NZ$", "HK$", "A$", "C$", "S$", "R$", "kr", "kr.", "zł", "Kč", "Ft",
		"Fr.", "Rs", "Rs.", "円", "元":
		return true
	}
	r, size := utf8.DecodeRuneInString(s)
	return size == len(s) && unicode.Is(unicode.Sc, r)
}

// isUnit knows the currencies and the common units of measure.
func isUnit(s string) bool {
	switch s {
	case "kg", "g", "mg", "t", "lb", "lbs", "oz", "km", "m", "cm", "mm", "mi", "ft", "m²", "m³", "l", "ml", "h", "hrs", "min", "s",
		"ms", "days", "pcs", "units", "Stk", "Stk.", "kW", "kWh", "MWh", "°C", "°F", "km/h", "mph", "KB", "MB", "GB", "TB",
		"hour", "hours", "Std", "Std.", "day":
		return true
	}
	return isCurrency(s) || changesValue(s)
}

// changesValue knows the units that scale a number or give it a sign, so that it cannot be added to one without a unit.
func changesValue(unit string) bool {
	switch unit {
	case "%", "Dr", "Cr", "DR", "CR", "k€", "T€", "TEUR", "kEUR", "k$", "TCHF", "Mio. €":
		return true
	}
	return false
}

// unitName gives the spellings of one unit the same name.
func unitName(s string) string {
	switch s {
	case "EUR", "Euro":
		return "€"
	case "USD", "US$":
		return "$"
	case "GBP":
		return "£"
	case "CA$", "C$":
		return "CAD"
	case "AU$", "A$":
		return "AUD"
	case "Fr.", "Fr":
		return "CHF"
	case "zł":
		return "PLN"
	case "Kč":
		return "CZK"
	case "hrs", "hours", "hour", "Std", "Std.":
		return "h"
	case "day":
		return "days"
	case "lbs":
		return "lb"
	case "Stk.", "kr.", "Rs.":
		return s[:len(s)-1]
	}
	return s
}
