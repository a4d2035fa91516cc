package shape

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// applyTypes gives each column what the types option asks for it.
func (t *Table) applyTypes() error {
	for _, name := range slices.Sorted(maps.Keys(t.options.Types)) {
		asked, c := Type(t.options.Types[name]), t.column(name)
		switch {
		case c == nil:
			return fault.New(fault.Invalid, "types names %q, which is no column. The columns are %s.", name, t.columnNames())
		case asked != Text && asked != Number && asked != Date:
			return fault.New(fault.Invalid, `types has %q for %q. Give "text", "number" or "date".`, asked, name)
		case asked == Number && c.numbers+c.clocks.count == 0 && c.words.count+c.dates > 0,
			asked == Date && c.dates == 0 && !c.hasDaysWithin(1, lastSerial) && c.filled > c.placeholders.count:
			return fault.New(fault.Invalid, "Column %q cannot be read as %ss. Leave it out of types.", c.Name, asked)
		}
		c.asked = asked
	}
	return nil
}

// column finds one as SQL does, whatever the case.
func (t *Table) column(name string) *Column {
	at := slices.IndexFunc(t.Columns, func(c *Column) bool { return strings.EqualFold(c.Name, name) })
	if at < 0 {
		return nil
	}
	return t.Columns[at]
}

func (t *Table) columnNames() string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = fmt.Sprintf("%q", c.Name)
	}
	return strings.Join(text.Within(names, 2000), ", ")
}

// option words the argument that reads the column as a type.
func (c *Column) option(as Type) string { return fmt.Sprintf("types={%q: %q}", c.Name, as) }
