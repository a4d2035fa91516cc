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

	"github.com/werkbank/werkbank/harness/office"
	"github.com/werkbank/werkbank/harness/text"
)

// layout is what a sheet says after its rows, but is needed to read them.
type layout struct {
	merges       merges
	filtered     bool
	uncalculated bool // the sheet asks to be calculated on opening
	census
}

// layout searches the bytes, which is far quicker than parsing the sheet twice.
func (b *Book) layout(part *office.Part) (layout, error) {
	if known, found := b.layouts[part]; found {
		return known, nil
	}
	l := layout{merges: merges{lastRow: map[[2]int]int{}}}
	content, err := part.Open()
	if err != nil {
		return l, err
	}
	defer content.Close()
	inRows := false // extensions have elements of the same names
	for in := bufio.NewReaderSize(text.NewReader(content, ""), 64<<10); ; {
		tag, err := in.ReadSlice('<')
		if errors.Is(err, io.EOF) {
			b.layouts[part] = l
			return l, nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return l, err
		}
		name, closes := tagName(tag)
		if string(name) == "sheetData" {
			inRows = !closes && !bytes.Contains(tag, []byte("/>"))
		}
		if closes {
			continue
		}
		if inRows {
			l.count(name, tag)
			continue
		}
		switch string(name) {
		case "mergeCell":
			l.merges.add(office.Attribute(opening(tag), "ref"))
		case "filterColumn":
			l.filtered = true
		case "sheetPr":
			l.filtered = l.filtered || office.True(office.Attribute(opening(tag), "filterMode"))
		case "sheetCalcPr":
			l.uncalculated = office.True(office.Attribute(opening(tag), "fullCalcOnLoad"))
		}
	}
}

// tagName takes a tag from after its bracket, and drops the name's prefix.
func tagName(tag []byte) (name []byte, closes bool) {
	name, closes = bytes.CutPrefix(tag, []byte("/"))
	start := 0
	for i, c := range name {
		if c == ':' {
			start = i + 1
		} else if c <= ' ' || c == '>' || c == '/' {
			return name[start:i], closes
		}
	}
	return nil, closes
}

// opening parses a tag from after its bracket. One that is damaged has no attributes.
func opening(tag []byte) xml.StartElement {
	token, _ := xml.NewDecoder(strings.NewReader("<" + string(tag))).RawToken()
	element, _ := token.(xml.StartElement)
	return element
}

// Filtered reports whether a sheet, or an Excel table on it, was saved with a filter that has a condition.
func (b *Book) Filtered(sheet Sheet) (bool, error) {
	if sheet.part == nil {
		return false, nil
	}
	related, err := sheet.part.Relations()
	if err != nil {
		return false, damaged(err)
	}
	parts := []*office.Part{sheet.part}
	for _, r := range related {
		if r.Kind == "table" && r.Part.Exists() {
			parts = append(parts, r.Part)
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
