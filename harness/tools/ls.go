package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type lsInput struct {
	Path string `json:"path,omitempty" jsonschema_description:"Default /"`
}

var ls = tool.New(tool.Spec[lsInput]{
	Name:        "ls",
	Reserved:    true,
	Description: "List a folder, with sizes.",
	Repeatable:  true,
	Touches:     func(in lsInput) tool.Access { return tool.Reads(in.Path) },
	Run: func(_ context.Context, env *tool.Env, in lsInput) (tool.Result, error) {
		files, err := workspace.Under(env.Files, in.Path)
		if err != nil {
			return tool.Result{}, err
		}
		folder, _ := workspace.Clean(in.Path) // Under has checked it
		return listEntries(env, childrenOf(folder, files), folder+" is empty."), nil
	},
})

// fileEntry is a file, or a folder with the sum of what it holds. A folder's path ends with a slash.
type fileEntry struct {
	Path  string `json:"path"`
	Size  int64  `json:"size"`
	files int
}

// childrenOf groups sorted files by the child of folder that they are in.
func childrenOf(folder string, files []event.File) []fileEntry {
	depth := strings.Count(strings.TrimSuffix(folder, "/"), "/") + 2
	entries := []fileEntry{}
	for _, file := range files {
		parts := strings.SplitAfter(file.Path, "/")
		child := strings.Join(parts[:min(depth, len(parts))], "")
		if len(entries) == 0 || entries[len(entries)-1].Path != child {
			entries = append(entries, fileEntry{Path: child})
		}
		last := &entries[len(entries)-1]
		last.Size += file.Size
		last.files++
	}
	return slices.Clip(entries)
}

func listEntries(env *tool.Env, entries []fileEntry, ifNone string) tool.Result {
	if env.FromCode {
		return tool.Result{Value: entries}
	}
	if len(entries) == 0 {
		return tool.Result{Text: ifNone}
	}
	lines := listing{budget: env.Budget}
	for _, e := range entries {
		if strings.HasSuffix(e.Path, "/") {
			lines.add(fmt.Sprintf("%s (%s, %s)", e.Path, count(e.files, "file"), text.Size(e.Size)))
		} else {
			lines.add(fmt.Sprintf("%s (%s)", e.Path, text.Size(e.Size)))
		}
	}
	return tool.Result{Text: lines.finish("entries", "Use glob with a narrower pattern.")}
}
