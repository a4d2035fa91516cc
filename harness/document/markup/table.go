package markup

// Table is a table of a document, or as much of one as a page holds.
type Table struct {
	Page int // 0 if the document has no pages
	// Rows have a text for each column. The lines of a wrapped cell are joined.
	Rows [][]string
	// Columns are where the cells stand on the page: each one's left and right edge, in points.
	Columns [][2]float64
	// Doubts says, by a row's index, why its cells may not be as they are on the page.
	Doubts map[int]string
	// Before and After are the lines of text that stand between the table and its neighbours or the edges of its page.
	Before, After []string
}
