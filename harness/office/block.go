package office

import (
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/document/markup"
)

// Block is a paragraph or a table.
type Block struct {
	Text    string
	Heading int  // the level, from 1
	Item    bool // of a list: no empty line parts it from the next item
	Rows    [][]string
	// Tables, of a block with Rows, are that table and those in its cells, as the table tools take them.
	Tables []markup.Table
}

// Printer writes blocks.
type Printer struct {
	*markup.Writer
	inList bool
}

// Print writes blocks, with empty lines between them.
func (p *Printer) Print(blocks ...Block) {
	for _, b := range blocks {
		if b.Text == "" && len(b.Rows) == 0 {
			continue
		}
		if !b.Item || !p.inList {
			p.Blank()
		}
		p.inList = b.Item
		switch {
		case b.Heading > 0:
			p.heading(min(b.Heading, 6), strings.ReplaceAll(b.Text, "\n", " "))
		case b.Text != "":
			p.paragraph(b)
		default:
			p.hand(b.Tables)
			p.table(b.Rows)
		}
	}
}

func (p *Printer) hand(tables []markup.Table) {
	for _, table := range tables {
		if p.Table != nil {
			p.Table(table)
		}
	}
}

func (p *Printer) heading(level int, text string) {
	p.Structured(strings.Repeat("#", level)+" "+Plain(text), func() []markup.Block {
		return []markup.Block{{Heading: level, Spans: spans(text)}}
	})
}

func (p *Printer) paragraph(b Block) {
	p.Structured(Plain(b.Text), func() []markup.Block {
		if !b.Item {
			return []markup.Block{{Spans: spans(b.Text)}}
		}
		text := strings.TrimLeft(b.Text, " ")
		return []markup.Block{{Level: 1 + (len(b.Text)-len(text))/len(Indent(1)), Spans: spans(text)}}
	})
}

func (p *Printer) row(cells []string) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = Plain(cell)
	}
	p.Structured(markup.RowText(texts), func() []markup.Block {
		shown := make([][]markup.Span, len(cells))
		for i, cell := range cells {
			shown[i] = spans(cell)
		}
		return []markup.Block{{Cells: shown}}
	})
}

func (p *Printer) table(rows [][]string) {
	columns := 1
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	for i, row := range rows {
		// Only the first row has to be full. Padding the rest of a freak table would take quadratic space.
		if i == 0 || columns <= maxColumns {
			row = append(row, make([]string, columns-len(row))...)
		}
		p.row(row)
		if i == 0 {
			p.Rule(columns)
		}
	}
}

// Flatten makes one text of blocks, for a table's cell or a note.
func Flatten(blocks []Block) string {
	var lines []string
	for _, b := range blocks {
		if b.Text != "" {
			lines = append(lines, b.Text)
		}
		if len(b.Rows) > 0 {
			rows := make([]string, len(b.Rows))
			for i, row := range b.Rows {
				rows[i] = strings.ReplaceAll(strings.Join(row, " ¦ "), "\n", " ")
			}
			lines = append(lines, OpenMark("Table")+strings.Join(rows, "\n")+MarkEnd)
		}
	}
	return strings.Join(lines, "\n")
}

// maxColumns is well above the 63 columns of Word and the 75 of PowerPoint.
const maxColumns = 256

// Span limits the number of columns that one cell claims.
func Span(columns int) int { return min(max(columns, 0), maxColumns) }

// MergedLeft fills a cell that is merged with the one to its left.
const MergedLeft = "←"

// MergedUp fills a cell that is merged with the one above it. A short value is repeated, so that a row found
// by grep makes sense alone; the arrow keeps it from being counted twice.
func MergedUp(rows [][]string, column int) string {
	if len(rows) == 0 || column >= len(rows[len(rows)-1]) {
		return ""
	}
	above := rows[len(rows)-1][column]
	switch {
	case above == "" || above == MergedLeft || strings.HasPrefix(above, "↑"):
		return above
	case utf8.RuneCountInString(Plain(above)) > 80 || strings.Contains(above, "\n"):
		return "↑"
	}
	return "↑ " + above
}

// OneLine collapses white space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Link is the line that gives a link's address. It goes below the paragraph, which so stays quotable. It is
// empty if the words already say the address.
func Link(words, address string) Block {
	words = OneLine(Plain(words))
	bare := strings.TrimSuffix(address, "/")
	for _, scheme := range [...]string{"mailto:", "https://", "http://"} {
		bare = strings.TrimPrefix(bare, scheme)
	}
	if strings.Contains(words, bare) {
		return Block{}
	}
	return Block{Text: Mark(strings.TrimSuffix(`Link "`+words+`"`, ` ""`), address), Item: true}
}

// Indent is the white space before a list's item at a level, from 0.
func Indent(level int) string { return strings.Repeat("  ", min(max(level, 0), 12)) }
