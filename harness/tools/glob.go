package tools

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type globInput struct {
	Pattern string `json:"pattern"`
}

var glob = tool.New(tool.Spec[globInput]{
	Name:        "glob",
	Reserved:    true,
	Description: "Find files by a pattern such as /uploads/**/*.{csv,txt}. One that does not begin with / matches in any folder.",
	Repeatable:  true,
	Touches:     func(globInput) tool.Access { return tool.Reads("/") },
	Run: func(_ context.Context, env *tool.Env, in globInput) (tool.Result, error) {
		files, err := env.Files.List("/")
		if err != nil {
			return tool.Result{}, err
		}
		none := "No file matches. The workspace holds " + count(len(files), "file") + "."
		if files, err = matching(files, in.Pattern); err != nil {
			return tool.Result{}, err
		}
		entries := make([]fileEntry, len(files))
		for i, file := range files {
			entries[i] = fileEntry{Path: file.Path, Size: file.Size}
		}
		return listEntries(env, entries, none), nil
	},
})

// maxAlternatives bounds the {a,b} groups of a pattern, which take exponential time to rule out.
const maxAlternatives = 6

// matching keeps the files that fit pattern. It ignores case: scanners and Windows write .PDF and .CSV.
func matching(files []event.File, pattern string) ([]event.File, error) {
	if !doublestar.ValidatePattern(pattern) || strings.Count(pattern, "{") > maxAlternatives {
		return nil, fault.New(fault.Invalid, `The glob pattern %q is not valid: `+
			`close each [ and {, use at most %d {} groups, and put \ before one that is meant literally.`, pattern, maxAlternatives)
	}
	if !strings.HasPrefix(pattern, "/") {
		pattern = "/**/" + path.Clean(pattern)
	}
	pattern = strings.ToLower(workspace.Fold(pattern))
	return slices.DeleteFunc(files, func(file event.File) bool {
		name := strings.ToLower(workspace.Fold(file.Path))
		return name != pattern && !doublestar.MatchUnvalidated(pattern, name)
	}), nil
}
