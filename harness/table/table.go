// Package table owns reading files as tables and querying them with SQL, all of it in a capped child process.
// Package shape splits a file into cells and finds the table among them, and package sql runs the query.
package table

import (
	"bytes"
	"cmp"
	"context"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/table/shape"
)

// Rows is a table's content or a query's result.
type Rows struct {
	Columns []string
	Rows    [][]any  // nil, string, int64, float64 or bool
	Notes   []string // how each file was read
	// Cautions are the notes that can change what a figure means, each with its file's path. They are told even to code.
	Cautions []string
	// Types has a word for each column of a table that was read without a query.
	Types []string
	// Listing says that the rows are not a table's, but one for each of the tables of a document.
	Listing bool
	// Total counts all rows, including those that a Request's Preview left out.
	Total int
}

// Source is a file to read as a table.
type Source struct {
	Name, Path string // Name is the table's in SQL
	shape.Options
	Workbook bool // the content is the file's bytes; otherwise it is its text, in UTF-8
	// Document, unless nil, says that the content is the JSON of a markup.Tables.
	Document *Document
	Notes    []string // from the reading that the content was made in
	Size     int64
	Content  child.Input `json:"-"`
}

// Request asks for a query's result or, without SQL, for the rows of its one source.
type Request struct {
	SQL     string
	Sources []Source
	// Preview, unless zero, asks only for about that many bytes of rows, and lets ambiguous columns of a plain read pass as text.
	Preview int
	// Cells, unless nil, asks for those rows of the one source as they stand in it, and looks for no table.
	Cells *Window
	// Memory and Time default to limits that grow with the files.
	Memory int64
	Time   time.Duration
}

// Run does a request in a child. A *fault.Error says what is wrong with the files or the SQL.
func Run(ctx context.Context, pool *child.Pool, request Request) (*Rows, error) {
	request.setLimits()
	var values bytes.Buffer
	call := child.Call{Memory: request.Memory, Time: request.Time, Out: &values}
	for _, source := range request.Sources {
		call.Inputs = append(call.Inputs, source.Content)
	}
	rows, err := query.Call(ctx, pool, request, call)
	if err != nil {
		return nil, err
	}
	return decode(values.Bytes(), rows)
}

// setLimits keeps to two sizes of child, because only equal ones are reused.
func (r *Request) setLimits() {
	var size int64
	for _, source := range r.Sources {
		size += source.Size
		if source.Workbook {
			size += 7 * source.Size // it is compressed
		}
	}
	memory := int64(1 << 30)
	if size > 64<<20 {
		memory = 4 << 30
	}
	r.Memory, r.Time = cmp.Or(r.Memory, memory), cmp.Or(r.Time, time.Minute+time.Duration(size>>20)*time.Second)
}
