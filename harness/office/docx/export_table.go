package docx

import (
	"fmt"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/werkbank/werkbank/harness/fault"
)

const maxColumns = 63 // Word does not open a document with a wider table

func (e *exporter) table(table *gfm.Table, indent int) error {
	if n := len(table.Alignments); n > maxColumns {
		return fault.New(fault.Invalid, "A table has %d columns, and Word's limit is %d. "+
			"Split the table, or put it into a workbook.", n, maxColumns)
	}
	widths := e.columnWidths(table, textWidth-indent)
	fmt.Fprintf(&e.body, `<w:tbl><w:tblPr><w:tblStyle w:val="Table"/><w:tblW w:w="%d" w:type="dxa"/>`+
		`<w:tblInd w:w="%d" w:type="dxa"/><w:tblLook w:val="0620" w:firstRow="1"/></w:tblPr><w:tblGrid>`, textWidth-indent, indent)
	for _, width := range widths {
		fmt.Fprintf(&e.body, `<w:gridCol w:w="%d"/>`, width)
	}
	e.body.WriteString("</w:tblGrid>")
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		e.body.WriteString("<w:tr>")
		style := "TableText"
		if row.Kind() == gfm.KindTableHeader {
			style = "TableHeading"
			e.body.WriteString("<w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>")
		}
		for i, cell := 0, row.FirstChild(); cell != nil && i < len(widths); i, cell = i+1, cell.NextSibling() {
			fmt.Fprintf(&e.body, `<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/></w:tcPr>`, widths[i])
			fmt.Fprintf(&e.body, `<w:p><w:pPr><w:pStyle w:val="%s"/>`, style)
			if align := table.Alignments[i]; align != gfm.AlignNone {
				fmt.Fprintf(&e.body, `<w:jc w:val="%s"/>`, align)
			}
			e.body.WriteString("</w:pPr>")
			e.inlines(cell, runFormat{})
			e.body.WriteString("</w:p></w:tc>")
		}
		e.body.WriteString("</w:tr>")
	}
	// Word joins two tables that touch, and wants a paragraph after the last.
	e.body.WriteString(`</w:tbl><w:p><w:pPr><w:pStyle w:val="TableText"/></w:pPr></w:p>`)
	return nil
}

// columnWidths shares total out by each column's longest cell, within bounds that keep prose from crushing figures.
func (e *exporter) columnWidths(table ast.Node, total int) []int {
	widths := make([]int, table.FirstChild().ChildCount())
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		for i, cell := 0, row.FirstChild(); cell != nil && i < len(widths); i, cell = i+1, cell.NextSibling() {
			widths[i] = max(widths[i], 4+min(utf8.RuneCountInString(e.lines(cell)), 36))
		}
	}
	sum := 0
	for _, width := range widths {
		sum += width
	}
	for i := range widths {
		widths[i] = widths[i] * total / sum
	}
	return widths
}
