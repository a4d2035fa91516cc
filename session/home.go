package session

import (
	"context"
	"io"

	"github.com/werkbank/werkbank/session/logfile"
)

// home is where conversations are kept for good: the data folder, or a cluster, of which the folder then has replicas.
// Only Open knows which.
type home interface {
	// keeper is called when a conversation comes into memory.
	keeper(*live) keeper
	// moveIn makes a conversation of a file that was made aside. If that is within a run, the run goes on.
	moveIn(id string, head logfile.Head) error
	// list stores a conversation's entry in the catalogue.
	list(id string, head logfile.Head, active bool) error
	// copy writes a file that a data folder can use.
	copy(*logfile.File, io.Writer) error

	// lock lets one request at a time use a name.
	lock(name string) (release func(), err error)
	// waiting counts the jobs that wait for a turn.
	waiting() int
	// isShared says that other servers work on the same conversations.
	isShared() bool
	refresh() error
	ready() bool
	resume()
	// close calls shut, which closes the conversations.
	close(shut func() error) error
}

// keeper is a home's part in one conversation that is in memory.
type keeper interface {
	// open is called with the conversation's mu held. update comes before each use of the file.
	open(logfile.Options) (*logfile.File, error)
	update(*logfile.File) error
	// carry has a change made by the conversation's one writer.
	carry(context.Context, *logfile.File, change) error
	// watch keeps the conversation's feed going for a subscriber.
	watch() (stop func())
	delete() error
}
