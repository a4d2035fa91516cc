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

type writeInput struct {
	FilePath string `json:"file_path"`
	Content  string `json:"content"`
	Append   bool   `json:"append,omitempty" jsonschema_description:"Add to the end, to write a long file in parts"`
}

var writeFile = tool.New(tool.Spec[writeInput]{
	Name:        "write_file",
	Reserved:    true,
	Description: "Create or replace a text file, never .docx, .pdf or .xlsx. Makes its folders.",
	Repeatable:  true,
	Touches:     func(in writeInput) tool.Access { return tool.Writes(in.FilePath) },
	Run: func(ctx context.Context, env *tool.Env, in writeInput) (tool.Result, error) {
		old, found, err := workspace.Lookup(env.Files, in.FilePath)
		if err != nil {
			return tool.Result{}, err
		}
		if err := in.check(old, found); err != nil {
			return tool.Result{}, err
		}
		if found && in.Append {
			return rewriteText(ctx, env, old, func(before string) (string, string, error) {
				return before + withLineEnds(in.Content, before), "Appended to", nil
			})
		}
		file, err := workspace.Stage(env.Files, old.Path, strings.NewReader(in.Content))
		if !found {
			return changed("Created", old, file), err
		}
		return replaced("Replaced", old, file), err
	},
})

// check refuses a write that would fake a file or destroy a document.
func (in writeInput) check(old event.File, found bool) error {
	if found && in.Append {
		return cmp.Or(checkIsText(old), checkName(old.Path))
	}
	if found {
		if err := checkReplaceable(old); err != nil {
			return err
		}
	}
	return cmp.Or(checkName(old.Path), checkContent(old.Path, in.Content))
}

// textEdit returns a file's new text, and what it did in words that the path completes.
type textEdit func(before string) (after, did string, err error)

func rewriteText(ctx context.Context, env *tool.Env, old event.File, edit textEdit) (tool.Result, error) {
	if err := checkIsText(old); err != nil {
		return tool.Result{}, err
	}
	before, err := workspace.ReadText(ctx, env.Files, old)
	if err != nil {
		return tool.Result{}, err
	}
	after, did, err := edit(before)
	if err != nil {
		return tool.Result{}, err
	}
	file, err := workspace.RewriteText(env.Files, old, before, after)
	result := changed(did, old, file)
	result.Extends = true
	return result, err
}

func changed(did string, old, file event.File) tool.Result {
	return tool.Result{
		Text:    fmt.Sprintf("%s %s (%s).", did, file.Path, text.Size(file.Size)),
		Value:   fileEntry{Path: file.Path, Size: file.Size},
		Effects: []event.Data{&event.FileChanged{File: file}},
		Basis:   &old,
	}
}

// replaced is changed for a file that has lost its whole content.
func replaced(did string, old, file event.File) tool.Result {
	result := changed(did, old, file)
	if old.Hash != "" && workspace.IsUpload(old.Path) {
		result.Notes = []string{workspace.ChangedUpload}
	}
	return result
}

// withLineEnds gives s the first line end of sample, if that has one.
func withLineEnds(s, sample string) string {
	i := strings.IndexAny(sample, "\r\n")
	switch {
	case i < 0:
		return s
	case strings.HasPrefix(sample[i:], "\r\n"):
		return strings.ReplaceAll(unixLines(s), "\n", "\r\n")
	}
	return strings.ReplaceAll(unixLines(s), "\n", sample[i:i+1])
}

func unixLines(s string) string { return string(workspace.UnixLines([]byte(s))) }
