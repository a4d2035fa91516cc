package table

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/table/shape"
	"github.com/werkbank/werkbank/harness/table/sql"
)

const kind = "table"

func init() { child.RegisterHandler(kind, serve) }

func serve(header []byte, in io.Reader, out io.Writer) error {
	var request Request
	if err := json.Unmarshal(header, &request); err != nil {
		return err
	}
	tables, size := make([]sql.Table, len(request.Sources)), int64(0)
	defer func() {
		if size > 8<<20 {
			debug.FreeOSMemory() // an idle child is charged what it holds
		}
	}()
	if request.Cells != nil {
		size = request.Sources[0].Size
		return listCells(request, in, &encoder{out: out})
	}
	for i, source := range request.Sources {
		size += source.Size
		table, err := source.read(in)
		if err != nil {
			return fmt.Errorf("%s: %w", source.Path, err)
		}
		if table.Unsettled != "" && request.SQL != "" {
			return fmt.Errorf(`%s: %s In tables, an object such as {"file_path": …, "hidden_rows": …} can stand for the path`, source.Path, table.Unsettled)
		} else if table.Unsettled != "" && request.Preview == 0 {
			return fmt.Errorf("%s: %s", source.Path, table.Unsettled)
		}
		tables[i] = sql.Table{Name: source.Name, Path: source.Path, Table: table}
	}
	// Asking for input starts the clock, also for a query without tables.
	if _, err := io.Copy(io.Discard, in); err != nil {
		return err
	}
	result := &encoder{out: out, preview: request.Preview}
	if request.SQL == "" && len(tables) == 1 {
		return list(tables[0], result)
	}
	columns, notes, err := sql.Run(request.SQL, tables, request.Memory/2, result.row)
	if errors.Is(err, sql.ErrMemory) {
		return request.outOfMemory()
	} else if err != nil {
		return err
	}
	return result.end(Rows{Columns: columns, Notes: notes.All, Cautions: notes.Cautions, Total: result.rows})
}

func (s Source) read(in io.Reader) (*shape.Table, error) {
	cells, err := s.split(in)
	if err != nil {
		return nil, err
	}
	return shape.Find(cells, shape.Options{
		HeaderRow: s.HeaderRow, Decimal: s.Decimal, DateOrder: s.DateOrder, Types: s.Types, HiddenRows: s.HiddenRows,
	})
}

func (s Source) split(in io.Reader) (*shape.Grid, error) {
	var content strings.Builder
	content.Grow(int(s.Size))
	for {
		var length uint32
		if err := binary.Read(in, binary.BigEndian, &length); err != nil {
			return nil, err
		}
		if length == 0 {
			break
		}
		if _, err := io.CopyN(&content, in, int64(length)); err != nil {
			return nil, err
		}
	}
	open := shape.ReadDelimited
	if s.Workbook {
		open = shape.ReadWorkbook
	} else if shape.IsJSON(s.Path, content.String()) {
		open = shape.ReadJSON
	}
	return open(content.String(), s.Sheet)
}

func list(t sql.Table, result *encoder) error {
	rest := Rows{Total: t.Count, Notes: t.Notes, Cautions: t.Cautions(t.Path, t.Columns)}
	for _, column := range t.Columns {
		if column.Doubt != "" && result.preview == 0 {
			return fmt.Errorf("%s: %s", t.Path, column.Doubt)
		}
		rest.Columns, rest.Types = append(rest.Columns, column.Name), append(rest.Types, string(column.Type))
		rest.Notes = append(rest.Notes, column.Notes...)
	}
	for row := range t.Rows(t.Columns) {
		if result.full() {
			break
		}
		if err := result.row(row); err != nil {
			return err
		}
	}
	return result.end(rest)
}
