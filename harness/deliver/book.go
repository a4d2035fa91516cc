package deliver

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"iter"
	"os"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/fault"
)

// Sheet is one of a Book's. It gets a frozen header and first column, and prints one page wide where that stays legible.
type Sheet struct {
	Name    string
	Columns []Heading
	// Rows may use one slice again and again.
	Rows   iter.Seq[[]Cell]
	Filter bool
}

// Heading is a column of a Sheet.
type Heading struct {
	Name  string
	Width int // in characters
	// Values, if given, decide the format of the column's numbers. Width is then added to what they need.
	Values []any
}

// Cell is a value, as a Table has them, and what a reader must know of it.
type Cell struct {
	Value any `json:"v,omitempty"`
	// IsDate makes a date of a string that is one. Other strings stay text.
	IsDate bool `json:"d,omitempty"`
	// Mark stands before the value in brackets, wherever that is shown, printed or pasted as text. It has no quotation marks.
	// A number or a date keeps its type under it. A truth value becomes text, since Excel gives those no format.
	Mark string `json:"m,omitempty"`
	Tone Tone   `json:"t,omitempty"`
	// Link is the address of a file, relative to the workbook.
	Link string `json:"l,omitempty"`
}

// Tone is a look that can be told from the others without colour.
type Tone int

// The tones beside the plain one.
const (
	Warning Tone = iota + 1 // bold, shaded and framed
	Absent                  // italic
	linked
)

// writeBook has an input for each sheet, with a JSON array of cells for each row. Its output is the workbook.
var writeBook = child.Func[bookRequest, struct{}]{
	Name: "book-writer", ErrorCode: fault.Invalid,
	Subject: "The workbook", MemoryAdvice: "Export fewer rows or columns.",
}

type bookRequest struct {
	Sheets  []bookSheet
	Scratch string // as in a sheetRequest
}

type bookSheet struct {
	Name    string
	Columns []column
	Filter  bool
}

// Book writes a new workbook. After an error, out may hold a part.
func Book(ctx context.Context, children *child.Pool, sheets []Sheet, out io.Writer) error {
	request, call := bookRequest{Scratch: os.DevNull}, child.Call{Memory: 1 << 30, Out: out}
	for _, sheet := range sheets {
		asked := bookSheet{Name: sheet.Name, Filter: sheet.Filter}
		for _, heading := range sheet.Columns {
			c, err := heading.layOut()
			if err != nil {
				return err
			}
			asked.Columns = append(asked.Columns, c)
		}
		request.Sheets, call.Inputs = append(request.Sheets, asked), append(call.Inputs, encodeCells(sheet.Rows))
	}
	if scratch, err := child.NewScratch(); err == nil {
		defer scratch.Close()
		request.Scratch = scratch.Dir
	}
	_, err := writeBook.Call(ctx, children, request, call)
	return err
}

func (h Heading) layOut() (column, error) {
	if h.Values == nil {
		return column{Name: h.Name, Width: h.Width, NumberFormat: "General"}, nil
	}
	t := &Table{Columns: []string{h.Name}, Rows: make([][]any, len(h.Values))}
	for i := range h.Values {
		t.Rows[i] = h.Values[i : i+1]
	}
	c, err := layOut(t, 0)
	c.Right, c.Width = false, min(c.Width+h.Width, maxWidth+2)
	return c, err
}

// ValueOf is a JSON value as a Table's cell. It must be valid.
func ValueOf(value json.RawMessage) any { return cellOf(value) }

func encodeCells(rows iter.Seq[[]Cell]) child.Input {
	return func(yield func([]byte, error) bool) {
		var piece bytes.Buffer
		encoder := json.NewEncoder(&piece)
		for row := range rows {
			for i := range row {
				row[i].Value = sheetValue(row[i].Value)
			}
			if err := encoder.Encode(row); err != nil || piece.Len() >= 256<<10 {
				if !yield(piece.Bytes(), err) {
					return
				}
				piece.Reset()
			}
		}
		if piece.Len() > 0 {
			yield(piece.Bytes(), nil)
		}
	}
}
