package harness

import (
	"context"
	"io"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/office/docx"
)

// exporting lets one conversion run at a time, since its child is outside any Sandbox's budget.
var exporting = make(chan struct{}, 1)

// ExportDocx converts a Markdown file to a Word document, with its citations as footnotes, in a capped child process.
// checked are the Citations of its FileChanged; any other is marked as not verified.
// A file that is not Markdown in UTF-8, or is over 2 MB, is an Error.
func ExportDocx(ctx context.Context, file event.File, content io.Reader, checked []event.Citation) ([]byte, error) {
	select {
	case exporting <- struct{}{}:
		defer func() { <-exporting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	children := child.NewPool(0)
	defer children.Close()
	return docx.ConvertMarkdown(ctx, children, file, content, checked)
}
