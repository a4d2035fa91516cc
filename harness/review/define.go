package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Request is the tool's arguments.
type Request struct {
	Name      string         `json:"name"`
	Documents []Documents    `json:"documents,omitempty"`
	Columns   []event.Column `json:"columns,omitempty"`
	Remove    []string       `json:"remove,omitempty"`
	SaveAs    []string       `json:"save_as,omitempty" jsonschema_description:".xlsx, or .zip with the cited files"`
}

// The limits of a conversation's reviews.
const (
	maxReviews  = 100
	maxRows     = 20_000
	maxColumns  = 50
	maxTogether = 50
	maxOptions  = 100
	maxName     = 64
)

// DocumentColumn is the first column of a review that is read as a table.
const DocumentColumn = "document"

// Define returns the event that makes a review what a request asks for, or nil if it is that already.
// notes say which files a folder or a glob has left out. A restart repeats the request, so the second time must change nothing:
// what it both removes and names outright stays, and a glob does not bring back what it removes.
func (s *Set) Define(files workspace.Workspace, asked Request) (_ *event.ReviewDefined, notes []string, err error) {
	name := norm.NFC.String(asked.Name)
	if !workspace.IsPlainName(name) {
		return nil, nil, fault.New(fault.Invalid,
			"A review's name has up to 64 letters and digits, with spaces, dots, hyphens and underscores between them.")
	}
	r := s.named(name)
	switch {
	case r != nil:
	case len(asked.Documents) == 0 || len(asked.Columns) == 0:
		return nil, nil, fault.New(fault.Invalid, "There is no review %q yet, and a new one needs documents and columns.", name)
	case len(s.Reviews) >= maxReviews:
		return nil, nil, fault.New(fault.TooLarge, "A conversation has at most %d reviews.", maxReviews)
	default:
		r = &Review{}
	}
	defined, dropped := &event.ReviewDefined{Review: name}, r.meant(files, asked.Remove)
	if defined.Columns, err = r.newColumns(asked.Columns, dropped); err != nil {
		return nil, nil, err
	}
	chosen := &rowChoice{review: r, files: files, dropped: dropped, named: map[string]bool{}, covered: map[string]bool{}}
	if err := chosen.choose(asked.Documents); err != nil {
		return nil, nil, err
	}
	defined.Rows, notes = chosen.rows, chosen.notes
	for _, column := range asked.Columns {
		delete(dropped, columnName(column.Name))
	}
	maps.DeleteFunc(dropped, func(path string, _ bool) bool { return chosen.named[path] })
	if defined.Removed, err = r.removals(slices.Sorted(maps.Keys(dropped))); err != nil {
		return nil, nil, err
	}
	if len(defined.Removed)+len(defined.Columns)+len(defined.Rows) == 0 {
		return nil, notes, nil
	}
	return defined, notes, nil
}

// meant returns the names of the columns, and the paths, that some entries of remove stand for.
func (r *Review) meant(files workspace.Workspace, names []string) map[string]bool {
	meant := map[string]bool{}
	for _, name := range names {
		if r.column(columnName(name)) != nil {
			name = columnName(name)
		} else if file, _, err := workspace.Lookup(files, name); err == nil && r.first(name) == nil {
			name = file.Path
		}
		meant[name] = true
	}
	return meant
}

func columnName(given string) string { return norm.NFC.String(strings.TrimSpace(given)) }

// removals passes over what is gone already, since a call may be repeated.
func (r *Review) removals(names []string) (removed []string, err error) {
	for _, name := range names {
		w := r.first(name)
		if w == nil && r.column(name) == nil {
			continue
		}
		checked := w == nil && slices.ContainsFunc(r.rows, func(each *row) bool { return each.isChecked(name) }) ||
			w != nil && slices.ContainsFunc(r.Columns, func(c event.Column) bool { return w.isChecked(c.Name) })
		if checked {
			return nil, fault.New(fault.Conflict, "A person has checked cells of %.200q, so it stays until they clear them.", name)
		}
		removed = append(removed, name)
	}
	return removed, nil
}

// newColumns keeps those that the review lacks, or has in other words.
func (r *Review) newColumns(asked []event.Column, dropped map[string]bool) (columns []event.Column, err error) {
	names := map[string]string{DocumentColumn: ""} // SQL does not tell cases apart
	for _, column := range r.Columns {
		if !dropped[column.Name] {
			names[strings.ToLower(column.Name)] = column.Name
		}
	}
	for i, column := range asked {
		if column, err = checkColumn(column); err != nil {
			return nil, err
		}
		known, taken := names[strings.ToLower(column.Name)]
		twice := slices.ContainsFunc(asked[:i], func(c event.Column) bool { return columnName(c.Name) == column.Name })
		if taken && known != column.Name || twice {
			return nil, fault.New(fault.Invalid, "The name %q is taken, in this or another letter case. Give the column another.", column.Name)
		}
		names[strings.ToLower(column.Name)] = column.Name
		if present := r.column(column.Name); present == nil || digestOf(*present) != digestOf(column) {
			columns = append(columns, column)
		}
	}
	if len(names)-1 > maxColumns {
		return nil, fault.New(fault.TooLarge, "A review has at most %d columns. Put the others into a second one.", maxColumns)
	}
	return columns, nil
}

// CheckColumns returns the columns as a new review would have them.
func CheckColumns(asked []event.Column) ([]event.Column, error) {
	return (&Review{}).newColumns(asked, nil)
}

func checkColumn(c event.Column) (event.Column, error) {
	c.Name, c.Question, c.Type = columnName(c.Name), strings.TrimSpace(c.Question), cmp.Or(c.Type, Text)
	if len(c.Options) == 0 {
		c.Options = nil
	}
	c.Options = slices.Clone(c.Options)
	different := map[string]bool{}
	for i, option := range c.Options {
		if c.Options[i] = strings.TrimSpace(option); c.Options[i] != "" && len(option) <= maxText {
			different[strings.ToLower(c.Options[i])] = true
		}
	}
	switch {
	case c.Name == "" || utf8.RuneCountInString(c.Name) > maxName || strings.ContainsFunc(c.Name, unicode.IsControl) || c.Name[0] == '/':
		return c, fault.New(fault.Invalid, "A column's name has 1 to %d characters on one line, and does not begin with a slash.", maxName)
	case c.Question == "" || utf8.RuneCountInString(c.Question) > maxText:
		return c, fault.New(fault.Invalid, "The question of %q must have 1 to %d characters.", c.Name, maxText)
	case !slices.Contains([]string{Text, Number, Date, Boolean, Choice}, c.Type):
		return c, fault.New(fault.Invalid, "The type of %q must be text, number, date, boolean or choice.", c.Name)
	case c.Type != Choice && c.Options != nil:
		return c, fault.New(fault.Invalid, "The column %q has options, so its type must be choice.", c.Name)
	case c.Type == Choice && (len(different) < 2 || len(different) > maxOptions || len(different) != len(c.Options)):
		return c, fault.New(fault.Invalid, "The choice %q needs 2 to %d options, each different and not empty.", c.Name, maxOptions)
	}
	return c, nil
}
