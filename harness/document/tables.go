package document

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/office"
)

// extractWithTables also keeps the document's tables, so that no query has to parse it again.
func (in *input) extractWithTables(f format, w *markup.Writer) error {
	var k tableKeeper
	w.Table = k.take
	w.Show = func(block markup.Block) {
		if strings.HasPrefix(block.Section, "sheet ") { // the table tools read a workbook itself
			k = tableKeeper{}
			w.Show = nil
			return
		}
		k.see(block)
	}
	if err := f.extract(in, w); err != nil {
		return err
	}
	k.endPage()
	if !slices.ContainsFunc(k.Parts, func(part markup.Table) bool { return len(part.Rows) > 0 }) {
		return nil
	}
	encoded, err := json.Marshal(k.Tables)
	if err != nil {
		return err
	}
	return in.keep(event.Tables, bytes.NewReader(encoded))
}

// tableKeeper gathers tables, each with its page and the lines around it.
type tableKeeper struct {
	markup.Tables
	page    int
	heading string
	lines   []string // since the last table or the top of the page
	// awaited is the last table that was not nested, counted from 1, until the lines after it are known.
	awaited int
	// handed says that the extractor hands its tables over. Those of HTML are taken from its blocks.
	handed bool
}

func (k *tableKeeper) take(table markup.Table) {
	k.handed = true
	if table.Page == 0 {
		k.add(table)
		return
	}
	// It is a PDF's, which knows what stands around it.
	table.Before, table.After = edges(table.Before), edges(table.After)
	k.Parts = append(k.Parts, table)
}

func (k *tableKeeper) add(table markup.Table) {
	table.Page, table.Heading = k.page, k.heading
	if !table.Nested {
		table.Before = k.endLines()
		k.awaited = len(k.Parts) + 1
	}
	k.Parts = append(k.Parts, table)
}

func (k *tableKeeper) see(block markup.Block) {
	switch {
	case block.Section != "":
		k.endPage()
		unit, number, _ := strings.Cut(block.Section, " ")
		k.Unit, k.heading = unit, ""
		k.page, _ = strconv.Atoi(number)
	case len(block.Cells) == 0:
		line := textOf(block.Spans)
		if block.Heading > 0 {
			k.heading = line
		}
		if line != "" {
			k.lines = append(k.lines, line)
		}
	case !k.handed:
		k.addRow(block)
	}
}

func (k *tableKeeper) addRow(block markup.Block) {
	if !block.Joined || k.awaited == 0 || len(k.lines) > 0 {
		k.add(markup.Table{})
	}
	table := &k.Parts[len(k.Parts)-1]
	row := make([]string, len(block.Cells))
	for i, spans := range block.Cells {
		if len(spans) == 1 && spans[0].Look == markup.Label && (spans[0].Text == "↑" || spans[0].Text == office.MergedLeft) {
			table.Merged = append(table.Merged, markup.Merge{Row: len(table.Rows), Column: i, Up: spans[0].Text == "↑"})
		} else {
			row[i] = markedText(spans)
		}
	}
	table.Rows = append(table.Rows, row)
}

func textOf(spans []markup.Span) string {
	var text strings.Builder
	for _, span := range spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

// markedText spells out the looks that change what a figure means, as the text of a Word document does.
func markedText(spans []markup.Span) string {
	var text strings.Builder
	for _, span := range spans {
		switch {
		case span.Look&markup.Deleted != 0 && strings.TrimSpace(span.Text) != "":
			text.WriteString(office.Plain(office.Mark("struck out", span.Text)))
		case span.Look&markup.Raised != 0:
			text.WriteString(office.RaisedAfter(text.String(), span.Text))
		default:
			text.WriteString(span.Text)
		}
	}
	return text.String()
}

// endLines returns the lines since the last table, which are those after it too.
func (k *tableKeeper) endLines() []string {
	lines := edges(k.lines)
	if k.awaited > 0 {
		k.Parts[k.awaited-1].After = lines
	}
	k.lines, k.awaited = nil, 0
	return lines
}

func (k *tableKeeper) endPage() {
	lines := k.endLines()
	if k.page > 0 && (len(k.Parts) == 0 || k.Parts[len(k.Parts)-1].Page != k.page) {
		k.Parts = append(k.Parts, markup.Table{Page: k.page, Before: lines})
	}
}

// edges shortens a long stretch of text to its ends, which show running heads, captions and rows that have strayed.
func edges(lines []string) []string {
	const kept = 12
	if len(lines) <= 2*kept {
		return lines
	}
	return slices.Concat(lines[:kept], []string{"…"}, lines[len(lines)-kept:])
}
