// Package viewer owns the workspace on the page: its tree, a file's content in parts, a cited passage, versions and diffs.
// It reads only through the Files that it is given.
package viewer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/table"
	"github.com/werkbank/werkbank/harness/workspace"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/web/i18n"
	"github.com/werkbank/werkbank/web/ui"
)

// Files is what the viewer reads of a session.Workspace.
type Files interface {
	Events(after uint64) ([]event.Event, error)
	History(ref workspace.VersionRef) (logfile.History, error)
	OpenFile(path string) (event.File, io.ReadSeekCloser, error)
	Read(ctx context.Context, file event.File) (*event.FileRead, error)
	Passage(ctx context.Context, passage event.Passage) (cite.Excerpt, error)
	Holds(ctx context.Context, citation event.Citation, reading *event.FileRead) (bool, error)
	Highlights(ctx context.Context, citation event.Citation, reading *event.FileRead) ([]document.Highlight, error)
	Text(ctx context.Context, file event.File, offset, length int) (string, int, error)
	Table(ctx context.Context, file event.File, sheet string, skip, count int) (*table.Rows, error)
	Cells(ctx context.Context, file event.File, sheet string, skip, count int) (*table.Rows, error)
	Layout(ctx context.Context, file event.File, part int) (markup.Part, error)
}

// The parameters of a view. All of its state is in them.
const (
	byPath     = "path"
	byFile     = "file"    // an ID, which counts for more than the path
	byVersion  = "version" // a hash
	byCite     = "cite"    // SEQ/INDEX
	byLine     = "line"
	bySpan     = "span" // TEXT/START/END: a search's passage, which begins in that line
	byTab      = "tab"
	byPart     = "part" // from 1: a PDF's page, or a stretch of text, rows or versions
	bySheet    = "sheet"
	byEncoding = "encoding"
	byChange   = "change" // the event whose diff is shown
)

// maxPart keeps offsets within 32 bits.
const maxPart = 1 << 15

// patience is how long a view waits for a document's text. The page asks again when that has been read.
const patience = 2 * time.Second

// view is one state of the viewer.
type view struct {
	files Files
	links ui.Links
	query url.Values

	readOnly bool
	mounted  bool // the file is a library's, seen from a conversation

	id       uint64
	unpacked int // how many files came out of it
	path     string
	history  []event.Event // empty if the version is gone
	present  event.File    // zero if the file has been deleted
	file     event.File    // the version that is shown
	citation *event.Citation
	reading  *event.FileRead
	unread   bool // it is a document, and its reading is not ready
	misread  bool // the citation was verified in an earlier reading, and would not be in the present one
}

func newView(s Scope, query url.Values) *view {
	return &view{files: s.Files, links: s.Links, readOnly: s.ReadOnly, query: maps.Clone(query)}
}

func (v *view) show(ctx context.Context, ref workspace.VersionRef) (templ.Component, error) {
	if err := v.findVersion(ref); err != nil {
		return nil, err
	}
	if len(v.history) == 0 {
		return v.unavailable(v.whyGone(ctx, ref.Hash != "")), nil
	}
	var err error
	if v.reading, err = v.read(ctx, v.file); err != nil && !errors.Is(err, errUnread) {
		return nil, err
	}
	v.unread = err != nil
	if err := v.checkAgain(ctx); err != nil {
		return nil, err
	}
	tabs := v.tabs(ctx)
	current := tabs[max(0, slices.IndexFunc(tabs, func(t tab) bool { return t.name == v.query.Get(byTab) }))]
	body, err := current.show(ctx)
	if errors.Is(err, workspace.ErrEncoding) {
		body = v.encodingProblem()
	} else if refusal, ok := errors.AsType[*fault.Error](err); ok {
		body = problem(i18n.Error(ctx, refusal.Message))
	} else if errors.Is(err, errUnread) {
		body = beingRead()
	} else if err != nil {
		return nil, err
	}
	return v.frame(tabs, current.name, body), nil
}

// findCitation returns the event that has it.
func (v *view) findCitation() (uint64, error) {
	var citations []event.Citation
	before, after, _ := strings.Cut(v.query.Get(byCite), "/")
	seq, _ := strconv.ParseUint(before, 10, 64)
	if seq > 0 {
		events, err := v.files.Events(seq - 1)
		if err != nil {
			return 0, err
		}
		if len(events) > 0 {
			switch data := events[0].Data.(type) {
			case *event.AssistantMessage:
				citations = data.Citations
			case *event.ReviewAnswered:
				citations = data.Citations()
			case *event.FileChanged:
				citations = data.Citations
			}
		}
	}
	index, err := strconv.Atoi(after)
	if err != nil || index < 0 || index >= len(citations) {
		return 0, fault.New(fault.NotFound, "This conversation has no such citation.")
	}
	v.citation = &citations[index]
	return seq, nil
}

// findVersion follows a file through its renames. Without a hash it means the latest version.
func (v *view) findVersion(ref workspace.VersionRef) error {
	history, err := v.files.History(ref)
	if err != nil {
		return err
	}
	hash := ref.Hash
	wanted := func(e event.Event) bool { return hash == "" || stored(e).Hash == hash }
	v.id, v.path, v.unpacked = history.ID, cmp.Or(history.Path, ref.Path), history.Unpacked
	if v.mounted {
		v.id = 0 // in a conversation's query, an ID means one of its own files
	}
	if !slices.ContainsFunc(history.Versions, wanted) {
		return nil
	}
	v.history = history.Versions
	if history.Present {
		v.present = v.presentAt(v.path)
	}
	for _, e := range v.history {
		if wanted(e) {
			v.file = stored(e).File
		}
	}
	if v.present.Hash != "" && (hash == "" || hash == v.present.Hash) {
		v.file = v.present // it knows of an encoding that was named later
	}
	v.file.Path = v.path
	if !v.file.Binary {
		v.file.Encoding = cmp.Or(v.query.Get(byEncoding), v.file.Encoding)
	}
	return nil
}

func (v *view) presentAt(path string) event.File {
	file, content, err := v.files.OpenFile(path)
	if err != nil { // a failing store also fails the reads that follow
		return event.File{}
	}
	_ = content.Close()
	return file
}

func stored(e event.Event) *event.FileChanged { return e.Data.(*event.FileChanged) }

// origin is the event that made the version, which a rename or a restoration says less about.
func (v *view) origin() (found event.Event) {
	for _, e := range v.history {
		if c := stored(e); c.Hash == v.file.Hash && (found.Seq == 0 || len(c.Citations)+len(c.Sources) > 0) {
			found = e
		}
	}
	return found
}

var errUnread = errors.New("the document has not been read yet")

func (v *view) read(ctx context.Context, file event.File) (*event.FileRead, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	reading, err := v.files.Read(ctx, file)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errUnread
	} else if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return &event.FileRead{Error: refusal.Message}, nil
	}
	return reading, err
}

// checkAgain looks the citation up in the present reading, if it was verified in another.
func (v *view) checkAgain(ctx context.Context) error {
	c := v.citation
	if c == nil || !c.Verified || c.Passage == nil || v.reading == nil || v.reading.Text == "" || v.reading.Text == c.Passage.Text {
		return nil
	}
	holds, err := v.files.Holds(ctx, *c, v.reading)
	v.misread = !holds
	return err
}

func (v *view) isPresent() bool { return v.file.Hash == v.present.Hash }

// part is the one that the query asks for.
func (v *view) part() int {
	n, _ := strconv.Atoi(v.query.Get(byPart))
	return min(max(n, 1), maxPart)
}

// with is the query with some parameters changed, given as names and values. An empty value removes one.
func (v *view) with(changes ...string) string {
	query := maps.Clone(v.query)
	for pair := range slices.Chunk(changes, 2) {
		query.Set(pair[0], pair[1])
		if pair[1] == "" {
			query.Del(pair[0])
		}
	}
	return query.Encode()
}

func (v *view) atTab(name string) string {
	return v.with(byTab, name, byPart, "", bySheet, "", byChange, "")
}

// address is the query of a version of the file, or of its latest without a hash.
func (v *view) address(hash string) string {
	return (&view{query: url.Values{}}).with(byPath, v.path, byFile, strconv.FormatUint(v.id, 10), byVersion, hash)
}
