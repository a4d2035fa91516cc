package harness

import (
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Purge commits the tombstones of some files, and an EventsBlanked for what tools have read from them.
// Destroying their content is the store's job.
func (r *Runner) Purge(actor string, files []workspace.FileHistory) error {
	return r.loop.Purge(actor, files)
}

// Restore commits the version that choose returns, unless that is nil. Nothing is written between the two, and all before is synced.
func (r *Runner) Restore(actor string, choose func() (*event.FileChanged, error)) error {
	return r.loop.Restore(actor, choose)
}
