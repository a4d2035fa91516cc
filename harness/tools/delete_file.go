package tools

import (
	"context"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type deleteInput struct {
	FilePath string `json:"file_path"`
}

var deleteFile = tool.New(tool.Spec[deleteInput]{
	Name:        "delete_file",
	Reserved:    true,
	Description: "Delete one file.",
	Repeatable:  true,
	Touches:     func(in deleteInput) tool.Access { return tool.Writes(in.FilePath) },
	Run: func(_ context.Context, env *tool.Env, in deleteInput) (tool.Result, error) {
		file, err := workspace.Find(env.Files, in.FilePath)
		return tool.Result{
			Text:    "Deleted " + file.Path + ".",
			Effects: []event.Data{&event.FileChanged{File: event.File{Path: file.Path}, Deleted: true}},
			Basis:   &file,
		}, err
	},
})
