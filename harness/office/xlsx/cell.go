package xlsx

import (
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
	Marks
}

// Marks is what is known of a cell besides its content. It keeps a Value at four fields, which Go passes in registers.
type Marks struct {
	// Stale marks a formula's saved value in a workbook that asks to be calculated again.
	Stale  bool
	Role   Role
	Struck Strike
}

// Shown is the text with a number's unit, and with a mark if it is struck out.
func (v Value) Shown() string {
	if v.Struck == Whole {
		return office.StruckOut(v.withUnit())
	}
	return v.withUnit()
}

func (v Value) withUnit() string {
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
		return v.Shown() + " [formula without a saved value]"
	case v.Stale:
		return v.Shown() + " [may be out of date]"
	}
	return v.Shown()
}

// Cell is a cell that is not empty.
type Cell struct {
	Value
	Column int32 // from 0
	// Span is the number of columns that it is merged over, or 0.
	Span int32
}
