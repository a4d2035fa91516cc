package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type searchInput struct {
	Query string `json:"query" jsonschema:"minLength=1"`
	Path  string `json:"path,omitempty"`
	Limit int    `json:"limit,omitempty" jsonschema:"minimum=0,maximum=100"`
}

var searchFiles = tool.New(tool.Spec[searchInput]{
	Name: "search",
	Description: "Find the passages that best fit some plain words, in all files or under a path. It knows no synonyms: " +
		"try other words for the same thing, in the files' language. It is no proof that something is absent; " +
		"for that, to count, or for a pattern, use grep.",
	Repeatable: true,
	Traits:     tool.Traits{Group: "grep"}, // it shows the same text, so a guardrail on that must hold here too
	Touches:    func(in searchInput) tool.Access { return tool.Reads(in.Path) },
	Run:        runSearch,
})

const usualHits = 8

func runSearch(ctx context.Context, env *tool.Env, in searchInput) (tool.Result, error) {
	path, err := workspace.Place(env.Files, in.Path)
	if err != nil {
		return tool.Result{}, err
	}
	found, err := env.Host.Search(ctx, workspace.Query{Words: in.Query, Path: path, Limit: cmp.Or(in.Limit, usualHits)})
	if err == nil && len(found.Hits) == 0 && path != "/" {
		_, err = workspace.Under(env.Files, path) // a wrong path must not pass for one with nothing in it
	}
	if err != nil {
		return tool.Result{}, err
	}
	result := tool.Result{Notes: searchNotes(found)}
	passages := listing{budget: env.Budget - skippedRoom}
	for _, hit := range found.Hits {
		env.Read(event.File{Path: hit.Path, Hash: hit.Hash})
		passages.add(describeHit(hit))
	}
	switch {
	case env.FromCode:
		result.Value = append([]workspace.Hit{}, found.Hits...)
	case len(found.Hits) == 0:
		result.Text = "No passage has these words. Try others for the same thing, or grep."
	default:
		result.Text = strings.TrimSpace(passages.finish("passages", "Narrow the query or the path."))
	}
	return result, nil
}

// describeHit begins as a line of grep's does.
func describeHit(hit workspace.Hit) string {
	place := fmt.Sprintf("%s:%d", hit.Path, hit.Line)
	if hit.Section != "" {
		place += " (" + hit.Section + ")"
	}
	if len(hit.Similar) == 0 {
		return place + ": " + hit.Text + "\n"
	}
	return place + ": " + hit.Text + "\n[Nearly the same is in " + strings.Join(text.Within(hit.Similar, 300), ", ") + "]\n"
}

func searchNotes(found workspace.Found) (notes []string) {
	if found.Pending > 0 {
		notes = append(notes, "Not searched, since they are still being read: "+count(found.Pending, "file")+".")
	}
	if found.Unread > 0 {
		notes = append(notes, "Not searched in full, since text is missing: "+count(found.Unread, "file")+".")
	}
	if found.Withheld > 0 {
		notes = append(notes, "A library was not searched, since it is gone or the user may no longer read it.")
	}
	return notes
}
