package session

import (
	"context"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/logfile"
)

// Highlights says where a citation's words stand on the pages of the document that has this reading, if that is certain.
func (c *Workspace) Highlights(ctx context.Context, citation event.Citation, reading *event.FileRead) ([]document.Highlight, error) {
	return query(c, func(file *logfile.File) ([]document.Highlight, error) {
		found, err := document.Highlights(ctx, c.store.sandbox.Children, readOnce{file}, reading, citation)
		if err != nil {
			return nil, err
		}
		return found[0], nil
	})
}
