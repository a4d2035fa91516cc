package office

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/werkbank/werkbank/harness/text"
)

// Decode unmarshals the part's XML.
func (p *Part) Decode(into any) error {
	return p.withDecoder(func(in *xml.Decoder) error { return in.Decode(into) })
}

// Walk calls visit for each element that opens in the part, and builds no tree. visit may read on from the decoder.
func (p *Part) Walk(visit func(*xml.Decoder, xml.StartElement) error) error {
	return p.withDecoder(func(in *xml.Decoder) error {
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
	})
}

func (p *Part) withDecoder(read func(*xml.Decoder) error) error {
	content, err := p.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	in := xml.NewDecoder(text.NewReader(content, ""))
	in.CharsetReader = func(name string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(name), "utf-16") {
			return r, nil // the declaration was legible, so it is decoded already
		}
		return text.NewReader(r, name), text.CheckEncoding(name)
	}
	return read(in)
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

// ReplaceElements edits XML in UTF-8, and keeps every byte outside the elements that it replaces. It shows edit each
// element that opens, and its start tag as written. A replacement stands for the whole element, with its children.
func ReplaceElements(source []byte, edit func(element xml.StartElement, tag []byte) (replacement string, replace bool)) ([]byte, error) {
	var edited []byte
	var copied int64
	for in := xml.NewDecoder(bytes.NewReader(source)); ; {
		start := in.InputOffset()
		token, err := in.Token()
		if errors.Is(err, io.EOF) {
			return append(edited, source[copied:]...), nil
		} else if err != nil {
			return nil, err
		}
		element, opens := token.(xml.StartElement)
		if !opens {
			continue
		}
		if replacement, replace := edit(element, source[start:in.InputOffset()]); replace {
			if err := in.Skip(); err != nil {
				return nil, err
			}
			edited = append(append(edited, source[copied:start]...), replacement...)
			copied = in.InputOffset()
		}
	}
}
