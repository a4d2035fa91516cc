package xlsx

import (
	"cmp"
	"encoding/xml"
	"errors"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// stored is a cell as the file has it.
type stored struct {
	value                richText
	formula              string
	group                string // of the cells that share one formula, which only the first of them spells out
	hasValue, hasFormula bool
}

func readStored(in *xml.Decoder) (stored, error) {
	var s stored
	for {
		token, err := in.Token()
		switch token := token.(type) {
		case xml.EndElement:
			return s, nil
		case xml.StartElement:
			switch token.Name.Local {
			case "v", "is":
				s.value, err = content(in, token.Name.Local == "is")
				s.hasValue = true
			case "f":
				var formula richText
				s.group = office.Attribute(token, "si")
				formula, err = content(in, false)
				s.formula, s.hasFormula = strings.TrimPrefix(formula.text, "="), true
			default:
				err = in.Skip()
			}
		}
		if err != nil {
			return s, err
		}
	}
}

// cellReader reads the cells of one sheet.
type cellReader struct {
	*Book
	sheet string
	// Libraries that cannot calculate save 0 for a formula, or keep its earlier value, and ask for the workbook to be
	// calculated on opening: that is what distrusted says.
	distrusted bool
	shared     map[string]formula // by group
}

// read reads the element that has just opened.
func (r *cellReader) read(in *xml.Decoder, element xml.StartElement, at place) (Value, error) {
	s, err := readStored(in)
	if err != nil {
		return Value{}, err
	}
	kind, style := office.Attribute(element, "t"), r.style(office.Attribute(element, "s"))
	if !s.hasFormula {
		return r.value(s.value, kind, style)
	}
	f := r.formula(s, at)
	unsaved := s.value.text == "" && (!s.hasValue || kind != "str")
	placeholder := r.distrusted && strings.Trim(s.value.text, "0.") == ""
	var v Value
	if unsaved || placeholder {
		v = strikeOut(Value{Text: "=" + cmp.Or(f.at(at), "…"), Kind: Formula}, nil, style.struck)
	} else {
		v, err = r.value(s.value, kind, style)
		v.Stale = r.distrusted
	}
	v.Role = f.role(at, r.sheet)
	return v, err
}

func (r *cellReader) formula(s stored, at place) formula {
	own := formula{s.formula, at}
	switch {
	case s.group == "":
	case s.formula == "":
		return r.shared[s.group]
	default:
		r.shared[s.group] = own
	}
	return own
}

func (b *Book) value(raw richText, kind string, s style) (Value, error) {
	var v Value
	var runs []run
	switch {
	case raw.text == "", kind == "str", kind == "inlineStr":
		v.Text, runs = raw.text, raw.runs
	case kind == "e":
		v = Value{Text: raw.text, Kind: Error}
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(raw.text))
		if err != nil || index < 0 || index >= len(b.strings) {
			return Value{}, errors.New("a cell's text is missing")
		}
		v.Text, runs = b.strings[index], b.runs[index]
	case kind == "b" && office.True(raw.text):
		v = Value{Text: "TRUE", Kind: Bool}
	case kind == "b":
		v = Value{Text: "FALSE", Kind: Bool}
	case kind == "d":
		v.Text = strings.TrimSuffix(raw.text, "T00:00:00")
	default:
		v = b.number(strings.TrimSpace(raw.text), s.format)
	}
	return strikeOut(v, runs, s.struck), nil
}
