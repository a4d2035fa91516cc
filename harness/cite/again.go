package cite

import (
	"context"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Holds reports whether a citation's words are in force in another reading of the version that it cites.
func Holds(ctx context.Context, w workspace.Workspace, citation event.Citation, reading *event.FileRead) (bool, error) {
	readable := event.File{Path: citation.Path, Size: reading.Size, Hash: reading.Text}
	q := newQuotation(citation.Quote, preference{})
	in := source{file: readable, blocks: workspace.TextBlocks(ctx, w, readable), sections: reading.AllSections()}
	if err := in.locate([]*quotation{q}); err != nil || q.best == nil {
		return false, err
	}
	q.record(&citation, readable, reading)
	return citation.Verified, nil
}
