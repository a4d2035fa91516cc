package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/office/xlsx"
	"github.com/werkbank/werkbank/harness/table/shape"
	"github.com/werkbank/werkbank/harness/text"
)

// place is "pages 1-15", or empty if the document has none.
func (t *joined) place() string {
	first, last := t.rows[0].page, t.lastPage()
	switch first {
	case 0:
		return ""
	case last:
		return t.unit + " " + span(first, last)
	}
	return t.unit + "s " + span(first, last)
}

// find hands the table to package shape, as a grid whose rows are counted from the table's first.
func (t *joined) find(options shape.Options, lacks []string) (*shape.Table, error) {
	g := &shape.Grid{Unit: "row", Format: fmt.Sprint("table ", t.number), Notes: slices.Concat(lacks, t.notes, t.rowNotes())}
	if place := t.place(); place != "" {
		g.Format += " (" + place + ")"
		g.Page = func(row int) string {
			return fmt.Sprint(t.unit, " ", t.rows[min(max(row, 1), len(t.rows))-1].page)
		}
	}
	rows := t.gridRows()
	if from, to := t.markedHeader(); options.HeaderRow == nil && to > from {
		rows = slices.DeleteFunc(rows, func(r shape.Row) bool { return r.Number > from && r.Number <= to })
		at, _ := slices.BinarySearchFunc(rows, to, func(r shape.Row, number int) int { return r.Number - number })
		rows, options.HeaderRow = slices.Insert(rows, at, shape.Row{Number: to, Cells: names(t.rows[from:to])}), &to
		if from > 0 {
			g.Notes = append(g.Notes, "Left out as a title: "+t.name(t.rows[0], 1)+".")
		}
	}
	g.Rows, g.Point = slices.Values(rows), t.english && !slices.ContainsFunc(t.rows, mayGroupByDots)
	return shape.Find(g, options)
}

// markedHeader returns the rows below any title that the document marks as the header: by repeating them on each page, or by a cell
// that reaches down beside a group's. It is empty if it is left to package shape to find the header.
func (t *joined) markedHeader() (from, to int) {
	limit := min(len(t.rows)-1, maxHeaderRows)
	if spans := t.rows[0].spans(); spans != nil && int(spans[0]) == len(spans) {
		from = 1
	}
	to = from
	if t.headerRows <= limit { // some authors mark all rows
		to = max(t.headerRows, from)
	}
	for next := max(to, from+1); next < limit && t.rows[next].divides(t.rows[next-1]); next++ {
		to = next + 1
	}
	return from, to
}

// divides reports whether a row names the columns of a group above it, while another cell reaches down into it.
func (r row) divides(upper row) bool {
	isParted := false
	for i, c := range upper.cells {
		isParted = isParted || c.left && r.cells[i].text != ""
	}
	return isParted && slices.ContainsFunc(r.cells, func(c cell) bool { return c.up })
}

// names gives each column the words of all the header's cells that stand over it.
func names(header []row) []xlsx.Value {
	values := make([]xlsx.Value, len(header[0].cells))
	for _, r := range header {
		group := ""
		for i, c := range r.cells {
			if !c.left {
				group = cell{text: c.text}.value().Text
			}
			values[i].Text = strings.TrimSpace(values[i].Text + " " + group)
		}
	}
	return values
}

// gridRows repeats a merged label down its rows, and counts a merged number once.
func (t *joined) gridRows() (rows []shape.Row) {
	above := make([]xlsx.Value, len(t.kinds))
	for i, r := range t.rows {
		if r.omits(deletedRow) {
			continue
		}
		empty := true
		for column, c := range r.cells {
			if _, isNumber := shape.ParseNumber(above[column].Text); !c.up || isNumber && !isYear(above[column].Text) {
				above[column] = c.value()
			}
			empty = empty && c.text == "" && c.struck == ""
		}
		if !empty {
			rows = append(rows, shape.Row{Number: i + 1, Cells: slices.Clone(above), Spans: r.spans()})
		}
	}
	return rows
}

func (r row) spans() (spans []int32) {
	start := 0
	for column, c := range r.cells {
		if !c.left {
			start = column
			continue
		}
		if spans == nil {
			spans = make([]int32, len(r.cells))
		}
		spans[start] = int32(column - start + 1)
	}
	return spans
}

func (r row) omits(what omission) bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return c.omits&what != 0 })
}

// isEnglish goes by the commonest words. In English, 1,234 is more than a thousand.
func isEnglish(parts []markup.Table) bool {
	english, others := 0, 0
	for _, part := range parts {
		for _, line := range slices.Concat(part.Before, part.After, rowLines(markup.Table{Rows: part.Rows[:min(len(part.Rows), 3)]})) {
			for word := range strings.FieldsSeq(line) { // in small letters, so that Los Angeles does not count
				switch word {
				case "The", "the", "and", "of", "for", "with", "by", "this", "are", "from":
					english++
				case "der", "die", "das", "und", "für", "von", "mit", "le", "la", "les", "et", "de", "el", "y", "di", "het", "och", "w":
					others++
				}
			}
		}
	}
	return english >= 3 && english > 4*others
}

// mayGroupByDots recognises 1.234, which firms on the continent write for a thousand even in English.
func mayGroupByDots(r row) bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool {
		n, ok := shape.ParseNumber(c.text)
		return ok && strings.Contains(c.text, ".") && n.By[0].Valid && n.By[1].Valid && n.By[0].Float != n.By[1].Float
	})
}

// rowNotes accounts for all that the table's rows on the page have, and its grid has not.
func (t *joined) rowNotes() (notes []string) {
	note := func(words string, named []string) {
		if len(named) > 0 {
			notes = append(notes, words+": "+strings.Join(text.Within(named, 600), "; ")+".")
		}
	}
	loose := func(rows []row) (named []string) {
		for _, r := range rows {
			named = append(named, t.name(r, 0))
		}
		return named
	}
	those := func(test func(row) bool) (named []string) {
		for i, r := range t.rows {
			if test(r) {
				named = append(named, t.name(r, i+1))
			}
		}
		return named
	}
	omitting := func(what omission) []string {
		return those(func(r row) bool { return r.omits(what) && (what == deletedRow || !r.omits(deletedRow)) })
	}
	note("Counted, but the cells may not be as on the page, so look at it", those(func(r row) bool { return r.doubt != "" }))
	if at := slices.IndexFunc(t.rows[:min(len(t.rows)-1, maxHeaderRows)], row.isCarryOver); at >= 0 {
		note("May be a sum from before the table, and no entry", []string{t.name(t.rows[at], at+1)})
	}
	note("Left out, as text that does not fit the columns", loose(t.strays))
	note("Left out as carried from page to page", loose(t.carried))
	note("Joined to the last row of the page before", loose(t.rests))
	note("Left out as deleted by a tracked change", omitting(deletedRow))
	note("Read with the tracked changes accepted", omitting(trackedChange))
	note("Read without hidden text", omitting(hiddenText))
	note("Read without footnote marks, whose notes may qualify a figure", omitting(noteMark))
	note("Read without comments", omitting(comment))
	note("Read without the table in a cell, which has a number of its own", omitting(innerTable))
	return notes
}

// name words a row for a note. Its number is 0 if it is not one of the table's.
func (t *joined) name(r row, number int) string {
	words := fmt.Sprintf("%q", text.Clip(r.marked, 100))
	if number > 0 {
		words += fmt.Sprint(" in row ", number)
	}
	if r.page > 0 {
		words += fmt.Sprint(" on ", t.unit, " ", r.page)
	}
	if r.doubt != "" {
		words += " (" + r.doubt + ")"
	}
	return words
}
