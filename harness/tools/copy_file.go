package tools

import (
	"context"

	"github.com/gabriel-vasile/mimetype"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type copyInput struct {
	FilePath string `json:"file_path"`
	To       string `json:"to"`
}

var copyFile = tool.New(tool.Spec[copyInput]{
	Name:        "copy_file",
	Description: "Copy any file.",
	Repeatable:  true,
	Touches:     func(copyInput) tool.Access { return tool.Writes("/") }, // an Access is one place, and a copy has two
	Run:         runCopy,
})

func runCopy(ctx context.Context, env *tool.Env, in copyInput) (tool.Result, error) {
	original, err := workspace.Find(env.Files, in.FilePath)
	if err != nil {
		return tool.Result{}, err
	}
	old, found, err := workspace.Lookup(env.Files, in.To)
	if err != nil {
		return tool.Result{}, err
	}
	if old.Path == original.Path {
		return tool.Result{}, fault.New(fault.Invalid, "%s is the file itself, so nothing was copied. Give another path as to.", old.Path)
	}
	replaces := found && old.Hash != original.Hash
	if replaces && checkReplaceable(old) != nil {
		return tool.Result{}, fault.New(fault.Invalid,
			"%s is there already, and a copy would destroy it, so nothing was changed. Give a new path as to.", workspace.Describe(old))
	}
	if err := checkCopyName(ctx, env.Files, original, old.Path); err != nil {
		return tool.Result{}, err
	}
	env.Read(original)
	copied, err := copyOf(env.Files, original, old.Path)
	if err != nil {
		return tool.Result{}, err
	}
	if !replaces {
		return changed("Copied "+original.Path+" to", old, copied), nil
	}
	return replaced("Copied "+original.Path+" over", old, copied), nil
}

// copyOf moves bytes only out of a library. Any other copy names the original's content by its hash.
func copyOf(files workspace.Workspace, original event.File, to string) (event.File, error) {
	copied := original
	copied.Path, copied.Within = to, ""
	if workspace.LibraryOf(original.Path) == "" {
		return copied, nil
	}
	content, err := files.Open(original.Hash)
	if err == nil {
		_, _, err = files.Stage(to, content)
	}
	return copied, err
}

// checkCopyName refuses a name that promises another format than the original has.
func checkCopyName(ctx context.Context, files workspace.Workspace, original event.File, name string) error {
	extension := extensionOf(name)
	kind := mimetype.Lookup(original.Kind)
	if extension == extensionOf(original.Path) || original.Binary && kind != nil && extension == kind.Extension() {
		return nil
	}
	if _, _, promisesBinary := binaryFormat(name); promisesBinary || original.Binary {
		return fault.New(fault.Invalid, "A copy converts nothing, so %s would not open as %s, and nothing was written. "+
			"Keep the name's ending.",
			workspace.Describe(original), name)
	}
	if checkContent(name, "") == nil { // any text will do
		return nil
	}
	content, err := workspace.ReadText(ctx, files, original)
	if err != nil {
		return err
	}
	return checkContent(name, content)
}
