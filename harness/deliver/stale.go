package deliver

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/werkbank/werkbank/harness/office/xlsx"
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
func (p *parts) dependencies() (map[string]uses, error) {
	all := map[string]uses{}
	of := func(key string) uses {
		if all[key] == nil {
			all[key] = uses{}
		}
		return all[key]
	}
	var book struct {
		Names []struct {
			Name    string `xml:"name,attr"`
			Formula string `xml:",chardata"`
		} `xml:"definedNames>definedName"`
	}
	if err := p.decode(workbookPart, &book); err != nil {
		return nil, err
	}
	for _, name := range book.Names {
		of(strings.ToLower(name.Name)).add(name.Formula)
	}
	for _, sheet := range p.sheets {
		if p.file(sheet.part) == nil {
			continue
		}
		if err := p.addFormulas(sheet, of(sheetKey(sheet.Name))); err != nil {
			return nil, err
		}
		tables, err := p.tableNames(sheet)
		if err != nil {
			return nil, err
		}
		for _, name := range tables {
			of(strings.ToLower(name))[sheetKey(sheet.Name)] = true
		}
	}
	return all, nil
}

func (p *parts) addFormulas(sheet sheetPart, to uses) error {
	return p.walk(sheet.part, func(decoder *xml.Decoder, element xml.StartElement) error {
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

func (p *parts) tableNames(sheet sheetPart) (names []string, err error) {
	related, err := p.relations(sheet.part)
	for _, r := range related {
		if r.Type == "table" {
			var table struct {
				Name string `xml:"displayName,attr"`
			}
			err = errors.Join(err, p.decode(r.Target, &table))
			names = append(names, table.Name)
		}
	}
	return names, err
}

// staleSheets are those whose formulas use the written sheet, be it through other sheets, names or tables.
func (p *parts) staleSheets(written string) ([]sheetPart, error) {
	dependencies, err := p.dependencies()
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
	if _, replaced := p.sheet(written); replaced {
		pending = append(pending, anySheet)
	}
	stale := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if !stale[pending[0]] {
			stale[pending[0]] = true
			pending = append(pending, users[pending[0]]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.sheets), func(s sheetPart) bool { return !stale[sheetKey(s.Name)] }), nil
}

// writeWithoutResults copies a sheet but for the saved values of its formulas, so that nobody takes them for current ones.
func (p *parts) writeWithoutResults(archive *zip.Writer, name string) error {
	source, err := p.read(name)
	if err != nil {
		return err
	}
	kept, err := withoutResults(source)
	if err != nil {
		return err
	}
	part, err := archive.Create(name)
	if err == nil {
		_, err = part.Write(kept)
	}
	return err
}

func withoutResults(source []byte) ([]byte, error) {
	var (
		kept     []byte
		done     int64
		computed bool
		arrays   []area // of these only the first cell has the formula
	)
	for decoder := xml.NewDecoder(bytes.NewReader(source)); ; {
		start := decoder.InputOffset()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return append(kept, source[done:]...), nil
		} else if err != nil {
			return nil, err
		}
		element, _ := token.(xml.StartElement)
		switch element.Name.Local {
		case "c":
			cell := parseArea(xlsx.Attribute(element, "r"))
			arrays = slices.DeleteFunc(arrays, func(a area) bool { return a.bottom < cell.top })
			computed = slices.ContainsFunc(arrays, cell.within)
		case "f":
			computed = true
			if kind := xlsx.Attribute(element, "t"); kind == "array" || kind == "dataTable" {
				arrays = append(arrays, parseArea(xlsx.Attribute(element, "ref")))
			}
		case "v":
			if err := decoder.Skip(); err != nil {
				return nil, err
			}
			if computed {
				kept, done = append(kept, source[done:start]...), decoder.InputOffset()
			}
		}
	}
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
