package session

import (
	"context"
	"io"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/office/docx"
	"github.com/werkbank/werkbank/harness/table"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
)

// Read returns the reading of a version of a document, and waits for one to be made if there is none, or only an outdated one.
// It does not wait for the pages that a stored reading has Pending.
// If ctx ends, the reading goes on. A file that is no document has none.
func (c *Workspace) Read(ctx context.Context, file event.File) (reading *event.FileRead, err error) {
	if !document.IsDocument(file) {
		return nil, nil
	}
	reading, err = c.Reading(file.Hash)
	if err != nil || reading != nil && !c.store.sandbox.Programs.Outdated(reading) {
		return reading.Of(file.Path), err
	}
	if err := c.store.carry(ctx, c.id, change{Read: &file}); err != nil { // a reading is no guest's change
		return nil, err
	}
	reading, err = c.Reading(file.Hash)
	return reading.Of(file.Path), err
}

// Text reads a part of any version of a text file, or of a document's text, as workspace.PreviewText does.
func (c *Workspace) Text(ctx context.Context, file event.File, offset, length int) (part string, linesBefore int, err error) {
	err = c.store.with(c.id, func(_ *live, stored *logfile.File) (err error) {
		part, linesBefore, err = workspace.PreviewText(ctx, stored, file, offset, length)
		return err
	})
	return part, linesBefore, err
}

// Table reads count rows, after the first skip, of any version of a delimited text or of a workbook's sheet.
func (c *Workspace) Table(ctx context.Context, file event.File, sheet string, skip, count int) (*table.Rows, error) {
	return query(c, func(stored *logfile.File) (*table.Rows, error) {
		file, err := converted(stored, file)
		if err != nil {
			return nil, err
		}
		source := table.PreviewSource(ctx, stored, file, sheet)
		return table.PreviewRows(ctx, c.store.sandbox.Children, source, table.Window{Skip: skip, Count: count})
	})
}

// Cells is Table for all rows as the file has them, titles and totals too. A row begins with its number, and the rest is text.
func (c *Workspace) Cells(ctx context.Context, file event.File, sheet string, skip, count int) (*table.Rows, error) {
	return query(c, func(stored *logfile.File) (*table.Rows, error) {
		file, err := converted(stored, file)
		if err != nil {
			return nil, err
		}
		sources := []table.Source{table.PreviewSource(ctx, stored, file, sheet)}
		return table.Run(ctx, c.store.sandbox.Children, table.Request{Sources: sources, Cells: &table.Window{Skip: skip, Count: count}})
	})
}

// Layout reads a part, from 1, of any version of a document, with its structure apart from its words.
func (c *Workspace) Layout(ctx context.Context, file event.File, part int) (markup.Part, error) {
	file, err := query(c, func(stored *logfile.File) (event.File, error) { return converted(stored, file) })
	if err != nil {
		return markup.Part{}, err
	}
	content, err := c.OpenContent(file.Hash)
	if err != nil {
		return markup.Part{}, err
	}
	defer content.Close()
	return document.Layout(ctx, c.store.sandbox.Children, document.SourceOf(file, content), part)
}

// converted is the file with the content that LibreOffice has made of it, if it has. That is what its text was read from.
func converted(stored *logfile.File, file event.File) (event.File, error) {
	reading, err := stored.Reading(file.Hash)
	if err != nil || reading == nil || reading.Derived[event.Converted] == "" {
		return file, err
	}
	file.Hash, file.Binary = reading.Derived[event.Converted], true
	content, err := stored.Open(file.Hash)
	if err == nil {
		file.Size, err = content.Seek(0, io.SeekEnd)
	}
	return file, err
}

// Docx converts a Markdown file to a Word document, as docx.ConvertMarkdown does.
func (c *Workspace) Docx(ctx context.Context, file event.File, content io.Reader, checked []event.Citation) ([]byte, error) {
	return docx.ConvertMarkdown(ctx, c.store.sandbox.Children, file, content, checked)
}

// Picture renders a page of a PDF, counted from 1, or an image, as PNG or JPEG. It is made in a child process
// from the version that has this hash, so a browser may show it whatever the file holds.
func (c *Workspace) Picture(ctx context.Context, hash string, page int) (mediaType string, data []byte, err error) {
	reading, err := c.Reading(hash)
	if err != nil {
		return "", nil, err
	} else if reading == nil {
		return "", nil, fault.New(fault.NotFound, "That is no document, or it has not been read yet.")
	}
	content, err := c.OpenContent(hash)
	if err != nil {
		return "", nil, err
	}
	defer content.Close()
	size, _ := content.Seek(0, io.SeekEnd) // stored content can always seek
	_, _ = content.Seek(0, io.SeekStart)
	return document.Picture(ctx, c.store.sandbox.Children, document.Source{Path: reading.Path, Size: size, Content: content}, page)
}

// Reading returns the latest reading of the document that has this hash, or nil if there is none yet.
func (c *Workspace) Reading(hash string) (*event.FileRead, error) {
	return query(c, func(file *logfile.File) (*event.FileRead, error) { return file.Reading(hash) })
}

// Passage reads a verified citation's passage and the text around it.
func (c *Workspace) Passage(ctx context.Context, passage event.Passage) (cite.Excerpt, error) {
	return query(c, func(file *logfile.File) (cite.Excerpt, error) { return cite.Around(ctx, file, passage) })
}

// Holds reports whether a citation that was verified in an earlier reading of a document would be in this one.
func (c *Workspace) Holds(ctx context.Context, citation event.Citation, reading *event.FileRead) (bool, error) {
	return query(c, func(file *logfile.File) (bool, error) { return cite.Holds(ctx, file, citation, reading) })
}
