package deliver

import (
	"fmt"
	"strings"
)

// CSV returns the table as UTF-8 with a byte order mark, without which Excel assumes a legacy encoding.
// The notes say what a reader of the file should know.
func CSV(t *Table) (content []byte, notes []string) {
	content = []byte("\uFEFF")
	guarded, codes := 0, false
	// encoding/csv would drop a CR inside a cell, and write a lone empty cell as a blank line, which readers skip.
	line := func(row []any) {
		for i, cell := range row {
			field := Text(cell)
			if _, isText := cell.(string); isText && startsFormula(field) && !isDecimal(field) {
				field = "'" + field
				guarded++
			}
			codes = codes || isCode(field)
			if strings.ContainsAny(field, ",;\t\"\r\n") || field != strings.TrimSpace(field) || field == "" && len(row) == 1 {
				field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
			}
			if i > 0 {
				content = append(content, ',')
			}
			content = append(content, field...)
		}
		content = append(content, "\r\n"...)
	}
	header := make([]any, len(t.Columns))
	for i, name := range t.Columns {
		header[i] = name
	}
	line(header)
	for _, row := range t.Rows {
		line(row)
	}
	if guarded > 0 {
		notes = append(notes, fmt.Sprintf("Text that a spreadsheet would run as a formula got a leading apostrophe (cells: %d); "+
			".xlsx needs none.", guarded))
	}
	if codes {
		notes = append(notes, "Excel drops leading zeros and rounds numbers of over 15 digits when it opens a CSV; .xlsx keeps them.")
	}
	if len(t.Rows) > maxRows {
		notes = append(notes, fmt.Sprintf("Excel shows only the first %d rows.", maxRows))
	}
	return content, notes
}
