package xlsx

import (
	"strconv"
	"strings"
)

// place is where a cell is: its column from 0, and its row from 1.
type place struct{ column, row int }

// corner is one end of a reference. A fixed part stays as it is when the formula is copied.
type corner struct {
	place
	fixedColumn, fixedRow bool
}

func (c corner) moved(by place) corner {
	if !c.fixedColumn {
		c.column += by.column
	}
	if !c.fixedRow {
		c.row += by.row
	}
	return c
}

func (c corner) String() string {
	if c.column < 0 || c.column >= maxColumns || c.row < 1 {
		return "#REF!"
	}
	column, row := Letters(int32(c.column)), strconv.Itoa(c.row)
	if c.fixedColumn {
		column = "$" + column
	}
	if c.fixedRow {
		row = "$" + row
	}
	return column + row
}

type tokenKind uint8

const (
	symbol    tokenKind = iota // an operator, a bracket, quoted text
	constant                   // a number or a name
	function                   // its name, without the bracket
	sheetName                  // with its exclamation mark
	field                      // of an Excel table: [Amount]
	reference                  // to a cell or to a range with two corners
)

type token struct {
	kind     tokenKind
	text     string
	from, to corner
}

// firstToken splits off as much of a formula as is needed to tell what it refers to.
func firstToken(formula string) token {
	end := nameEnd(formula)
	switch first := formula[0]; {
	case first == '"', first == '\'':
		end = quoteEnd(formula)
	case first == '[':
		return token{kind: field, text: formula[:fieldEnd(formula)]}
	case end == 0:
		return token{text: formula[:1]}
	}
	name, rest := formula[:end], formula[end:]
	switch {
	case strings.HasPrefix(rest, "!"):
		return token{kind: sheetName, text: formula[:end+1]}
	case strings.HasPrefix(rest, "("):
		return token{kind: function, text: name}
	case name[0] == '"':
		return token{text: name}
	}
	from, ok := parseCorner(name)
	if !ok {
		return token{kind: constant, text: name}
	}
	if second, isRange := strings.CutPrefix(rest, ":"); isRange {
		length := nameEnd(second)
		if to, ok := parseCorner(second[:length]); ok {
			return token{reference, formula[:end+1+length], from, to}
		}
	}
	return token{reference, name, from, from}
}

func nameEnd(s string) int {
	for i := range len(s) {
		c := s[i]
		if isPart := c|0x20-'a' < 26 || c-'0' < 10 || c == '$' || c == '.' || c == '_' || c >= 0x80; !isPart {
			return i
		}
	}
	return len(s)
}

// quoteEnd passes over quotes that are doubled.
func quoteEnd(s string) int {
	for i := 1; i < len(s); i++ {
		if s[i] != s[0] {
			continue
		}
		i++
		if i == len(s) || s[i] != s[0] {
			return i
		}
	}
	return len(s)
}

func fieldEnd(s string) int {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(s)
}

func parseCorner(s string) (c corner, ok bool) {
	s, c.fixedColumn = strings.CutPrefix(s, "$")
	letters := 0
	for ; letters < min(len(s), 3) && s[letters]|0x20-'a' < 26; letters++ {
		c.column = c.column*26 + int(s[letters]&31)
	}
	c.column--
	s, c.fixedRow = strings.CutPrefix(s[letters:], "$")
	for i := range len(s) {
		if s[i]-'0' >= 10 || i > 7 {
			return c, false
		}
		c.row = c.row*10 + int(s[i]-'0')
	}
	return c, letters > 0 && c.row > 0
}

// formula is the text of one, as it was written for the cell at origin. Many cells may share it.
type formula struct {
	text   string
	origin place
}

// at is the formula as it reads when it is copied to another cell.
func (f formula) at(cell place) string {
	by := place{cell.column - f.origin.column, cell.row - f.origin.row}
	if by == (place{}) {
		return f.text
	}
	var moved strings.Builder
	for rest := f.text; rest != ""; {
		t := firstToken(rest)
		rest = rest[len(t.text):]
		switch {
		case t.kind != reference:
			moved.WriteString(t.text)
		case strings.Contains(t.text, ":"):
			moved.WriteString(t.from.moved(by).String() + ":" + t.to.moved(by).String())
		default:
			moved.WriteString(t.from.moved(by).String())
		}
	}
	return moved.String()
}
