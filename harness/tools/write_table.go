package tools

import (
	"context"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/deliver"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

type writeTableInput struct {
	dataInput
	Sheet string `json:"sheet,omitempty" jsonschema_description:"Adds or replaces this sheet and keeps the others"`
}

var writeTable = tool.New(tool.Spec[writeTableInput]{
	Name:     "write_table",
	Reserved: true,
	Description: "Write .xlsx or .csv, from sql and tables as in query_tables, or from rows computed in eval. " +
		"ISO dates become dates; other strings stay text, never formulas.",
	Repeatable: true,
	Touches:    writeTableInput.access,
	Run:        runWriteTable,
})

func runWriteTable(ctx context.Context, env *tool.Env, in writeTableInput) (tool.Result, error) {
	old, found, err := workspace.Lookup(env.Files, in.FilePath)
	if err != nil {
		return tool.Result{}, err
	}
	extension := strings.ToLower(path.Ext(old.Path))
	if err := in.check(old, found, extension); err != nil {
		return tool.Result{}, err
	}
	t, read, err := in.table(ctx, env)
	if err != nil {
		return tool.Result{}, err
	}
	cited, err := checkCells(ctx, env, t)
	if err != nil {
		return tool.Result{}, err
	}
	if complaint := cite.Complaint(cited); complaint != "" {
		read = append(read, complaint)
	}
	var content, workbook []byte
	var notes []string
	what := "a table"
	if in.Sheet != "" {
		what = fmt.Sprintf("the sheet %q", in.Sheet)
	}
	if found && extension == ".xlsx" && (in.Sheet != "" || old.Binary) {
		if workbook, err = readWorkbook(env, old); err != nil {
			return tool.Result{}, err
		}
	}
	if found && in.Sheet != "" {
		read = append(read, "The workbook's other sheets are kept. If it had one of this name, its values and formatting are replaced, "+
			"and formulas that use it have no value until a spreadsheet program saves the file.")
	} else if found {
		read = append(read, "It replaces the whole earlier file.")
	}
	if extension == ".csv" {
		content, notes = deliver.CSV(t)
	} else {
		content, notes, err = deliver.XLSX(ctx, env.Children, t, in.Sheet, workbook)
	}
	if err != nil {
		return tool.Result{}, err
	}
	result, err := saveDeliverable(env, old, content, what, written{Rows: len(t.Rows), Columns: t.Columns, Notes: append(read, notes...)})
	if err != nil {
		return tool.Result{}, err
	}
	result.Extends, result.Effects[0].(*event.FileChanged).Citations = in.Sheet != "", cited
	return result, nil
}

func (in writeTableInput) check(old event.File, found bool, extension string) error {
	switch {
	case extension == ".xlsm" || extension == ".xltm" || extension == ".xlsb":
		return fault.New(fault.Invalid, "A workbook with macros or in binary form cannot be written or changed. "+
			"Choose a new file_path that ends in .xlsx.")
	case extension != ".xlsx" && extension != ".csv":
		return fault.New(fault.Invalid, "file_path must end in .xlsx or .csv.")
	case extension == ".csv" && in.Sheet != "":
		return fault.New(fault.Invalid, "A CSV file has no sheets. Leave out sheet, or write .xlsx.")
	case found && extension == ".csv":
		return checkReplacesText(old)
	case found && in.Sheet == "" && workspace.IsUpload(old.Path):
		return fault.New(fault.Invalid, "%s is an uploaded workbook, and without sheet all of it would be replaced, "+
			"so nothing was written. "+
			"Give a new name for sheet, which keeps the others, or a file_path in /outputs/.", old.Path)
	}
	return nil
}

func readWorkbook(env *tool.Env, file event.File) ([]byte, error) {
	if file.Size > workspace.MaxWhole {
		return nil, fault.New(fault.TooLarge, "%s is past the limit of %d MB for changing or replacing a workbook. "+
			"Choose another file_path.", file.Path, workspace.MaxWhole>>20)
	}
	content, err := env.Files.Open(file.Hash)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(content)
}
