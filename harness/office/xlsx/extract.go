package xlsx

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/office"
)

// Extract writes each sheet as a section: a table headed by the columns' letters, whose rows begin with their numbers.
func Extract(r io.ReaderAt, size int64, w *markup.Writer) error {
	book, err := Open(r, size, w.MaxUnpacked)
	if err != nil {
		return err
	}
	p := printer{Writer: w, room: cmp.Or(w.MaxUnpacked, defaultMaxUnpacked)}
	var empty []string
	for i, sheet := range book.Sheets {
		w.Progress(fmt.Sprintf("Sheet %d of %d", i+1, len(book.Sheets)))
		w.Section("sheet " + sheet.Name)
		if sheet.Hidden {
			w.Line("[This sheet is hidden.]")
		}
		filtered, err := book.Filtered(sheet)
		if err != nil {
			return err
		}
		if filtered {
			w.Line("[This sheet was saved with a filter. The rows that it hides are here too, and marked.]")
		}
		p.columns = nil
		if err := book.Rows(sheet, p.add); err != nil {
			return err
		}
		if err := p.flush(); err != nil {
			return err
		}
		if p.columns == nil {
			w.Line("[This sheet has no values.]")
			empty = append(empty, sheet.Name)
		}
		if err := printComments(sheet.part.Related("comments"), w); err != nil {
			return damaged(err)
		}
	}
	if len(empty) == len(book.Sheets) {
		return fault.New(fault.Invalid, "This workbook has no values in any sheet. "+
			"If it holds only pictures or charts, save it as a PDF and upload that.")
	}
	if p.unsaved > 0 {
		w.Note(fmt.Sprintf("Formulas without a saved value: %d. To have them calculated, "+
			"open the workbook in a spreadsheet program and save it.", p.unsaved))
	}
	if p.stale > 0 {
		w.Note(fmt.Sprintf("Formulas whose saved value may be out of date: %d. To have them calculated, "+
			"open the workbook in a spreadsheet program and save it.", p.stale))
	}
	if len(book.file.Parts("xl/drawings/drawing")) > 0 {
		w.Note("The workbook's charts, pictures and text boxes are not in this text.")
	}
	return nil
}

// printer writes rows in batches, so that it knows which columns are in use without holding the sheet.
type printer struct {
	*markup.Writer
	room           int64 // a shared string is stored once but may be shown a million times
	columns        []int32
	batch          []Row
	unsaved, stale int
}

func (p *printer) add(row Row) error {
	p.batch = append(p.batch, row)
	if len(p.batch) < 1000 {
		return nil
	}
	return p.flush()
}

func (p *printer) flush() error {
	known := len(p.columns)
	for _, row := range p.batch {
		for _, cell := range row.Cells {
			if at, found := slices.BinarySearch(p.columns, cell.Column); !found {
				p.columns = slices.Insert(p.columns, at, cell.Column)
			}
		}
	}
	line := make([]string, 1+len(p.columns))
	if len(p.columns) > known {
		line[0] = "row"
		for i, column := range p.columns {
			line[1+i] = Letters(column)
		}
		p.Blank()
		p.Row(line)
		p.Rule(len(line))
	}
	for _, row := range p.batch {
		clear(line)
		line[0] = strconv.Itoa(row.Number)
		if row.Hidden {
			line[0] += " (hidden)"
		}
		p.room -= int64(3 * len(line))
		for _, cell := range row.Cells {
			if cell.Kind == Formula {
				p.unsaved++
			} else if cell.Stale {
				p.stale++
			}
			at, _ := slices.BinarySearch(p.columns, cell.Column)
			line[1+at] = cell.Described()
			p.room -= int64(len(line[1+at]))
		}
		if p.room < 0 {
			return tooLarge(p.MaxUnpacked)
		}
		p.Row(line)
	}
	p.batch = p.batch[:0]
	return nil
}

func printComments(comments *office.Part, w *markup.Writer) error {
	if comments == nil {
		return nil
	}
	w.Blank()
	return comments.Walk(func(in *xml.Decoder, element xml.StartElement) error {
		if element.Name.Local != "comment" {
			return nil
		}
		text, err := content(in, true)
		w.Line("Comment on " + office.Attribute(element, "ref") + ": " + office.OneLine(text))
		return err
	})
}
