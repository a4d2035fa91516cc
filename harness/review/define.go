package review

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/invopop/jsonschema"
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

// Documents is a path, a folder or a glob, with a row for each file; or several paths that make one row.
type Documents struct {
	Each     string
	Together []string
}

// JSONSchema has both forms.
func (Documents) JSONSchema() *jsonschema.Schema {
	path := &jsonschema.Schema{Type: "string"}
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{path, {Type: "array", Items: path}}}
}

// UnmarshalJSON takes either form.
func (d *Documents) UnmarshalJSON(raw []byte) error {
	if json.Unmarshal(raw, &d.Each) == nil && d.Each != "" || json.Unmarshal(raw, &d.Together) == nil && len(d.Together) > 0 {
		return nil
	}
	return errors.New("an entry of documents is a path, a glob, or a list of paths")
}

// MarshalJSON writes the form that it has.
func (d Documents) MarshalJSON() ([]byte, error) {
	if d.Together != nil {
		return json.Marshal(d.Together)
	}
	return json.Marshal(d.Each)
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

var reviewName = regexp.MustCompile(`^[\pL\pN]([\pL\pN\pM _.-]{0,62}[\pL\pN\pM])?$`)

// Define returns the event that makes a review what a request asks for, or nil if it is that already.
// notes say which files a folder or a glob has left out.
func (s *Set) Define(files workspace.Workspace, asked Request) (_ *event.ReviewDefined, notes []string, err error) {
	name := norm.NFC.String(asked.Name)
	if !reviewName.MatchString(name) {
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
	defined := &event.ReviewDefined{Review: name}
	if defined.Removed, err = r.removals(asked.Remove); err != nil {
		return nil, nil, err
	}
	if defined.Columns, err = r.newColumns(asked.Columns); err != nil {
		return nil, nil, err
	}
	if defined.Rows, notes, err = r.newRows(files, asked.Documents); err != nil {
		return nil, nil, err
	}
	if len(defined.Removed)+len(defined.Columns)+len(defined.Rows) == 0 {
		return nil, notes, nil
	}
	return defined, notes, nil
}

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
func (r *Review) newColumns(asked []event.Column) (columns []event.Column, err error) {
	names := map[string]string{DocumentColumn: ""} // SQL does not tell cases apart
	for _, column := range r.Columns {
		names[strings.ToLower(column.Name)] = column.Name
	}
	for i, column := range asked {
		if column, err = checkColumn(column); err != nil {
			return nil, err
		}
		known, taken := names[strings.ToLower(column.Name)]
		if taken && known != column.Name || slices.ContainsFunc(asked[:i], func(c event.Column) bool { return c.Name == asked[i].Name }) {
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
func CheckColumns(asked []event.Column) ([]event.Column, error) { return (&Review{}).newColumns(asked) }

func checkColumn(c event.Column) (event.Column, error) {
	c.Name, c.Question, c.Type = norm.NFC.String(strings.TrimSpace(c.Name)), strings.TrimSpace(c.Question), cmp.Or(c.Type, Text)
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

// newRows keeps those that the review lacks, or has with other files. A file that is in a row with others gets none of its own by a glob.
func (r *Review) newRows(files workspace.Workspace, asked []Documents) (rows [][]string, notes []string, err error) {
	covered := map[string]bool{}
	for _, entry := range asked {
		paths, err := together(files, entry.Together)
		if err != nil {
			return nil, nil, err
		}
		for _, path := range paths {
			covered[path] = true
		}
		if len(paths) == 0 {
			continue
		}
		if slices.ContainsFunc(rows, func(other []string) bool { return other[0] == paths[0] }) {
			return nil, nil, fault.New(fault.Invalid, "Two rows begin with %s. Put a row's own document first, and shared ones after it.", paths[0])
		}
		if known := r.first(paths[0]); known == nil || !slices.Equal(known.paths, paths) {
			rows = append(rows, paths)
		}
	}
	for _, entry := range asked {
		paths, left, err := each(files, entry.Each)
		if err != nil {
			return nil, nil, err
		}
		notes = append(notes, left...)
		for _, path := range paths {
			if !covered[path] && len(r.byPath[path]) == 0 {
				rows, covered[path] = append(rows, []string{path}), true
			}
		}
	}
	added := len(slices.DeleteFunc(slices.Clone(rows), func(paths []string) bool { return r.first(paths[0]) != nil }))
	if len(r.rows)+added > maxRows {
		return nil, nil, fault.New(fault.TooLarge, "A review has at most %d rows, and this would have %d. Split it.", maxRows, len(r.rows)+added)
	}
	return rows, notes, nil
}

func together(files workspace.Workspace, names []string) (paths []string, err error) {
	if len(names) > maxTogether {
		return nil, fault.New(fault.TooLarge, "A list in documents is one row, of at most %d files. For a row each, give the paths singly.",
			maxTogether)
	}
	for _, name := range names {
		file, err := workspace.Find(files, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(paths, file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths, nil
}

// each finds the files of a path, a folder or a glob. The last two leave out the agent's own notes, and ZIP files that are unpacked.
func each(files workspace.Workspace, pattern string) (paths, notes []string, err error) {
	if pattern == "" {
		return nil, nil, nil
	}
	found, err := workspace.Matches(files, pattern)
	if len(found) == 1 && err == nil {
		return []string{found[0].Path}, nil, nil
	}
	for _, file := range found {
		if workspace.Within(file.Path, "/worklog") || workspace.Within(file.Path, "/memory") {
			continue
		}
		if strings.HasSuffix(strings.ToLower(file.Path), ".zip") {
			if reading, _ := files.Reading(file.Hash); reading != nil && reading.Folder != "" {
				notes = append(notes, file.Path+" has no row. Its files are in "+reading.Folder+".")
				continue
			}
		}
		paths = append(paths, file.Path)
	}
	if len(paths) == 0 && err == nil {
		err = fault.New(fault.NotFound, "No document matches %.200q. %s", pattern, strings.Join(notes, " "))
	}
	return paths, notes, err
}
