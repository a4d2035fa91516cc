package xlsx

import (
	"cmp"
	"slices"
	"strings"
)

// merges carries labels down the rows that they are merged over.
type merges struct {
	ends map[place]place // the last cell, by the first
	open []carried
}

type carried struct {
	Cell
	lastRow int
}

func (m *merges) add(cells string) {
	from, to, _ := strings.Cut(cells, ":")
	var first, last place
	first.column, first.row = position(from)
	last.column, last.row = position(to)
	m.ends[first] = last
}

// apply returns a row's cells in order, with their spans, and with those carried into it.
func (m *merges) apply(row int, cells []Cell) []Cell {
	own := len(cells)
	m.open = slices.DeleteFunc(m.open, func(c carried) bool { return c.lastRow < row })
	for _, c := range m.open {
		cells = append(cells, c.Cell)
	}
	for i := range own {
		cell := &cells[i]
		last, merged := m.ends[place{int(cell.Column), row}]
		if !merged {
			continue
		}
		cell.Span = max(int32(last.column)-cell.Column+1, 1)
		if last.row > row && cell.Kind != Number && cell.Kind != Duration {
			m.open = append(m.open, carried{*cell, last.row})
		}
	}
	slices.SortStableFunc(cells, func(a, b Cell) int { return cmp.Compare(a.Column, b.Column) })
	return slices.CompactFunc(cells, func(a, b Cell) bool { return a.Column == b.Column })
}
