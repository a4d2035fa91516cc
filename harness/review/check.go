package review

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

// What a person can decide on a cell.
const (
	Accept  = "accept"
	Correct = "correct"
	Flag    = "flag"
	Clear   = "clear" // takes the earlier decision back, with its correction
)

// Decision is what a person asks for a cell.
type Decision struct {
	Path, Column, Decision, Note string
	Value                        json.RawMessage
	// Revision, if set, is that of the cell as the person saw it.
	Revision string
}

// Decide returns the event that records a decision. A correction stays through later ones, but for Clear.
func (r *Review) Decide(files workspace.Workspace, d Decision) (*event.ReviewChecked, error) {
	w, column, err := r.cellAt(d.Path, d.Column)
	if err != nil {
		return nil, err
	}
	now, err := look(files, w)
	if err != nil {
		return nil, err
	}
	checked := &event.ReviewChecked{
		Review: r.Name, Path: w.paths[0], Column: column.Name, Decision: d.Decision, Note: strings.TrimSpace(d.Note),
		Hashes: now.hashes, Asked: digestOf(column),
	}
	seen := now.show(w.cells[column.Name], column, checked.Asked)
	if err := d.check(seen); err != nil {
		return nil, err
	}
	switch {
	case d.Decision == Correct && IsNull(d.Value):
		checked.Value = d.Value
	case d.Decision == Correct:
		if checked.Value, err = typed(column, d.Value); err != nil {
			return nil, fault.New(fault.Invalid, "The value of %s %v.", strconv.Quote(column.Name), err)
		}
	case d.Decision != Clear && seen.Check != nil:
		checked.Value = w.cells[column.Name].check.Data.(*event.ReviewChecked).Value
	}
	if d.Decision != Accept {
		return checked, nil
	}
	if checked.Value != nil {
		checked.Decision = Correct
	} else if seen.State == Pending || seen.State == Failed || seen.State == Stale && IsNull(seen.Value) {
		return nil, fault.New(fault.Conflict, "The cell has no answer to accept. Run the review, or give the value as a correction.")
	}
	if !IsNull(seen.Value) && seen.Plain(column) == nil {
		return nil, fault.New(fault.Conflict, "The column has another type than this value. Correct it, or run the review again.")
	}
	return checked, nil
}

func (d Decision) check(seen Cell) error {
	switch {
	case !slices.Contains([]string{Accept, Correct, Flag, Clear}, d.Decision):
		return fault.New(fault.Invalid, "The decision %.40q is unknown; use accept, correct, flag or clear.", d.Decision)
	case (d.Decision == Correct) != (d.Value != nil):
		return fault.New(fault.Invalid, "A value goes with the decision correct, and with no other. null says that the documents do not say.")
	case utf8.RuneCountInString(d.Note) > maxText:
		return fault.New(fault.Invalid, "A note has at most %d characters.", maxText)
	case d.Revision != "" && d.Revision != seen.Revision:
		return fault.New(fault.Conflict, "This cell has changed since you saw it, so nothing was recorded. Look at it again.")
	}
	return nil
}

// cellAt takes any path of a row, as long as that is in no other.
func (r *Review) cellAt(path, name string) (*row, event.Column, error) {
	column := r.column(name)
	if column == nil {
		return nil, event.Column{}, fault.New(fault.NotFound, "The review has no column %.80q.", name)
	}
	for _, spelling := range workspace.Spellings(path) {
		if w := r.first(spelling); w != nil {
			return w, *column, nil
		} else if among := r.byPath[spelling]; len(among) == 1 {
			return among[0], *column, nil
		}
	}
	return nil, *column, fault.New(fault.NotFound, "No row of the review begins with %.200q.", path)
}
