package document

import (
	"encoding/xml"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/office"
	"github.com/werkbank/werkbank/harness/text"
)

// noteHiddenSections names the hidden sections of an OpenDocument text, which LibreOffice converts like any other.
func noteHiddenSections(data []byte, w *markup.Writer) {
	content := office.New().Part("content.xml")
	if file, err := open(data); err == nil {
		content = file.Part("content.xml")
	} else {
		content.Set(data) // it is flat
	}
	var found []string
	_ = content.Walk(func(in *xml.Decoder, element xml.StartElement) error { // LibreOffice has judged whether it is damaged
		display := office.Attribute(element, "display")
		if element.Name.Local != "section" || display != "none" && display != "condition" {
			return nil
		}
		words, err := wordsWithin(in)
		if words != "" {
			found = append(found, strconv.Quote(text.Clip(words, 120)))
		}
		return err
	})
	if len(found) > 0 {
		w.Note("These sections are hidden, always or under a condition, but stand in the text without a mark: " +
			strings.Join(text.Within(found, 1000), ", ") + ".")
	}
}

// wordsWithin reads to the end of the open element.
func wordsWithin(in *xml.Decoder) (string, error) {
	var words strings.Builder
	for depth := 1; depth > 0; {
		token, err := in.Token()
		if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; token.Name.Local == "p" || token.Name.Local == "h" {
				words.WriteByte(' ')
			}
		case xml.EndElement:
			depth--
		case xml.CharData:
			words.Write(token)
		}
	}
	return office.OneLine(words.String()), nil
}
