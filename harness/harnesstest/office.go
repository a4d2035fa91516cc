package harnesstest

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
)

// Namespaces declares the usual prefixes.
const Namespaces = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"` +
	` xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"` +
	` xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"` +
	` xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"` +
	` xmlns:dgm="http://schemas.openxmlformats.org/drawingml/2006/diagram"` +
	` xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"` +
	` xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"` +
	` xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"` +
	` xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"` +
	` xmlns:cx="http://schemas.microsoft.com/office/drawing/2014/chartex"` +
	` xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"` +
	` xmlns:p188="http://schemas.microsoft.com/office/powerpoint/2018/8/main"` +
	` xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"`

// OfficeXML is a part with a root element around content.
func OfficeXML(root, content string) string {
	return "<" + root + Namespaces + ">" + content + "</" + strings.Fields(root)[0] + ">"
}

// Relations is a part of relationships, each given as "id kind target".
func Relations(relations ...string) string {
	var out strings.Builder
	out.WriteString(`<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`)
	for _, relation := range relations {
		words, mode := strings.Fields(relation), "Internal"
		if words[1] == "hyperlink" {
			mode = "External"
		}
		kind := "http://schemas.openxmlformats.org/officeDocument/2006/relationships/" + words[1]
		fmt.Fprintf(&out, `<Relationship Id=%q Type=%q Target=%q TargetMode=%q/>`, words[0], kind, words[2], mode)
	}
	return out.String() + "</Relationships>"
}

// Zip packs parts by their names.
func Zip(t testing.TB, parts map[string]string) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		w, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(w, parts[name])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// ReadOffice runs an extractor with an unpack limit. The text comes without its empty lines.
func ReadOffice(extract func(io.ReaderAt, int64, *markup.Writer) error, file []byte, limit int64) (string, markup.Result, error) {
	var text strings.Builder
	w := markup.NewWriter(&text)
	w.MaxUnpacked = limit
	if err := extract(bytes.NewReader(file), int64(len(file)), w); err != nil {
		return "", markup.Result{}, err
	}
	result, err := w.Close()
	return strings.TrimSuffix(strings.ReplaceAll(text.String(), "\n\n", "\n"), "\n"), result, err
}

// SurvivesDamage fails unless a package gives text in UTF-8, or a refusal that can be shown.
func SurvivesDamage(t *testing.T, extract func(io.ReaderAt, int64, *markup.Writer) error, parts map[string]string) {
	text, _, err := ReadOffice(extract, Zip(t, parts), 1<<20)
	if _, shown := errors.AsType[*fault.Error](err); err != nil && !shown || !utf8.ValidString(text) {
		t.Fatalf("got %.200q and %v", text, err)
	}
}
