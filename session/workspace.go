package session

import (
	"context"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/logfile"
)

// Workspace is one actor's handle on the files of a conversation or a library. It holds nothing open, and it is safe for concurrent use.
type Workspace struct {
	store     *Store
	id, actor string
	guest     bool // the actor only reads
}

// query reads from the log's file.
func query[T any](c *Workspace, read func(*logfile.File) (T, error)) (result T, err error) {
	err = c.store.with(c.id, func(_ *live, file *logfile.File) (err error) {
		result, err = read(file)
		return err
	})
	return result, err
}

// Events returns one page of the events that follow after. It is empty at the end.
func (c *Workspace) Events(after uint64) ([]event.Event, error) {
	return query(c, func(file *logfile.File) ([]event.Event, error) { return file.Events(after) })
}

// ReadOnly reports whether the handle is a guest's.
func (c *Workspace) ReadOnly() bool { return c.guest }

var errReadOnly = fault.New(fault.Forbidden, "This conversation is shared with you for reading. Only its owner can change or copy it.")

func (c *Workspace) mayWrite() error {
	switch {
	case !c.guest:
		return nil
	case isLibrary(c.id):
		return errLibraryReadOnly
	}
	return errReadOnly
}

// write is the way of every change but a deletion.
func (c *Workspace) write(asked change) error {
	if err := c.mayWrite(); err != nil {
		return err
	}
	asked.Actor = c.actor
	return c.store.carry(context.Background(), c.id, asked)
}
