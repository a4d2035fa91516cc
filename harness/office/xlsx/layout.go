package xlsx

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
)

// layout is what a sheet says after its rows, but is needed to read them.
type layout struct {
	merges       merges
	filtered     bool
	uncalculated bool // the sheet asks to be calculated on opening
}

// layout searches the bytes, which is far quicker than parsing the sheet twice.
func (b *Book) layout(part string) (*layout, error) {
	if known := b.layouts[part]; known != nil {
		fresh := *known // with no merge open
		return &fresh, nil
	}
	content, err := b.open(part)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	l := &layout{merges: merges{lastRow: map[[2]int]int{}}}
	for in := bufio.NewReaderSize(content, 64<<10); ; {
		tag, err := in.ReadSlice('<')
		if errors.Is(err, io.EOF) {
			b.layouts[part] = l
			return b.layout(part)
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		name, _, _ := bytes.Cut(tag, []byte(" "))
		switch string(name[bytes.IndexByte(name, ':')+1:]) {
		case "mergeCell":
			l.merges.add(Attribute(opening(tag), "ref"))
		case "filterColumn":
			l.filtered = true
		case "sheetPr":
			l.filtered = l.filtered || isTrue(Attribute(opening(tag), "filterMode"))
		case "sheetCalcPr":
			l.uncalculated = isTrue(Attribute(opening(tag), "fullCalcOnLoad"))
		}
	}
}

// opening parses a tag from after its bracket. One that is damaged has no attributes.
func opening(tag []byte) xml.StartElement {
	token, _ := xml.NewDecoder(strings.NewReader("<" + string(tag))).RawToken()
	element, _ := token.(xml.StartElement)
	return element
}

func isTrue(attribute string) bool { return attribute == "1" || attribute == "true" }

// Filtered reports whether a sheet, or an Excel table on it, was saved with a filter that has a condition.
func (b *Book) Filtered(sheet Sheet) (bool, error) {
	if sheet.part == "" {
		return false, nil
	}
	related, err := b.relations(sheet.part)
	if err != nil {
		return false, damaged(err)
	}
	parts := []string{sheet.part}
	for _, r := range related {
		if r.Type == "table" && b.parts[r.Target] != nil {
			parts = append(parts, r.Target)
		}
	}
	for _, part := range parts {
		l, err := b.layout(part)
		if err != nil || l.filtered {
			return err == nil, damaged(err)
		}
	}
	return false, nil
}

// merges carries labels down the rows that they are merged over.
type merges struct {
	lastRow map[[2]int]int // by first column and row
	open    []carried
}

type carried struct {
	Cell
	lastRow int
}

func (m *merges) add(cells string) {
	from, to, _ := strings.Cut(cells, ":")
	column, first := position(from)
	if _, last := position(to); last > first {
		m.lastRow[[2]int{column, first}] = last
	}
}

// apply returns a row's cells in order, with those carried into it.
func (m *merges) apply(row int, cells []Cell) []Cell {
	own := cells
	m.open = slices.DeleteFunc(m.open, func(c carried) bool { return c.lastRow < row })
	for _, c := range m.open {
		cells = append(cells, c.Cell)
	}
	for _, cell := range own {
		if last := m.lastRow[[2]int{int(cell.Column), row}]; last > 0 && cell.Kind != Number && cell.Kind != Duration {
			m.open = append(m.open, carried{cell, last})
		}
	}
	slices.SortStableFunc(cells, func(a, b Cell) int { return cmp.Compare(a.Column, b.Column) })
	return slices.CompactFunc(cells, func(a, b Cell) bool { return a.Column == b.Column })
}
