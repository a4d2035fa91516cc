package shape

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// Row is a line of text, a row of a sheet or a record of JSON.
type Row struct {
	Number int          // from 1, as an editor or a spreadsheet counts
	Cells  []xlsx.Value // trimmed; of another kind than xlsx.Text only if the file has types of its own
	Spans  []int32      // by column, how many a merged cell covers; nil if the row has none
	Gap    bool         // an empty row is above it
	Hidden bool
}

// Cell returns the cell in a column, which is empty if the row is too short.
func (r Row) Cell(column int) xlsx.Value {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return xlsx.Value{}
}

// span is the number of columns that a merged cell covers, and 0 for any other.
func (r Row) span(column int) int {
	if column < len(r.Spans) {
		return int(r.Spans[column])
	}
	return 0
}

// Grid is a file's cells.
type Grid struct {
	// Rows yields those that are not empty, as often as it is asked. A row's cells are valid until the next.
	Rows iter.Seq[Row]
	// Names are the columns', if the format has them. Every row is then data.
	Names []string
	// Letters are those of a sheet's columns, of which the empty ones are left out.
	Letters []string
	// HiddenColumns are the indexes of those that a sheet does not show.
	HiddenColumns []int
	// Format says how the file was split, and Unit is the word for a row.
	Format, Unit string
	// Page, which may be nil, words where a row stands in a document, as "page 3".
	Page func(row int) string
	// Point says that the format makes a decimal point likely.
	Point bool
	// Filtered says that the sheet was saved with a filter, and From1904 that its day numbers count from 1904.
	Filtered, From1904 bool
	// Notes is complete once Rows has run to its end.
	Notes []string
}

// ReadGrid splits a file into cells. Unless it is a workbook, content is its text.
func ReadGrid(path, content string, workbook bool, sheet string) (*Grid, error) {
	switch {
	case workbook:
		return readWorkbook(content, sheet)
	case isJSON(path, content):
		return readJSON(content, sheet)
	}
	return readDelimited(content), nil
}

// maxColumns is SQLite's limit.
const maxColumns = 2000

// clean trims a value, and composes accents so that equal words compare as equal.
func clean(s string) string {
	if s != "" && (s[0] <= ' ' || s[0] > '~' || s[len(s)-1] <= ' ' || s[len(s)-1] > '~') {
		s = strings.TrimFunc(s, func(r rune) bool {
			return unicode.IsSpace(r) || r == 0 || r == '\x1a' || r == '\ufeff' || r == '\u200b'
		})
	}
	if strings.IndexByte(s, 0xCC) >= 0 { // how the combining accents begin
		return norm.NFC.String(s)
	}
	return s
}

// unfenced blanks the code fence around text that was copied from a chat. Its lines still count.
func unfenced(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 && strings.HasPrefix(text, "```") {
		return strings.TrimSuffix(strings.TrimRightFunc(text[end:], unicode.IsSpace), "```")
	}
	return text
}
