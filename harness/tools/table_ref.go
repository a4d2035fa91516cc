package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/harness/table"
	"github.com/werkbank/werkbank/harness/table/shape"
	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
	"github.com/werkbank/werkbank/harness/workspace"
)

// tableRef names a table with read_table's arguments. In JSON it is an object of those, or only a path.
type tableRef readTableInput

// JSONSchema is brief, because it is sent with every request. UnmarshalJSON and source check the rest.
func (tableRef) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "object"}}}
}

// UnmarshalJSON takes either form.
func (r *tableRef) UnmarshalJSON(raw []byte) error {
	if bytes.HasPrefix(raw, []byte(`"`)) {
		return json.Unmarshal(raw, &r.FilePath)
	}
	in := json.NewDecoder(bytes.NewReader(raw))
	in.DisallowUnknownFields()
	if err := in.Decode((*readTableInput)(r)); err != nil || r.FilePath == "" {
		return errors.Join(err, errors.New("a table is a path, or {file_path, sheet?, table?, encoding?, header_row?, decimal?, "+
			"date_order?, types?, hidden_rows?}"))
	}
	return nil
}

// source finds the file. If the Ref names a new encoding, it adds the effect that remembers it to result.
func (r tableRef) source(ctx context.Context, env *tool.Env, name string, result *tool.Result) (table.Source, error) {
	if !slices.Contains([]string{"", ".", ","}, r.Decimal) || !slices.Contains([]string{"", "dmy", "mdy", "ymd", "none"}, r.DateOrder) ||
		r.HeaderRow != nil && *r.HeaderRow < 0 {
		return table.Source{}, fault.New(fault.Invalid, `decimal is "." or ","; date_order is dmy, mdy, ymd or none; `+
			`header_row counts from 1, and is 0 if there is no header.`)
	}
	if !slices.Contains([]string{"", "include", "exclude"}, r.HiddenRows) {
		return table.Source{}, fault.New(fault.Invalid, `hidden_rows is "include" or "exclude".`)
	}
	if r.Table < 0 {
		return table.Source{}, fault.New(fault.Invalid, "table counts from 1.")
	}
	stored, err := workspace.Find(env.Files, r.FilePath)
	if title, isReview := strings.CutPrefix(path.Clean("/"+r.FilePath), review.Folder); isReview && err != nil {
		return r.reviewSource(ctx, env, name, title, err)
	} else if err != nil {
		return table.Source{}, err
	}
	env.Read(stored)
	source := table.Source{Name: name, Path: stored.Path, Size: stored.Size, Options: shape.Options{
		Sheet: r.Sheet, HeaderRow: r.HeaderRow, Decimal: r.Decimal, DateOrder: r.DateOrder, Types: r.Types, HiddenRows: r.HiddenRows,
	}}
	file := stored
	if !file.Binary || !document.IsDocument(file) {
		file.Encoding = cmp.Or(r.Encoding, stored.Encoding)
	}
	if err := r.fill(ctx, env, file, &source); err != nil {
		return source, err
	}
	if source.Document == nil && r.Table > 1 {
		return source, fault.New(fault.Invalid, "The table argument is for documents such as PDF and Word. "+
			"In %s, choose a table with sheet or header_row.", file.Path)
	}
	if file.Encoding != stored.Encoding && !source.Workbook {
		result.Effects, result.Basis = append(result.Effects, &event.FileEncodingSet{Path: file.Path, Encoding: file.Encoding}), &stored
	}
	return source, nil
}

// fill gives the source its content.
func (r tableRef) fill(ctx context.Context, env *tool.Env, file event.File, source *table.Source) (err error) {
	if document.IsDocument(file) && (file.Binary || !isDelimited(file)) {
		return r.fillFromReading(ctx, env, file, source)
	}
	source.Workbook, err = isContainer(env.Files, file)
	switch {
	case source.Workbook || err != nil:
		source.Content = table.Bytes(env.Files, file)
		return err
	case !workspace.IsText(file) && file.Kind == "application/octet-stream":
		return fault.New(fault.Invalid, "%s has NUL or other control bytes, so it is neither text nor a workbook. "+
			"If it is UTF-16 without a byte order mark, give encoding=\"utf-16le\"; otherwise export it again.", workspace.Describe(file))
	case !workspace.IsText(file), file.Kind == "text/html", strings.HasSuffix(file.Kind, "xml"):
		return fault.New(fault.Invalid, "%s is not CSV, TSV, xlsx or JSON. Try read_file, "+
			"or open it in a spreadsheet program and save it as .xlsx.", workspace.Describe(file))
	}
	source.Content = tableText(ctx, env.Files, file)
	return nil
}

// isContainer recognises ZIP and Office's older container, whatever the file is called. The child tells what is inside.
func isContainer(w workspace.Workspace, file event.File) (bool, error) {
	for head, err := range table.Bytes(w, file) {
		return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("\xD0\xCF\x11\xE0")), err
	}
	return false, nil
}

// tableText yields a file's text. If that is not UTF-8, its error shows where.
func tableText(ctx context.Context, w workspace.Workspace, file event.File) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for block, err := range workspace.TextBlocks(ctx, w, file) {
			if fault.Is(err, fault.Invalid) && file.Encoding == "" {
				err = cmp.Or(firstInvalid(ctx, w, file), err)
			}
			if !yield(block, err) {
				return
			}
		}
	}
}

func firstInvalid(ctx context.Context, w workspace.Workspace, file event.File) error {
	file.Encoding = "utf-8-lossy"
	number := 0
	for block, err := range workspace.TextBlocks(ctx, w, file) {
		if err != nil {
			return err
		}
		for line := range bytes.Lines(workspace.UnixLines(block)) {
			number++
			if before, after, found := strings.Cut(string(line), "\uFFFD"); found {
				return fault.New(fault.Invalid, "%s is not valid UTF-8: line %d has %q. "+
					"Give its encoding argument, which is then remembered: "+
					"windows-1252 for most Western Windows and Excel files, or another such as shift_jis or gbk; "+
					"utf-8-lossy if it is UTF-8 with a damaged spot.",
					file.Path, number, text.Tail(before, 30)+"\uFFFD"+strings.TrimSpace(text.Head(after, 30)))
			}
		}
	}
	return nil
}

// tableAccess is a write if an encoding is to be remembered. An Access has one path, so several files make it the root.
func tableAccess(refs ...tableRef) tool.Access {
	path := "/"
	if len(refs) == 1 {
		path = refs[0].FilePath
	}
	if slices.ContainsFunc(refs, func(r tableRef) bool { return r.Encoding != "" }) {
		return tool.Writes(path)
	}
	return tool.Reads(path)
}
