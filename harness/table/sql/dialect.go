package sql

import (
	"fmt"
	"iter"
	"strings"

	"github.com/werkbank/werkbank/harness/table/shape"
)

// Schema is a table under its name in SQL.
type Schema struct {
	Name string
	*shape.Table
}

// Refusal says why a statement would give a wrong figure, and what to write instead.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// refuse unwinds to Translate. It has a result only so that it can end a function.
func refuse(format string, args ...any) value { panic(Refusal(fmt.Sprintf(format, args...))) }

// Translate returns the statement for SQLite. The error is a Refusal or a *syntax.Error.
func Translate(sql string, tables []Schema) (translated string, err error) {
	query, err := parse(sql)
	if err != nil {
		return "", err
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Refusal:
			translated, err = "", cause
		default:
			panic(cause)
		}
	}()
	root := &scope{tables: map[string][]field{}, work: new(int)}
	for _, t := range tables {
		root.tables[fold(t.Name)] = fieldsOf(t)
	}
	translated, _ = root.query(query, use{})
	return translated, nil
}

func fieldsOf(t Schema) []field {
	fields := make([]field, len(t.Columns))
	for i, column := range t.Columns {
		fields[i] = field{name: column.Name, kind: kinds[column.Type], origin: &origin{Column: column, table: t.Table}}
		fields[i].ordinal = column.Type == shape.Integer && fold(column.Name) == "month"
		if column.IsTimeOfDay() {
			fields[i].kind = clock
		}
	}
	return fields
}

// origin is the column of a file that a value comes from unchanged.
type origin struct {
	*shape.Column
	table *shape.Table
}

// texts yields the column's values that are text.
func (o *origin) texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for row := range o.table.Rows([]*shape.Column{o.Column}) {
			if s, ok := row[0].(string); ok && !yield(s) {
				return
			}
		}
	}
}

// fold is a name as SQLite compares it, which knows the case of ASCII only.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

func quote(s string) string     { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
func quoteName(s string) string { return `"` + strings.ReplaceAll(s, `"`, `""`) + `"` }

func joined[T any](items []T, write func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = write(item)
	}
	return strings.Join(parts, ", ")
}
