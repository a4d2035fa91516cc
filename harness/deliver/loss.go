package deliver

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office"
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
func (w *savedWorkbook) checkSheet(name string) error {
	if w.has("_xmlsignatures/") {
		return lossError("The workbook is digitally signed, and any change would void the signature. " +
			"Nothing was written. Choose another file_path.")
	}
	sheet, found := w.sheet(name)
	if !found {
		return nil
	}
	work, err := w.workIn(sheet)
	if err != nil || len(work) == 0 {
		return err
	}
	return lossError(fmt.Sprintf("The sheet %q has %s, which replacing it would destroy. Nothing was written. "+
		"Call write_table with a new name for sheet, which keeps this one, "+
		"or with another file_path.", sheet.Name, strings.Join(work, ", ")))
}

// checkWhole refuses to replace a workbook that has more than values.
func (w *savedWorkbook) checkWhole() error {
	var work []string
	if w.has("xl/vbaproject") || w.has("xl/macrosheets/") {
		work = append(work, "macros")
	}
	for _, sheet := range w.Sheets {
		more, err := w.workIn(sheet)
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

func (w *savedWorkbook) workIn(sheet savedSheet) ([]string, error) {
	var work []string
	note := func(what string) {
		if what != "" && !slices.Contains(work, what) {
			work = append(work, what)
		}
	}
	if sheet.State != "" && sheet.State != "visible" {
		note("hidden content")
	}
	err := sheet.part.Walk(func(_ *xml.Decoder, element xml.StartElement) error {
		note(beyondValues[element.Name.Local])
		if element.Name.Local == "sheetProtection" && office.True(office.Attribute(element, "sheet")) {
			note("protection")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	related, err := sheet.part.Relations()
	for _, r := range related {
		note(partsBeyondValues[r.Kind])
		if r.Kind == "drawing" && draws(r.Part) {
			note("charts or pictures")
		}
	}
	if w.feedsPivot(sheet.Name) {
		note("the data of a pivot table")
	}
	return work, err
}

// draws is false for the empty drawing that some programs give every sheet.
func draws(drawing *office.Part) bool {
	elements := 0
	err := drawing.Walk(func(*xml.Decoder, xml.StartElement) error {
		elements++
		return nil
	})
	return err != nil || elements > 1
}

// feedsPivot matters because a pivot table keeps a copy of its data, which would stay in the file unseen.
func (w *savedWorkbook) feedsPivot(sheet string) (feeds bool) {
	for _, cache := range w.file.Parts("xl/pivotcache/pivotcachedefinition") {
		err := cache.Walk(func(_ *xml.Decoder, element xml.StartElement) error {
			feeds = feeds || element.Name.Local == "worksheetSource" && strings.EqualFold(office.Attribute(element, "sheet"), sheet)
			return nil
		})
		feeds = feeds || err != nil
	}
	return feeds
}
