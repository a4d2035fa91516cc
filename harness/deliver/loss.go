package deliver

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// beyondValues names, by its element, what a sheet may hold that a table of values cannot put back.
var beyondValues = map[string]string{
	"f":                     "formulas",
	"legacyDrawing":         "comments or controls",
	"dataValidation":        "data validation",
	"conditionalFormatting": "conditional formats",
	"mergeCell":             "merged cells",
	"hyperlink":             "links",
	"tablePart":             "Excel tables",
	"sparkline":             "sparklines",
	"oleObject":             "embedded objects",
	"scenario":              "scenarios",
	"chartsheet":            "charts or pictures",
}

// partsBeyondValues does the same by the type of a part that belongs to the sheet.
var partsBeyondValues = map[string]string{
	"comments":        "comments or controls",
	"threadedComment": "comments or controls",
	"pivotTable":      "pivot tables",
	"queryTable":      "queries",
	"image":           "charts or pictures",
}

// checkSheet refuses to add or replace a sheet if a person's work would be lost by it.
func (p *parts) checkSheet(name string) error {
	if p.has("_xmlsignatures/") {
		return lossError("The workbook is digitally signed, and any change would void the signature. " +
			"Nothing was written. Choose another file_path.")
	}
	sheet, found := p.sheet(name)
	if !found {
		return nil
	}
	work, err := p.workIn(sheet)
	if err != nil || len(work) == 0 {
		return err
	}
	return lossError(fmt.Sprintf("The sheet %q has %s, which replacing it would destroy. Nothing was written. "+
		"Call write_table with a new name for sheet, which keeps this one, "+
		"or with another file_path.", sheet.Name, strings.Join(work, ", ")))
}

// checkWhole refuses to replace a workbook that has more than values.
func (p *parts) checkWhole() error {
	var work []string
	if p.has("xl/vbaproject") || p.has("xl/macrosheets/") {
		work = append(work, "macros")
	}
	for _, sheet := range p.sheets {
		more, err := p.workIn(sheet)
		if err != nil {
			return err
		}
		work = append(work, more...)
	}
	if len(work) == 0 {
		return nil
	}
	slices.Sort(work)
	return lossError(fmt.Sprintf("The workbook has %s, which replacing the file would destroy. Nothing was written. "+
		"Call write_table with a new name for sheet, which keeps the others, "+
		"or with another file_path.", strings.Join(slices.Compact(work), ", ")))
}

// lossError is a refusal that is complete as it is.
type lossError string

func (e lossError) Error() string { return string(e) }

func (p *parts) workIn(sheet sheetPart) ([]string, error) {
	var work []string
	note := func(what string) {
		if what != "" && !slices.Contains(work, what) {
			work = append(work, what)
		}
	}
	if sheet.State != "" && sheet.State != "visible" {
		note("hidden content")
	}
	err := p.walk(sheet.part, func(_ *xml.Decoder, element xml.StartElement) error {
		note(beyondValues[element.Name.Local])
		if element.Name.Local == "sheetProtection" && slices.Contains([]string{"1", "true"}, xlsx.Attribute(element, "sheet")) {
			note("protection")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	related, err := p.relations(sheet.part)
	for _, r := range related {
		note(partsBeyondValues[r.Type])
		if r.Type == "drawing" && p.draws(r.Target) {
			note("charts or pictures")
		}
	}
	if p.feedsPivot(sheet.Name) {
		note("the data of a pivot table")
	}
	return work, err
}

// draws is false for the empty drawing that some programs give every sheet.
func (p *parts) draws(drawing string) bool {
	elements := 0
	err := p.walk(drawing, func(*xml.Decoder, xml.StartElement) error {
		elements++
		return nil
	})
	return err != nil || elements > 1
}

// feedsPivot matters because a pivot table keeps a copy of its data, which would stay in the file unseen.
func (p *parts) feedsPivot(sheet string) (feeds bool) {
	for _, file := range p.File {
		if strings.HasPrefix(strings.ToLower(file.Name), "xl/pivotcache/pivotcachedefinition") {
			err := p.walk(file.Name, func(_ *xml.Decoder, element xml.StartElement) error {
				feeds = feeds || element.Name.Local == "worksheetSource" && strings.EqualFold(xlsx.Attribute(element, "sheet"), sheet)
				return nil
			})
			feeds = feeds || err != nil
		}
	}
	return feeds
}
