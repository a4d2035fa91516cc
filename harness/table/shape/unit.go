package shape

import (
	"fmt"
	"slices"
	"strings"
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
		"and group by that to sum each; or %s to get them as written.", strings.Join(units, ", "), c.option(Number), t.unitsName(c), c.option(Text))
}

func (t *Table) unitsName(c *Column) string {
	name := c.Name + "_unit"
	for n := 2; t.column(name) != nil; n++ {
		name = fmt.Sprintf("%s_unit_%d", c.Name, n)
	}
	return name
}

// addUnitColumns puts each row's unit beside the amounts of a column that has several.
func (t *Table) addUnitColumns() {
	for i, c := range slices.Backward(slices.Clone(t.Columns)) {
		if c.splitsUnits {
			units := &Column{Name: t.unitsName(c), Type: Text, index: c.index, isUnits: true}
			c.note("mixes units or currencies: sum it only by %q.", units.Name)
			t.Columns = slices.Insert(t.Columns, i+1, units)
		}
	}
}

func unitOf(cell Cell) any {
	if n, ok := parseNumber(cell); ok && n.Unit != "" {
		return unitName(n.Unit)
	}
	return nil
}
