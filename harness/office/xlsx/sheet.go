package xlsx

import (
	"cmp"
	"encoding/xml"
	"errors"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// Row is a row that is not empty.
type Row struct {
	Number int // from 1
	Cells  []Cell
	Hidden bool // by a filter or by hand
}

const maxColumns = 16384

// Rows calls visit with each row that is not empty. The cells are visit's to keep.
// A label merged over several rows is in each of them. A number is in the first only, so that it counts once.
func (b *Book) Rows(sheet Sheet, visit func(Row) error) error {
	if sheet.part == nil {
		return nil
	}
	layout, err := b.layout(sheet.part)
	if err != nil {
		return damaged(err)
	}
	reader := cellReader{b, sheet.Name, b.uncalculated || layout.uncalculated, map[string]formula{}}
	var (
		cells        []Cell
		row, column  int
		hidden       bool
		visitFailure error
	)
	flush := func() error {
		if len(cells) > 0 {
			visitFailure = visit(Row{row, layout.merges.apply(row, cells), hidden})
			cells = make([]Cell, 0, len(cells))
		}
		return visitFailure
	}
	err = sheet.part.Walk(func(in *xml.Decoder, element xml.StartElement) error {
		switch element.Name.Local {
		case "row":
			err := flush()
			number, _ := strconv.Atoi(office.Attribute(element, "r"))
			row, column = cmp.Or(number, row+1), 0
			hidden = isHidden(element, "ht")
			return err
		case "c":
			if named, _ := position(office.Attribute(element, "r")); named >= 0 {
				column = named
			}
			if column >= maxColumns {
				return errors.New("a cell lies beyond the last column")
			}
			value, err := reader.read(in, element, place{column, row})
			if strings.TrimSpace(value.Text) != "" {
				cells = append(cells, Cell{Value: value, Column: int32(column)})
			}
			column++
			return err
		case "extLst", "AlternateContent": // drawings and extensions have elements of the same names
			return in.Skip()
		}
		return nil
	})
	if err == nil {
		err = flush()
	}
	return cmp.Or(visitFailure, damaged(err))
}

// isHidden takes a row or a column, and the name of its size: one that is dragged shut is hidden too.
func isHidden(element xml.StartElement, size string) bool {
	return office.True(office.Attribute(element, "hidden")) || office.Attribute(element, size) == "0"
}

// position splits a reference such as B7. The column is -1 if there is none.
func position(reference string) (column, row int) {
	for ; reference != "" && reference[0] >= 'A'; reference = reference[1:] {
		column = min(column*26+int(reference[0]&31), maxColumns+1)
	}
	row, _ = strconv.Atoi(reference)
	return column - 1, row
}

// Letters names a column.
func Letters(column int32) string {
	if column < 26 {
		return string('A' + column)
	}
	return Letters(column/26-1) + Letters(column%26)
}
