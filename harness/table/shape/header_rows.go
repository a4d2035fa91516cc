package shape

import (
	"regexp"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// header is the rows that name a table's columns.
type header struct {
	rows  []Row // with the one of units
	names Row
}

const maxHeaderRows = 4

// isRepeatedIn leaves a single column alone, where a value may well equal the name.
func (h header) isRepeatedIn(row Row) bool {
	return slices.ContainsFunc(h.rows, func(own Row) bool {
		for i := range own.Cells {
			if row.Cell(i).Text != own.Cells[i].Text {
				return false
			}
		}
		return len(h.rows) > 1 || len(filled(own)) > 1
	})
}

// readHeader takes the rows around one that is surely of the header, and returns the index of the first.
// A row that header_row names stands alone, unless its own names do not tell the columns apart.
func (t *Table) readHeader(rows firstRows, at int) (h header, top int) {
	top, bottom := at, at
	isOpen := func() bool {
		return bottom-top+1 < maxHeaderRows && (t.options.HeaderRow == nil || !rows.tellApart(top, bottom))
	}
	for isOpen() && rows.continues(bottom) {
		bottom++
	}
	for isOpen() && rows.hasGroups(top, bottom) {
		top--
	}
	for _, name := range rows.names(top, bottom) {
		t.addColumn(name)
		h.names.Cells = append(h.names.Cells, xlsx.Value{Text: name})
	}
	format, unit := t.grid.Format, t.grid.Unit
	if top == bottom {
		t.routineNote("Read as %s, with the header in %s %d.", format, unit, rows[top].Number)
	} else {
		t.note("Read as %s, with the header in %ss %d to %d; header_row takes one alone.",
			format, unit, rows[top].Number, rows[bottom].Number)
	}
	if rows.isUnits(bottom + 1) {
		bottom++
		var units roll
		units.addRow(rows[bottom])
		t.noteRows("Left out as units", units)
	}
	t.first, h.rows = rows[bottom].Number+1, rows[top:bottom+1]
	return h, top
}

// tellApart reports whether the rows give each column of figures a name of its own.
func (rows firstRows) tellApart(top, bottom int) bool {
	seen := map[string]bool{}
	for column, name := range rows.names(top, bottom) {
		if name != "" && seen[name] || name == "" && column > 0 && rows.below(column, bottom, len(rows)) > word {
			return false
		}
		seen[name] = true
	}
	return true
}

// continues reports whether the row below one of the header is of the header too.
func (rows firstRows) continues(at int) bool {
	if at+2 >= len(rows) || rows[at+1].Gap || slices.Equal(filled(rows[at]), filled(rows[at+1])) {
		return false
	}
	upper, lower := rows[at], rows[at+1]
	var headings []string
	divides, missed := false, false
	for column, cell := range lower.Cells {
		under := rows.below(column, at+1, len(rows))
		switch c := classify(cell); {
		case cell.Kind == xlsx.Formula:
			return false
		case c == word && under > word, rows.isPeriod(at+1, column):
			headings = append(headings, cell.Text)
			left, own := upper.Cell(max(column-1, 0)).Text, upper.Cell(column).Text
			divides = divides || len(headings) > 1 && (own == "" || own == left)
		case c > word:
			return false
		case under == number:
			missed = true
		}
	}
	if rows.isUnits(at+1) || !isWords(lower) {
		return divides
	}
	// Words in place of figures may be data too, as in "Ann, open, open".
	stub := slices.IndexFunc(upper.Cells, isFilled)
	hasStub := stub >= 0 && lower.Cell(stub).Text != "" && lower.Cell(stub).Text != upper.Cell(stub).Text
	return divides || !missed && len(headings) > 0 && labelOf(lower) == unlabelled && !rows.recurs(at+1, headings) &&
		(len(slices.Compact(headings)) > 1 || !hasStub && len(filled(lower)) > 1)
}

// isPeriod recognises a year or a date above other numbers.
func (rows firstRows) isPeriod(at, column int) bool {
	cell := rows[at].Cell(column)
	return (isYear(cell) && !isYear(rows[at+1].Cell(column)) || classify(cell) == date) && rows.below(column, at, len(rows)) == number
}

// recurs reports whether one of a row's words is also in a later row that has figures.
func (rows firstRows) recurs(at int, words []string) bool {
	return slices.ContainsFunc(rows[at+1:], func(row Row) bool {
		return !isWords(row) && slices.ContainsFunc(filled(row), func(text string) bool { return slices.Contains(words, text) })
	})
}

// hasGroups reports whether the row above the header's first names groups of columns, and is no title.
func (rows firstRows) hasGroups(top, bottom int) bool {
	if top == 0 || rows[top].Gap || rows.isDetails(top-1, top) || rows.isUnits(top-1) {
		return false
	}
	upper, lower := rows[top-1], rows[top]
	stub := slices.IndexFunc(rows[bottom+1:].first().Cells, isFilled)
	groups, wide, merged, fills := 0, 0, false, false
	for column, cell := range upper.Cells {
		switch c := classify(cell); {
		case cell.Text == "":
		case c == number && !isYear(cell):
			return false
		case column <= stub:
			fills = fills || lower.Cell(column).Text == "" && upper.span(column) < 2
		default:
			groups++
			merged = merged || upper.span(column) > 0
			fills = fills || lower.Cell(column).Text == "" && rows.below(column, bottom, len(rows)) != blank
			if next := upper.Cell(column + 1).Text; (next == "" || next == cell.Text) && lower.Cell(column+1).Text != "" &&
				rows.below(column, bottom, len(rows)) == number {
				wide++
			}
		}
	}
	if first := slices.IndexFunc(lower.Cells, isFilled); !merged && first > stub && first < slices.IndexFunc(upper.Cells, isFilled) &&
		rows.below(first, bottom, len(rows)) == number {
		return false // the groups' names are centred, so nothing says where each begins
	}
	return groups > 0 && (merged || fills || wide > 1 || !rows.tellApart(top, bottom) || groups > 1 && upper.Cell(max(stub, 0)).Text == "")
}

func (rows firstRows) first() Row {
	if len(rows) == 0 {
		return Row{}
	}
	return rows[0]
}

// names joins, for each column, the groups that it is in and its own name.
func (rows firstRows) names(top, bottom int) []string {
	width := 0
	for _, row := range rows[top : bottom+1] {
		width = max(width, len(row.Cells))
	}
	parts := make([][]string, width)
	begins := make([]bool, width) // a group of a higher row begins in the column, or ends before it
	for at := top; at <= bottom; at++ {
		for column, cell := range rows[at].Cells {
			if cell.Text == "" {
				continue
			}
			end := column + max(1, rows[at].span(column))
			if at < bottom && rows[at].Spans == nil {
				end = rows[at:bottom+1].groupEnd(column, begins)
			}
			for i := column; i < min(end, width); i++ {
				parts[i] = append(parts[i], cell.Text)
			}
			begins[column] = begins[column] || cell.Text != rows[at].Cell(max(column-1, 0)).Text
			if end < width && rows[at].Cell(end).Text == "" && end > column+1 {
				begins[end] = true
			}
		}
	}
	names := make([]string, width)
	for i := range names {
		names[i] = strings.Join(strings.Fields(strings.Join(slices.Compact(parts[i]), " ")), " ")
	}
	return names
}

// groupEnd finds how far a name in the first of the header's rows reaches, where no merged cell says so.
func (rows firstRows) groupEnd(start int, begins []bool) int {
	upper, last := rows[0], rows[len(rows)-1]
	if last.Cell(start).Text == "" {
		return start + 1
	}
	before := start - 1 // where the group before it begins
	for before >= 0 && upper.Cell(before).Text == "" {
		before--
	}
	end := start + 1
	for end < len(last.Cells) && upper.Cell(end).Text == "" && last.Cell(end).Text != "" && !begins[end] {
		// A column after groups that are all alike, such as a total or a remark, is in none of them.
		if before >= 0 && end-start > 1 && slices.Equal(last.Cells[before:start], last.Cells[start:end]) {
			break
		}
		end++
	}
	return end
}

// scaledUnit matches "£000", "in T€", "$m", "EUR/h" and their like.
var scaledUnit = regexp.MustCompile(`^(?:in )?(?:(?:[TkKM]|Tsd\.? |Mio\.? |Mrd\.? )?(?:\p{Sc}|EUR|USD|GBP|CHF|Euro)` +
	`(?: ?['’]?000s?| ?[kmM]| ?bn| ?mn| thousands?| millions?| ?/ ?\S+)?|` +
	`['’]000s?|thousands|millions|Stück|Tage|Stunden|Prozent|percent)$`)

// isUnits recognises a row such as "kg, EUR" or "[m/s]" above numbers.
func (rows firstRows) isUnits(at int) bool {
	if at >= len(rows) {
		return false
	}
	units, overNumbers := 0, false
	for column, cell := range rows[at].Cells {
		s := cell.Text
		bracketed := len(s) > 2 && (s[0] == '[' || s[0] == '(') && (s[len(s)-1] == ']' || s[len(s)-1] == ')')
		switch c := classify(cell); {
		case scaledUnit.MatchString(s), c <= word && (bracketed || isUnit(strings.TrimPrefix(s, "in "))):
			units, overNumbers = units+1, overNumbers || rows.below(column, at, len(rows)) > word
		case c > word:
			return false
		case s != "" && isPlaceholder(s):
			units++
		}
	}
	if !slices.ContainsFunc(rows[at].Cells, func(cell xlsx.Value) bool { return cell.Text != "" && cell.Text != "-" }) {
		return true // a dash is the unit of a count
	}
	others := len(filled(rows[at])) - units
	if at > 0 { // a name that is merged down into this row
		for column, cell := range rows[at].Cells {
			if classify(cell) == word && cell.Text == rows[at-1].Cell(column).Text {
				others--
			}
		}
	}
	return overNumbers && units > others
}
