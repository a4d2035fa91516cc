package document

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/office"
)

// The extensions that promise a document: of formats that are text, and of those that are not.
var (
	htmlExtensions  = []string{".html", ".htm", ".xhtml"}
	emailExtensions = []string{".eml", ".mht", ".mhtml"}
	otherExtensions = []string{
		".pdf", ".docx", ".docm", ".dotx", ".xlsx", ".xlsm", ".xltx", ".pptx", ".pptm", ".ppsx", ".potx", ".zip",
		".doc", ".xls", ".ppt", ".xlsb", ".odt", ".ods", ".odp", ".rtf", ".pages", ".numbers",
		".ott", ".ots", ".otp", ".fodt", ".fods", ".fodp",
	}
)

var archiveKinds = []string{
	"application/gzip", "application/x-tar", "application/x-7z-compressed", "application/x-rar-compressed", "application/vnd.rar",
	"application/x-bzip2", "application/x-xz", "application/zstd", "application/vnd.ms-cab-compressed",
}

var imageKinds = []string{"image/png", "image/apng", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/tiff"}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Handles reports whether a file reads as a document, or is of a kind that gets a message in place of a text.
func Handles(file event.File) bool {
	ext := extension(file.Path)
	if slices.Contains(otherExtensions, ext) || slices.Contains(htmlExtensions, ext) || slices.Contains(emailExtensions, ext) {
		return true
	}
	if !file.Binary { // Markdown and source code may well begin like HTML
		return file.Kind == "text/rtf" || ext == "" && (file.Kind == "text/html" || file.Kind == "message/rfc822")
	}
	kind := mimetype.Lookup(file.Kind)
	isArchive := slices.Contains(archiveKinds, file.Kind) || descends(kind, "application/zip")
	isOldOffice := ext == ".msg" || descends(kind, "application/x-ole-storage")
	return isArchive || isOldOffice || file.Kind == "application/pdf" || strings.HasPrefix(file.Kind, "image/")
}

func descends(kind *mimetype.MIME, from string) bool {
	for ; kind != nil; kind = kind.Parent() {
		if kind.Is(from) {
			return true
		}
	}
	return false
}

func identify(data []byte, ext string) format {
	key := sniff(data, ext)
	if f, ok := formats[key]; ok {
		return f
	}
	if f, ok := refusals[key]; ok {
		return f
	}
	return refusals["unknown"]
}

func sniff(data []byte, ext string) string {
	head := data[:min(len(data), 4096)]
	kind := mimetype.Detect(head)
	isText := descends(kind, "text/plain")
	switch {
	case len(data) == 0:
		return "empty"
	case slices.Contains(htmlExtensions, ext) && bytes.IndexByte(head, 0) < 0 && !bytes.HasPrefix(head, []byte("%PDF-")):
		return "html" // whatever signature its first words resemble
	case bytes.HasPrefix(head, []byte("PK")) && !isText:
		return sniffZIP(data)
	case bytes.HasPrefix(head, []byte("\xD0\xCF\x11\xE0")):
		return sniffOLE(data)
	case kind.Is("application/pdf"), ext == ".pdf" && bytes.Contains(head[:min(len(head), 1024)], []byte("%PDF-")):
		return "pdf"
	case kind.Is("text/rtf"):
		return "rtf"
	case isBareXLS(head):
		return "xls"
	case flatOpenDocument(data) != "":
		return flatOpenDocument(data)
	case slices.ContainsFunc(archiveKinds, kind.Is):
		return "packed"
	case slices.ContainsFunc(imageKinds, kind.Is):
		return "image"
	case strings.HasPrefix(kind.String(), "image/") && !isText:
		return "photo"
	case slices.Contains(htmlExtensions, ext):
		return "html"
	case slices.Contains(emailExtensions, ext), kind.Is("message/rfc822"):
		return "email"
	case kind.Is("text/html"):
		return "html"
	case isText:
		return "text"
	}
	return "unknown"
}

func sniffZIP(data []byte) string {
	file, err := office.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "cut"
	}
	isOffice := file.Part("[Content_Types].xml").Exists()
	for _, part := range file.Parts("") {
		switch name := part.Name; {
		case name == "xl/workbook.bin":
			return "xlsb"
		case name == "word/document.xml", isOffice && strings.HasPrefix(name, "word/"):
			return "docx"
		case name == "xl/workbook.xml":
			return "xlsx"
		case name == "ppt/presentation.xml":
			return "pptx"
		case name == "index/document.iwa":
			return "iwork"
		case name == "mimetype":
			if key := sniffOpenDocument(file); key != "" {
				return key
			}
		}
	}
	return "zip"
}
