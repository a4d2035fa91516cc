package shape

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/text"
)

// sighting counts a kind of row or value, and keeps the first for a note.
type sighting struct {
	count, row int
	text       string
}

func (s *sighting) add(row int, text string) {
	s.count++
	if s.count == 1 {
		s.row, s.text = row, text
	}
}

// firstOf words the first of a sighting, and allOf the whole of it.
func (t *Table) firstOf(s sighting) string {
	if t.grid.Page != nil {
		return fmt.Sprintf("%q in %s %d on %s", text.Clip(s.text, 80), t.grid.Unit, s.row, t.grid.Page(s.row))
	}
	return fmt.Sprintf("%q in %s %d", text.Clip(s.text, 80), t.grid.Unit, s.row)
}

func (t *Table) allOf(s sighting) string {
	if s.count == 1 {
		return t.firstOf(s)
	}
	return fmt.Sprintf("%s and %d more", t.firstOf(s), s.count-1)
}

// roll is a sighting of whole rows, which keeps their numbers so that a note can account for each.
type roll struct {
	sighting
	runs [][2]int // the first and last of rows that follow each other
	rest int      // the rows beyond maxRuns
	last int
}

const maxRuns = 60

func (r *roll) addRow(row Row) {
	r.count++
	if r.count == 1 {
		r.row, r.text = row.Number, strings.Join(filled(row), " | ")
	}
	switch n := len(r.runs); {
	case n > 0 && r.runs[n-1][1] == row.Number-1:
		r.runs[n-1][1]++
	case n < maxRuns:
		r.runs = append(r.runs, [2]int{row.Number, row.Number})
	default:
		r.rest++
	}
	r.last = max(r.last, row.Number)
}

// rowsOf quotes the first row, and lists them all.
func (t *Table) rowsOf(r roll) string {
	if r.count == 1 {
		return t.firstOf(r.sighting)
	}
	runs := make([]string, len(r.runs))
	for i, run := range r.runs {
		runs[i] = strconv.Itoa(run[0])
		if run[1] > run[0] {
			runs[i] += "-" + strconv.Itoa(run[1])
		}
		if t.grid.Page != nil {
			runs[i] += " on " + t.grid.Page(run[0])
		}
	}
	if r.rest > 0 {
		runs = append(runs, fmt.Sprintf("and %d others up to %d", r.rest, r.last))
	}
	return fmt.Sprintf("%s (%ss %s)", t.allOf(r.sighting), t.grid.Unit, strings.Join(runs, ", "))
}

// noteRows says what became of some rows, if there are any.
func (t *Table) noteRows(fate string, r roll) {
	if r.count > 0 {
		t.note("%s: %s.", fate, t.rowsOf(r))
	}
}
