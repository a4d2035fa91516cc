package session

import (
	"io"
	"math"
	"time"

	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// ExportReview lends a review as it is now, with the libraries' files as far as the actor may read them.
// Checks and runs go on while use is at work.
func (c *Conversation) ExportReview(name string, use func(review.Export) error) error {
	table, _, err := c.Review(name, 0, math.MaxInt)
	if err != nil {
		return err
	}
	return c.store.with(c.id, func(_ *live, file *logfile.File) error {
		files := workspace.Mounted{Workspace: readOnce{file}, Libraries: map[string]workspace.Library{}}
		for _, library := range file.Head().UsedLibraries {
			files.Libraries[library] = mount{c.store, library, c.actor}
		}
		return use(review.Export{Table: table, Files: files, Children: c.store.sandbox.Children, Time: time.Now()})
	})
}

// readOnce keeps little of what is read resident.
type readOnce struct{ *logfile.File }

func (r readOnce) Open(hash string) (io.ReadSeeker, error) { return r.OpenOnce(hash) }
