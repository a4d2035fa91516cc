package viewer

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/web/ui"
)

// Only what is unfolded of the tree is rendered, and of a long folder only its start, so its cost to the page does not
// grow with the workspace.

// TreeFiles is what the tree reads of a session.Conversation.
type TreeFiles interface {
	Files() ([]event.File, error)
	DeletedFiles() ([]logfile.History, error)
	Reading(hash string) (*event.FileRead, error)
}

const (
	// step is how many more entries of a folder are shown at a time.
	step = 100
	// deleted is the key of the files whose versions are still stored. No folder has it, as theirs begin with a slash.
	deleted = "deleted"
	worklog = "/worklog/"
)

// A row is a file, a folder or the way to more of a folder.
type row struct {
	level  int
	name   string
	file   event.File
	folder string // its key
	files  int    // within the folder, or yet to be shown
	shown  int    // of the folder's entries; 0 if it is folded
	more   bool

	remarks []string
	failed  bool
	gone    *logfile.History // set for a deleted file
}

type builder struct {
	query    url.Values
	collator *collate.Collator
	rows     []row
}

// TreeRows renders the tree. The query says how many entries to show, by folder, where the reader has chosen.
func TreeRows(files TreeFiles, links ui.Links, query url.Values) (templ.Component, error) {
	present, err := files.Files()
	if err != nil {
		return nil, err
	}
	b := builder{query: query, collator: collate.New(language.Und, collate.Numeric)}
	b.list(1, "/", present, b.shown("/", step))
	for i := range b.rows {
		if r := &b.rows[i]; r.folder == "" && document.IsDocument(r.file) {
			if reading, err := files.Reading(r.file.Hash); err != nil {
				return nil, err
			} else if reading != nil {
				r.remarks, r.failed = Remarks(reading.Of(r.file.Path)), reading.Error != ""
			}
		}
	}
	err = b.listDeleted(files)
	return rows(links, b.rows), err
}

func (b *builder) shown(folder string, otherwise int) int {
	if n, err := strconv.Atoi(b.query.Get(folder)); err == nil {
		return max(n, 0)
	}
	return otherwise
}

// list adds the first entries of a folder. Its files are sorted by path, so those of a folder within it lie together.
func (b *builder) list(level int, folder string, files []event.File, shown int) {
	type entry struct {
		name   string
		key    []byte
		rank   int
		inside []event.File // for a file, itself
	}
	var entries []entry
	var keys collate.Buffer
	for len(files) > 0 {
		name, _, isFolder := strings.Cut(files[0].Path[len(folder):], "/")
		n, rank := 1, fileRank
		if isFolder {
			inner := folder + name + "/"
			for rank = ranks[inner]; n < len(files) && strings.HasPrefix(files[n].Path, inner); {
				n++
			}
		}
		entries, files = append(entries, entry{name, b.collator.KeyFromString(&keys, name), rank, files[:n]}), files[n:]
	}
	slices.SortStableFunc(entries, func(x, y entry) int { return cmp.Or(x.rank-y.rank, slices.Compare(x.key, y.key)) })
	for _, e := range entries[:min(shown, len(entries))] {
		if e.rank == fileRank {
			b.rows = append(b.rows, row{level: level, name: e.name, file: e.inside[0]})
			continue
		}
		r := row{level: level, name: e.name, folder: folder + e.name + "/", files: len(e.inside)}
		if level == 1 && r.folder != worklog {
			r.shown = step
		}
		r.shown = b.shown(r.folder, r.shown)
		if b.rows = append(b.rows, r); r.shown > 0 {
			b.list(level+1, r.folder, e.inside, r.shown)
		}
	}
	b.offerMore(level, folder, shown, len(entries))
}

// Other folders have the rank 0.
var ranks = map[string]int{"/outputs/": -2, "/uploads/": -1, worklog: 2}

const fileRank = 1

func (b *builder) offerMore(level int, folder string, shown, all int) {
	if shown < all {
		b.rows = append(b.rows, row{level: level, folder: folder, files: all - shown, shown: shown, more: true})
	}
}

func (b *builder) listDeleted(files TreeFiles) error {
	gone, err := files.DeletedFiles()
	if len(gone) == 0 {
		return err
	}
	head := row{level: 1, folder: deleted, files: len(gone), shown: b.shown(deleted, 0)}
	b.rows = append(b.rows, head)
	if head.shown == 0 {
		return nil
	}
	slices.SortFunc(gone, func(x, y logfile.History) int { return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(y.ID, x.ID)) })
	for _, file := range gone[:min(head.shown, len(gone))] {
		b.rows = append(b.rows, row{level: 2, name: path.Base(file.Path), file: event.File{Path: file.Path}, gone: &file})
	}
	b.offerMore(2, deleted, head.shown, len(gone))
	return nil
}
