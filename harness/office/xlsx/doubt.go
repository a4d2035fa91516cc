package xlsx

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// An engine that lacks a function takes it for an error. IFERROR(XLOOKUP(…), 0) is then 0, and a COUNT over such cells is short.
// So its result for such a formula is dropped, and so is every result that may depend on one.

// inputs is what a formula, as LibreOffice has written it, depends on.
type inputs struct {
	ranges   []Range
	anything bool // a name, a table or a computed reference
	unknown  bool // something that the engine does not have
}

var (
	errorConstant  = regexp.MustCompile(`^#[A-Z/0]+[!?]?`)
	wholeLines     = regexp.MustCompile(`^(\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?:$|[^\w.!(])`)
	functionPrefix = strings.NewReplacer("_xlfn.", "", "_xlws.", "")

	outsideFunctions   = []string{"WEBSERVICE", "DDE", "RTD", "INFO", "CELL", "GETPIVOTDATA"}
	referenceFunctions = []string{"INDIRECT", "OFFSET", "MULTIPLE.OPERATIONS"}
)

// scope has the names that a workbook's formulas can use, in lower case.
type scope struct {
	sheets map[string]int
	names  map[string]bool // true for one that itself needs something unknown
}

func (b *Book) scope() (scope, error) {
	s := scope{sheets: map[string]int{}, names: map[string]bool{"true": false, "false": false}}
	for i, sheet := range b.Sheets {
		s.sheets[strings.ToLower(sheet.Name)] = i
	}
	var workbook struct {
		Names []struct {
			Name    string `xml:"name,attr"`
			Formula string `xml:",chardata"`
		} `xml:"definedNames>definedName"`
	}
	if err := cmp.Or(b.file.Main(), b.file.Part("xl/workbook.xml")).Decode(&workbook); err != nil {
		return s, damaged(err)
	}
	for _, defined := range workbook.Names {
		s.names[strings.ToLower(defined.Name)] = false
	}
	for grown := true; grown; {
		grown = false
		for _, defined := range workbook.Names {
			if name := strings.ToLower(defined.Name); !s.names[name] && s.inputs(0, defined.Formula).unknown {
				s.names[name], grown = true, true
			}
		}
	}
	return s, nil
}

func (s scope) inputs(sheet int, formula string) (in inputs) {
	on := sheet // of the next reference
	for rest := formula; rest != ""; {
		t := firstToken(rest)
		if t.text == "#" {
			t.text = cmp.Or(errorConstant.FindString(rest), "#")
		} else if t.kind == constant && strings.HasPrefix(rest[len(t.text):], ":") {
			if lines := wholeLines.FindStringSubmatch(rest); lines != nil {
				t = token{kind: reference, text: lines[1]}
			}
		}
		rest = rest[len(t.text):]
		switch t.kind {
		case sheetName:
			name := strings.ReplaceAll(strings.Trim(strings.TrimSuffix(t.text, "!"), "'"), "''", "'")
			index, known := s.sheets[strings.ToLower(name)]
			several := strings.Contains(name, ":") && !strings.Contains(name, "[")
			on, in.anything, in.unknown = index, in.anything || several, in.unknown || !known && !several
			continue
		case reference:
			in.ranges = append(in.ranges, parseRange(on, t.text))
		case function: // LibreOffice writes those that it knows in capitals, and all others in small letters
			name := functionPrefix.Replace(t.text)
			in.unknown = in.unknown || name != strings.ToUpper(name) || slices.Contains(outsideFunctions, name)
			in.anything = in.anything || slices.Contains(referenceFunctions, name)
		case field: // of a table, or before a sheet, the number of another file
			in.anything, in.unknown = true, in.unknown || rest != "" && (rest[0] == '!' || firstToken(rest).kind == sheetName)
		case constant:
			if isNumber := strings.ContainsRune("0123456789.", rune(t.text[0])); !isNumber {
				needsUnknown, defined := s.names[strings.ToLower(t.text)]
				isTableOrSheet := strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, ":")
				in.anything, in.unknown = true, in.unknown || needsUnknown || !defined && !isTableOrSheet
			}
		case symbol:
			in.anything = in.anything || t.text == ":" // over several sheets, or up to a function's result
		}
		on = sheet
	}
	return in
}

// soundResults are those results of a workbook that an engine has just computed which can be trusted.
func (b *Book) soundResults() (Results, error) {
	names, err := b.scope()
	if err != nil {
		return nil, err
	}
	results, doubted := Results{}, placeSet{}
	var open []dependent
	err = b.eachFormula(func(c *formulaCell) {
		in := names.inputs(c.Sheet, c.formula)
		if c.element == "" {
			in.ranges = []Range{{c.array.First, c.array.First}}
		}
		if in.unknown || c.result.Type == "" || c.result == (Result{"e", "#NAME?"}) {
			doubted.add(c.Place)
		} else {
			results[c.Place], open = c.result, append(open, dependent{c.Place, in})
		}
	})
	// A chain that runs against the file's order takes a pass for each link. Past so many, all that is left is doubted.
	const maxPasses = 50
	for pass, before := 0, -1; len(doubted) > 0 && len(open) != before; pass++ {
		before = len(open)
		open = slices.DeleteFunc(open, func(d dependent) bool {
			if d.anything || pass == maxPasses || slices.ContainsFunc(d.ranges, doubted.meets) {
				doubted.add(d.Place)
				delete(results, d.Place)
				return true
			}
			return false
		})
	}
	return results, err
}

type dependent struct {
	Place
	inputs
}

// placeSet has sorted rows, by sheet and column.
type placeSet map[[2]int][]int

func (s placeSet) add(p Place) {
	key := [2]int{p.Sheet, p.Column}
	at, _ := slices.BinarySearch(s[key], p.Row)
	s[key] = slices.Insert(s[key], at, p.Row)
}

func (s placeSet) meets(r Range) bool {
	for column := r.First.Column; column <= r.Last.Column; column++ {
		rows := s[[2]int{r.First.Sheet, column}]
		if at, _ := slices.BinarySearch(rows, r.First.Row); at < len(rows) && rows[at] <= r.Last.Row {
			return true
		}
	}
	return false
}
