package pdf

import "github.com/werkbank/werkbank/harness/document/markup"

// tablesOf gives the runs of rows that have several cells.
func tablesOf(rows []row, page int) (tables []markup.Table) {
	var between []string
	for start, end := 0, 0; start < len(rows); start = end {
		end = start + 1
		for end < len(rows) && len(rows[start].cells) > 1 && len(rows[end].cells) > 1 && rows[end].follows(rows[end-1]) {
			end++
		}
		if end-start < 2 {
			between = append(between, compose(rows[start:end], nil)...)
			continue
		}
		if len(tables) > 0 {
			tables[len(tables)-1].After = between
		}
		table := markup.Table{Page: page, Before: between}
		between = nil
		for _, column := range columnsOf(rows[start:end]) {
			table.Columns = append(table.Columns, [2]float64{float64(column.left), float64(column.right)})
		}
		for _, r := range rows[start:end] {
			cells := make([]string, len(table.Columns))
			for i, cell := range r.cells {
				cells[i] = oneLine(cell.text)
			}
			table.Rows = append(table.Rows, cells)
		}
		tables = append(tables, table)
	}
	if len(tables) > 0 {
		tables[len(tables)-1].After = between
	}
	return tables
}
