package table

import (
	"fmt"
	"io"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// Window is Count rows after the first Skip. Empty rows do not count.
type Window struct{ Skip, Count int }

// listCells gives rows as the file has them, titles and totals too: each is its number, and then its cells as text.
// The columns after the first are named by their letters.
func listCells(request Request, in io.Reader, result *encoder) (Rows, error) {
	source, window := request.Sources[0], request.Cells
	cells, err := source.grid(in)
	if err != nil {
		return Rows{}, fmt.Errorf("%s: %w", source.Path, err)
	}
	var rows [][]any
	total, width := 0, 0
	for row := range cells.Rows {
		if total >= window.Skip && len(rows) < window.Count {
			values := []any{int64(row.Number)}
			if row.Hidden {
				values[0] = fmt.Sprintf("%d (hidden)", row.Number)
			}
			for _, cell := range row.Cells {
				values = append(values, cell.Described())
			}
			rows, width = append(rows, values), max(width, len(row.Cells))
		}
		total++
	}
	columns := append([]string{cells.Unit}, cells.Letters...)
	for len(columns) <= width {
		columns = append(columns, xlsx.Letters(int32(len(columns)-1)))
	}
	for _, row := range rows {
		if err := result.row(append(row, make([]any, len(columns)-len(row))...)); err != nil {
			return Rows{}, err
		}
	}
	return Rows{Columns: columns, Total: total}, nil
}
