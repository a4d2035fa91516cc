package document

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/office"
)

// table takes one that holds no other. Merged cells are filled with arrows as in Word, so that each row stands alone.
func (f *htmlFlow) table(n *html.Node, s htmlStyle) {
	f.endBlock()
	var rows []markup.Block
	covered := map[int]int{} // by column: the rows that a cell from above still spans
	for child := range n.Descendants() {
		switch child.DataAtom {
		case atom.Caption:
			f.block(child, s)
		case atom.Thead, atom.Tbody, atom.Tfoot:
			clear(covered)
		case atom.Tr:
			if cells := cellsOf(child, s, covered); len(cells) > 0 {
				rows = append(rows, markup.Block{Cells: cells, Joined: len(rows) > 0})
			}
		default:
		}
	}
	f.blocks = append(f.blocks, rows...)
}

func cellsOf(row *html.Node, s htmlStyle, covered map[int]int) (cells [][]markup.Span) {
	skipCovered := func() {
		for covered[len(cells)] > 0 {
			covered[len(cells)]--
			cells = append(cells, []markup.Span{{Text: "↑", Look: markup.Label}})
		}
	}
	for cell := range row.ChildNodes() {
		if cell.DataAtom != atom.Td && cell.DataAtom != atom.Th {
			continue
		}
		skipCovered()
		boundSpans(cell)
		content := cellSpans(cell, s)
		for range max(intAttribute(cell, "colspan", 1), 1) {
			covered[len(cells)] = intAttribute(cell, "rowspan", 1) - 1
			cells = append(cells, content)
			content = []markup.Span{{Text: office.MergedLeft, Look: markup.Label}}
		}
	}
	skipCovered()
	return cells
}

func cellSpans(cell *html.Node, s htmlStyle) (spans []markup.Span) {
	var inner htmlFlow
	inner.block(cell, s)
	for i, block := range inner.blocks {
		if i > 0 {
			spans = append(spans, markup.Span{Text: "\n"})
		}
		spans = append(spans, block.Spans...)
	}
	return spans
}
