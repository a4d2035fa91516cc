package loop

import (
	"context"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/tool"
)

// newReader returns the conversation's reader of documents, which belongs to no run.
func (r *Runner) newReader() *document.Reader {
	return document.NewReader(document.ReaderConfig{
		Files: r.Files, Children: r.Children, MaxUnpacked: r.MaxUnpacked, Programs: r.Programs,
		Commit: func(ctx context.Context, data ...event.Data) error {
			return r.exclusively(func() error {
				if err := ctx.Err(); err != nil {
					return err
				}
				return r.commit(origin{}, data...)
			})
		},
		Progress: func(path, words string) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.Log.Show(event.Delta{Kind: event.ProgressDelta, Thread: event.Main, Message: path, Text: words})
		},
	})
}

// Read returns a document's reading, and has it made first if there is none. If ctx ends, the reading goes on.
func (r *Runner) Read(ctx context.Context, file event.File) (*event.FileRead, error) {
	return r.reader.Read(ctx, file)
}

// Text implements tool.Host.
func (p *passage) Text(ctx context.Context, file event.File) (event.File, *event.FileRead, error) {
	return p.thread.text(ctx, file)
}

// Amend implements tool.Host.
func (p *passage) Amend(ctx context.Context, file event.File, change func(event.File, event.FileRead) (*event.FileRead, error)) error {
	if library, _ := p.thread.run.files.Holder(file.Path); library != nil {
		return tool.ErrNotKept
	}
	return p.thread.runner.reader.Amend(ctx, file, func(text event.File, before event.FileRead) error {
		reading, err := change(text, before)
		if err != nil || reading == nil {
			return err
		}
		reading.Path, reading.Call = file.Path, p.call.ID
		return p.thread.record(ctx, reading)
	})
}
