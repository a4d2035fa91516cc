package shape

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/office/xlsx"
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
		g.Notes = []string{"Other sheets, for the sheet argument: " + strings.Join(slices.Delete(names, at, at+1), ", ") + "."}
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
	filtered, err := book.Filtered(sheet)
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
	width := 0
	var letters []string
	for column, used := range place {
		if used > 0 {
			letters = append(letters, xlsx.Letters(int32(column)))
		}
		place[column], width = width, width+used
	}
	return &Grid{Unit: "row", Letters: letters, Filtered: filtered, From1904: book.From1904, Rows: func(yield func(Row) bool) {
		row := Row{Cells: make([]xlsx.Value, width)}
		for _, stored := range rows {
			clear(row.Cells)
			for _, cell := range stored.Cells {
				row.Cells[place[cell.Column]] = cell.Value
			}
			row.Gap, row.Number, row.Hidden = stored.Number > row.Number+1, stored.Number, stored.Hidden
			if !yield(row) {
				return
			}
		}
	}}, nil
}
