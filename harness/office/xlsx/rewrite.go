package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/office"
)

// formulaCell is a cell that has a formula, or is filled by an array formula.
type formulaCell struct {
	Place
	formula string
	shared  string // the number of the group of cells that share one formula
	array   Range  // the cells that its array formula fills, if it has one or is among them
	result  Result
	element string // the formula as the sheet has it; without it the cell is a constant
}

// rewrite gives the workbook with the result and the element that edit leaves in each cell. All else keeps its bytes.
func (b *Book) rewrite(edit func(*formulaCell)) ([]byte, error) {
	if err := b.eachFormula(edit); err != nil {
		return nil, err
	}
	return b.bytes()
}

func (b *Book) bytes() ([]byte, error) {
	var out bytes.Buffer
	err := b.file.Write(&out)
	return out.Bytes(), err
}

// eachFormula visits the cells in the file's order, and stores what visit changes.
func (b *Book) eachFormula(visit func(*formulaCell)) error {
	for i, sheet := range b.Sheets {
		if sheet.part == nil {
			continue
		}
		l, err := b.layout(sheet.part)
		if err == nil && l.formulas > 0 {
			err = (&formulaScan{book: b, at: Place{Sheet: i}, visit: visit}).run(sheet.part)
		}
		if err != nil {
			return damaged(err)
		}
	}
	return nil
}

// formulaScan goes through one sheet.
type formulaScan struct {
	book   *Book
	visit  func(*formulaCell)
	source []byte
	in     *xml.Decoder
	at     Place
	arrays []Range // that reach the present row
	edited []byte
	copied int64 // how much of source is in edited
}

func (s *formulaScan) run(part *office.Part) (err error) {
	if s.source, err = part.Bytes(); err != nil {
		return err
	}
	s.in = xml.NewDecoder(bytes.NewReader(s.source))
	for err == nil {
		start := s.in.InputOffset()
		var token xml.Token
		token, err = s.in.Token()
		switch element, _ := token.(xml.StartElement); element.Name.Local {
		case "row":
			s.at.Row, s.at.Column = office.Int(office.Attribute(element, "r"), s.at.Row+1), 0
			s.arrays = slices.DeleteFunc(s.arrays, func(r Range) bool { return r.Last.Row < s.at.Row })
		case "c":
			err = s.cell(element, start)
			s.at.Column++
		case "extLst", "AlternateContent":
			err = s.in.Skip()
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	if s.edited != nil {
		part.Set(append(s.edited, s.source[s.copied:]...))
	}
	return nil
}

func (s *formulaScan) cell(element xml.StartElement, start int64) error {
	if column, _ := position(office.Attribute(element, "r")); column >= 0 {
		s.at.Column = column
	}
	tag := s.source[start:s.in.InputOffset()]
	c := formulaCell{Place: s.at}
	if err := s.children(&c, office.Attribute(element, "t")); err != nil {
		return err
	}
	if i := slices.IndexFunc(s.arrays, func(r Range) bool { return r.Holds(c.Place) }); i >= 0 {
		c.array = s.arrays[i]
	} else if c.element == "" {
		return nil
	}
	before := c
	if s.visit(&c); c != before {
		s.edited = c.appendTo(append(s.edited, s.source[s.copied:start]...), tag)
		s.copied = s.in.InputOffset()
	}
	return nil
}

func (s *formulaScan) children(c *formulaCell, kind string) error {
	for {
		start := s.in.InputOffset()
		token, err := s.in.Token()
		if _, ends := token.(xml.EndElement); ends || err != nil {
			return err
		}
		element, opens := token.(xml.StartElement)
		if !opens {
			continue
		}
		value, err := content(s.in, element.Name.Local == "is")
		if err != nil {
			return err
		}
		switch element.Name.Local {
		case "v", "is":
			c.result = s.book.result(kind, value)
		case "f":
			c.formula, c.element, c.shared = value.text, string(s.source[start:s.in.InputOffset()]), office.Attribute(element, "si")
			if kind := office.Attribute(element, "t"); kind == "array" || kind == "dataTable" {
				s.arrays = append(s.arrays, parseRange(c.Sheet, office.Attribute(element, "ref")))
			}
		}
	}
}

func (b *Book) result(kind string, raw richText) Result {
	switch {
	case raw.text == "" && kind != "str":
		return Result{}
	case kind == "", kind == "n":
		return Result{"n", strings.TrimSpace(raw.text)}
	case kind == "s", kind == "inlineStr":
		value, _ := b.value(raw, kind, style{}) // reading the sheet reports a missing text
		return TextResult(value.Text)
	}
	return Result{kind, raw.text}
}

var (
	typeOrEnd  = regexp.MustCompile(`\st\s*=\s*(?:"[^"]*"|'[^']*')|/?>$`)
	needEscape = regexp.MustCompile(`_x|[\x00-\x08\x0B-\x1F\x{FFFE}\x{FFFF}]`)
)

// appendTo writes the cell, with the attributes and the namespace's prefix of its former start tag.
func (c *formulaCell) appendTo(out, tag []byte) []byte {
	prefix, _, _ := bytes.Cut(tag[1:bytes.IndexAny(tag, " \t\r\n/>")], []byte(":"))
	if string(prefix) == "c" {
		prefix = nil
	} else {
		prefix = append(slices.Clip(prefix), ':')
	}
	out = append(out, typeOrEnd.ReplaceAll(tag, nil)...)
	if c.result.Type == "" {
		return fmt.Appendf(out, ">%s</%sc>", c.element, prefix)
	}
	value := needEscape.ReplaceAllStringFunc(c.result.Value, func(s string) string {
		first, size := utf8.DecodeRuneInString(s)
		return fmt.Sprintf("_x%04X_%s", first, s[size:])
	})
	return fmt.Appendf(out, ` t="%s">%s<%sv>%s</%[3]sv></%[3]sc>`, html.EscapeString(c.result.Type), c.element, prefix,
		html.EscapeString(value))
}
