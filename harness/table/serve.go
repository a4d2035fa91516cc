package table

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/table/shape"
	"github.com/werkbank/werkbank/harness/table/sql"
)

// query takes an input for each source. Its output is the values of the rows, and its result the rest.
var query = child.Func[Request, Rows]{
	Name: "table", Subject: "This", ErrorCode: fault.Invalid,
	MemoryAdvice: "Use fewer columns or rows, check for a join without a condition, or split the file.",
	TimeAdvice:   "Check for a join without a condition or a recursion without an end, or work on a part at a time.",
}

func init() {
	query.Register(func(request Request, streams *child.Streams) (Rows, error) {
		return serve(request, streams.Input, streams.Out)
	})
}

func serve(request Request, input func(index int) io.Reader, out io.Writer) (Rows, error) {
	defer func() {
		var size int64
		for _, source := range request.Sources {
			size += source.Size
		}
		if size > 8<<20 {
			debug.FreeOSMemory() // an idle child is charged what it holds
		}
	}()
	if request.Cells != nil {
		return listCells(request, input(0), &encoder{out: out})
	}
	tables := make([]sql.Table, len(request.Sources))
	for i, source := range request.Sources {
		table, err := source.read(input(i))
		if several, is := errors.AsType[listing](err); is && request.SQL == "" && request.Preview > 0 {
			return several.rows(&encoder{out: out, preview: request.Preview})
		}
		switch {
		case err != nil:
			return Rows{}, fmt.Errorf("%s: %w", source.Path, err)
		case table.Unsettled != "" && request.SQL != "":
			const how = `In tables, an object such as {"file_path": …, "hidden_rows": …} can stand for the path`
			return Rows{}, fmt.Errorf("%s: %s %s", source.Path, table.Unsettled, how)
		case table.Unsettled != "" && request.Preview == 0:
			return Rows{}, fmt.Errorf("%s: %s", source.Path, table.Unsettled)
		}
		tables[i] = sql.Table{Name: source.Name, Path: source.Path, Table: table}
	}
	result := &encoder{out: out, preview: request.Preview}
	if request.SQL == "" && len(tables) == 1 {
		return list(tables[0], result)
	}
	columns, notes, err := sql.Run(request.SQL, tables, request.Memory/2, result.row)
	if errors.Is(err, sql.ErrMemory) {
		err = child.ErrMemory
	}
	return Rows{Columns: columns, Notes: notes.All, Cautions: notes.Cautions, Total: result.rows}, err
}

func (s Source) read(in io.Reader) (*shape.Table, error) {
	if s.Document != nil {
		return s.Document.read(in, s.Options, s.Notes)
	}
	cells, err := s.grid(in)
	if err != nil {
		return nil, err
	}
	cells.Notes = append(cells.Notes, s.Notes...)
	return shape.Find(cells, s.Options)
}

func (s Source) grid(in io.Reader) (*shape.Grid, error) {
	var content strings.Builder
	content.Grow(int(s.Size))
	if _, err := io.Copy(&content, in); err != nil {
		return nil, err
	}
	return shape.ReadGrid(s.Path, content.String(), s.Workbook, s.Sheet)
}

func list(t sql.Table, result *encoder) (Rows, error) {
	rest := Rows{Total: t.Count, Notes: t.Notes, Cautions: t.Cautions(t.Path, t.Columns)}
	for _, column := range t.Columns {
		if column.Doubt != "" && result.preview == 0 {
			return Rows{}, fmt.Errorf("%s: %s", t.Path, column.Doubt)
		}
		rest.Columns, rest.Types = append(rest.Columns, column.Name), append(rest.Types, string(column.Type))
		rest.Notes = append(rest.Notes, column.Notes...)
	}
	for row := range t.Rows(t.Columns) {
		if result.full() {
			break
		}
		if err := result.row(row); err != nil {
			return Rows{}, err
		}
	}
	return rest, nil
}
