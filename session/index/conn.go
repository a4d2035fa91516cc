package index

import (
	"errors"
	"fmt"
	"iter"
	"syscall"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/werkbank/werkbank/harness/fault"
)

// conn is a connection that keeps its statements, and its first error. After that, it does nothing.
type conn struct {
	db         *sqlite3.Conn
	statements map[string]*sqlite3.Stmt
	err        error
}

func connect(path string) (*conn, error) {
	db, err := sqlite3.OpenFlags(addressOf(path), sqlite3.OPEN_READWRITE|sqlite3.OPEN_URI)
	if err != nil {
		return nil, explain(err)
	}
	c := &conn{db: db, statements: map[string]*sqlite3.Stmt{}}
	c.fail(fts5.Register(db))
	c.script(`PRAGMA busy_timeout = 10000; PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;
		PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 0; PRAGMA wal_autocheckpoint = 1000; PRAGMA cache_size = -4000`)
	if c.err != nil {
		return nil, errors.Join(c.err, c.close())
	}
	return c, nil
}

// explain tells the failures that lie in the file from those that lie in the machine.
func explain(err error) error {
	if errors.Is(err, sqlite3.FULL) || errors.Is(err, syscall.ENOSPC) {
		return fault.New(fault.NoSpace, "The server's disk is full, so the search index cannot be written.")
	}
	for _, damage := range []error{
		sqlite3.CORRUPT, sqlite3.NOTADB, sqlite3.ERROR, sqlite3.CONSTRAINT, sqlite3.IOERR_DATA, sqlite3.IOERR_SHORT_READ,
	} {
		if errors.Is(err, damage) {
			return fmt.Errorf("%w: %w", errUnusable, err)
		}
	}
	return err
}

func (c *conn) fail(err error) {
	if c.err == nil && err != nil {
		c.err = explain(err)
	}
}

func (c *conn) close() error {
	if c == nil {
		return nil
	}
	for _, statement := range c.statements {
		_ = statement.Close() // it would repeat an error that has been told
	}
	return c.db.Close()
}

// transact leaves the transaction open if it fails. The connection must then be closed.
func (c *conn) transact(begin string, do func(*conn) error) error {
	c.exec(begin)
	if err := do(c); err != nil && c.err == nil {
		return err
	}
	c.exec("COMMIT")
	return c.err
}

func (c *conn) script(sql string) {
	if c.err == nil {
		c.fail(c.db.Exec(sql))
	}
}

// rows runs a statement, which must not be run again before it has ended. Its values are strings, bytes, integers and booleans.
func (c *conn) rows(sql string, values ...any) iter.Seq[*sqlite3.Stmt] {
	return func(yield func(*sqlite3.Stmt) bool) {
		statement := c.prepare(sql)
		for i := 0; i < len(values) && c.err == nil; i++ {
			c.fail(bind(statement, i+1, values[i]))
		}
		if c.err != nil {
			return
		}
		for statement.Step() {
			if !yield(statement) {
				break
			}
		}
		c.fail(statement.Err())
		c.fail(statement.Reset())
	}
}

func (c *conn) prepare(sql string) *sqlite3.Stmt {
	if c.statements[sql] == nil && c.err == nil {
		statement, _, err := c.db.Prepare(sql)
		c.fail(err)
		c.statements[sql] = statement
	}
	return c.statements[sql]
}

func bind(statement *sqlite3.Stmt, at int, value any) error {
	switch value := value.(type) {
	case string:
		return statement.BindText(at, value)
	case []byte:
		return statement.BindBlob(at, value)
	case int:
		return statement.BindInt(at, value)
	case int64:
		return statement.BindInt64(at, value)
	case bool:
		return statement.BindBool(at, value)
	}
	return fmt.Errorf("a %T cannot be bound", value)
}

// ids yields the first column of each row.
func (c *conn) ids(sql string, values ...any) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for row := range c.rows(sql, values...) {
			if !yield(row.ColumnInt64(0)) {
				return
			}
		}
	}
}

func (c *conn) exec(sql string, values ...any) { c.number(sql, values...) }

// number gives the first column of the last row, or 0.
func (c *conn) number(sql string, values ...any) (n int64) {
	for row := range c.rows(sql, values...) {
		n = row.ColumnInt64(0)
	}
	return n
}
