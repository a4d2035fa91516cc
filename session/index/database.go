package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/ncruces/go-sqlite3"

	"github.com/werkbank/werkbank/harness/fault"
)

// ErrClosed is what an index's methods return after Close.
var ErrClosed = fault.New(fault.Unavailable, "The search index was closed meanwhile; try again.")

// errUnusable says that an index has to be made anew.
var errUnusable = errors.New("the search index is damaged, or does not fit its source")

const maxReaders = 4

// database is a SQLite file that is opened at its first use, and begun anew whenever it turns out to be of no use.
// It has one writer, which holds up no reader.
type database struct {
	path   string
	schema string
	format string // a file that has another is begun anew

	// Each has a connection or nil for every use that may be under way.
	writers, readers chan *conn
	// generation counts the times that the file was given up.
	generation atomic.Int64

	// swap is held shared by a use, and exclusively to open, close or remove the file.
	swap   sync.RWMutex
	file   fs.FileInfo // nil unless it is open
	closed bool
}

func newDatabase(path, schema, format string) *database {
	d := &database{path: path, schema: schema, format: format, writers: make(chan *conn, 1), readers: make(chan *conn, maxReaders)}
	d.writers <- nil
	for range maxReaders {
		d.readers <- nil
	}
	return d
}

// read and write run do in a transaction. They must not be nested.
func (d *database) read(ctx context.Context, do func(*conn) error) error {
	return d.use(ctx, d.readers, func(c *conn) error { return c.transact("BEGIN", do) })
}

func (d *database) write(ctx context.Context, do func(*conn) error) error {
	return d.use(ctx, d.writers, func(c *conn) error { return c.transact("BEGIN IMMEDIATE", do) })
}

func (d *database) use(ctx context.Context, pool chan *conn, do func(*conn) error) error {
	if err := d.open(); err != nil {
		return err
	}
	generation := d.generation.Load()
	err := d.borrow(ctx, pool, do)
	if errors.Is(err, errUnusable) {
		return errors.Join(err, d.giveUp(generation))
	}
	return err
}

func (d *database) borrow(ctx context.Context, pool chan *conn, do func(*conn) error) (err error) {
	d.swap.RLock()
	defer d.swap.RUnlock()
	if d.closed {
		return ErrClosed
	}
	if now, err := os.Stat(d.path); err != nil || d.file == nil || !os.SameFile(now, d.file) {
		return errUnusable
	}
	var c *conn
	select {
	case c = <-pool:
	case <-ctx.Done():
		return ctx.Err()
	}
	sound := false
	defer func() {
		if !sound { // closing it also ends its transaction
			_ = c.close()
			c = nil
		}
		pool <- c
	}()
	if c == nil {
		if c, err = connect(d.path); err != nil {
			return err
		}
	}
	c.db.SetInterrupt(ctx)
	err = do(c)
	c.db.SetInterrupt(context.Background())
	if sound = err == nil; !sound && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (d *database) open() error {
	d.swap.RLock()
	settled := d.file != nil || d.closed
	d.swap.RUnlock()
	if settled {
		return nil
	}
	d.swap.Lock()
	defer d.swap.Unlock()
	if d.file != nil || d.closed {
		return nil
	}
	c, err := d.connectExisting()
	if errors.Is(err, errUnusable) || errors.Is(err, fs.ErrNotExist) {
		c, err = d.create()
	}
	if err == nil {
		d.file, err = os.Stat(d.path)
	}
	if err != nil {
		return errors.Join(err, c.close())
	}
	<-d.writers
	d.writers <- c
	return nil
}

func (d *database) connectExisting() (*conn, error) {
	if _, err := os.Stat(d.path); err != nil {
		return nil, err
	}
	c, err := connect(d.path)
	if err != nil {
		return nil, err
	}
	if c.number("SELECT count(*) FROM format WHERE name = ?", d.format) == 0 {
		c.fail(errUnusable)
		return nil, errors.Join(c.err, c.close())
	}
	return c, nil
}

// create has every page carry a checksum, so that damage is noticed before it shows as a wrong figure.
func (d *database) create() (*conn, error) {
	if err := errors.Join(Remove(d.path), os.MkdirAll(filepath.Dir(d.path), 0o700)); err != nil {
		return nil, err
	}
	if err := os.WriteFile(d.path, nil, 0o600); err != nil {
		return nil, err
	}
	c, err := connect(d.path)
	if err != nil {
		return nil, err
	}
	c.script(fmt.Sprintf("PRAGMA page_size = %d; PRAGMA synchronous = OFF", pageSize))
	c.fail(c.db.EnableChecksums("main"))
	c.script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
	return c, c.transact("BEGIN", func(c *conn) error {
		c.script(d.schema + "CREATE TABLE format (name TEXT)")
		c.exec("INSERT INTO format VALUES (?)", d.format)
		return nil
	})
}

// checkpoint moves all that is committed into the file, and empties the write-ahead log. It waits for the readers.
func (d *database) checkpoint(ctx context.Context) error {
	return d.use(ctx, d.writers, func(c *conn) error {
		_, _, err := c.db.WALCheckpoint("main", sqlite3.CHECKPOINT_TRUNCATE)
		c.fail(err)
		c.script("PRAGMA shrink_memory") // the pages in its cache are not cleared, and might be written again
		return c.err
	})
}

// exists is false if the file has yet to be made.
func (d *database) exists() bool {
	_, err := os.Stat(d.path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (d *database) giveUp(generation int64) error {
	d.swap.Lock()
	defer d.swap.Unlock()
	if d.closed || !d.generation.CompareAndSwap(generation, generation+1) {
		return nil
	}
	_ = d.disconnect() // nothing in it is wanted
	return Remove(d.path)
}

// disconnect is for a caller that holds swap.
func (d *database) disconnect() (err error) {
	for _, pool := range []chan *conn{d.readers, d.writers} {
		for range cap(pool) {
			err = errors.Join(err, (<-pool).close())
			pool <- nil
		}
	}
	d.file = nil
	return err
}

func (d *database) close() error {
	d.swap.Lock()
	defer d.swap.Unlock()
	d.closed = true
	return d.disconnect()
}

// steadily calls do again if one of the databases was begun anew meanwhile, since it has then seen parts of two.
func steadily(do func() error, in ...*database) error {
	generations := func() (sum int64) {
		for _, d := range in {
			sum += d.generation.Load()
		}
		return sum
	}
	for tries := 2 + len(in); ; tries-- {
		before, err := generations(), do()
		if generations() == before {
			return err
		} else if tries == 1 {
			return errors.Join(errUnusable, err)
		}
	}
}

// Remove deletes an index that is not open. One that is not there is no error.
func Remove(path string) (err error) {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		if failed := os.Remove(path + suffix); !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

// Verify reads a whole index, and says what is damaged. One that is not there is no error: it is made when it is needed.
func Verify(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	c, err := connect(path)
	if err != nil {
		return err
	}
	for row := range c.rows("PRAGMA integrity_check(1)") {
		if finding := row.ColumnText(0); finding != "ok" {
			c.fail(errors.Join(errUnusable, errors.New(finding)))
		}
	}
	return errors.Join(c.err, c.close())
}
