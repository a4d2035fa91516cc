package tools

import (
	"net/mail"
	"path"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/workspace"
)

const (
	writeMarkdown = "Write a .md file in /outputs/ instead: people can download it as a Word document."
	writeText     = "Write the content as .md, .txt or .csv instead."
)

// binaryFormats are those that no text is a valid file of, with what to do instead.
var binaryFormats = []struct{ extensions, name, instead string }{
	{".docx .docm .dotx .dotm .doc .odt .ott .pages .wpd .epub", "a word processor's document", writeMarkdown},
	{".pdf .xps", "a PDF", "Write .md or .html in /outputs/ instead: " +
		"people can download Markdown as a Word document, and print either to a PDF."},
	{".xlsx .xlsm .xlsb .xltx .xltm .xlam .xls .xlt .ods .ots .numbers",
		"a workbook", "Call write_table with a new file_path that ends in .xlsx."},
	{".pptx .pptm .ppsx .ppsm .potx .potm .ppt .pps .odp .otp .odg .vsdx .vsd", "a presentation or drawing", writeMarkdown},
	{".png .jpg .jpeg .gif .webp .bmp .tif .tiff .ico .heic .avif .psd .emf .wmf", "an image", "Call write_chart, or write an .svg file."},
	{".zip .7z .rar .tar .gz .tgz .bz2 .xz .zst .jar", "an archive", "Write the files into a folder in /outputs/ instead."},
	{".msg .oft .pst .one", "an Outlook or OneNote file", "Write an email as .eml with its headers, or its text as .md."},
	{".mp3 .wav .m4a .ogg .flac .mp4 .mov .avi .mkv .webm", "a recording", writeText},
	{".sqlite .sqlite3 .mdb .accdb .parquet .feather .dbf .sav .dta", "a database", "Call write_table for .xlsx or .csv instead."},
	{".exe .dll .msi .wasm .ttf .otf .woff .woff2 .dwg .mpp", "a program's own file", writeText},
}

// extensionOf ignores what Windows drops from the end of a name.
func extensionOf(name string) string { return strings.ToLower(path.Ext(strings.TrimRight(name, ". "))) }

func binaryFormat(name string) (format, instead string, found bool) {
	for _, f := range binaryFormats {
		if slices.Contains(strings.Fields(f.extensions), extensionOf(name)) {
			return f.name, f.instead, true
		}
	}
	return "", "", false
}

// checkName refuses to write text under a name that promises a binary format.
func checkName(name string) error {
	if format, instead, found := binaryFormat(name); found {
		return fault.New(fault.Invalid, "%s is the name of %s, a binary format. "+
			"This tool writes only text, and such a file would not open, "+
			"so nothing was written. %s", name, format, instead)
	}
	return nil
}

// checkContent refuses a text that plainly is not in the text format which the name promises.
func checkContent(name, content string) error {
	content = strings.TrimLeft(content, "\uFEFF \t\r\n")
	var lacks string
	switch extension := extensionOf(name); {
	case extension == ".rtf" && !strings.HasPrefix(content, `{\rtf`):
		lacks = `Rich Text begins with {\rtf1`
	case extension == ".svg" && !strings.HasPrefix(content, "<"):
		lacks = "an SVG begins with <svg>"
	case extension == ".eml" && !hasHeaders(content):
		lacks = "an email begins with headers such as To: and Subject:, and then an empty line"
	default:
		return nil
	}
	return fault.New(fault.Invalid, "%s would not open, so nothing was written: %s. "+
		"Write that format, or choose a name that ends in .md or .txt.",
		name, lacks)
}

func hasHeaders(content string) bool {
	message, err := mail.ReadMessage(strings.NewReader(content + "\n\n"))
	return err == nil && len(message.Header) > 0
}

// checkIsText refuses to change a binary file, though read_file may show a text of it.
func checkIsText(file event.File) error {
	_, instead, named := binaryFormat(file.Path)
	switch {
	case workspace.IsText(file) && (!file.Binary || !named):
		return nil
	case !named && !document.Handles(file):
		return fault.New(fault.Invalid, "%s Nothing was changed. To write something else, choose another file_path.", notText(file))
	case !named:
		instead = "Write a new file in /outputs/ instead."
	}
	return fault.New(fault.Invalid, "%s is in a binary format, which this tool cannot change: "+
		"what read_file shows is only text extracted from it. "+
		"Nothing was changed. %s", workspace.Describe(file), instead)
}

// checkReplaceable refuses to put a text in the place of a file whose own content the model has not been shown.
func checkReplaceable(old event.File) error {
	if err := checkIsText(old); err != nil {
		return err
	}
	if workspace.IsUpload(old.Path) && document.Handles(old) {
		return fault.New(fault.Invalid, "%s is an uploaded document, and replacing it would lose all that its text leaves out, "+
			"so nothing was changed. "+
			"Write a new file in /outputs/, or call read_file with source and then edit_file.", old.Path)
	}
	return nil
}
