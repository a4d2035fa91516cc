package xlsx

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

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
	if err := printOutline(book, w); err != nil {
		return err
	}
	var empty []string
	for i, sheet := range book.Sheets {
		w.Progress(fmt.Sprintf("Sheet %d of %d", i+1, len(book.Sheets)))
		w.Section("sheet " + sheet.Name)
		if sheet.Hidden {
			w.Line("[This sheet is hidden.]")
		}
		if err := p.sheet(book, sheet); err != nil {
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

// longWorkbook is about the number of cells that fill the first page of a reading.
const longWorkbook = 500

// printOutline lists the sheets of a long workbook, so that a reader who gets only its start knows of them all.
func printOutline(book *Book, w *markup.Writer) error {
	if len(book.Sheets) < 2 {
		return nil
	}
	lines := []string{fmt.Sprintf("[This workbook has %d sheets:]", len(book.Sheets))}
	cells := 0
	for _, sheet := range book.Sheets {
		var l layout
		if sheet.part != nil {
			var err error
			l, err = book.layout(sheet.part)
			if err != nil {
				return damaged(err)
			}
		}
		cells += l.cells + 4*l.Unsaved // those take more room
		line := "[Sheet " + office.OneLine(sheet.Name)
		if sheet.Hidden {
			line += " (hidden)"
		}
		line += fmt.Sprintf(". Rows: %d. Cells: %d.", l.rows, l.cells)
		if l.Unsaved > 0 {
			line += fmt.Sprintf(" Formulas without a saved value: %d.", l.Unsaved)
		}
		lines = append(lines, line+"]")
	}
	if cells > longWorkbook {
		w.Remark(strings.Join(lines, "\n"))
	}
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
		words := strikeOut(Value{Text: text.text}, text.runs, false).Shown()
		w.Line("Comment on " + office.Attribute(element, "ref") + ": " + office.OneLine(words))
		return err
	})
}
