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

// findHeader sets the columns' names and where the data begin. The header is empty if no row is one.
func (t *Table) findHeader() (header, error) {
	if t.grid.Names != nil {
		for _, name := range t.grid.Names {
			t.addColumn(name)
		}
		t.routineNote("Read as %s.", t.grid.Format)
		return header{}, nil
	}
	named, unit := t.options.HeaderRow, t.grid.Unit
	var rows firstRows
	for row := range t.grid.Rows {
		if len(row.Cells) > maxColumns+1 {
			return header{}, errTooWide
		}
		if named == nil || row.Number > *named-maxHeaderRows {
			rows = append(rows, cloneRow(row))
			if len(rows) == 100 {
				break
			}
		}
	}
	at, headed := 0, named == nil || *named > 0
	if named != nil && headed {
		at = slices.IndexFunc(rows, func(row Row) bool { return row.Number == *named })
	}
	switch {
	case at < 0:
		return header{}, fault.New(fault.Invalid, "header_row is %d, but that %s is empty. Count from 1, as read_file numbers them.",
			*named, unit)
	case len(rows) == 0:
		return header{}, errEmpty
	case named == nil:
		at = rows.start()
		headed = !rows.isData(at) || at > 0 && rows.continues(at-1)
	}
	var h header
	top := at
	if headed {
		h, top = t.readHeader(rows, at)
	} else {
		t.first = rows[at].Number
		t.note("Read as %s, without a header; if %s %d is one, give header_row=%[3]d.", t.grid.Format, unit, t.first)
	}
	var above roll
	for _, row := range rows[:top] {
		above.addRow(row)
	}
	if named == nil {
		t.noteRows("Left out above the table (header_row moves its start)", above)
	}
	return h, nil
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
	if at > 0 && !rows[at].Gap && rows.isUnits(at) && isWords(rows[at-1]) && widths[at-1] > 1 {
		return at - 1
	}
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
	if !isWords(row) && !row.Gap && !slices.ContainsFunc(row.Cells, isYear) && namesEachFigure(rows[later-1], row) {
		return false // data that happen to count up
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

// namesEachFigure reports whether each figure of a row has a word above it that is not its neighbour's too.
func namesEachFigure(above, row Row) bool {
	for i, cell := range row.Cells {
		if classify(cell) == number && (!isWord(above.Cell(i)) || above.Cell(i).Text == above.Cell(i+1).Text) {
			return false
		}
	}
	return true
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
