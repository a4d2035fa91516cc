package tools

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/table"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// isDelimited recognises an export of plain text that calls itself a workbook.
func isDelimited(file event.File) bool {
	isMarkup := file.Kind == "text/html" || strings.HasSuffix(file.Kind, "xml")
	return strings.HasPrefix(strings.ToLower(path.Ext(file.Path)), ".xl") && !isMarkup
}

// fillFromReading gives the source what was kept when the document was read: its tables, or the workbook that was made of it.
func (r tableRef) fillFromReading(ctx context.Context, env *tool.Env, file event.File, source *table.Source) error {
	_, reading, err := env.Host.Text(ctx, file)
	switch {
	case err != nil && ctx.Err() == nil && isXLSX(file): // its text may be past a limit that one of its sheets is within
		source.Workbook, source.Content = true, table.Bytes(env.Files, file)
		return nil
	case err != nil:
		return err
	}
	notes := table.Lacks(reading)
	isSheet := func(s event.Section) bool { return strings.HasPrefix(s.Label, "sheet ") }
	switch {
	case reading.Derived[event.Tables] != "":
		source.Document, source.Notes = &table.Document{Table: r.Table}, notes
		return useContent(env.Files, reading.Derived[event.Tables], source)
	case !slices.ContainsFunc(reading.Sections, isSheet):
		words := append([]string{"No table was found in " + file.Path + ". Use read_file."}, notes...)
		return fault.New(fault.Invalid, "%s", strings.Join(words, " "))
	case reading.Derived[event.Converted] != "":
		source.Workbook, source.Notes = true, notes
		return useContent(env.Files, reading.Derived[event.Converted], source)
	}
	source.Workbook, source.Content = true, table.Bytes(env.Files, file)
	return nil
}

func isXLSX(file event.File) bool {
	return file.Binary && slices.Contains([]string{".xlsx", ".xlsm"}, strings.ToLower(path.Ext(file.Path)))
}

func useContent(w workspace.Workspace, hash string, source *table.Source) error {
	content, err := w.Open(hash)
	if err != nil {
		return err
	}
	source.Content = table.Bytes(w, event.File{Hash: hash})
	source.Size, err = content.Seek(0, io.SeekEnd)
	return err
}
