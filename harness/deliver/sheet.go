package deliver

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const textFormat = "@"

// look is a style of cell.
type look struct {
	format              string
	header, wrap, right bool
	ruled               bool // a fine line is below it
	tone                Tone
}

// styles adds each look to a workbook once, and keeps the first error.
type styles struct {
	book *excelize.File
	ids  map[look]int
	err  error
}

func (s *styles) id(l look) int {
	if id, known := s.ids[l]; known {
		return id
	}
	style := &excelize.Style{Alignment: &excelize.Alignment{Vertical: "top", WrapText: l.wrap}}
	if builtIn, ok := map[string]int{"": 0, "General": 0, "0": 1, "#,##0.00": 4, textFormat: 49}[l.format]; ok {
		style.NumFmt = builtIn
	} else {
		style.CustomNumFmt = new(l.format)
	}
	if l.right {
		style.Alignment.Horizontal = "right"
	}
	if l.header {
		style.Font = &excelize.Font{Bold: true, Family: "Calibri", Size: 11}
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"E9EDF2"}}
		style.Border = []excelize.Border{{Type: "bottom", Style: 1, Color: "8A94A3"}}
	}
	if l.ruled && l.wrap {
		style.Alignment.Horizontal, style.Alignment.Indent = "left", 1 // clear of a figure before it
	}
	if l.ruled {
		style.Border = []excelize.Border{{Type: "bottom", Style: 1, Color: "D0D5DD"}}
	}
	l.tone.apply(style)
	id, err := s.book.NewStyle(style)
	s.ids[l], s.err = id, errors.Join(s.err, err)
	return id
}

// beginSheet writes the header.
func beginSheet(s *styles, name string, columns []column, panes excelize.Panes) (*excelize.StreamWriter, error) {
	sheet, err := s.book.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	cells := make([]any, len(columns))
	for i, c := range columns {
		if err := sheet.SetColWidth(i+1, i+1, float64(c.Width)); err != nil {
			return nil, err
		}
		cells[i] = excelize.Cell{Value: c.Name, StyleID: s.id(look{format: textFormat, header: true, wrap: true, right: c.Right})}
	}
	if err := sheet.SetPanes(&panes); err != nil {
		return nil, err
	}
	return sheet, sheet.SetRow("A1", cells)
}

func writeSheet(book *excelize.File, request sheetRequest, rows *json.Decoder) error {
	s := &styles{book: book, ids: map[look]int{}}
	panes := excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	sheet, err := beginSheet(s, request.Sheet, request.Columns, panes)
	if err != nil {
		return err
	}
	cells := make([]any, len(request.Columns))
	var row []any
	for n := 2; ; n++ {
		if err := rows.Decode(&row); errors.Is(err, io.EOF) {
			return errors.Join(s.err, sheet.Flush())
		} else if err != nil {
			return err
		}
		for i, value := range row {
			cells[i] = s.cell(request.Columns[i], value)
		}
		if err := sheet.SetRow("A"+strconv.Itoa(n), cells); err != nil {
			return err
		}
	}
}

func (s *styles) cell(c column, value any) any {
	var l look
	switch v := value.(type) {
	case nil:
		return nil
	case float64:
		l.format = c.NumberFormat
	case string:
		if date, ok := sheetDate(v); ok {
			value, l.format = date, c.DateFormat
		} else if startsFormula(v) || isCode(v) {
			l.format = textFormat // so that it stays text when somebody edits the cell
		}
		l.wrap = strings.Contains(v, "\n") || len(v) > maxWidth
	}
	return excelize.Cell{Value: value, StyleID: s.id(l)}
}
