package tools

import (
	"context"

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
		if files, err = workspace.Matching(files, in.Pattern); err != nil {
			return tool.Result{}, err
		}
		entries := make([]fileEntry, len(files))
		for i, file := range files {
			entries[i] = fileEntry{Path: file.Path, Size: file.Size}
		}
		return listEntries(env, entries, none), nil
	},
})
