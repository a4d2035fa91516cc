package table

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/table/shape"
	"github.com/werkbank/werkbank/harness/text"
)

// Document chooses one of the tables of a PDF, a Word document or the like.
type Document struct {
	Table int // from 1; 0 if there is to be only one
}

// Lacks returns a document's notes, for those of a Source.
func Lacks(reading *event.FileRead) []string {
	var pictures []int
	for _, section := range reading.Sections {
		if section.Recognised || section.Transcribed {
			pictures = append(pictures, section.Page())
		}
	}
	notes := slices.Clone(reading.Notes)
	if pictures = slices.Compact(pictures); len(pictures) > 0 {
		notes = append(notes, fmt.Sprintf("Rows on scanned pages (%s) are in no table; read_file has the text that was read from them.",
			numbers(pictures)))
	}
	return notes
}

// numbers writes ascending numbers as "1-3, 7".
func numbers(all []int) string {
	var runs []string
	for i := 0; i < len(all); i++ {
		first := all[i]
		for i+1 < len(all) && all[i+1] == all[i]+1 {
			i++
		}
		runs = append(runs, span(first, all[i]))
	}
	return strings.Join(text.Within(runs, 200), ", ")
}

func span(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return fmt.Sprintf("%d-%d", first, last)
}

// read's error is a listing if the document has several tables and none was chosen.
func (d *Document) read(in io.Reader, options shape.Options, lacks []string) (*shape.Table, error) {
	var stored markup.Tables
	if err := json.NewDecoder(in).Decode(&stored); err != nil {
		return nil, fmt.Errorf("reading the stored tables: %w", err)
	}
	tables := join(stored)
	switch {
	case len(tables) == 0:
		return nil, fault.New(fault.Invalid, "%s", strings.TrimSpace("No table was found in it. Use read_file. "+strings.Join(lacks, " ")))
	case d.Table > len(tables), d.Table == 0 && len(tables) > 1:
		return nil, d.list(tables, lacks)
	}
	return tables[max(d.Table, 1)-1].find(options, lacks)
}

// listing describes a document's tables.
type listing struct {
	notes   []string
	entries []entry
}

type entry struct {
	place, heading, columns string
	rows                    int
}

func (d *Document) list(tables []*joined, lacks []string) listing {
	l := listing{notes: []string{fmt.Sprintf("The file has %d tables. Choose one with the table argument.", len(tables))}}
	if d.Table > 0 {
		l.notes[0] = fmt.Sprintf("There is no table %d. The last is table %d.", d.Table, len(tables))
	}
	l.notes = append(l.notes, lacks...)
	for _, t := range tables {
		e := entry{place: t.place(), heading: text.Clip(t.heading, 80)}
		if found, err := t.find(shape.Options{}, nil); err == nil { // else it is listed without columns, and reading it tells why
			names := make([]string, len(found.Columns))
			for i, column := range found.Columns {
				names[i] = text.Clip(column.Name, 40)
			}
			e.columns, e.rows = strings.Join(text.Within(names, 150), ", "), found.Count
		}
		l.entries = append(l.entries, e)
	}
	return l
}

// Error is the listing for a query or for code, which must not take it for the rows that were asked for.
func (l listing) Error() string {
	var lines []string
	for i, e := range l.entries {
		line := fmt.Sprintf("table %d", i+1)
		if e.place != "" {
			line += ", " + e.place
		}
		if e.heading != "" {
			line += ", " + strconv.Quote(e.heading)
		}
		lines = append(lines, fmt.Sprintf("%s: %d rows of %s", line, e.rows, cmp.Or(e.columns, "nothing")))
	}
	const how = `In a query's tables, {"file_path": …, "table": 1} can stand for the path.`
	return strings.Join(slices.Concat(l.notes, []string{how}, text.Within(lines, 4000)), "\n")
}

func (l listing) rows(result *encoder) (Rows, error) {
	for i, e := range l.entries {
		if err := result.row([]any{int64(i + 1), e.place, e.heading, e.columns, int64(e.rows)}); err != nil {
			return Rows{}, err
		}
	}
	return Rows{Listing: true, Columns: []string{"table", "where", "heading", "columns", "rows"}, Notes: l.notes, Total: result.rows}, nil
}
