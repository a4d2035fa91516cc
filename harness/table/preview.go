package table

import (
	"context"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/table/shape"
	"github.com/werkbank/werkbank/harness/workspace"
)

// PreviewRows reads some rows of a delimited text or a workbook's sheet, as the table tools would.
func PreviewRows(ctx context.Context, pool *child.Pool, source Source, window Window) (*Rows, error) {
	// The child counts bytes, not rows, so the first guess may fall short.
	for size := 256 * (window.Skip + window.Count); ; size *= 4 {
		rows, err := Run(ctx, pool, Request{Sources: []Source{source}, Preview: size})
		if err != nil {
			return nil, err
		}
		if end := min(window.Skip+window.Count, rows.Total); len(rows.Rows) >= end || size > 1<<28 {
			end = min(end, len(rows.Rows))
			rows.Rows = rows.Rows[min(window.Skip, end):end]
			return rows, nil
		}
	}
}

// PreviewSource is a workspace's file as a Source whose errors are worded for a person.
func PreviewSource(ctx context.Context, w workspace.Workspace, file event.File, sheet string) Source {
	source := Source{Path: file.Path, Size: file.Size, Options: shape.Options{Sheet: sheet}, Content: workspace.PreviewBlocks(ctx, w, file)}
	if !workspace.IsText(file) {
		source.Workbook, source.Content = true, Bytes(w, file)
	}
	return source
}

// Bytes is a file's content as it is stored, which is a workbook's Content.
func Bytes(w workspace.Workspace, file event.File) child.Input {
	return func(yield func([]byte, error) bool) {
		content, err := w.Open(file.Hash)
		if err != nil {
			yield(nil, err)
			return
		}
		child.InputFrom(content)(yield)
	}
}
