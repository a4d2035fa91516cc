package shape

import (
	"fmt"
	"math"
	"slices"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// survey sorts the rows below the header into data and the rest.
type survey struct {
	*Table
	header header
	// byFormulas says that a row whose formulas sum other rows is a total.
	byFormulas bool
	// pending are rows that may be notes or totals, which the rows after them help to tell.
	pending []Row
	// leading is a total that comes before the rows that it may sum.
	leading    *Row
	groups     []group
	afterTotal bool    // the last row that was settled is a total
	sumsBelow  bool    // the last total stands above its rows
	summed     int     // the rows in the columns' totals
	entries    []entry // the data, until the table has outgrown them
	outgrown   bool

	repeats, totals, unequal, strays, footnotes             roll
	doubtful, belowTotal, lone, struck, short, long, hidden roll
}

const maxPending = 30

func (t *Table) survey(header header) error {
	s := survey{Table: t, header: header, byFormulas: true}
	if err := s.run(); err != nil {
		return err
	}
	if s.Count == s.lone.count && s.hidden.count == 0 && s.totals.count+s.unequal.count > 1 { // a summary of another table
		t.Count, t.skipped, t.Columns = 0, nil, nil
		for _, name := range header.names.Cells {
			t.addColumn(name.Text)
		}
		s = survey{Table: t, header: header}
		if err := s.run(); err != nil {
			return err
		}
	}
	slices.Sort(t.skipped)
	if t.last != math.MaxInt {
		t.note("Another table seems to begin in %s %d and is left out; read it with header_row=%[2]d.", t.grid.Unit, t.last+1)
	}
	s.settleHidden()
	t.noteRows("Left out as a repeated header", s.repeats)
	t.noteRows("Left out as a total", s.totals)
	t.noteRows("Left out as a total, though it is not the sum of the rows above it", s.unequal)
	t.noteRows("Left out as figures below the total", s.strays)
	t.noteRows("Left out as a note below the table", s.footnotes)
	t.noteRows("Counted as data, but may be a total or a note", s.doubtful)
	t.noteRows("Counted as data, but may be a subtotal, since it equals the sum of rows next to it", s.unnamedSums())
	t.noteRows("Counted as data, though no total follows as it does for the rows above", s.belowTotal)
	t.noteRows("Counted as data, but may be a heading", s.lone)
	t.noteRows("Counted as a row, though struck out wholly or in part", s.struck)
	t.noteRows("Fewer cells than the header, the rest being null", s.short)
	t.noteRows("More cells than the header, so values may be in the wrong column", s.long)
	return nil
}

func (s *survey) run() error {
	s.last, s.groups = math.MaxInt, []group{{}}
	for row := range s.grid.Rows {
		if len(row.Cells) > maxColumns+1 {
			return errTooWide
		}
		if row.Number >= s.first && !s.take(row) {
			break
		}
	}
	s.settleFoot()
	s.settleLeading()
	return nil
}

// take reports whether the table goes on.
func (s *survey) take(row Row) bool {
	if s.grid.Names != nil || !slices.ContainsFunc(row.Cells, isFilled) { // JSON may have a record of nulls
		s.accept(row)
		return true
	}
	switch {
	case s.header.isRepeatedIn(row):
		s.skip(row, &s.repeats)
	case s.beginsAnother(row):
		s.last = row.Number - 1
		return false
	case s.isSuspect(row):
		s.pending = append(s.pending, cloneRow(row))
		if len(s.pending) > maxPending {
			s.settle(s.pending[0])
			s.pending = s.pending[1:]
		}
	default:
		for _, pending := range s.pending {
			s.settle(pending)
		}
		s.pending = nil
		s.accept(row)
	}
	return true
}

func (s *survey) skip(row Row, as *roll) {
	s.skipped = append(s.skipped, row.Number)
	as.addRow(row)
}

// settleHidden leaves open whether a filter's rows count: a spreadsheet's SUM takes them, and the person who set it does not see them.
func (s *survey) settleHidden() {
	if s.hidden.count == 0 {
		return
	}
	rows := s.rowsOf(s.hidden)
	switch {
	case s.options.HiddenRows == "exclude":
		s.note("Left out as hidden: %s.", rows)
	case s.options.HiddenRows == "include":
		s.note("Counted, though hidden: %s.", rows)
	case s.grid.Filtered:
		s.Unsettled = fmt.Sprintf(`The sheet was saved with a filter, which hides %d of %d rows (%s). `+
			`Give hidden_rows="include" for all rows, or "exclude" for those that a person sees.`, s.hidden.count, s.Count, rows)
		s.note("%s", s.Unsettled)
	default:
		s.note(`Counted, though hidden (hidden_rows="exclude" leaves them out): %s.`, rows)
	}
}

func (s *survey) accept(row Row) {
	if row.Gap {
		s.beginGroup(Row{})
	}
	s.summed, s.afterTotal = s.summed+1, false
	if row.Hidden && s.options.HiddenRows == "exclude" {
		for i, column := range s.Columns {
			column.addToTotal(row.Cell(i))
		}
		s.skip(row, &s.hidden)
		return
	}
	if row.Hidden {
		s.hidden.addRow(row)
	}
	if s.totals.count+s.unequal.count > 0 && !s.sumsBelow {
		s.belowTotal.addRow(row)
	}
	s.Count++
	s.remember(row)
	struck := false
	for i, cell := range row.Cells {
		if i == len(s.Columns) {
			s.addColumn("")
		}
		if isStruck(cell) {
			s.Columns[i].observeStruck(row.Number, cell)
			struck = true
		} else if cell.Text != "" {
			s.Columns[i].observe(row.Number, cell)
		}
	}
	if struck {
		s.struck.addRow(row)
	}
	names := s.header.names.Cells
	if width := len(names); len(row.Cells) < width && names[len(row.Cells)].Text != "" {
		s.short.addRow(row)
	} else if width > 0 && slices.ContainsFunc(row.Cells[min(width, len(row.Cells)):], isFilled) {
		s.long.addRow(row)
	}
}

func isFilled(cell xlsx.Value) bool { return cell.Text != "" }

// beginsAnother recognises a second header: set apart, and with words in columns that so far had numbers or dates.
func (s *survey) beginsAnother(row Row) bool {
	titled := len(s.pending) > 0 && s.pending[len(s.pending)-1].Gap
	if !row.Gap && !titled || !isWords(row) || len(filled(row)) < 2 || isRemark(row) || labelOf(row) != unlabelled {
		return false
	}
	typed, headed := 0, 0
	for i, column := range s.Columns[:min(len(s.Columns), len(row.Cells))] {
		if column.isTyped() {
			typed++
			if classify(row.Cells[i]) == word {
				headed++
			}
		}
	}
	return headed > 1 || headed == 1 && (len(s.pending) > 0 || len(filled(row)) != len(filled(s.header.names)) ||
		typed == 1 && s.sharesName(row))
}

// sharesName reports whether a row shares a name with the header, as the headers of related tables do.
func (s *survey) sharesName(row Row) bool {
	return slices.ContainsFunc(filled(row), func(name string) bool { return slices.Contains(filled(s.header.names), name) })
}
