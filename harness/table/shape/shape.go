// Package shape owns finding the table in a file as people save it. It splits the file into a grid of cells, and then
// finds the header, the rows that are data, and each column's type. What it leaves out or changes it says in notes, and
// what the file leaves open it does not guess.
package shape

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
)

// Options settle what a file leaves open. The zero value leaves it to the file.
type Options struct {
	Sheet      string
	HeaderRow  *int              // the header's line or row, from 1; 0 if there is none
	Decimal    string            // "." or ","
	DateOrder  string            // dmy, mdy, ymd, or none to keep dates as they are written
	Types      map[string]string // text, number or date, by column
	HiddenRows string            // include or exclude
}

// Table is the data in a grid.
type Table struct {
	Columns []*Column
	Count   int
	Notes   []string // on the file as a whole
	// Unsettled, unless empty, says why nothing may be computed from the table, and what settles that.
	Unsettled string

	grid    *Grid
	options Options
	routine string // the note that says only that the file was read in the usual way
	// The data are the rows numbered from first to last, but for those in skipped, which is sorted.
	first, last int
	skipped     []int
}

// Find reads the whole grid once, so that no type rests on a sample.
func Find(g *Grid, options Options) (*Table, error) {
	t := &Table{grid: g, options: options}
	header, err := t.findHeader()
	if err != nil {
		return nil, err
	}
	if err := t.survey(header); err != nil {
		return nil, err
	}
	t.Columns = slices.DeleteFunc(t.Columns, func(c *Column) bool { return c.Name == "" && c.filled == 0 && c.struck == nil })
	if len(t.Columns) == 0 {
		return nil, errEmpty
	}
	t.nameColumns()
	t.addStruckColumns()
	if err := t.applyTypes(); err != nil {
		return nil, err
	}
	t.decideTypes()
	t.settleStruckColumns()
	t.addUnitColumns()
	t.noteHiddenColumns()
	t.Notes = append(t.Notes, g.Notes...)
	return t, nil
}

var errEmpty = fault.New(fault.Invalid, "It is empty: there are no rows and no header. If it came from an export, export it again.")

// Rows yields the values of some columns: nil, string, int64, float64 or bool. A row is valid until the next.
func (t *Table) Rows(columns []*Column) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		values, skipped := make([]any, len(columns)), t.skipped
		for row := range t.grid.Rows {
			switch {
			case row.Number < t.first:
			case row.Number > t.last:
				return
			case len(skipped) > 0 && skipped[0] == row.Number:
				skipped = skipped[1:]
			default:
				for i, column := range columns {
					values[i] = column.value(row.Cell(column.index))
				}
				if !yield(values) {
					return
				}
			}
		}
	}
}

func (t *Table) noteHiddenColumns() {
	for _, c := range t.Columns {
		if slices.Contains(t.grid.HiddenColumns, c.index) {
			c.note("is hidden in the sheet.")
		}
	}
}

// nameColumns makes the names distinct as SQL compares them, and leaves alone those that are.
func (t *Table) nameColumns() {
	taken := map[string]bool{}
	var others []int
	for i, column := range t.Columns {
		if key := strings.ToLower(column.Name); key == "" || taken[key] {
			others = append(others, i)
		} else {
			taken[key] = true
		}
	}
	for _, i := range others {
		base, n := t.Columns[i].Name, 2
		if base == "" {
			base, n = "column", i+1
		}
		for taken[strings.ToLower(base)+"_"+strconv.Itoa(n)] {
			n++
		}
		t.Columns[i].Name = base + "_" + strconv.Itoa(n)
		taken[strings.ToLower(t.Columns[i].Name)] = true
	}
}

// freeName is for a column that is added to the file's.
func (t *Table) freeName(base string) string {
	name := base
	for n := 2; t.column(name) != nil; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}

// Cautions returns the notes on the file and on these columns, each after the path, but not the one that every file has.
func (t *Table) Cautions(path string, columns []*Column) (cautions []string) {
	notes := slices.Clone(t.Notes)
	for _, column := range columns {
		notes = append(notes, column.Notes...)
	}
	for _, note := range notes {
		if note != t.routine {
			cautions = append(cautions, path+": "+note)
		}
	}
	return cautions
}

func (t *Table) routineNote(format string, args ...any) {
	t.routine = fmt.Sprintf(format, args...)
	t.Notes = append(t.Notes, t.routine)
}

func (t *Table) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

func filled(row Row) (texts []string) {
	for _, cell := range row.Cells {
		if cell.Text != "" {
			texts = append(texts, cell.Text)
		}
	}
	return texts
}

func cloneRow(row Row) Row {
	row.Cells = slices.Clone(row.Cells)
	return row
}
