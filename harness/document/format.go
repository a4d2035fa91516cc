package document

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/document/pdf"
	"github.com/werkbank/werkbank/harness/office/docx"
	"github.com/werkbank/werkbank/harness/office/pptx"
	"github.com/werkbank/werkbank/harness/office/xlsx"
	"github.com/werkbank/werkbank/harness/text"
)

// format is a kind of file. It has either extract or advice.
type format struct {
	name    string // follows "This" in a message, or with advice, "This file is"
	extract func(*job, *markup.Writer) error
	picture func(*job, io.Writer) error
	advice  string // what to do with a file that is not read
}

// formats lists what is read, by the key that identify finds.
var formats = map[string]format{
	"pdf":   {name: "PDF", extract: func(j *job, w *markup.Writer) error { return pdf.Extract(j.data, j.Cache, w) }, picture: drawPage},
	"docx":  {name: "Word document", extract: whole(docx.Extract)},
	"xlsx":  {name: "Excel workbook", extract: whole(xlsx.Extract)},
	"pptx":  {name: "PowerPoint presentation", extract: whole(pptx.Extract)},
	"html":  {name: "HTML page", extract: func(j *job, w *markup.Writer) error { return extractWebPage(j.data, j.Encoding, w) }},
	"email": {name: "email", extract: func(j *job, w *markup.Writer) error { return extractEmail(j.data, j.Encoding, j.members(), w) }},
	"zip":   {name: "ZIP archive", extract: func(j *job, w *markup.Writer) error { return extractArchive(j.data, j.Encoding, j.members(), w) }},
	"image": {name: "image", extract: func(j *job, w *markup.Writer) error { return extractPicture(j.data, w) }, picture: shrink},
	"text":  {name: "text file", extract: misnamedText},
}

// whole adapts an extractor that needs nothing but the file.
func whole(extract func(io.ReaderAt, int64, *markup.Writer) error) func(*job, *markup.Writer) error {
	return func(j *job, w *markup.Writer) error { return extract(bytes.NewReader(j.data), j.Size, w) }
}

func drawPage(j *job, out io.Writer) error {
	page, err := pdf.Draw(j.data, j.Cache, j.Page, maxSide)
	if err != nil {
		return err
	}
	return encode(page, out)
}

func shrink(j *job, out io.Writer) error { return Shrink(j.data, j.Page, out) }

// misnamedText reads the likes of an export of tab-separated values that calls itself .xls, or an error message saved as .pdf.
func misnamedText(j *job, w *markup.Writer) error {
	text, err := text.Decode(j.data, j.Encoding, "")
	w.Line(strings.TrimRight(text, "\r\n"))
	w.Note(fmt.Sprintf("This is not a real %s file but plain text, shown as it is. If that is not expected, the file is damaged: get a new copy and upload that.", j.Extension))
	return err
}
