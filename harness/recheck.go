package harness

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

// CitationChecker looks citations up in a workspace whose log is not trusted, so that a document's stored text may be forged.
// It is not safe for concurrent use, and must be closed.
type CitationChecker struct {
	sandbox *Sandbox
	folder  string
	// texts holds what has been extracted, one text after the other.
	texts     *os.File
	extracted map[string]extracted // by the name that stands in for a text's hash
}

type extracted struct {
	reading *event.FileRead
	offset  int64
	refusal error
}

// NewCitationChecker keeps its temporary file in folder.
func (s *Sandbox) NewCitationChecker(folder string) *CitationChecker {
	return &CitationChecker{sandbox: s, folder: folder, extracted: map[string]extracted{}}
}

// Close removes the temporary file.
func (c *CitationChecker) Close() {
	if c.texts != nil {
		_ = c.texts.Close()
		_ = os.Remove(c.texts.Name())
	}
}

// Check returns the verdicts on some citations. The claimed ones only choose among several places.
// Words must be both in the stored text, to which a passage refers, and in the document itself.
func (c *CitationChecker) Check(ctx context.Context, w workspace.Workspace, links []cite.Link,
	claimed []event.Citation) ([]event.Citation, error) {
	verdicts, err := cite.CheckAgain(ctx, w, storedText(w), links, claimed)
	if err != nil {
		return nil, err
	}
	anew := func(ctx context.Context, file event.File) (event.File, *event.FileRead, error) {
		return c.text(ctx, w, file)
	}
	proofs, err := cite.CheckAgain(ctx, withExtracted{w, c}, anew, links, claimed)
	for i, proof := range proofs {
		verdict := &verdicts[i]
		switch {
		case !verdict.Verified, proof.Verified:
		case (verdict.Transcribed || verdict.Recognised) && isPictured(w, verdict.Path) && proof.Removed == "":
			// No second reading of a picture is sure to give the same words.
		default:
			*verdict = event.Citation{Path: proof.Path, Quote: proof.Quote, Hash: proof.Hash,
				Problem: proof.Problem, Removed: proof.Removed}
		}
	}
	return verdicts, err
}

func isPictured(w workspace.Workspace, path string) bool {
	file, _, _ := w.Stat(path)
	return file.Kind == "application/pdf" || strings.HasPrefix(file.Kind, "image/")
}

func storedText(w workspace.Workspace) cite.TextOf {
	return func(_ context.Context, file event.File) (event.File, *event.FileRead, error) {
		if !document.IsDocument(file) {
			return file, nil, nil
		}
		reading, err := w.Reading(file.Hash)
		switch {
		case err != nil:
			return file, nil, err
		case reading == nil || reading.Purged:
			return file, nil, fault.New(fault.Invalid, "The archive has no text of %s.", file.Path)
		case reading.Error != "":
			return file, nil, fault.New(fault.Invalid, "%s", reading.Error)
		}
		return event.File{Path: file.Path, Size: reading.Size, Hash: reading.Text}, reading, nil
	}
}

// text extracts a document once, however often it is cited.
func (c *CitationChecker) text(ctx context.Context, w workspace.Workspace, file event.File) (event.File, *event.FileRead, error) {
	if !document.IsDocument(file) {
		return file, nil, nil
	}
	name := "text of " + file.Hash + " in " + file.Encoding
	x, ok := c.extracted[name]
	if !ok {
		var err error
		x, err = c.extract(ctx, w, file)
		if _, refused := errors.AsType[*fault.Error](err); err != nil && !refused {
			return file, nil, err
		}
		x.refusal = err
		c.extracted[name] = x
	}
	if x.refusal != nil {
		return file, nil, x.refusal
	}
	return event.File{Path: file.Path, Size: x.reading.Size, Hash: name}, x.reading, nil
}

func (c *CitationChecker) extract(ctx context.Context, w workspace.Workspace, file event.File) (x extracted, err error) {
	content, err := w.Open(file.Hash)
	if err == nil && c.texts == nil {
		c.texts, err = os.CreateTemp(c.folder, "texts-")
	}
	if err == nil {
		x.offset, err = c.texts.Seek(0, io.SeekEnd)
	}
	if err != nil {
		return x, err
	}
	options := document.Options{MaxUnpacked: c.sandbox.maxUnpacked, Programs: c.sandbox.Programs}
	result, err := document.Extract(ctx, c.sandbox.Children, document.SourceOf(file, content), options, c.texts)
	if err != nil {
		return x, err
	}
	end, err := c.texts.Seek(0, io.SeekEnd)
	x.reading = &event.FileRead{Size: end - x.offset, Sections: result.Sections}
	return x, err
}

// withExtracted is a workspace that also opens the checker's texts.
type withExtracted struct {
	workspace.Workspace
	checker *CitationChecker
}

func (w withExtracted) Open(hash string) (io.ReadSeeker, error) {
	if x, ok := w.checker.extracted[hash]; ok && x.reading != nil {
		return io.NewSectionReader(w.checker.texts, x.offset, x.reading.Size), nil
	}
	return w.Workspace.Open(hash)
}
