package deliver

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/harness/child"
)

// maxLinks is for a sheet. excelize compares each new link with all before it.
const maxLinks = 5000

// pageWidth is how many characters stay legible across a printed page.
const pageWidth = 240

func init() {
	writeBook.Register(func(request bookRequest, streams *child.Streams) (struct{}, error) {
		book := excelize.NewFile(excelize.Options{TmpDir: request.Scratch})
		defer book.Close()
		s := &styles{book: book, ids: map[look]int{}}
		for i, sheet := range request.Sheets {
			var err error
			if i == 0 {
				err = book.SetSheetName(book.GetSheetName(0), sheet.Name)
			} else {
				_, err = book.NewSheet(sheet.Name)
			}
			if err != nil {
				return struct{}{}, err
			}
		}
		for i, sheet := range request.Sheets {
			if err := sheet.write(s, json.NewDecoder(streams.Input(i))); err != nil {
				return struct{}{}, err
			}
		}
		return struct{}{}, book.Write(streams.Out)
	})
}

func (b bookSheet) write(s *styles, rows *json.Decoder) error {
	if err := b.setUpPrinting(s.book); err != nil {
		return err
	}
	panes := excelize.Panes{Freeze: true, XSplit: 1, YSplit: 1, TopLeftCell: "B2", ActivePane: "bottomRight"}
	sheet, err := beginSheet(s, b.Name, b.Columns, panes)
	if err != nil {
		return err
	}
	last, links := 1, 0
	for ; rows.More(); last++ {
		var row []Cell
		if err := rows.Decode(&row); err != nil {
			return err
		}
		cells, lines := make([]any, len(row)), 1
		for i, cell := range row {
			if cell.Link != "" && links < maxLinks {
				links, cell.Tone = links+1, linked
				s.err = errors.Join(s.err, s.book.SetCellHyperLink(b.Name, addressOf(i+1, last+1), cell.Link, "External"))
			}
			marked := s.marked(b.Columns[i], cell)
			if words, wraps := marked.Value.(string); wraps {
				lines = max(lines, linesOf(words, b.Columns[i].Width))
			}
			cells[i] = marked
		}
		height := min(15*float64(lines)+1, excelize.MaxRowHeight)
		if err := sheet.SetRow("A"+strconv.Itoa(last+1), cells, excelize.RowOpts{Height: height}); err != nil {
			return err
		}
	}
	if _, err := rows.Token(); !errors.Is(err, io.EOF) {
		return fmt.Errorf("the rows of %s were cut off: %w", b.Name, err)
	}
	if b.Filter {
		s.err = errors.Join(s.err, s.book.AutoFilter(b.Name, "A1:"+addressOf(len(b.Columns), last), nil))
	}
	return errors.Join(s.err, sheet.Flush())
}

// linesOf is generous. Rows get their heights from it, since LibreOffice leaves some too low that it is to fit itself.
func linesOf(words string, width int) (lines int) {
	room := max(width*9/10-1, 1)
	for line := range strings.Lines(words) {
		taken := 0
		for word := range strings.FieldsSeq(line) {
			n := Width(word)
			if taken > 0 && taken+n > room {
				lines, taken = lines+1, 0
			}
			lines, taken = lines+(taken+n-1)/room, (taken+n-1)%room+2
		}
		lines++
	}
	return lines
}

func addressOf(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column, row) // an empty name fails where it is used
	return name
}

// setUpPrinting repeats the header and the first column on each page.
func (b bookSheet) setUpPrinting(book *excelize.File) error {
	const a4 = 9
	width := 0
	for _, c := range b.Columns {
		width += c.Width
	}
	quoted := "'" + strings.ReplaceAll(b.Name, "'", "''") + "'"
	titles := quoted + "!$A:$A," + quoted + "!$1:$1"
	return errors.Join(
		book.SetSheetProps(b.Name, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		book.SetPageLayout(b.Name, &excelize.PageLayoutOptions{
			Size: new(a4), Orientation: new("landscape"), FitToWidth: new(width/pageWidth + 1), FitToHeight: new(0),
		}),
		book.SetDefinedName(&excelize.DefinedName{Name: "_xlnm.Print_Titles", Scope: b.Name, RefersTo: titles}),
	)
}

func (s *styles) marked(c column, cell Cell) excelize.Cell {
	l, value, mark := look{tone: cell.Tone, ruled: true}, cell.Value, ""
	if cell.Mark != "" {
		mark = "(" + cell.Mark + ") " // some readers take square brackets for a colour, even within quotation marks
	}
	words := Text(value)
	date, isDate := sheetDate(words)
	_, isNumber := value.(float64)
	_, isText := value.(string)
	_, isTruth := value.(bool)
	switch {
	case isNumber && mark != "":
		l.format = fmt.Sprintf(`"%s"%s;"%[1]s"\-%[2]s`, mark, c.NumberFormat)
	case isNumber:
		l.format = c.NumberFormat
	case isDate && cell.IsDate:
		value, l.format = date, "yyyy-mm-dd"
		if len(words) > len(time.DateOnly) {
			l.format += " hh:mm:ss"
		}
		if mark != "" {
			l.format = `"` + mark + `"` + l.format
		}
	case isTruth && mark == "":
		l.format = `"TRUE";"TRUE";"FALSE"` // without which LibreOffice shows 1 and 0
	case isText || mark != "":
		if words = mark + words; value == nil {
			words = strings.TrimSpace(mark)
		}
		if value, l.wrap = words, true; startsFormula(words) || isDecimal(words) {
			l.format = textFormat // so that it stays text when somebody edits the cell
		}
	}
	return excelize.Cell{Value: value, StyleID: s.id(l)}
}

// apply gives a style the tone.
func (t Tone) apply(style *excelize.Style) {
	font := &excelize.Font{Family: "Calibri", Size: 11}
	switch t {
	case Warning:
		font.Bold, style.Border = true, nil
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"FFD9A0"}}
		for _, side := range []string{"left", "top", "right", "bottom"} {
			style.Border = append(style.Border, excelize.Border{Type: side, Style: 1, Color: "000000"})
		}
	case Absent:
		font.Italic, font.Color = true, "555555"
	case linked:
		font.Underline, font.Color = "single", "0B57D0"
	default:
		return
	}
	style.Font = font
}
