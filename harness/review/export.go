package review

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/deliver"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Export is a review that is to be handed on.
type Export struct {
	Table *Table
	// Files are those that its receiver may read.
	Files    workspace.Workspace
	Children *child.Pool
	Time     time.Time
}

// Workbook writes the table, the evidence for each cell, the questions and a legend. After an error, out may hold a part.
func (e Export) Workbook(ctx context.Context, out io.Writer) error { return e.workbook(ctx, nil, out) }

// A whereabouts says where a cell's citation can be seen in the evidence: an entry's name, if it has one, and a remark.
type whereabouts func(cell cellRef, source event.Source) (entry, remark string)

func (e Export) workbook(ctx context.Context, packed whereabouts, out io.Writer) error {
	sheets := []deliver.Sheet{e.tableSheet(), e.evidenceSheet(ctx, packed), e.questionSheet(), e.legendSheet()}
	return deliver.Book(ctx, e.Children, sheets, out)
}

func plain(values ...any) []deliver.Cell {
	cells := make([]deliver.Cell, len(values))
	for i, value := range values {
		if value != "" {
			cells[i].Value = value
		}
	}
	return cells
}

func moment(t time.Time) deliver.Cell {
	return deliver.Cell{Value: t.UTC().Format(time.DateTime), IsDate: true}
}

func (e Export) documentHeading() deliver.Heading {
	width := 12
	for _, row := range e.Table.Rows {
		width = max(width, deliver.Width(strings.Join(row.Paths, "\n"))+2)
	}
	return deliver.Heading{Name: DocumentColumn, Width: min(width, 40)}
}

// tableSheet has each value's status beside it, to filter by, and for whoever pastes values without their formats.
func (e Export) tableSheet() deliver.Sheet {
	t := e.Table
	sheet := deliver.Sheet{Name: "Review", Filter: true, Columns: []deliver.Heading{e.documentHeading()}}
	for _, column := range t.Columns {
		values := deliver.Heading{Name: column.Name, Width: 3, Values: []any{}}
		for _, row := range t.Rows {
			cell := row.Cells[column.Name].inSheet(column)
			values.Values = append(values.Values, cell.Value)
			if _, wraps := cell.Value.(string); cell.Mark != "" && (!wraps || cell.IsDate) {
				values.Width = max(values.Width, len(cell.Mark)+5)
			}
		}
		sheet.Columns = append(sheet.Columns, values, deliver.Heading{Name: column.Name + " (status)", Width: 22})
	}
	sheet.Rows = func(yield func([]deliver.Cell) bool) {
		for _, row := range t.Rows {
			cells := plain(strings.Join(row.Paths, "\n"))
			for _, column := range t.Columns {
				c := row.Cells[column.Name]
				cells = append(cells, c.inSheet(column), deliver.Cell{Value: strings.Join(c.status(), ", ")})
			}
			if !yield(cells) {
				return
			}
		}
	}
	return sheet
}

var evidenceHeadings = []deliver.Heading{
	{Name: "column", Width: 18}, {Name: "value", Width: 24}, {Name: "status", Width: 18}, {Name: "file", Width: 28},
	{Name: "page or clause", Width: 20}, {Name: "quotation", Width: 50}, {Name: "verdict", Width: 24}, {Name: "reason", Width: 36},
	{Name: "proposed value", Width: 18}, {Name: "checked by", Width: 14}, {Name: "checked at (UTC)", Width: 20}, {Name: "note", Width: 30},
	{Name: "check is older than file or question", Width: 16}, {Name: "check was imported", Width: 12},
	{Name: "SHA-256 of the file", Width: 36},
}

func (e Export) evidenceSheet(ctx context.Context, packed whereabouts) deliver.Sheet {
	sheet := deliver.Sheet{Name: "Evidence", Filter: true, Columns: slices.Concat([]deliver.Heading{e.documentHeading()}, evidenceHeadings)}
	const afterFile = 5
	if packed != nil {
		sheet.Columns = slices.Insert(sheet.Columns, afterFile, deliver.Heading{Name: "in this package", Width: 34})
	}
	sheet.Rows = func(yield func([]deliver.Cell) bool) {
		for n, row := range e.Table.Rows {
			places := &placeNames{files: e.Files}
			for i, column := range e.Table.Columns {
				c := row.Cells[column.Name]
				cells := slices.Concat(plain(strings.Join(row.Paths, "\n"), column.Name), c.evidence(ctx, column, places))
				if packed != nil {
					cells = slices.Insert(cells, afterFile, packed.cell(cellRef{n, i}, c))
				}
				if !yield(cells) {
					return
				}
			}
		}
	}
	return sheet
}

// source is the version that a cell cites, or else the only one that it was made from.
func (c Cell) source() event.Source {
	if len(c.Citations) > 0 {
		return event.Source{Path: c.Citations[0].Path, Hash: c.Citations[0].Hash}
	} else if len(c.Files) == 1 {
		return event.Source{Path: c.Files[0].Path, Hash: c.Files[0].Hash}
	}
	return event.Source{}
}

func (packed whereabouts) cell(ref cellRef, c Cell) deliver.Cell {
	entry, remark := packed(ref, c.source())
	return deliver.Cell{Value: strings.TrimSpace(entry + "\n" + remark), Link: (&url.URL{Path: entry}).EscapedPath()}
}

// evidence has the cells from "value" on. Its values are text, since one column holds those of all types.
func (c Cell) evidence(ctx context.Context, column event.Column, places *placeNames) []deliver.Cell {
	value, proposed := c.inSheet(column), c.Value
	if value.IsDate = false; value.Value != nil {
		value.Value = deliver.Text(value.Value)
	}
	if c.isCorrected() {
		proposed = c.Proposed
	}
	offered := deliver.Cell{Mark: stateWords[c.State], Tone: deliver.Absent}
	if !IsNull(proposed) {
		offered = Cell{State: c.State, Value: proposed, Doubtful: c.Doubtful, Citations: c.Citations}.inSheet(event.Column{})
		offered.Value = deliver.Text(offered.Value)
	}
	source := plain(c.source().Path, "", "", "")
	if len(c.Citations) > 0 {
		cited := c.Citations[0]
		found := verdict(cited)
		if c.Replaced != "" {
			found = fmt.Sprintf("%s. %s has changed since.", strings.TrimSuffix(found, "."), path.Base(c.Replaced))
		}
		source = plain(cited.Path, places.of(ctx, cited), cited.Quote, found)
		if !cited.Verified {
			source[2].Mark, source[3].Tone = saysUnverified, deliver.Warning
		}
	}
	check := plain("", "", "", "", "")
	if c.Check != nil {
		check = plain(c.Check.Actor, "", c.Check.Note, c.Check.Outdated, c.Check.Imported)
		check[1] = moment(c.Check.Time)
	}
	status := deliver.Cell{Value: strings.Join(c.status(), ", ")}
	return slices.Concat([]deliver.Cell{value, status}, source, plain(c.Reason), []deliver.Cell{offered}, check, plain(c.source().Hash))
}

func (e Export) questionSheet() deliver.Sheet {
	var rows [][]deliver.Cell
	for _, column := range e.Table.Columns {
		rows = append(rows, plain(column.Name, column.Question, cmp.Or(column.Type, Text), strings.Join(column.Options, "\n")))
	}
	return deliver.Sheet{Name: "Questions", Rows: slices.Values(rows), Columns: []deliver.Heading{
		{Name: "column", Width: 24}, {Name: "question", Width: 80}, {Name: "type", Width: 10}, {Name: "options", Width: 30},
	}}
}

func (e Export) legendSheet() deliver.Sheet {
	counts := map[string]int{}
	for _, row := range e.Table.Rows {
		for _, c := range row.Cells {
			for _, word := range c.status() {
				counts[word]++
			}
		}
	}
	var rows [][]deliver.Cell
	for _, entry := range legend {
		rows = append(rows, []deliver.Cell{{Value: entry.word, Tone: entry.tone}, {Value: entry.meaning}, {Value: counts[entry.word]}})
	}
	rows = append(rows, nil,
		plain("Marks", "A mark in brackets stands before a value that cannot be relied on as it is. A marked number still counts "+
			"in a sum, and loses its mark if it is pasted without its format: take the status column along."),
		plain("Review", fmt.Sprintf("%s, as of %s UTC", e.Table.Name, e.Time.UTC().Format(time.DateTime))))
	return deliver.Sheet{Name: "Legend", Rows: slices.Values(rows), Columns: []deliver.Heading{
		{Name: "status", Width: 20}, {Name: "meaning", Width: 95}, {Name: "cells", Width: 9},
	}}
}
