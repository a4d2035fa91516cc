package harness

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/history"
)

type (
	// FileIndex is the fold that gives each file of a log an identity apart from its path.
	FileIndex = history.Index
	// FileHistory is a file from its first version on, under all its names.
	FileHistory = history.File
	// FileRef is what somebody knows of a file: its ID, or else a path that it has had.
	FileRef = history.Ref

	// FilePurged purges a deleted file whose path another file has taken.
	FilePurged = event.FilePurged
	// EventsBlanked lists the events that a store must replace by their Blank.
	EventsBlanked = event.EventsBlanked
	// FilesLeftOut keeps the news of some files from the model.
	FilesLeftOut = event.FilesLeftOut
)

// Blanked stands in the place of what was read from a purged file.
const Blanked = event.Blanked

// NewFileIndex returns the index of an empty log.
func NewFileIndex() *FileIndex { return history.New() }

// Purge commits the tombstones of some files, and an EventsBlanked for what tools have read from them.
// Destroying their content is the store's job.
func (r *Runner) Purge(actor string, files []FileHistory) error { return r.loop.Purge(actor, files) }

// Restore commits the version that choose returns, unless that is nil. Nothing is written between the two, and all before is synced.
func (r *Runner) Restore(actor string, choose func() (*FileChanged, error)) error {
	return r.loop.Restore(actor, choose)
}
