package shape

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/office/xlsx"
	"github.com/werkbank/werkbank/harness/text"
)

// readWorkbook reads the named sheet, or else the first visible one that holds a table.
func readWorkbook(content, name string) (*Grid, error) {
	book, err := xlsx.Open(strings.NewReader(content), int64(len(content)), 0)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, sheet := range book.Sheets {
		names = append(names, strconv.Quote(sheet.Name))
		if sheet.Hidden {
			names[len(names)-1] += " (hidden)"
		}
	}
	at := findSheet(book.Sheets, name)
	if name == "" {
		if at, err = firstTable(book); err != nil {
			return nil, err
		}
	}
	if at < 0 {
		return nil, fault.New(fault.NotFound, "There is no sheet %q. The sheets are %s.", name, strings.Join(names, ", "))
	}
	g, err := readSheet(book, book.Sheets[at])
	if err != nil {
		return nil, err
	}
	g.Format = "sheet " + names[at]
	if len(names) > 1 && name == "" {
		g.Notes = append(g.Notes, "Other sheets, for the sheet argument: "+strings.Join(slices.Delete(names, at, at+1), ", ")+".")
	}
	return g, nil
}

// findSheet falls back on a name that differs in case or in its spaces, as the one in a sheet's marker may.
func findSheet(sheets []xlsx.Sheet, name string) int {
	if at := slices.IndexFunc(sheets, func(s xlsx.Sheet) bool { return s.Name == name }); at >= 0 {
		return at
	}
	words := strings.Fields(clean(name))
	return slices.IndexFunc(sheets, func(s xlsx.Sheet) bool {
		return slices.EqualFunc(strings.Fields(clean(s.Name)), words, strings.EqualFold)
	})
}

// firstTable passes over cover sheets and notes, which have no two rows of several cells.
func firstTable(book *xlsx.Book) (int, error) {
	enough := errors.New("enough")
	best, bestRank := -1, -1
	for i, sheet := range book.Sheets {
		rows, wide := 0, 0
		err := book.Rows(sheet, func(row xlsx.Row) error {
			rows++
			if len(row.Cells) > 1 {
				wide++
			}
			if wide == 2 || rows == 100 {
				return enough
			}
			return nil
		})
		if err != nil && !errors.Is(err, enough) {
			return 0, err
		}
		rank := min(rows, 1) + wide
		if !sheet.Hidden && wide == 2 {
			return i, nil
		} else if !sheet.Hidden && rows > 0 {
			rank += 3
		}
		if rank > bestRank {
			best, bestRank = i, rank
		}
	}
	return best, nil
}

// readSheet holds the cells, because parsing them again would cost more, and closes up the columns that have none.
func readSheet(book *xlsx.Book, sheet xlsx.Sheet) (*Grid, error) {
	var (
		rows  []xlsx.Row
		place []int // by column; at first 1 if it is in use
	)
	layout, err := book.Layout(sheet)
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", sheet.Name, err)
	}
	err = book.Rows(sheet, func(row xlsx.Row) error {
		for i, cell := range row.Cells {
			row.Cells[i].Text = clean(cell.Text)
			place = append(place, make([]int, max(0, int(cell.Column)+1-len(place)))...)
			place[cell.Column] = 1
		}
		rows = append(rows, row)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", sheet.Name, err)
	}
	g := &Grid{Unit: "row", Filtered: layout.Filtered, From1904: book.From1904}
	if len(layout.StruckByRule) > 0 {
		g.Notes = append(g.Notes, fmt.Sprintf("A conditional format may strike out cells in %s. They are read like any other.",
			text.Clip(strings.Join(layout.StruckByRule, " "), 80)))
	}
	for column, used := range place {
		place[column] = len(g.Letters)
		if used == 0 {
			continue
		}
		if layout.Hides(int32(column)) {
			g.HiddenColumns = append(g.HiddenColumns, len(g.Letters))
		}
		g.Letters = append(g.Letters, layout.Heading(int32(column)))
	}
	g.Rows = closedUp(rows, append(place, len(g.Letters)))
	return g, nil
}

// closedUp moves each cell to its column's place. The last place is the rows' width.
func closedUp(rows []xlsx.Row, place []int) iter.Seq[Row] {
	end := len(place) - 1
	return func(yield func(Row) bool) {
		row := Row{Cells: make([]xlsx.Value, place[end])}
		for _, stored := range rows {
			clear(row.Cells)
			row.Spans = nil
			for _, cell := range stored.Cells {
				at := place[cell.Column]
				row.Cells[at] = cell.Value
				if cell.Span == 0 {
					continue
				}
				if row.Spans == nil {
					row.Spans = make([]int32, len(row.Cells))
				}
				row.Spans[at] = int32(place[min(int(cell.Column+cell.Span), end)] - at)
			}
			row.Gap, row.Number, row.Hidden = stored.Number > row.Number+1, stored.Number, stored.Hidden
			if !yield(row) {
				return
			}
		}
	}
}
