package docx

import (
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/office"
)

// table lays cells out on the table's grid, so that each stays under its column.
type table struct {
	open   bool
	alt    string
	rows   [][]string
	merges map[[2]int]merge // by row and column of the grid
	header int              // rows that are set to be repeated on each page
	nested []markup.Table
	widths []int  // in twentieths of a point
	begin  []bool // by column of the grid: some cell begins there
	rest   []office.Block
}

// merge tells a cell that is part of another from one in which the author has typed an arrow.
type merge uint8

const (
	mergedLeft merge = iota + 1
	mergedUp
)

// add takes one child of a table.
func (t *table) add(s *story, n *office.Node) {
	if !t.open {
		t.open, t.merges = true, map[[2]int]merge{}
	}
	switch n.Name {
	case "w:tblPr":
		t.alt = office.OneLine(n.Val("w:tblCaption") + " " + n.Val("w:tblDescription"))
	case "w:tblGrid":
		for column := range n.All("w:gridCol") {
			t.widths = append(t.widths, office.Int(column.Attr("w"), 0))
		}
	case "w:tr":
		t.addRow(s, n)
	case "w:sdt", "w:sdtContent", "w:customXml", "w:ins", "w:del", "w:moveFrom", "w:moveTo":
		for child := range n.All("") {
			t.add(s, child)
		}
	default:
		t.rest = append(t.rest, s.block(n)...)
	}
}

func (t *table) addRow(s *story, tr *office.Node) {
	properties := tr.Child("w:trPr")
	row := make([]string, office.Span(office.Int(properties.Val("w:gridBefore"), 0)))
	first := len(row)
	row = t.addCells(s, row, tr)
	if len(row) == first {
		return
	}
	if properties.Child("w:tblHeader").On() && t.header == len(t.rows) {
		t.header++
	}
	if change := properties.Child("w:del"); change != nil {
		row[first] = office.Mark(by("row deleted", change), "") + " " + row[first]
	} else if change := properties.Child("w:ins"); change != nil {
		row[first] = office.Mark(by("row inserted", change), "") + " " + row[first]
	}
	t.rows = append(t.rows, row)
}

func (t *table) addCells(s *story, row []string, parent *office.Node) []string {
	for n := range parent.All("") {
		switch n.Name {
		case "w:tc":
			row = t.addCell(s, row, n)
		case "w:sdt", "w:sdtContent", "w:customXml":
			outer := s.look
			s.look = outer.within(n)
			row = t.addCells(s, row, n)
			s.look = outer
		default:
			t.rest = append(t.rest, s.block(n)...)
		}
	}
	return row
}

func (t *table) addCell(s *story, row []string, tc *office.Node) []string {
	properties := tc.Child("w:tcPr")
	continues := func(name string) bool { return properties.Child(name) != nil && properties.Val(name) != "restart" }
	blocks := s.blocks(tc)
	for _, block := range blocks {
		t.nested = append(t.nested, block.Tables...)
	}
	text, at := strings.TrimSpace(office.Flatten(blocks)), [2]int{len(t.rows), len(row)}
	if text == "" && continues("w:hMerge") {
		text, t.merges[at] = office.MergedLeft, mergedLeft
	} else if text == "" && continues("w:vMerge") {
		text, t.merges[at] = office.MergedUp(t.rows, len(row)), mergedUp
	}
	for len(t.begin) <= len(row) {
		t.begin = append(t.begin, false)
	}
	t.begin[len(row)] = true
	row = append(row, text)
	if text != "" {
		text = office.MergedLeft
	}
	for range office.Span(office.Int(properties.Val("w:gridSpan"), 1)) - 1 {
		t.merges[[2]int{len(t.rows), len(row)}] = mergedLeft
		row = append(row, text)
	}
	return row
}

// blocks leaves out the grid's columns in which no cell begins: they are left over from resizing.
func (t *table) blocks() []office.Block {
	var blocks []office.Block
	if t.alt != "" {
		blocks = append(blocks, office.Block{Text: office.Mark("Alt text", t.alt)})
	}
	t.closeSlivers()
	tables, filled := t.forTools(), false
	for i, row := range t.rows {
		kept := row[:0]
		for column, cell := range row {
			if column < len(t.begin) && t.begin[column] {
				kept, filled = append(kept, cell), filled || cell != ""
			}
		}
		t.rows[i] = kept
	}
	if filled {
		blocks = append(blocks, office.Block{Rows: t.rows, Tables: tables})
	}
	return append(blocks, t.rest...)
}

// closeSlivers removes the hair-thin columns that arise where the borders of two rows nearly line up. A cell
// that begins in one would otherwise stand a column to the left of its heading.
func (t *table) closeSlivers() {
	if len(t.widths) == 0 {
		return
	}
	thin := min(200, slices.Max(t.widths)/5)
	for c := range office.Span(min(len(t.widths), len(t.begin))) {
		holds := func(row []string) bool { return c < len(row) && row[c] != "" && row[c] != office.MergedLeft }
		stuck := func(row []string) bool { return holds(row) && (c+1 == len(row) || row[c+1] != office.MergedLeft) }
		if t.widths[c] <= 0 || t.widths[c] >= thin || c+1 == len(t.begin) || slices.ContainsFunc(t.rows, stuck) {
			continue
		}
		for i, row := range t.rows {
			if holds(row) {
				row[c+1], t.begin[c+1] = row[c], true
				t.merges[[2]int{i, c + 1}] = t.merges[[2]int{i, c}]
			}
		}
		t.begin[c] = false
	}
}

// forTools gives the table as the table tools take it, and then those in its cells. Its cells are as in the text, without the arrows.
func (t *table) forTools() []markup.Table {
	own := markup.Table{Title: t.alt, HeaderRows: t.header}
	for i, row := range t.rows {
		var cells []string
		for column, cell := range row {
			if column >= len(t.begin) || !t.begin[column] {
				continue
			}
			if how := t.merges[[2]int{i, column}]; how != 0 {
				own.Merged = append(own.Merged, markup.Merge{Row: i, Column: len(cells), Up: how == mergedUp})
				cell = rowMark(cell)
			}
			cells = append(cells, office.Plain(cell))
		}
		own.Rows = append(own.Rows, cells)
	}
	for i := range t.nested {
		t.nested[i].Nested = true
	}
	return append([]markup.Table{own}, t.nested...)
}

// rowMark is the mark of a deleted or inserted row, if a merged cell begins with one.
func rowMark(cell string) string {
	mark, _, _ := strings.Cut(cell, office.MarkEnd)
	if strings.HasPrefix(office.Plain(mark), "[row ") {
		return mark + office.MarkEnd
	}
	return ""
}
