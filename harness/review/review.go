// Package review owns reviews: the same questions asked of many documents, with a quotation for each answer, and people's checks.
//
// A Set is the fold of a log's reviews (review). Beside the files as they are now, a review is a Table (table), whose cells
// people decide on (check). The tool defines a review (define, documents), has each open row worked by a sub-agent (tool, row),
// and judges what that replies (answer, value).
package review

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
)

// Set is the reviews of a conversation, the oldest first. It is not safe for concurrent use.
type Set struct{ Reviews []*Review }

// Review is what the log says of one.
type Review struct {
	Name    string
	Columns []event.Column
	Updated time.Time

	rows   []*row
	byPath map[string][]*row // the rows that have a path, at any place
	moved  map[string]move   // by the path that a file of a row has left
}

// move lets the answer of a worker that began before a rename find its row. The row is nil once that has come.
type move struct {
	row  *row
	hash string
}

type row struct {
	paths   []string
	cells   map[string]*cell // by column; one that is not there is pending
	changed uint64           // the event of its last answer or check
}

type cell struct {
	answer *event.Answer    // nil if only a person has filled it in
	cited  []event.Citation // its citation, if it has one, which Tables share
	files  []event.Attachment
	// seq is the answer's event, and citation the place of its citation among that event's.
	seq      uint64
	citation int
	check    *event.Event
	decided  uint64 // the event of the last decision, also if that has cleared the check
}

// Events are the beginnings of the types that a Set is made from, or that make it out of date.
var Events = []string{"review.", "file.changed", "conversation.rewound", "events.blanked"}

// Load folds a log, without what its rewinds have taken back. replay may leave out the events that are not among Events.
func Load(replay func(each func(event.Event)) error) (*Set, error) {
	var rewinds event.Rewinds
	s := &Set{}
	err := replay(func(e event.Event) {
		rewinds.Note(e)
		s.Apply(e)
	})
	if err != nil || len(rewinds.InForce) == 0 {
		return s, err
	}
	s = &Set{}
	return s, replay(func(e event.Event) {
		if !rewinds.TookBack(e.Seq) {
			s.Apply(e)
		}
	})
}

// Outdates reports whether an event changes earlier ones, so that a Set has to be loaded again.
func Outdates(e event.Event) bool {
	switch e.Data.(type) {
	case *event.ConversationRewound, *event.EventsBlanked:
		return true
	}
	return false
}

// Apply folds in the next event. It passes over one that names what is not there, as an archive's may.
func (s *Set) Apply(e event.Event) {
	var changed *Review
	switch data := e.Data.(type) {
	case *event.ReviewDefined:
		if changed = s.named(data.Review); changed == nil {
			changed = &Review{Name: data.Review, byPath: map[string][]*row{}, moved: map[string]move{}}
			s.Reviews = append(s.Reviews, changed)
		}
		changed.define(data)
	case *event.ReviewAnswered:
		if changed = s.named(data.Review); changed != nil {
			changed.answer(e.Seq, data)
		}
	case *event.ReviewChecked:
		if changed = s.named(data.Review); changed != nil {
			changed.check(e, data)
		}
	case *event.FileChanged:
		for _, r := range s.Reviews {
			r.rename(data.From, data.File)
		}
	}
	if changed != nil {
		changed.Updated = e.Time
	}
}

func (s *Set) named(name string) *Review {
	if at := slices.IndexFunc(s.Reviews, func(r *Review) bool { return r.Name == name }); at >= 0 {
		return s.Reviews[at]
	}
	return nil
}

// Find returns a review that must exist.
func (s *Set) Find(name string) (*Review, error) {
	if r := s.named(norm.NFC.String(name)); r != nil {
		return r, nil
	}
	if len(s.Reviews) == 0 {
		return nil, fault.New(fault.NotFound, "This conversation has no review.")
	}
	var names []string
	for _, r := range s.Reviews {
		names = append(names, r.Name)
	}
	return nil, fault.New(fault.NotFound, "There is no review %.80q. The reviews are: %s.", name, strings.Join(text.Within(names, 400), ", "))
}

// Rows counts them.
func (r *Review) Rows() int { return len(r.rows) }

// ChangedAfter reports whether the row at a place has been answered or checked after an event.
func (r *Review) ChangedAfter(place int, seq uint64) bool { return r.rows[place].changed > seq }

// first returns the row that a path names, or nil.
func (r *Review) first(path string) *row {
	for _, each := range r.byPath[path] {
		if each.paths[0] == path {
			return each
		}
	}
	return nil
}

func (r *Review) column(name string) *event.Column {
	if at := slices.IndexFunc(r.Columns, func(c event.Column) bool { return c.Name == name }); at >= 0 {
		return &r.Columns[at]
	}
	return nil
}

func (r *Review) define(data *event.ReviewDefined) {
	r.Columns = slices.Clone(r.Columns) // a Table may have them
	r.remove(data.Removed)
	for _, column := range data.Columns {
		if known := r.column(column.Name); known != nil {
			*known = column
		} else {
			r.Columns = append(r.Columns, column)
		}
	}
	for _, paths := range data.Rows {
		if len(paths) == 0 {
			continue
		}
		delete(r.moved, paths[0])
		known := r.first(paths[0])
		if known == nil {
			known = &row{cells: map[string]*cell{}}
			r.rows = append(r.rows, known)
		}
		r.setPaths(known, paths)
	}
}

func (r *Review) remove(names []string) {
	for _, name := range names {
		if gone := r.first(name); gone != nil {
			r.setPaths(gone, nil)
		} else if r.column(name) != nil {
			r.Columns = slices.DeleteFunc(r.Columns, func(c event.Column) bool { return c.Name == name })
			for _, each := range r.rows {
				delete(each.cells, name)
			}
		}
	}
	r.rows = slices.DeleteFunc(r.rows, func(each *row) bool { return each.paths == nil })
}

// setPaths replaces a row's paths, and never changes them in place.
func (r *Review) setPaths(changed *row, paths []string) {
	for _, path := range changed.paths {
		r.byPath[path] = slices.DeleteFunc(r.byPath[path], func(other *row) bool { return other == changed })
	}
	changed.paths = paths
	for _, path := range paths {
		r.byPath[path] = append(r.byPath[path], changed)
	}
}

// rename has the rows follow a file. A row stays behind if the new path names another, whose file it has become.
func (r *Review) rename(from string, to event.File) {
	for _, each := range slices.Clone(r.byPath[from]) {
		at := slices.Index(each.paths, from)
		if at < 0 || at == 0 && r.first(to.Path) != nil {
			continue
		}
		paths := slices.Clone(each.paths)
		paths[at] = to.Path
		r.setPaths(each, paths)
		if at == 0 {
			r.moved[from] = move{each, to.Hash}
		} else if _, known := r.moved[from]; !known {
			r.moved[from] = move{}
		}
	}
}

// claimRow returns the row whose first file a worker was given, or nil.
func (r *Review) claimRow(given event.File) *row {
	if left := r.moved[given.Path]; left.row != nil && left.row.paths != nil && left.hash == given.Hash {
		r.moved[given.Path] = move{}
		return left.row
	}
	return r.first(given.Path)
}

// answer leaves a cell alone that a person has checked while its worker was at work.
func (r *Review) answer(seq uint64, data *event.ReviewAnswered) {
	if len(data.Files) == 0 {
		return
	}
	answered, citations, next := r.claimRow(data.Files[0].File), data.Citations(), 0
	if answered == nil {
		return
	}
	answered.changed = seq
	for _, answer := range data.Answers {
		c := &cell{answer: &answer, cited: []event.Citation{}, files: data.Files, seq: seq, citation: next}
		if answer.Citation != nil {
			answer.Citation, c.cited = &citations[next], citations[next:next+1:next+1]
			next++
		}
		if r.column(answer.Column) != nil && !answered.isChecked(answer.Column) {
			answered.cells[answer.Column] = c
		}
	}
}

func (w *row) isChecked(column string) bool {
	return w.cells[column] != nil && w.cells[column].check != nil
}

func (r *Review) check(e event.Event, data *event.ReviewChecked) {
	checked := r.first(data.Path)
	if checked == nil || r.column(data.Column) == nil {
		return
	}
	if checked.changed = e.Seq; checked.cells[data.Column] == nil {
		checked.cells[data.Column] = &cell{}
	}
	checked.cells[data.Column].check, checked.cells[data.Column].decided = &e, e.Seq
	if data.Decision == Clear {
		checked.cells[data.Column].check = nil
	}
}
