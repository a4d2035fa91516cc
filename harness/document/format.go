package document

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/office/docx"
	"github.com/werkbank/werkbank/harness/office/pptx"
	"github.com/werkbank/werkbank/harness/text"
)

// format is a kind of file. It has either extract or advice.
type format struct {
	name    string // follows "This" in a message, or with advice, "This file is"
	extract func(*input, *markup.Writer) error
	picture drawer
	advice  string // what to do with a file that is not read
}

// formats lists what is read, by the key that identify finds.
var formats = map[string]format{
	"pdf":   {name: "PDF", extract: extractPDF, picture: drawPDFPage},
	"docx":  {name: "Word document", extract: whole(docx.Extract)},
	"xlsx":  {name: "Excel workbook", extract: extractWorkbook},
	"pptx":  {name: "PowerPoint presentation", extract: whole(pptx.Extract)},
	"html":  {name: "HTML page", extract: extractWebPage},
	"email": {name: "email", extract: extractEmail},
	"msg":   {name: "Outlook message", extract: extractOutlook},
	"zip":   {name: "ZIP archive", extract: extractArchive},
	"image": {name: "image", extract: extractPicture, picture: drawImage},
	"text":  {name: "text file", extract: misnamedText},

	"doc":   converted("old Word document (.doc)", "MS Word 97", "docx", nil),
	"doc95": converted("old Word document (.doc)", "MS Word 95", "docx", nil),
	"rtf":   converted("Rich Text document (.rtf)", fromRTF, "docx", nil),
	"odt":   converted("OpenDocument text (.odt)", fromODT, "docx", nil),
	"fodt":  converted("OpenDocument text (.fodt)", fromFlatODT, "docx", nil),
	"xls":   converted("old Excel workbook (.xls)", "MS Excel 97", "xlsx", savedInXLS),
	"xlsb":  converted("binary Excel workbook (.xlsb)", "Calc MS Excel 2007 Binary", "xlsx", savedInXLSB),
	"ods":   converted("OpenDocument spreadsheet (.ods)", "calc8", "xlsx", savedInODS),
	"fods":  converted("OpenDocument spreadsheet (.fods)", "OpenDocument Spreadsheet Flat XML", "xlsx", savedInFlatODS),
	"ppt":   converted("old PowerPoint presentation (.ppt)", "MS PowerPoint 97", "pptx", nil),
	"odp":   converted("OpenDocument presentation (.odp)", "impress8", "pptx", nil),
	"fodp":  converted("OpenDocument presentation (.fodp)", "OpenDocument Presentation Flat XML", "pptx", nil),
}

// whole adapts an extractor that needs nothing but the file.
func whole(extract func(io.ReaderAt, int64, *markup.Writer) error) func(*input, *markup.Writer) error {
	return func(in *input, w *markup.Writer) error { return extract(bytes.NewReader(in.data), in.Size, w) }
}

// misnamedText reads the likes of an export of tab-separated values that calls itself .xls, or an error message saved as .pdf.
func misnamedText(in *input, w *markup.Writer) error {
	content, err := text.Decode(in.data, in.Encoding, "")
	w.Line(strings.TrimRight(content, "\r\n"))
	w.Note(fmt.Sprintf("This is not a real %s file but plain text, shown as it is. "+
		"If that is not expected, the file is damaged: get a new copy and upload that.", in.Extension))
	return err
}
