package sql

import (
	"cmp"
	"errors"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/werkbank/werkbank/harness/table/shape"
)

var declaredTypes = map[shape.Type]string{shape.Integer: "INTEGER", shape.Number: "REAL", shape.Boolean: "BOOLEAN", shape.Mixed: "NUMERIC"}

func create(db *sqlite3.Conn, t Table) error {
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = sqlite3.QuoteIdentifier(column.Name) + " " + cmp.Or(declaredTypes[column.Type], "TEXT")
	}
	if strings.ContainsRune(t.Name, 0) {
		return errors.New("its name holds a NUL")
	}
	return db.Exec("CREATE TABLE " + sqlite3.QuoteIdentifier(t.Name) + " (" + strings.Join(columns, ", ") + ")")
}

// load fills some of a table's columns. It inserts many rows at a time, which halves the cost.
func load(db *sqlite3.Conn, t Table, columns []*shape.Column) error {
	if len(columns) == 0 {
		columns = t.Columns[:1] // the rows may still be counted
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = sqlite3.QuoteIdentifier(column.Name)
	}
	head := "INSERT INTO " + sqlite3.QuoteIdentifier(t.Name) + " (" + strings.Join(names, ", ") + ") VALUES "
	tuple := ",(" + strings.Repeat(",?", len(columns))[1:] + ")"

	var insert *sqlite3.Stmt
	defer func() { insert.Close() }()
	left, batch, bound := t.Count, 0, 0
	for row := range t.Rows(columns) {
		if size := min(left, 1+200/len(columns)); bound == 0 && size != batch {
			err := insert.Close()
			if err == nil {
				insert, _, err = db.Prepare(head + strings.Repeat(tuple, size)[1:])
			}
			if batch = size; err != nil {
				return err
			}
		}
		for _, value := range row {
			bound++
			if err := bind(insert, bound, value); err != nil {
				return err
			}
		}
		if bound == batch*len(columns) {
			if err := insert.Exec(); err != nil {
				return err
			}
			left, bound = left-batch, 0
		}
	}
	return nil
}

func bind(insert *sqlite3.Stmt, at int, value any) error {
	switch value := value.(type) {
	case string:
		return insert.BindText(at, value)
	case int64:
		return insert.BindInt64(at, value)
	case float64:
		return insert.BindFloat(at, value)
	case bool:
		return insert.BindBool(at, value)
	}
	return insert.BindNull(at)
}
