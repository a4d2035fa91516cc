package markup

// Table is a table of a document, or as much of one as a page holds.
type Table struct {
	Page int // 0 if the document has no pages
	// Rows have a text for each column. The lines of a wrapped cell are joined.
	Rows [][]string
	// Columns are where the cells stand on the page: each one's left and right edge, in points.
	Columns [][2]float64
	// Places are the same for each cell's text, by row and column, and rounded.
	Places [][][2]int16 `json:",omitempty"`
	// Doubts says, by a row's index, why its cells may not be as they are on the page.
	Doubts map[int]string
	// Before and After are the lines of text that stand between the table and its neighbours or the edges of its page.
	Before, After []string

	// The rest is known only of a format that stores its tables as such.

	Title      string  `json:",omitempty"` // that the table has for those who cannot see it
	Heading    string  `json:",omitempty"` // of the section that it stands in
	HeaderRows int     `json:",omitempty"` // that are set to be repeated on each page
	Merged     []Merge `json:",omitempty"` // in the order of the cells. Their texts are empty.
	Nested     bool    `json:",omitempty"` // it stands in a cell of another
}

// Merge is a cell that is one with the cell to its left, or with the one above.
type Merge struct {
	Row, Column int
	Up          bool `json:",omitempty"`
}

// Tables is what is kept of a document for the table tools.
type Tables struct {
	Unit string // "page" or "slide", if the document has them
	// Parts are in the document's order. One without rows stands for a page that has no table, and has its first and last lines.
	Parts []Table
}
