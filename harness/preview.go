package harness

import (
	"bytes"
	"context"
	"io"
	"iter"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/table"
	"github.com/werkbank/werkbank/harness/workspace"
)

// ErrEncoding says that a file's bytes are not text in the encoding that was named for it, or else in UTF-8.
var ErrEncoding error = &fault.Error{Code: fault.Invalid, Message: "This text is not in the expected encoding. Name the one in which it was saved."}

// IsDocument reports whether a file reads as a text that is extracted from it, which a FileRead names.
func IsDocument(file event.File) bool { return document.IsDocument(file) }

// ReadText returns up to length bytes from offset of a text, decoded to UTF-8 and with \n for every line end,
// and the number of lines that end before offset. Either end may fall within a character.
func ReadText(ctx context.Context, w workspace.Workspace, file event.File, offset, length int) (part string, linesBefore int, err error) {
	var out []byte
	for block, err := range decoded(ctx, w, file) {
		if err != nil {
			return "", 0, err
		}
		block = workspace.UnixLines(block)
		skipped := min(offset, len(block))
		offset, linesBefore = offset-skipped, linesBefore+bytes.Count(block[:skipped], []byte("\n"))
		if out = append(out, block[skipped:min(len(block), skipped+length-len(out))]...); len(out) == length {
			break
		}
	}
	return string(out), linesBefore, nil
}

func decoded(ctx context.Context, w workspace.Workspace, file event.File) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for block, err := range workspace.TextBlocks(ctx, w, file) {
			if fault.Is(err, fault.Invalid) {
				err = ErrEncoding
			}
			if !yield(block, err) {
				return
			}
		}
	}
}

// Table reads count rows, after the first skip, of a delimited text or a workbook's sheet, as the table tools would.
func (s *Sandbox) Table(ctx context.Context, w workspace.Workspace, file event.File, sheet string, skip, count int) (*table.Rows, error) {
	source := tableSource(ctx, w, file, sheet)
	// The child counts bytes, not rows, so the first guess may fall short.
	for size := 256 * (skip + count); ; size *= 4 {
		rows, err := table.Run(ctx, s.children, table.Request{Sources: []table.Source{source}, Preview: size})
		if err != nil {
			return nil, err
		}
		if end := min(skip+count, rows.Total); len(rows.Rows) >= end || size > 1<<28 {
			end = min(end, len(rows.Rows))
			rows.Rows = rows.Rows[min(skip, end):end]
			return rows, nil
		}
	}
}

// Cells is Table for all rows as the file has them, titles and totals too. A row begins with its number, and the rest is text.
func (s *Sandbox) Cells(ctx context.Context, w workspace.Workspace, file event.File, sheet string, skip, count int) (*table.Rows, error) {
	sources := []table.Source{tableSource(ctx, w, file, sheet)}
	return table.Run(ctx, s.children, table.Request{Sources: sources, Cells: &table.Window{Skip: skip, Count: count}})
}

func tableSource(ctx context.Context, w workspace.Workspace, file event.File, sheet string) table.Source {
	source := table.Source{Path: file.Path, Size: file.Size, Options: table.Options{Sheet: sheet}, Content: decoded(ctx, w, file)}
	if !workspace.IsText(file) {
		source.Workbook, source.Content = true, undecoded(w, file)
	}
	return source
}

func undecoded(w workspace.Workspace, file event.File) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		content, err := w.Open(file.Hash)
		buffer := make([]byte, 256<<10)
		for err == nil {
			var n int
			if n, err = content.Read(buffer); !yield(buffer[:n], nil) {
				return
			}
		}
		if err != io.EOF { //nolint:errorlint // Read returns EOF itself
			yield(nil, err)
		}
	}
}

// Layout reads a part, from 1, of a Word document, a presentation, an email or a web page.
func (s *Sandbox) Layout(ctx context.Context, file event.File, content io.Reader, part int) (markup.Part, error) {
	return document.Layout(ctx, s.children, document.Source{Path: file.Path, Encoding: file.Encoding, Size: file.Size, Content: content}, part)
}
