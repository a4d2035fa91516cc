package shape

import (
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// class is what a cell looks like by itself.
type class int

const (
	blank class = iota // or a placeholder
	word
	number
	clock
	date
)

func classify(cell xlsx.Value) class {
	if cell.Text == "" || cell.Kind == xlsx.Formula || isPlaceholder(cell.Text) {
		return blank
	}
	if _, ok := ParseNumber(cell.Text); ok {
		return number
	}
	if _, ok := parseDate(cell.Text); ok {
		return date
	}
	if _, ok := ParseClock(cell.Text); ok {
		return clock
	}
	return word
}

// firstRows is a grid's first rows.
type firstRows []Row

// findHeader sets the columns' names and where the data begin. The row that it returns is empty if none is the header.
func (t *Table) findHeader() (Row, error) {
	if t.grid.Names != nil {
		for _, name := range t.grid.Names {
			t.addColumn(name)
		}
		t.routineNote("Read as %s.", t.grid.Format)
		return Row{}, nil
	}
	named, unit := t.options.HeaderRow, t.grid.Unit
	var rows firstRows
	for row := range t.grid.Rows {
		if len(row.Cells) > maxColumns+1 {
			return row, errTooWide
		}
		if named == nil || row.Number >= *named {
			rows = append(rows, cloneRow(row))
			if len(rows) == 100 {
				break
			}
		}
	}
	at, headed := 0, named == nil || *named > 0
	switch {
	case named != nil && headed && (len(rows) == 0 || rows[0].Number != *named):
		return Row{}, fault.New(fault.Invalid, "header_row is %d, but that %s is empty. Count from 1, as read_file numbers them.",
			*named, unit)
	case len(rows) == 0:
		return Row{}, errEmpty
	case named == nil:
		at = rows.start()
		headed = !rows.isData(at)
	}
	header := rows[at]
	t.first = header.Number
	if headed {
		t.routineNote("Read as %s, with the header in %s %d.", t.grid.Format, unit, header.Number)
		for _, name := range rows.names(at) {
			t.addColumn(name)
		}
		t.first++
		if rows.isUnits(at + 1) {
			t.note("Left out as units: %s.", t.firstOf(sighting{1, rows[at+1].Number, strings.Join(filled(rows[at+1]), " | ")}))
			t.first = rows[at+1].Number + 1
		}
	} else {
		t.note("Read as %s, without a header; if %s %d is one, give header_row=%[3]d.", t.grid.Format, unit, header.Number)
		header = Row{}
	}
	var above sighting
	for _, row := range rows[:at] {
		above.addRow(row)
	}
	if above.count > 0 {
		t.note("Left out above the table (header_row moves its start): %s.", t.allOf(above))
	}
	return header, nil
}

// start passes over titles, details of the export and names of groups of columns.
func (rows firstRows) start() int {
	widths := make([]int, len(rows))
	for i, row := range rows {
		widths[i] = len(filled(row))
	}
	sorted := slices.Sorted(slices.Values(widths))
	widest, usual := sorted[len(sorted)-1], sorted[len(sorted)/2]
	at := slices.IndexFunc(widths, func(width int) bool { return 2*width > widest || width >= max(usual, 2) })
	if usual == 1 && len(rows) > 3 && sorted[len(sorted)-2] == 1 {
		at = 0 // one column, and a remark beside it
	}
	if at == 1 && len(rows[0].Cells) > 1 && rows[0].Cell(0).Text == "" && !rows[1].Gap && rows.isData(1) {
		return 0 // the first column has no name
	}
	for next, between := at+1, widths[at]; next < min(len(rows)-1, at+30); next++ {
		if rows.outranks(next, at, between) {
			at, between = next, 0
		}
		between = max(between, widths[next])
	}
	return at
}

// outranks reports whether a later row is the header rather than an earlier one. between is the most cells filled from the earlier on.
func (rows firstRows) outranks(later, earlier, between int) bool {
	row, width := rows[later], len(filled(rows[later]))
	if width < between || !isWords(row) && !isSeries(row) || rows.isUnits(later) || slices.Equal(filled(row), filled(rows[earlier])) {
		return false
	}
	heads, adjacent := rows.heads(later, len(rows)) > 0 || isSeries(row) && !isWords(row), later == earlier+1 && !row.Gap
	if width == between {
		repeats := len(slices.Compact(filled(rows[earlier]))) < width
		return adjacent && repeats && heads || row.Gap && (heads && rows.heads(earlier, later) == 0 || rows.isDetails(earlier, later))
	}
	if !adjacent && later-earlier > 2 && isWords(rows[earlier]) && rows.heads(earlier, later) > 0 && !rows.isDetails(earlier, later) {
		return false // a narrower table comes first
	}
	// A header may lack a name or two, so width alone is not enough.
	longer := len(row.Cells) > len(rows[earlier].Cells) && len(rows[later+1].Cells) == len(row.Cells)
	return heads || isWords(row) && (row.Gap || longer || rows.isDetails(earlier, later))
}

// isDetails recognises rows such as "Exported:, 31 January".
func (rows firstRows) isDetails(from, to int) bool {
	return slices.ContainsFunc(rows[from:to], func(row Row) bool {
		texts := filled(row)
		return len(texts) > 0 && (len(texts) <= 2 && strings.HasSuffix(texts[0], ":") || strings.HasPrefix(texts[0], "# "))
	})
}

func isWords(row Row) bool {
	return !slices.ContainsFunc(row.Cells, func(cell xlsx.Value) bool { return classify(cell) > word })
}

// isSeries recognises the numbers that head columns: years in order, or 1, 2, 3.
func isSeries(row Row) bool {
	var series []int
	for _, cell := range row.Cells {
		if n, err := strconv.Atoi(cell.Text); err == nil {
			series = append(series, n)
		} else if classify(cell) > word {
			return false
		}
	}
	for i := 2; i < len(series); i++ {
		if series[i]-series[i-1] != series[1]-series[0] {
			return false
		}
	}
	years := len(series) > 1 && slices.Min(series) >= 1900 && slices.Max(series) <= 2100 && series[0] != series[1]
	return years || len(series) > 2 && series[0] <= 1 && series[1] == series[0]+1 && classify(row.Cell(0)) != number
}

// below is the class of most cells of a column between two rows.
func (rows firstRows) below(column, at, end int) class {
	var counts [date + 1]int
	for _, row := range rows[at+1 : min(end, at+21)] {
		counts[classify(row.Cell(column))]++
	}
	for c := word; c <= date; c++ {
		if 2*counts[c] > counts[word]+counts[number]+counts[clock]+counts[date] {
			return c
		}
	}
	return blank
}

// heads counts a row's words that stand above numbers or dates.
func (rows firstRows) heads(at, end int) (n int) {
	for column, cell := range rows[at].Cells {
		if classify(cell) == word && rows.below(column, at, end) > word {
			n++
		}
	}
	return n
}

// isData recognises a first row that has numbers or dates where the rows below it do.
func (rows firstRows) isData(at int) bool {
	if isSeries(rows[at]) || rows.heads(at, len(rows)) > 0 {
		return false
	}
	alike := false
	for column, cell := range rows[at].Cells {
		if c := classify(cell); c > word {
			if under := rows.below(column, at, len(rows)); under != c && under != blank {
				return false
			} else if under == c && (!isYear(cell) || isYear(rows[at+1].Cell(column))) {
				alike = true
			}
		}
	}
	return alike
}

func isYear(cell xlsx.Value) bool {
	year, _ := strconv.Atoi(cell.Text)
	return year >= 1900 && year <= 2100
}

// isUnits recognises a row such as "kg, EUR" or "[m/s]" above numbers.
func (rows firstRows) isUnits(at int) bool {
	if at >= len(rows) || !isWords(rows[at]) {
		return false
	}
	units, overNumbers := 0, false
	for column, cell := range rows[at].Cells {
		s := cell.Text
		bracketed := len(s) > 2 && (s[0] == '[' || s[0] == '(') && (s[len(s)-1] == ']' || s[len(s)-1] == ')')
		if bracketed || isUnit(strings.TrimPrefix(s, "in ")) {
			units, overNumbers = units+1, overNumbers || rows.below(column, at, len(rows)) > word
		} else if s != "" && isPlaceholder(s) {
			units++
		}
	}
	if !slices.ContainsFunc(rows[at].Cells, func(cell xlsx.Value) bool { return cell.Text != "" && cell.Text != "-" }) {
		return true // a dash is the unit of a count
	}
	return overNumbers && 2*units > len(filled(rows[at]))
}

// names takes from the row above the header what a name lacks, or the group that tells two equal names apart.
func (rows firstRows) names(at int) []string {
	var above Row
	if at > 0 && !rows[at].Gap && len(filled(rows[at-1])) > 1 && !rows.isDetails(at-1, at) {
		above = rows[at-1]
	}
	uses := map[string]int{}
	for _, cell := range rows[at].Cells {
		uses[cell.Text]++
	}
	names, group := make([]string, len(rows[at].Cells)), ""
	for i, cell := range rows[at].Cells {
		if above.Cell(i).Text != "" {
			group = above.Cell(i).Text
		}
		names[i] = cell.Text
		if cell.Text == "" {
			names[i] = above.Cell(i).Text
		} else if uses[cell.Text] > 1 {
			names[i] = group + " " + cell.Text
		}
		names[i] = strings.Join(strings.Fields(names[i]), " ")
	}
	return names
}
