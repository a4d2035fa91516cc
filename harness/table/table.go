// Package table owns reading files as tables and querying them with SQL, all of it in a capped child process.
// Package grid splits a file into cells, shape finds the table among them, and sqlite runs the query.
package table

// Rows is a table's content or a query's result.
type Rows struct {
	Columns []string
	Rows    [][]any  // nil, string, int64, float64 or bool
	Notes   []string // how each file was read
	// Cautions are the notes that can change what a figure means, each with its file's path. They are told even to code.
	Cautions []string
	// Types has a word for each column of a table that was read without a query.
	Types []string
	// Total counts all rows, including those that a Request's Preview left out.
	Total int
}
