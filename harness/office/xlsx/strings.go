package xlsx

import (
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/werkbank/werkbank/harness/office"
)

// richText is a text, and which parts of it have a font of their own in place of the cell's.
type richText struct {
	text string
	runs []run
}

// run begins at a byte of the text, and goes on to the next run.
type run struct {
	start           int
	ownFont, struck bool
}

// content reads the text of the element that has just opened. Of rich text it takes the runs, without phonetic guides.
func content(in *xml.Decoder, rich bool) (richText, error) {
	var text strings.Builder
	var runs []run
	for depth, wanted := 1, !rich; depth > 0; {
		token, err := in.Token()
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == "rPh" {
				err = in.Skip()
			} else {
				depth, wanted = depth+1, token.Name.Local == "t"
				runs = noteRun(runs, token, text.Len())
			}
		case xml.EndElement:
			depth, wanted = depth-1, false
		case xml.CharData:
			if wanted {
				text.WriteString(unescape(string(token)))
			}
		}
		if err != nil {
			return richText{}, err
		}
	}
	if !slices.ContainsFunc(runs, func(r run) bool { return r.ownFont }) {
		runs = nil
	}
	return richText{text.String(), runs}, nil
}

func noteRun(runs []run, element xml.StartElement, at int) []run {
	switch name := element.Name.Local; {
	case name == "r":
		return append(runs, run{start: at})
	case len(runs) == 0:
	case name == "rPr":
		runs[len(runs)-1].ownFont = true
	case name == "strike":
		runs[len(runs)-1].struck = isOn(office.Attribute(element, "val"))
	}
	return runs
}

// isOn reads the val of a property that is on by being there.
func isOn(value string) bool { return value == "" || office.True(value) }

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
		if text.runs != nil {
			b.runs[len(b.strings)] = text.runs
		}
		b.strings = append(b.strings, text.text)
		return err
	})
}
