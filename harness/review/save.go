package review

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// exports are by the extension of a path to save at.
var exports = map[string]func(Export, context.Context, io.Writer) error{".xlsx": Export.Workbook, ".zip": Export.Evidence}

// maxCited is as many as a job lists.
const maxCited = 200

// targets checks the paths to save at, so that a wrong one is refused before any row is paid for.
func targets(files workspace.Workspace, asked []string) (paths []string, err error) {
	for _, given := range asked {
		old, found, err := workspace.Lookup(files, given)
		if mounted, ok := files.(workspace.Mounted); ok && err == nil {
			err = mounted.CheckWritable(old.Path)
		}
		switch {
		case err != nil:
			return nil, err
		case exports[strings.ToLower(path.Ext(old.Path))] == nil || len(asked) > len(exports):
			return nil, fault.New(fault.Invalid, "save_as takes a path that ends in .xlsx for the workbook, "+
				"one in .zip for that with the cited files, or both.")
		case found && workspace.IsUpload(old.Path):
			return nil, fault.New(fault.Invalid, "%s is an uploaded file, which save_as would replace. Give a path in /outputs/.", old.Path)
		case !slices.Contains(paths, old.Path):
			paths = append(paths, old.Path)
		}
	}
	return paths, nil
}

// save adds the exports to a result. Each records the quotations that are not verified, of which a job's reader is then told.
func (t *Table) save(ctx context.Context, env *tool.Env, paths []string, result *tool.Result) error {
	if len(paths) == 0 {
		return nil
	}
	var unverified []event.Citation
	for _, row := range t.Rows {
		for _, column := range t.Columns {
			cell := row.Cells[column.Name]
			for _, file := range cell.Files {
				env.Read(file.File)
			}
			if len(cell.Citations) > 0 && !cell.Citations[0].Verified && !cell.isCorrected() && len(unverified) < maxCited {
				unverified = append(unverified, cell.Citations[0])
			}
		}
	}
	export := Export{Table: t, Files: env.Files, Children: env.Children, Time: time.Now()}
	for _, target := range paths {
		content, out := io.Pipe()
		go func() { out.CloseWithError(exports[strings.ToLower(path.Ext(target))](export, ctx, out)) }()
		file, err := workspace.Stage(env.Files, target, content)
		_ = content.Close() // which ends the writer, if the content was refused
		if err != nil {
			return err
		}
		result.Effects = append(result.Effects, &event.FileChanged{File: file, Citations: unverified})
		result.Notes = append(result.Notes, fmt.Sprintf("Wrote %s (%s).", file.Path, text.Size(file.Size)))
	}
	return nil
}
