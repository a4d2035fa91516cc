package xlsx

import (
	"encoding/xml"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/werkbank/werkbank/harness/office"
)

// content reads the text of the element that has just opened. Of rich text it takes the runs, without phonetic guides.
func content(in *xml.Decoder, rich bool) (string, error) {
	var text strings.Builder
	for depth, wanted := 1, !rich; depth > 0; {
		token, err := in.Token()
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == "rPh" {
				err = in.Skip()
			} else {
				depth, wanted = depth+1, token.Name.Local == "t"
			}
		case xml.EndElement:
			depth, wanted = depth-1, false
		case xml.CharData:
			if wanted {
				text.Write(token)
			}
		}
		if err != nil {
			return "", err
		}
	}
	return unescape(text.String()), nil
}

// unescape undoes _x000D_, the spelling of what XML cannot hold.
func unescape(s string) string {
	if !strings.Contains(s, "_x") {
		return s
	}
	var units []uint16
	for runes := []rune(s); len(runes) > 0; runes = runes[1:] {
		if len(runes) >= 7 && runes[0] == '_' && runes[1] == 'x' && runes[6] == '_' {
			if unit, err := strconv.ParseUint(string(runes[2:6]), 16, 16); err == nil {
				units, runes = append(units, uint16(unit)), runes[6:]
				continue
			}
		}
		units = utf16.AppendRune(units, runes[0])
	}
	return string(utf16.Decode(units))
}

func (b *Book) readStrings(part *office.Part) error {
	return part.Walk(func(in *xml.Decoder, element xml.StartElement) error {
		if element.Name.Local != "si" {
			return nil
		}
		text, err := content(in, true)
		b.strings = append(b.strings, text)
		return err
	})
}
