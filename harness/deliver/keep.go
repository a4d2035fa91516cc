package deliver

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// keepOthers writes the workbook that excelize has made of p, but with p's own bytes for the other sheets, which
// excelize rewrites without what it does not know. The texts of a replaced sheet do not stay behind, nor do results computed from it.
func (p *parts) keepOthers(made []byte, written string, out io.Writer) error {
	fresh, err := zip.NewReader(bytes.NewReader(made), int64(len(made)))
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(p.sheets), func(s sheetPart) bool { return strings.EqualFold(s.Name, written) })
	stale, err := p.staleSheets(written)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(out)
	for _, file := range fresh.File {
		isFile := func(s sheetPart) bool { return strings.EqualFold(s.part, file.Name) }
		isOther := slices.ContainsFunc(others, isFile) && p.file(file.Name) != nil
		switch {
		case isOther && slices.ContainsFunc(stale, isFile):
			err = p.writeWithoutResults(archive, file.Name)
		case isOther:
			err = archive.Copy(p.file(file.Name))
		case strings.EqualFold(file.Name, p.shared) && len(others) < len(p.sheets):
			err = p.writeStrings(archive, file.Name, others)
		default:
			err = archive.Copy(file)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// writeStrings empties the shared strings that none of the sheets uses. They keep their places, by which cells name them.
func (p *parts) writeStrings(archive *zip.Writer, name string, sheets []sheetPart) error {
	used, err := p.usedStrings(sheets)
	if err != nil {
		return err
	}
	source, err := p.read(p.shared)
	if err != nil {
		return err
	}
	var kept []byte
	decoder := xml.NewDecoder(bytes.NewReader(source))
	for index, done := 0, int64(0); ; {
		start := decoder.InputOffset()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			kept = append(kept, source[done:]...)
			break
		} else if err != nil {
			return err
		}
		element, ok := token.(xml.StartElement)
		if !ok || element.Name.Local != "si" {
			continue
		}
		if err := decoder.Skip(); err != nil {
			return err
		}
		if !used[index] {
			kept = append(kept, source[done:start]...)
			kept = append(kept, emptyString(source[start:])...)
			done = decoder.InputOffset()
		}
		index++
	}
	part, err := archive.Create(name)
	if err == nil {
		_, err = part.Write(kept)
	}
	return err
}

// emptyString is an item with the same prefix as the one that source begins with.
func emptyString(source []byte) string {
	tag := source[len("<"):bytes.IndexAny(source, " \t\r\n/>")]
	prefix := strings.TrimSuffix(string(tag), "si")
	return "<" + prefix + "si><" + prefix + "t/></" + prefix + "si>"
}

func (p *parts) usedStrings(sheets []sheetPart) (map[int]bool, error) {
	used := map[int]bool{}
	for _, sheet := range sheets {
		err := p.walk(sheet.part, func(decoder *xml.Decoder, element xml.StartElement) error {
			if element.Name.Local != "c" || xlsx.Attribute(element, "t") != "s" {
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
