package xlsx

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
)

func (b *Book) walk(part string, visit func(*xml.Decoder, xml.StartElement) error) error {
	content, err := b.open(part)
	if err != nil {
		return err
	}
	defer content.Close()
	return Walk(content, visit)
}

// Walk calls visit for each element that opens in a part's content. visit may read on from the decoder.
func Walk(content io.Reader, visit func(*xml.Decoder, xml.StartElement) error) error {
	in := xml.NewDecoder(content)
	for {
		token, err := in.Token()
		if start, ok := token.(xml.StartElement); ok {
			err = visit(in, start)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// Attribute is the value of the attribute with this local name, or "".
func Attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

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

func (b *Book) readStrings(part string) error {
	return b.walk(part, func(in *xml.Decoder, element xml.StartElement) error {
		if element.Name.Local != "si" {
			return nil
		}
		text, err := content(in, true)
		b.strings = append(b.strings, text)
		return err
	})
}
