package review

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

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

// rowChoice makes rows of a request's documents.
type rowChoice struct {
	review  *Review
	files   workspace.Workspace
	dropped map[string]bool // what the request removes
	named   map[string]bool // the first paths of the rows that it gives outright
	covered map[string]bool // all paths of those, and of rows

	rows  [][]string // those that the review lacks, or has with other files
	notes []string
}

func (c *rowChoice) choose(asked []Documents) error {
	for _, entry := range asked {
		names := entry.Together
		if file, found, _ := workspace.Lookup(c.files, entry.Each); found && c.dropped[file.Path] {
			names = []string{file.Path}
		}
		if err := c.addOne(names); err != nil {
			return err
		}
	}
	for _, entry := range asked {
		if err := c.addEach(entry.Each); err != nil {
			return err
		}
	}
	all := len(c.review.rows)
	for _, paths := range c.rows {
		if c.review.first(paths[0]) == nil {
			all++
		}
	}
	if all > maxRows {
		return fault.New(fault.TooLarge, "A review has at most %d rows, and this would have %d. Split it.", maxRows, all)
	}
	return nil
}

func (c *rowChoice) addOne(names []string) error {
	paths, err := together(c.files, names)
	if len(paths) == 0 {
		return c.unlessGone(err, names...)
	}
	if c.named[paths[0]] {
		return fault.New(fault.Invalid, "Two rows begin with %s. Put a row's own document first, and shared ones after it.", paths[0])
	}
	c.named[paths[0]] = true
	for _, path := range paths {
		c.covered[path] = true
	}
	if known := c.review.first(paths[0]); known == nil || !slices.Equal(known.paths, paths) {
		c.rows = append(c.rows, paths)
	}
	return nil
}

// addEach gives no row of its own to a file that is in a row with others.
func (c *rowChoice) addEach(pattern string) error {
	paths, notes, err := each(c.files, pattern)
	if err != nil {
		return c.unlessGone(err, pattern)
	}
	c.notes = append(c.notes, notes...)
	stays := func(w *row) bool { return !c.dropped[w.paths[0]] && !c.named[w.paths[0]] }
	for _, path := range paths {
		if !c.covered[path] && !c.dropped[path] && !slices.ContainsFunc(c.review.byPath[path], stays) {
			c.rows, c.covered[path] = append(c.rows, []string{path}), true
		}
	}
	return nil
}

// unlessGone drops the error of files that have been deleted or renamed since they got their row, so that the other rows go on.
func (c *rowChoice) unlessGone(err error, names ...string) error {
	isNew := func(name string) bool {
		clean, _ := workspace.Clean(name) // no row has a path that is refused
		return !slices.ContainsFunc(workspace.Spellings(clean), func(path string) bool {
			_, moved := c.review.moved[path]
			return moved || len(c.review.byPath[path]) > 0
		})
	}
	if fault.Is(err, fault.NotFound) && !slices.ContainsFunc(names, isNew) {
		return nil
	}
	return err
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
