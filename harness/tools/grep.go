package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type grepInput struct {
	Pattern string `json:"pattern" jsonschema:"minLength=1"`
	Path    string `json:"path,omitempty" jsonschema_description:"A file or folder; default /"`
	Glob    string `json:"glob,omitempty" jsonschema_description:"Only files that match, such as *.md"`
}

var grep = tool.New(tool.Spec[grepInput]{
	Name:        "grep",
	Reserved:    true,
	Description: "Search files line by line with a regular expression (RE2; begin with (?i) to ignore case). Gives path:line: text.",
	Repeatable:  true,
	Touches:     func(in grepInput) tool.Access { return tool.Reads(in.Path) },
	Run:         runGrep,
})

func runGrep(ctx context.Context, env *tool.Env, in grepInput) (tool.Result, error) {
	search, err := newSearch(in.Pattern)
	if err != nil {
		return tool.Result{}, err
	}
	files, err := workspace.Under(env.Files, in.Path)
	if err == nil && in.Glob != "" {
		files, err = matching(files, in.Glob)
	}
	if err != nil {
		return tool.Result{}, err
	}
	if env.FromCode {
		return search.all(ctx, env, files)
	}
	var skipped unsearched
	hits := listing{budget: env.Budget - skippedRoom}
	for _, stored := range files {
		file, reading, err := env.Host.Text(ctx, stored)
		if err == nil && !workspace.IsText(file) {
			err = fault.New(fault.Invalid, "%s", notText(file))
		}
		if err == nil {
			skipped.addPartly(file, reading)
			err = search.file(ctx, env.Files, file, func(number int, line []byte) {
				if hits.full() {
					hits.total++
				} else if section := reading.SectionAt(number).Label; section != "" {
					hits.add(fmt.Sprintf("%s:%d (%s): %s", file.Path, number, section, search.excerpt(line)))
				} else {
					hits.add(fmt.Sprintf("%s:%d: %s", file.Path, number, search.excerpt(line)))
				}
			})
		}
		if fault.Is(err, fault.Invalid) {
			skipped.add(stored, err.Error())
		} else if err != nil {
			return tool.Result{}, err
		}
	}
	found := hits.finish("matching lines", "Narrow the pattern or the path.")
	if hits.total == 0 {
		found = "No line matches in " + count(len(files)-len(skipped.paths), "file") + "."
	}
	return tool.Result{Text: found, Notes: skipped.notes()}, nil
}

// unsearched keeps a search from passing over a file in silence.
type unsearched struct {
	paths  []string
	reason string   // one that has a cure, if any has
	partly []string // what the texts of some documents lack
}

const skippedRoom = 1000

func (u *unsearched) addPartly(file event.File, reading *event.FileRead) {
	if reading != nil && len(reading.Notes) > 0 {
		u.partly = append(u.partly, file.Path+": "+text.Head(reading.Notes[0], 200))
	}
}

func (u *unsearched) add(file event.File, reason string) {
	u.paths = append(u.paths, file.Path)
	if u.reason == "" || !file.Binary {
		u.reason = reason
	}
}

func (u *unsearched) notes() (notes []string) {
	if len(u.partly) > 0 {
		notes = append(notes, strings.Join(text.Within(u.partly, 400), " "))
	}
	switch len(u.paths) {
	case 0:
		return notes
	case 1:
		return append(notes, "Not searched: "+u.reason)
	}
	some := strings.Join(u.paths[:min(3, len(u.paths))], ", ")
	return append(notes, fmt.Sprintf("%d files were not searched, among them %s. %s", len(u.paths), some, u.reason))
}
