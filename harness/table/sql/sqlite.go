// Package sql owns answering a SELECT as models write it, in three steps.
//
// syntax_*.go parses SQLite's grammar, and the expressions that models bring from other dialects. dialect*.go follows
// each column's type through the statement, spells out what is certain, and refuses the rest with what to write.
// sqlite*.go runs the result in a database that lives in memory and can open no file, with functions that check what
// only the values can tell.
package sql

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/table/shape"
	"github.com/werkbank/werkbank/harness/text"
)

// Table is a table under its name in SQL.
type Table struct {
	Name, Path string
	*shape.Table
}

// ErrMemory says that the database has outgrown its memory.
var ErrMemory = errors.New("the database is out of memory")

// Notes say how the files of a query were read.
type Notes struct{ All, Cautions []string }

// stackOverflow matches an address just below 2^32: SQLite's stack grows down to address 0, and then wraps around.
var stackOverflow = regexp.MustCompile(`out of range \[:?4294\d{6}`)

// Run passes each row of the result to emit, and returns the columns' names and how the files were read.
func Run(sql string, tables []Table, memory int64, emit func([]any) error) (columns []string, notes Notes, err error) {
	defer func() {
		switch cause := recover(); { // that is how the binding reports these
		case cause == nil:
		case strings.Contains(fmt.Sprint(cause), "memory"):
			err = ErrMemory
		case stackOverflow.MatchString(fmt.Sprint(cause)):
			err = explain(&syntaxError{TooDeep: true}, tables)
		default:
			panic(cause)
		}
	}()
	db, err := open(memory)
	if err != nil {
		return nil, Notes{}, err
	}
	defer db.Close()
	for _, t := range tables {
		if err := create(db, t); err != nil {
			return nil, Notes{}, fault.New(fault.Invalid, "The table %q cannot be made (%s). Give it another name.",
				t.Name, sqliteMessage(err))
		}
	}
	if sql, err = translate(db, sql, tables); err != nil {
		return nil, Notes{}, explain(err, tables)
	}
	// Preparing against the empty tables shows which columns the query reads. Only those are loaded, or have to be unambiguous.
	reads := map[[2]string]bool{}
	statement, err := prepare(db, sql, reads)
	if err != nil {
		return nil, Notes{}, explain(err, tables)
	}
	if err := errors.Join(statement.Close(), db.SetAuthorizer(nil)); err != nil {
		return nil, Notes{}, err
	}
	for _, t := range tables {
		used := slices.DeleteFunc(slices.Clone(t.Columns), func(c *shape.Column) bool {
			return !reads[[2]string{t.Name, c.Name}] && !mayJoinOn(sql, c.Name)
		})
		said := slices.Clone(t.Notes)
		for _, column := range used {
			if column.Doubt != "" {
				return nil, Notes{}, fault.New(fault.Invalid, "%s: %s In tables, an object such as {\"file_path\": …, \"types\": "+
					"…, \"decimal\": …} can stand for the path.", t.Path, column.Doubt)
			}
			said = append(said, column.Notes...)
		}
		notes.Cautions = append(notes.Cautions, t.Cautions(t.Path, used)...)
		notes.All = append(notes.All, fmt.Sprintf("%s is %s, rows: %d. %s", t.Name, t.Path, t.Count, strings.Join(said, " ")))
		if err := load(db, t, used); err != nil {
			return nil, Notes{}, err
		}
	}
	if statement, err = prepare(db, sql, reads); err != nil {
		return nil, Notes{}, explain(err, tables)
	}
	defer statement.Close()
	columns, err = emitRows(statement, emit)
	if statement.Err() != nil {
		err = explain(err, tables)
	}
	return columns, notes, err
}

// translate lets no statement run unchecked, also if SQLite could parse it and we cannot.
func translate(db *sqlite3.Conn, sql string, tables []Table) (string, error) {
	translated, err := toSQLite(sql, tables)
	if _, ok := errors.AsType[*syntaxError](err); !ok {
		return translated, err
	}
	statement, fromSQLite := prepare(db, sql, map[[2]string]bool{})
	_ = statement.Close() // it has not run
	if errors.Is(fromSQLite, errNotSelect) {
		return "", fromSQLite
	}
	return "", fmt.Errorf("%w%s", err, syntaxAdvice(sql))
}

// noFiles is a file system in which everything fails.
type noFiles struct{}

func (noFiles) Open(string, vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	return nil, 0, sqlite3.CANTOPEN
}
func (noFiles) Delete(string, bool) error                   { return sqlite3.IOERR_DELETE }
func (noFiles) Access(string, vfs.AccessFlag) (bool, error) { return false, nil }
func (noFiles) FullPathname(name string) (string, error)    { return name, nil }

func open(memory int64) (*sqlite3.Conn, error) {
	vfs.Register("none", noFiles{})
	db, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), min(memory, math.MaxInt32)), "file::memory:?vfs=none")
	if err != nil {
		return nil, err
	}
	db.Limit(sqlite3.LIMIT_ATTACHED, 0)
	if err := errors.Join(db.Exec("PRAGMA temp_store = memory; PRAGMA journal_mode = off; BEGIN"), addFunctions(db)); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

var errNotSelect = errors.New("only one SELECT can be run, and the files are never changed; use WITH for steps in between")

func prepare(db *sqlite3.Conn, sql string, reads map[[2]string]bool) (*sqlite3.Stmt, error) {
	refused := false
	err := db.SetAuthorizer(func(action sqlite3.AuthorizerActionCode, table, column, _, _ string) sqlite3.AuthorizerReturnCode {
		switch {
		case action == sqlite3.AUTH_READ:
			reads[[2]string{table, column}] = true
		case action == sqlite3.AUTH_SELECT, action == sqlite3.AUTH_FUNCTION, action == sqlite3.AUTH_RECURSIVE:
		case action == sqlite3.AUTH_PRAGMA && strings.EqualFold(table, "table_info"):
		default:
			refused = true
			return sqlite3.AUTH_DENY
		}
		return sqlite3.AUTH_OK
	})
	if err != nil {
		return nil, err
	}
	statement, tail, err := db.Prepare(sql)
	if err != nil && !refused {
		return nil, err
	}
	second, _, err := db.Prepare(tail)
	if refused || err != nil || second != nil || statement == nil || !statement.ReadOnly() || statement.ColumnCount() == 0 {
		_, _ = statement.Close(), second.Close() // neither has run
		return nil, errNotSelect
	}
	return statement, nil
}

// mayJoinOn covers the columns that USING and NATURAL compare, which the authorizer is not told of.
func mayJoinOn(sql, column string) bool {
	sql = strings.ToLower(sql)
	_, after, _ := strings.Cut(sql, "using")
	return strings.Contains(sql, "natural") || strings.Contains(after, strings.ToLower(column)) ||
		after != "" && strings.ContainsAny(column, "\"'`")
}

func sqliteMessage(err error) string {
	return strings.TrimPrefix(strings.TrimPrefix(err.Error(), "sqlite3: "), "SQL logic error: ")
}

func explain(err error, tables []Table) error {
	lines := []string{"The SQL failed: " + strings.TrimSuffix(sqliteMessage(err), "?") + "."}
	for _, t := range tables {
		var names []string
		for _, column := range t.Columns {
			names = append(names, sqlite3.QuoteIdentifier(column.Name)+" "+string(column.Type))
		}
		columns := strings.Join(text.Within(names, 3000/len(tables)), ", ")
		lines = append(lines, fmt.Sprintf("Table %s has %s.", sqlite3.QuoteIdentifier(t.Name), columns))
	}
	return fault.New(fault.Invalid, "%s", strings.Join(lines, "\n"))
}

func emitRows(statement *sqlite3.Stmt, emit func([]any) error) ([]string, error) {
	count := statement.ColumnCount()
	names, declared, row := make([]string, count), make([]string, count), make([]any, count)
	taken := map[string]bool{}
	for i := range names {
		names[i], declared[i] = statement.ColumnName(i), statement.ColumnDeclType(i)
		for n := 2; taken[names[i]]; n++ { // rows become objects
			names[i] = fmt.Sprintf("%s_%d", statement.ColumnName(i), n)
		}
		taken[names[i]] = true
	}
	for statement.Step() {
		for i := range row {
			row[i] = cellValue(statement, i, declared[i])
		}
		if err := emit(row); err != nil {
			return nil, err
		}
	}
	return names, statement.Err()
}

// cellValue converts a result's cell. declared is empty for one that was computed.
func cellValue(statement *sqlite3.Stmt, column int, declared string) any {
	switch statement.ColumnType(column) {
	case sqlite3.NULL:
		return nil
	case sqlite3.INTEGER:
		n := statement.ColumnInt64(column)
		if declared == "BOOLEAN" && (n == 0 || n == 1) {
			return n == 1
		}
		return n
	case sqlite3.FLOAT:
		if x := statement.ColumnFloat(column); declared != "" && !math.IsInf(x, 0) {
			return x
		} else if !math.IsInf(x, 0) {
			return withoutNoise(x)
		}
	case sqlite3.BLOB:
		if raw := statement.ColumnRawBlob(column); !utf8.Valid(raw) {
			return hex.EncodeToString(raw)
		}
	}
	return strings.ToValidUTF8(statement.ColumnText(column), "\uFFFD")
}
