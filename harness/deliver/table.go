// Package deliver owns the files that an agent makes from data: a Table, and how it becomes CSV or a workbook.
// A value keeps its type, text never becomes a formula, and the same Table gives the same bytes.
package deliver

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/werkbank/werkbank/harness/fault"
)

// maxCells bounds rows times columns, which objects with ever new keys can make far larger than their JSON.
const maxCells = 20_000_000

// Table is named columns, and rows that have a cell for each: nil, string, int64, float64 or bool.
type Table struct {
	Columns []string
	Rows    [][]any
}

// Object is a JSON object as it was written, so that the order of its keys is known.
type Object []byte

// UnmarshalJSON keeps a copy of data.
func (o *Object) UnmarshalJSON(data []byte) error {
	*o = bytes.Clone(data)
	return nil
}

// FromObjects makes a column of each key, in the order in which the keys first appear.
func FromObjects(objects []Object) (*Table, error) {
	t, index := &Table{}, map[string]int{}
	for n, object := range objects {
		decoder := json.NewDecoder(bytes.NewReader(object))
		if open, _ := decoder.Token(); open != json.Delim('{') {
			return nil, fault.New(fault.Invalid, "Row %d is not an object. Give each row as {column: value}.", n+1)
		}
		row := make([]any, len(t.Columns))
		for decoder.More() {
			key, err := decoder.Token()
			if err != nil {
				return nil, err
			}
			var value json.RawMessage
			if err := decoder.Decode(&value); err != nil {
				return nil, err
			}
			name, _ := key.(string)
			if _, known := index[name]; !known {
				index[name], t.Columns, row = len(row), append(t.Columns, name), append(row, nil)
			}
			row[index[name]] = cellOf(value)
		}
		if len(t.Columns)*len(objects) > maxCells {
			return nil, fault.New(fault.TooLarge, "%d rows with %d different keys pass the limit of %d cells. "+
				"Give the rows the same keys, or write several files.", len(objects), len(t.Columns), maxCells)
		}
		t.Rows = append(t.Rows, row)
	}
	for i, row := range t.Rows {
		t.Rows[i] = append(row, make([]any, len(t.Columns)-len(row))...)
	}
	return t, nil
}

// cellOf takes valid JSON. What no other type holds exactly stays as it is written: a list, an object, a huge integer.
func cellOf(value json.RawMessage) any {
	switch value[0] {
	case 'n':
		return nil
	case 't', 'f':
		return value[0] == 't'
	case '"':
		var s string
		_ = json.Unmarshal(value, &s)
		return s
	}
	if n, err := strconv.ParseInt(string(value), 10, 64); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(string(value), 64); err == nil && bytes.ContainsAny(value, ".eE") {
		return f
	}
	return string(value)
}

// Text spells a cell. A number keeps all its digits.
func Text(cell any) string {
	switch cell := cell.(type) {
	case string:
		return cell
	case int64:
		return strconv.FormatInt(cell, 10)
	case float64:
		if size := math.Abs(cell); size >= 1e21 || size != 0 && size < 1e-7 {
			return strconv.FormatFloat(cell, 'E', -1, 64)
		}
		return strconv.FormatFloat(cell, 'f', -1, 64)
	case bool:
		return strings.ToUpper(strconv.FormatBool(cell))
	}
	return ""
}

// Date reads an ISO date, with or without a time. One in another zone than UTC is no date here: a sheet has no zones.
func Date(s string) (time.Time, bool) {
	if len(s) < len(time.DateOnly) || s[4] != '-' || s[7] != '-' {
		return time.Time{}, false
	}
	if len(s) > len(time.DateOnly) {
		s = strings.Replace(strings.TrimSuffix(s, "Z"), "T", " ", 1)
	}
	date, err := time.Parse(time.DateTime[:min(len(s), len(time.DateTime))], s)
	return date, err == nil && (len(s) == 10 || len(s) == 16 || len(s) >= 19)
}

// startsFormula reports whether a spreadsheet would compute s if it were typed in. Some trim spaces first.
func startsFormula(s string) bool {
	for _, r := range strings.TrimLeft(s, " ") {
		return strings.ContainsRune("=+-@\t\r\n＝＋－＠", r)
	}
	return false
}

func allDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isDecimal reports whether s is a number such as -12.50.
func isDecimal(s string) bool {
	whole, fraction, pointed := strings.Cut(strings.TrimPrefix(s, "-"), ".")
	return allDigits(whole) && (!pointed || allDigits(fraction))
}

// isCode reports whether s is digits that a spreadsheet would change by reading them as a number.
func isCode(s string) bool {
	return allDigits(s) && (len(s) > 1 && s[0] == '0' || len(s) > exactDigits)
}
