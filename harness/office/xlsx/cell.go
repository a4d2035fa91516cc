package xlsx

import (
	"cmp"
	"encoding/xml"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/office"
)

// Kind says what a cell's text stands for.
type Kind uint8

// The kinds of a Value.
const (
	Text     Kind = iota // as typed
	Number               // with a decimal point, and perhaps padded with zeros
	Date                 // ISO 8601, perhaps with a time
	Time                 // 12:30:00, formatted as a time of day
	Duration             // 31:00:00, formatted as elapsed time
	Bool                 // TRUE or FALSE
	Code                 // a number that its format makes something else: 00123
	Error                // such as #DIV/0!
	Formula              // one that has no saved value, or only a placeholder
)

// Value is what a cell holds.
type Value struct {
	Text string
	Unit *Unit // of a Number or a Duration, if its format has one
	Kind Kind
	Computed
}

// Computed is what is known of a cell's formula. It keeps a Value at four fields, which Go passes in registers.
type Computed struct {
	// Stale marks a formula's saved value in a workbook that asks to be calculated again.
	Stale bool
	// Total marks a formula that sums cells of its own column.
	Total bool
}

// Shown is the text, and a number's unit with it.
func (v Value) Shown() string {
	if v.Unit == nil || v.Kind != Number {
		return v.Text
	}
	if !v.Unit.leading {
		return v.Text + " " + v.Unit.Name
	}
	if last, _ := utf8.DecodeLastRuneInString(v.Unit.Name); unicode.IsLetter(last) {
		return v.Unit.Name + " " + v.Text
	}
	if size, negative := strings.CutPrefix(v.Text, "-"); negative {
		return "-" + v.Unit.Name + size
	}
	return v.Unit.Name + v.Text
}

// Described is Shown, and says so if a formula's value is missing or not to be trusted.
func (v Value) Described() string {
	switch {
	case v.Kind == Formula:
		return v.Text + " [formula without a saved value]"
	case v.Stale:
		return v.Shown() + " [may be out of date]"
	}
	return v.Shown()
}

// Cell is a cell that is not empty.
type Cell struct {
	Value
	Column int32 // from 0
}

// stored is a cell as the file has it.
type stored struct {
	value, formula       string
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
				s.formula, err = content(in, false)
				s.hasFormula = true
			default:
				err = in.Skip()
			}
		}
		if err != nil {
			return s, err
		}
	}
}

// cell reads the element that has just opened. Libraries that cannot calculate save 0 for a formula, or keep
// its earlier value, and ask for the workbook to be calculated on opening: that is what uncalculated says.
func (b *Book) cell(in *xml.Decoder, element xml.StartElement, column int32, uncalculated bool) (Cell, error) {
	s, err := readStored(in)
	if err != nil {
		return Cell{}, err
	}
	kind := office.Attribute(element, "t")
	unsaved := s.value == "" && (!s.hasValue || kind != "str")
	placeholder := uncalculated && strings.Trim(s.value, "0.") == ""
	cell := Cell{Column: column}
	if s.hasFormula && (unsaved || placeholder) {
		cell.Value = Value{Text: "=" + strings.TrimPrefix(cmp.Or(s.formula, "…"), "="), Kind: Formula}
	} else {
		cell.Value, err = b.value(s.value, kind, office.Attribute(element, "s"))
		cell.Stale = s.hasFormula && uncalculated
	}
	cell.Total = s.hasFormula && sumsColumn(s.formula, column)
	return cell, err
}

var sumOfRange = regexp.MustCompile(`^=?(?:SUM\(|SUBTOTAL\((?:9|109),)\$?([A-Z]+)\$?\d+:\$?([A-Z]+)\$?\d+\)$`)

func sumsColumn(formula string, column int32) bool {
	match := sumOfRange.FindStringSubmatch(formula)
	return match != nil && match[1] == match[2] && match[1] == Letters(column)
}

func (b *Book) value(raw, kind, style string) (Value, error) {
	switch {
	case raw == "", kind == "str", kind == "inlineStr":
		return Value{Text: raw}, nil
	case kind == "e":
		return Value{Text: raw, Kind: Error}, nil
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(raw))
		if err != nil || index < 0 || index >= len(b.strings) {
			return Value{}, errors.New("a cell's text is missing")
		}
		return Value{Text: b.strings[index]}, nil
	case kind == "b" && office.True(raw):
		return Value{Text: "TRUE", Kind: Bool}, nil
	case kind == "b":
		return Value{Text: "FALSE", Kind: Bool}, nil
	case kind == "d":
		return Value{Text: strings.TrimSuffix(raw, "T00:00:00")}, nil
	}
	var f format
	if index, _ := strconv.Atoi(style); index >= 0 && index < len(b.formats) {
		f = b.formats[index]
	}
	return b.number(strings.TrimSpace(raw), f), nil
}
