package deliver

import (
	"encoding/xml"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/harness/office"
)

// formulaToken is a string, a sheet or a span of sheets with its !, or a name.
var formulaToken = regexp.MustCompile(`"[^"]*"|'(?:[^']|'')+'!|[\pL\pN_.]+:[\pL\pN_.]+!|[\pL\pN_.\\]+!?`)

// anySheet is what a formula uses if its text does not tell which sheets it reads.
const anySheet = "*"

// uses is a set, in lower case, of sheets with their !, and of names.
type uses map[string]bool

func (u uses) add(formula string) {
	for _, token := range formulaToken.FindAllString(strings.ToLower(formula), -1) {
		switch {
		case token[0] == '"':
		case token == "indirect", strings.Contains(token, ":"):
			u[anySheet] = true
		case token[0] == '\'':
			u[strings.ReplaceAll(token[1:len(token)-2], "''", "'")+"!"] = true
		case !cellName.MatchString(token):
			u[token] = true
		}
	}
}

// cellName is left out of uses, which would otherwise grow with the sheet.
var cellName = regexp.MustCompile(`^([a-z]{1,3})?[\d.]+$`)

func sheetKey(name string) string { return strings.ToLower(name) + "!" }

// dependencies has what each sheet, defined name and Excel table uses.
func (w *savedWorkbook) dependencies() (map[string]uses, error) {
	all := map[string]uses{}
	of := func(key string) uses {
		if all[key] == nil {
			all[key] = uses{}
		}
		return all[key]
	}
	for _, name := range w.DefinedNames {
		of(strings.ToLower(name.Name)).add(name.Formula)
	}
	for _, sheet := range w.Sheets {
		if !sheet.part.Exists() {
			continue
		}
		if err := addFormulas(sheet, of(sheetKey(sheet.Name))); err != nil {
			return nil, err
		}
		tables, err := tableNames(sheet)
		if err != nil {
			return nil, err
		}
		for _, name := range tables {
			of(strings.ToLower(name))[sheetKey(sheet.Name)] = true
		}
	}
	return all, nil
}

func addFormulas(sheet savedSheet, to uses) error {
	return sheet.part.Walk(func(decoder *xml.Decoder, element xml.StartElement) error {
		switch element.Name.Local {
		case "extLst": // the formulas of sparklines and validations give no cell its value
			return decoder.Skip()
		case "f":
			var formula string
			err := decoder.DecodeElement(&formula, &element)
			to.add(formula)
			return err
		}
		return nil
	})
}

func tableNames(sheet savedSheet) (names []string, err error) {
	related, err := sheet.part.Relations()
	for _, r := range related {
		if r.Kind == "table" {
			var table struct {
				Name string `xml:"displayName,attr"`
			}
			err = errors.Join(err, r.Part.Decode(&table))
			names = append(names, table.Name)
		}
	}
	return names, err
}

// staleSheets has the sheetKey of each whose formulas use the written sheet, be it through other sheets, names or tables.
func (w *savedWorkbook) staleSheets(written string) (map[string]bool, error) {
	dependencies, err := w.dependencies()
	if err != nil {
		return nil, err
	}
	users := map[string][]string{}
	for user, used := range dependencies {
		for key := range used {
			users[key] = append(users[key], user)
		}
	}
	pending := []string{sheetKey(written)}
	if _, replaced := w.sheet(written); replaced {
		pending = append(pending, anySheet)
	}
	stale := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if !stale[pending[0]] {
			stale[pending[0]] = true
			pending = append(pending, users[pending[0]]...)
		}
	}
	return stale, nil
}

// withoutResults is a sheet but for the saved values of its formulas, so that nobody takes them for current ones.
func withoutResults(source []byte) ([]byte, error) {
	var computed bool
	var arrays []area // of these only the first cell has the formula
	return office.ReplaceElements(source, func(element xml.StartElement, _ []byte) (string, bool) {
		switch element.Name.Local {
		case "c":
			cell := parseArea(office.Attribute(element, "r"))
			arrays = slices.DeleteFunc(arrays, func(a area) bool { return a.bottom < cell.top })
			computed = slices.ContainsFunc(arrays, cell.within)
		case "f":
			computed = true
			if kind := office.Attribute(element, "t"); kind == "array" || kind == "dataTable" {
				arrays = append(arrays, parseArea(office.Attribute(element, "ref")))
			}
		}
		return "", computed && element.Name.Local == "v"
	})
}

type area struct{ left, top, right, bottom int }

// parseArea reads B2 or B2:C5. What is neither lies outside the sheet.
func parseArea(reference string) (a area) {
	first, last, isRange := strings.Cut(reference, ":")
	if !isRange {
		last = first
	}
	a.left, a.top, _ = excelize.CellNameToCoordinates(first)
	a.right, a.bottom, _ = excelize.CellNameToCoordinates(last)
	return a
}

func (a area) within(outer area) bool {
	return a.left >= outer.left && a.right <= outer.right && a.top >= outer.top && a.bottom <= outer.bottom
}
