package xlsx

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office"
	"github.com/werkbank/werkbank/harness/text"
)

// Layout is what a sheet says around its rows.
type Layout struct {
	// Filtered says that the sheet, or an Excel table on it, was saved with a filter that has a condition.
	Filtered bool
	// StruckByRule has the ranges in which a conditional format strikes cells out. Its condition is not evaluated.
	StruckByRule []string
	// Unsaved counts the formulas without a value, and those with 0 if the workbook asks to be calculated on opening.
	Unsaved int

	hiddenColumns [][2]int // the first and last of each range, from 1
}

// Hides reports whether a column is hidden.
func (l Layout) Hides(column int32) bool {
	return slices.ContainsFunc(l.hiddenColumns, func(r [2]int) bool { return r[0] <= int(column)+1 && int(column)+1 <= r[1] })
}

// Heading is a column's letters, and says so if it is hidden.
func (l Layout) Heading(column int32) string {
	if l.Hides(column) {
		return Letters(column) + " (hidden)"
	}
	return Letters(column)
}

// layout adds what is needed to read the rows.
type layout struct {
	Layout
	merges       merges
	uncalculated bool // the sheet asks to be calculated on opening
	census
}

// layout searches the bytes, which is far quicker than parsing the sheet twice.
func (b *Book) layout(part *office.Part) (layout, error) {
	if known, found := b.layouts[part]; found {
		return known, nil
	}
	l := layout{merges: merges{ends: map[place]place{}}}
	content, err := part.Open()
	if err != nil {
		return l, err
	}
	defer content.Close()
	ruled := ""     // the range of the conditional formats that follow
	inRows := false // extensions have elements of the same names
	for in := bufio.NewReaderSize(text.NewReader(content, ""), 64<<10); ; {
		tag, err := in.ReadSlice('<')
		if errors.Is(err, io.EOF) {
			l.Unsaved = l.unsaved
			if b.uncalculated || l.uncalculated {
				l.Unsaved += l.zeros
			}
			b.layouts[part] = l
			return l, nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return l, err
		}
		name, closes := tagName(tag)
		if string(name) == "sheetData" {
			inRows = !closes && !bytes.Contains(tag, []byte("/>"))
		}
		if closes {
			continue
		}
		if inRows {
			l.count(name, tag)
			continue
		}
		switch string(name) {
		case "mergeCell":
			l.merges.add(office.Attribute(opening(tag), "ref"))
		case "col":
			l.addColumns(opening(tag))
		case "conditionalFormatting":
			ruled = office.Attribute(opening(tag), "sqref")
		case "cfRule":
			if slices.Contains(b.strikingRules, office.Attribute(opening(tag), "dxfId")) {
				l.StruckByRule = append(l.StruckByRule, ruled)
			}
		case "filterColumn":
			l.Filtered = true
		case "sheetPr":
			l.Filtered = l.Filtered || office.True(office.Attribute(opening(tag), "filterMode"))
		case "sheetCalcPr":
			l.uncalculated = office.True(office.Attribute(opening(tag), "fullCalcOnLoad"))
		}
	}
}

func (l *Layout) addColumns(element xml.StartElement) {
	if isHidden(element, "width") && len(l.hiddenColumns) < maxColumns {
		first := office.Int(office.Attribute(element, "min"), 0)
		l.hiddenColumns = append(l.hiddenColumns, [2]int{first, office.Int(office.Attribute(element, "max"), first)})
	}
}

// tagName takes a tag from after its bracket, and drops the name's prefix.
func tagName(tag []byte) (name []byte, closes bool) {
	name, closes = bytes.CutPrefix(tag, []byte("/"))
	start := 0
	for i, c := range name {
		if c == ':' {
			start = i + 1
		} else if c <= ' ' || c == '>' || c == '/' {
			return name[start:i], closes
		}
	}
	return nil, closes
}

// opening parses a tag from after its bracket. One that is damaged has no attributes.
func opening(tag []byte) xml.StartElement {
	token, _ := xml.NewDecoder(strings.NewReader("<" + string(tag))).RawToken()
	element, _ := token.(xml.StartElement)
	return element
}

// Layout reads what a sheet says around its rows.
func (b *Book) Layout(sheet Sheet) (Layout, error) {
	if sheet.part == nil {
		return Layout{}, nil
	}
	own, err := b.layout(sheet.part)
	if err != nil {
		return Layout{}, damaged(err)
	}
	related, err := sheet.part.Relations()
	if err != nil {
		return Layout{}, damaged(err)
	}
	for _, r := range related {
		if r.Kind != "table" || !r.Part.Exists() {
			continue
		}
		table, err := b.layout(r.Part)
		if err != nil {
			return Layout{}, damaged(err)
		}
		own.Filtered = own.Filtered || table.Filtered
	}
	return own.Layout, nil
}
