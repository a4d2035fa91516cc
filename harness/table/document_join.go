package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
)

// joined is a whole table, made of the parts that its pages hold.
type joined struct {
	number     int
	unit       string // "page" or "slide", if the document has them
	english    bool   // the document is
	heading    string
	headerRows int // that the document names as such
	rows       []row
	columns    [][2]float64
	kinds      kinds
	mayFollow  *joined // the table of which it may be the rest

	// strays are lines among or next to the rows that are not read as rows, and rests are rows that ended a row of the page before.
	strays, carried, rests []row
	notes                  []string
}

// line is a line of the text between two parts.
type line struct {
	text string
	page int
}

func (l line) row() row { return readRow(splitLine(l.text), l.page) }

type joiner struct {
	margins margins
	tables  []*joined
	open    *joined // the table that the next part may go on with
	between []line  // since its last row
}

// join makes a document's tables of their parts.
func join(stored markup.Tables) []*joined {
	j := joiner{margins: findMargins(stored.Parts)}
	for i, table := range stored.Parts {
		if table.Nested {
			j.begin(readPart(table), nil)
			continue
		}
		if i == 0 || stored.Parts[i-1].Page != table.Page {
			j.pass(table.Before, table.Page)
		}
		if isMargin, first := j.margins.holds(table); isMargin && first {
			j.begin(readPart(table), nil)
		} else if !isMargin {
			j.take(j.margins.trim(readPart(table)))
		}
		j.pass(table.After, table.Page)
	}
	j.close()
	english := isEnglish(stored.Parts)
	for i, t := range j.tables {
		t.number, t.unit, t.english = i+1, stored.Unit, english
	}
	noteSiblings(j.tables)
	return j.tables
}

func (j *joiner) pass(lines []string, page int) {
	for _, text := range j.margins.body(lines, page) {
		j.between = append(j.between, line{text, page})
	}
}

func (j *joiner) take(p *part) {
	if p.width == 0 || len(p.rows) == 0 {
		return
	}
	if j.open == nil || !j.open.goOn(p, j.between) {
		j.close()
		before := j.open
		if j.open = j.begin(p, j.between); j.open != nil && before != nil && before.mayGoOn(p, j.between) {
			j.open.mayFollow = before
		}
	}
	j.between = nil
}

// close ends the open table. A last row that is alone on its page is no table there, and so is among the lines after it.
func (j *joiner) close() {
	t := j.open
	if t == nil || t.columns == nil {
		return
	}
	for ; len(j.between) > 0; j.between = j.between[1:] {
		r := j.between[0].row()
		if r.page > t.lastPage()+1 || len(r.cells) < 2 {
			return
		}
		if !t.repeatsHeader(r) && !t.takeLine(j.between[0]) {
			if !r.hasFigures() {
				return
			}
			t.strays = append(t.strays, r)
		}
	}
}

// begin returns nil for a frame around a single text, which is no table.
func (j *joiner) begin(p *part, before []line) *joined {
	filled := 0
	for _, r := range p.rows {
		filled += len(r.filled())
	}
	if filled == 0 || len(p.rows) == 1 && p.width == 1 {
		return nil
	}
	t := &joined{headerRows: p.HeaderRows, columns: slices.Clone(p.Columns), kinds: make(kinds, p.width)}
	if n := len(before); n > 0 && p.Columns != nil && p.rows[0].hasFigures() {
		// A header may be left alone at the foot of a page.
		if header := before[n-1].row(); len(header.cells) == p.width && !header.hasFigures() && header.page >= p.Page-1 {
			t.add(header)
			before = before[:n-1]
		} else if len(header.cells) > 1 && header.hasFigures() {
			t.strays = append(t.strays, header)
		}
	}
	for _, r := range p.rows {
		t.add(r)
	}
	t.heading = headingOf(p, before)
	j.tables = append(j.tables, t)
	return t
}

// headingOf prefers a caption, then the nearest line that is no sentence.
func headingOf(p *part, before []line) string {
	var captioned, short, nearest string
	for _, l := range before[max(len(before)-5, 0):] {
		if l.page != p.Page {
			continue
		}
		if nearest = l.text; caption().MatchString(nearest) {
			captioned = nearest
		} else if len(nearest) <= 80 && !strings.HasSuffix(nearest, ".") {
			short = nearest
		}
	}
	if p.Nested {
		short = "in a cell of another table"
	}
	return strings.Join(strings.Fields(readCell(cmp.Or(captioned, p.Title, short, p.Heading, nearest)).text), " ")
}

func (t *joined) add(r row) {
	if len(t.rows) > 0 && (r.hasFigures() || len(t.rows) >= maxHeaderRows) {
		t.kinds.add(r)
	}
	t.rows = append(t.rows, r)
}

func (t *joined) lastPage() int { return t.rows[len(t.rows)-1].page }

// noteSiblings tells of tables that were kept apart although they may be one, since a sum of one would then fall short.
func noteSiblings(tables []*joined) {
	byHeader := map[string][]int{}
	for _, t := range tables {
		byHeader[t.rows[0].key()] = append(byHeader[t.rows[0].key()], t.number)
	}
	for _, t := range tables {
		if same := byHeader[t.rows[0].key()]; len(same) > 1 && len(t.rows[0].filled()) > 1 {
			t.notes = append(t.notes, fmt.Sprintf("Tables %s have the same header; this is only table %d.", numbers(same), t.number))
		}
		if before := t.mayFollow; before != nil {
			before.notes = append(before.notes, fmt.Sprintf("Table %d (%s) may be more of this one.", t.number, t.place()))
			t.notes = append(t.notes, fmt.Sprintf("This may be the rest of table %d (%s).", before.number, before.place()))
		}
	}
}

// mayGoOn is true of a part that was not joined, but has no header, or has the table's columns and follows a page's edge directly.
func (t *joined) mayGoOn(p *part, between []line) bool {
	isCaption := func(l line) bool { return caption().MatchString(l.text) }
	if t.columns == nil || p.Page > t.lastPage()+1 || slices.ContainsFunc(between, isCaption) {
		return false
	}
	return p.rows[0].hasFigures() && (p.Page > t.lastPage() || 2*p.width > len(t.kinds)) ||
		p.Page > t.lastPage() && len(between) == 0 && t.match(p, 0).targets != nil
}
