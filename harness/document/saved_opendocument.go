package document

import (
	"cmp"
	"encoding/xml"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/werkbank/werkbank/harness/office"
	"github.com/werkbank/werkbank/harness/office/xlsx"
)

func savedInODS(data []byte) (xlsx.Results, error) {
	file, err := open(data)
	if err != nil {
		return nil, err
	}
	return savedInOpenDocument(file.Part("content.xml"))
}

func savedInFlatODS(data []byte) (xlsx.Results, error) {
	content := office.New().Part("content.xml")
	content.Set(data)
	return savedInOpenDocument(content)
}

// odsReader finds the saved results of formulas, and nothing else.
type odsReader struct {
	results xlsx.Results
	at      xlsx.Place
	rows    int          // that the present row stands for
	arrays  []xlsx.Range // of formulas that fill several cells, and reach the present row
	dayZero time.Time
}

const maxSheetRows, maxSheetColumns = 1 << 20, 1 << 14

func savedInOpenDocument(content *office.Part) (xlsx.Results, error) {
	r := odsReader{results: xlsx.Results{}, at: xlsx.Place{Sheet: -1}, dayZero: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	err := content.Walk(func(in *xml.Decoder, element xml.StartElement) error {
		switch element.Name.Local {
		case "null-date":
			if day, err := time.Parse(time.DateOnly, office.Attribute(element, "date-value")); err == nil {
				r.dayZero = day
			}
		case "table":
			r.at, r.rows, r.arrays = xlsx.Place{Sheet: r.at.Sheet + 1}, 1, nil
		case "table-row":
			r.at.Row, r.at.Column = r.at.Row+r.rows, 0
			r.rows = count(element, "number-rows-repeated")
			r.arrays = slices.DeleteFunc(r.arrays, func(cells xlsx.Range) bool { return cells.Last.Row < r.at.Row })
		case "table-cell", "covered-table-cell":
			return r.cell(in, element)
		case "shapes", "tracked-changes", "dde-links": // these have tables and cells of their own
			return in.Skip()
		}
		return nil
	})
	return r.results.WithoutPlaceholders(), err
}

func count(element xml.StartElement, attribute string) int {
	return min(max(office.Int(office.Attribute(element, attribute), 1), 1), maxSheetRows)
}

func (r *odsReader) cell(in *xml.Decoder, element xml.StartElement) error {
	first, columns := r.at, count(element, "number-columns-repeated")
	r.at.Column += columns
	if office.Attribute(element, "number-matrix-rows-spanned") != "" {
		last := first
		last.Row += count(element, "number-matrix-rows-spanned") - 1
		last.Column += count(element, "number-matrix-columns-spanned") - 1
		r.arrays = append(r.arrays, xlsx.Range{First: first, Last: last})
	}
	if office.Attribute(element, "formula") == "" &&
		!slices.ContainsFunc(r.arrays, func(cells xlsx.Range) bool { return cells.Holds(first) }) {
		return in.Skip()
	}
	shown, hasText, err := cellText(in)
	result, saved := r.result(element, shown, hasText)
	if !saved || err != nil {
		return err
	}
	for row := first.Row; row < min(first.Row+r.rows, maxSheetRows+1); row++ {
		for column := first.Column; column < min(r.at.Column, maxSheetColumns); column++ {
			r.results[xlsx.Place{Sheet: first.Sheet, Row: row, Column: column}] = result
		}
	}
	return nil
}

func (r *odsReader) result(cell xml.StartElement, shown string, hasText bool) (result xlsx.Result, saved bool) {
	// Attribute finds the standard's type, which comes first. LibreOffice's own tells an error.
	if slices.ContainsFunc(cell.Attr, func(a xml.Attr) bool { return a.Name.Local == "value-type" && a.Value == "error" }) {
		return xlsx.Result{Type: "e", Value: cmp.Or(shown, "#N/A")}, true
	}
	var number float64
	var err error
	switch office.Attribute(cell, "value-type") {
	case "":
		return xlsx.TextResult(shown), hasText
	case "string":
		return xlsx.TextResult(cmp.Or(office.Attribute(cell, "string-value"), shown)), true
	case "boolean":
		return xlsx.BoolResult(office.True(office.Attribute(cell, "boolean-value"))), true
	case "date":
		number, err = r.dayNumber(office.Attribute(cell, "date-value"))
	case "time":
		number, err = daysOf(office.Attribute(cell, "time-value"))
	default:
		if strings.HasPrefix(shown, "Err:") || strings.HasPrefix(shown, "#") && strings.Trim(shown, "#") != "" {
			return xlsx.Result{Type: "e", Value: shown}, true // OpenOffice saves an error as the number 0
		}
		number, err = strconv.ParseFloat(office.Attribute(cell, "value"), 64)
	}
	return xlsx.NumberResult(number), err == nil
}

const secondsADay = 24 * 60 * 60

func (r *odsReader) dayNumber(value string) (float64, error) {
	if !strings.Contains(value, "T") {
		value += "T00:00:00"
	}
	moment, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(value, "Z"))
	return (float64(moment.Unix()-r.dayZero.Unix()) + float64(moment.Nanosecond())/1e9) / secondsADay, err
}

var isoDuration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-?)P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?$`)
})

func daysOf(duration string) (float64, error) {
	match := isoDuration().FindStringSubmatch(duration)
	if match == nil {
		return 0, errors.New("not a duration")
	}
	var seconds float64
	for i, unit := range []float64{secondsADay, 60 * 60, 60, 1} {
		amount, _ := strconv.ParseFloat(match[1]+match[2+i], 64) // one that is left out is 0
		seconds += amount * unit
	}
	return seconds / secondsADay, nil
}

// cellText reads the paragraphs of the cell that has just opened, without its comment or drawings.
func cellText(in *xml.Decoder) (shown string, hasText bool, err error) {
	var text strings.Builder
	for depth := 0; depth >= 0 && err == nil; {
		var token xml.Token
		token, err = in.Token()
		switch token := token.(type) {
		case xml.StartElement:
			switch name := token.Name.Local; {
			case depth == 0 && name != "p":
				err = in.Skip()
				continue
			case name == "p" && hasText, name == "line-break":
				text.WriteByte('\n')
			case name == "s":
				text.WriteString(strings.Repeat(" ", count(token, "c")))
			case name == "tab":
				text.WriteByte('\t')
			}
			depth, hasText = depth+1, true
		case xml.EndElement:
			depth--
		case xml.CharData:
			if depth > 0 {
				text.Write(token)
			}
		}
	}
	return text.String(), hasText, err
}
