package deliver

import (
	"bytes"
	"encoding/xml"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// keepOthers writes the workbook that excelize has made of w, but with w's own bytes for the other sheets, which excelize
// rewrites without what it does not know. The texts of a replaced sheet do not stay behind, nor do results computed from it.
func (w *savedWorkbook) keepOthers(made []byte, written string, out io.Writer) error {
	fresh, err := office.Open(bytes.NewReader(made), int64(len(made)))
	if err != nil {
		return err
	}
	stale, err := w.staleSheets(written)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(w.Sheets), func(s savedSheet) bool { return strings.EqualFold(s.Name, written) })
	for _, sheet := range others {
		switch {
		case !sheet.part.Exists():
		case stale[sheetKey(sheet.Name)]:
			err = copyEdited(fresh, sheet.part, withoutResults)
		default:
			fresh.Part(sheet.part.Name).CopyFrom(sheet.part)
		}
		if err != nil {
			return err
		}
	}
	if shared := w.main.Related("sharedStrings"); shared.Exists() && len(others) < len(w.Sheets) {
		err := copyEdited(fresh, shared, func(source []byte) ([]byte, error) { return withoutUnusedStrings(source, others) })
		if err != nil {
			return err
		}
	}
	return fresh.Write(out)
}

func copyEdited(to *office.Package, part *office.Part, edit func([]byte) ([]byte, error)) error {
	source, err := part.Bytes()
	if err != nil {
		return err
	}
	edited, err := edit(source)
	to.Part(part.Name).Set(edited)
	return err
}

// withoutUnusedStrings empties the shared strings that none of the sheets uses. They keep their places, by which cells name them.
func withoutUnusedStrings(source []byte, sheets []savedSheet) ([]byte, error) {
	used, err := usedStrings(sheets)
	if err != nil {
		return nil, err
	}
	index := -1
	return office.ReplaceElements(source, func(element xml.StartElement, tag []byte) (string, bool) {
		if element.Name.Local != "si" {
			return "", false
		}
		index++
		name := tag[len("<"):bytes.IndexAny(tag, " \t\r\n/>")]
		prefix := strings.TrimSuffix(string(name), "si")
		return "<" + prefix + "si><" + prefix + "t/></" + prefix + "si>", !used[index]
	})
}

func usedStrings(sheets []savedSheet) (map[int]bool, error) {
	used := map[int]bool{}
	for _, sheet := range sheets {
		err := sheet.part.Walk(func(decoder *xml.Decoder, element xml.StartElement) error {
			if element.Name.Local != "c" || office.Attribute(element, "t") != "s" {
				return nil
			}
			var cell struct {
				Value string `xml:"v"`
			}
			if err := decoder.DecodeElement(&cell, &element); err != nil {
				return err
			}
			if index, err := strconv.Atoi(strings.TrimSpace(cell.Value)); err == nil {
				used[index] = true
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return used, nil
}
