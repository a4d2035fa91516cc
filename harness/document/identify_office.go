package document

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"

	"github.com/werkbank/werkbank/harness/office"
	"github.com/werkbank/werkbank/harness/text"
)

func sniffOpenDocument(file *office.Package) string {
	key := openDocumentKey(string(headOf(file.Part("mimetype"), 100)))
	if key != "" && bytes.Contains(headOf(file.Part("META-INF/manifest.xml"), 1<<20), []byte(":encryption-data")) {
		return "locked OpenDocument"
	}
	return key
}

func headOf(part *office.Part, size int64) []byte {
	content, err := part.Open()
	if err != nil {
		return nil
	}
	defer content.Close()
	head, _ := io.ReadAll(io.LimitReader(content, size)) // the reader of the format meets the error again
	return head
}

// openDocumentKey takes a media type. A template's only has a suffix.
func openDocumentKey(mediaType string) string {
	switch kind, ok := strings.CutPrefix(mediaType, "application/vnd.oasis.opendocument."); {
	case !ok:
		return ""
	case strings.HasPrefix(kind, "text"):
		return "odt"
	case strings.HasPrefix(kind, "spreadsheet"):
		return "ods"
	case strings.HasPrefix(kind, "presentation"):
		return "odp"
	}
	return "odg"
}

// flatOpenDocument is the key of an OpenDocument file that is one piece of XML, or empty.
func flatOpenDocument(data []byte) string {
	in := xml.NewDecoder(text.NewReader(bytes.NewReader(data[:min(len(data), 16<<10)]), ""))
	for {
		token, err := in.RawToken()
		if err != nil {
			return ""
		}
		if root, ok := token.(xml.StartElement); ok {
			key := openDocumentKey(office.Attribute(root, "mimetype"))
			if key == "" || key == "odg" {
				return key
			}
			return "f" + key
		}
	}
}

// isBareXLS knows a workbook's records outside a compound file, as Excel 2 to 4 wrote them and some accounting programs still do.
func isBareXLS(head []byte) bool {
	return len(head) > 8 && head[0] == 0x09 && bytes.IndexByte([]byte{0, 2, 4, 8}, head[1]) >= 0 &&
		bytes.IndexByte([]byte{4, 6, 8, 16}, head[2]) >= 0 && head[3] == 0
}

// sniffOLE looks at the top level only, since a document may embed others.
func sniffOLE(data []byte) string {
	storage, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return "ole"
	}
	switch {
	case topStream(storage, "EncryptedPackage", "EncryptedSummary", "DRMContent") != nil:
		return "locked"
	case topStream(storage, "WordDocument") != nil:
		return sniffWord(topStream(storage, "WordDocument"))
	case topStream(storage, "Workbook", "Book") != nil:
		return "xls"
	case topStream(storage, "PowerPoint Document") != nil:
		return sniffPowerPoint(topStream(storage, "Current User"))
	case topStream(storage, "__properties_version1.0") != nil:
		return "msg"
	}
	return "ole"
}

// topStream finds the first of the names that a compound file has at its top level, or nil. Names ignore case.
func topStream(storage *mscfb.Reader, names ...string) *mscfb.File {
	for _, name := range names {
		for _, entry := range storage.File {
			if len(entry.Path) == 0 && strings.EqualFold(entry.Name, name) {
				return entry
			}
		}
	}
	return nil
}

// sniffWord reads the start of the file information block ([MS-DOC] 2.5.2).
func sniffWord(stream io.Reader) string {
	const encrypted, word97 = 0x0100, 106
	var block struct{ Magic, Version, _, _, _, Flags uint16 }
	switch err := binary.Read(stream, binary.LittleEndian, &block); {
	case err != nil:
		return "doc"
	case block.Flags&encrypted != 0:
		return "locked"
	case block.Version < word97:
		return "doc95"
	}
	return "doc"
}

// sniffPowerPoint reads the start of the CurrentUserAtom ([MS-PPT] 2.3.2).
func sniffPowerPoint(currentUser *mscfb.File) string {
	const encrypted = 0xF3D1C4DF
	var atom struct{ _, _, _, Token uint32 }
	if currentUser != nil && binary.Read(currentUser, binary.LittleEndian, &atom) == nil && atom.Token == encrypted {
		return "locked"
	}
	return "ppt"
}
