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

const maxHeaderRows = 5

// header returns the rows that later pages may repeat: the first, and those between it and the first figures.
func (t *joined) header() []row {
	n := 1
	for n < min(len(t.rows), maxHeaderRows) && !t.rows[n].hasFigures() {
		n++
	}
	return t.rows[:n]
}

// headerOf finds the row of the header that a row repeats.
func (t *joined) headerOf(r row) (header, rest row, found bool) {
	for _, header := range t.header() {
		if rest, is := r.repeats(header); is {
			return header, rest, true
		}
	}
	return row{}, row{}, false
}

func (t *joined) repeatsHeader(r row) bool {
	_, _, found := t.headerOf(r)
	return found
}

// goOn adds a part to the table if it is the table's next.
func (t *joined) goOn(p *part, between []line) bool {
	if p.Page > t.lastPage()+1 {
		return false
	}
	var rows []row
	repeated, named := 0, false
	for _, r := range p.rows[:min(len(p.rows), len(t.header()))] {
		_, rest, found := t.headerOf(r)
		if !found || rest.cells != nil && p.Columns == nil {
			break
		}
		if rest.cells != nil {
			rows = append(rows, rest)
		}
		repeated, named = repeated+1, named || len(r.filled()) > 1
	}
	if !named {
		repeated = 0
	}
	if named && t.headerDiffers(p, repeated) {
		return false
	}
	m := t.match(p, repeated)
	if m.targets == nil || !t.bridges(between, p, named) {
		return false
	}
	rows = append(rows, p.rows[repeated:]...)
	for i, r := range rows {
		rows[i] = m.apply(r, len(t.kinds))
	}
	if !named && !t.looksLikeMore(rows, p, between) {
		return false
	}
	t.takeBetween(t.takeRest(between, p.Page))
	t.takeRows(rows)
	return true
}

// headerDiffers recognises a wide table that goes on sideways: the header's first rows come again, and then other columns' names.
func (t *joined) headerDiffers(p *part, repeated int) bool {
	if repeated >= min(len(t.header()), len(p.rows)) || !t.hasFigures() {
		return false
	}
	own, other := t.header()[repeated], p.rows[repeated]
	return len(own.filled()) > 1 && len(other.filled()) > 1 && !other.hasFigures() && slices.ContainsFunc(p.rows, row.hasFigures) &&
		slices.ContainsFunc(inOrder(len(own.cells)), func(i int) bool { return t.kinds.holdsFigures(i) && own.cells[i].text != "" })
}

// bridges reports whether the text between the table and a part lets them be one. A new heading does not.
func (t *joined) bridges(between []line, p *part, named bool) bool {
	if slices.ContainsFunc(between, func(l line) bool { return goesOn().MatchString(l.text) && len(l.text) < 120 }) {
		return true
	}
	isLayout := p.Columns != nil
	above, below := 0, 0 // on the part's page, and on the page before it
	for _, l := range between {
		switch r := l.row(); {
		case caption().MatchString(l.text):
			return false
		case isLayout && (t.repeatsHeader(r) || len(r.cells) > 1 && r.hasFigures()):
		case l.page == p.Page:
			above++
		default:
			below++
		}
	}
	switch {
	case !isLayout:
		return named && above+below == 0
	case named:
		return above == 0
	}
	// The rest of a wrapped cell may stand at the top of a page.
	return (above <= 2 || above <= 6 && p.Page != t.lastPage()) && below <= 6
}

// looksLikeMore reports whether rows without the table's header are its data, and not another table under a header of its own.
func (t *joined) looksLikeMore(rows []row, p *part, between []line) bool {
	if 3*t.kinds.clashes(rows) > len(rows) {
		return false
	}
	for _, r := range rows[:min(len(rows), 3)] {
		agree, clash := t.kinds.fit(r)
		switch {
		case r.isCarryOver():
			return true
		case clash > 0 && clash >= agree, agree > 1 && !r.hasFigures() && t.hasFigures():
			return false // words or years that head columns of figures
		case agree > 0:
			return p.Page != t.lastPage() || !t.rows[0].hasFigures() || len(between) == 0
		}
	}
	// Nothing but its place tells of a table of words.
	return p.Page != t.lastPage() && len(between) == 0
}

func (t *joined) hasFigures() bool { return slices.ContainsFunc(t.rows[1:], row.hasFigures) }

func (t *joined) takeBetween(between []line) {
	for _, l := range between {
		r := l.row()
		if !t.repeatsHeader(r) && (r.hasFigures() || !goesOn().MatchString(l.text)) && !t.takeLine(l) {
			t.strays = append(t.strays, r)
		}
	}
}

// takeRest adds to the last row the words at the top of a page that go on in small letters, if only one column has long texts.
// It returns the other lines.
func (t *joined) takeRest(between []line, page int) []line {
	first := slices.IndexFunc(between, func(l line) bool { return l.page == page })
	if first < 0 || page == t.lastPage() || !goesOnSmall().MatchString(between[first].text) {
		return between
	}
	var words []string
	for _, l := range between[first:] {
		if strings.Contains(l.text, "\t") || isFigure(l.text) || goesOn().MatchString(l.text) {
			return between
		}
		words = append(words, l.text)
	}
	column := t.wordiest()
	if column < 0 || t.rows[len(t.rows)-1].cells[column].text == "" {
		return between
	}
	rest := readRow([]string{strings.Join(words, " ")}, page)
	t.rows[len(t.rows)-1].cells[column].extend(rest.cells[0], " ")
	t.rests = append(t.rests, rest)
	return between[:first]
}

// wordiest is the column of words that has twice as much text as any other in the last rows, or -1.
func (t *joined) wordiest() int {
	sizes := make([]int, len(t.kinds))
	for _, r := range t.rows[max(len(t.rows)-50, 0):] {
		for i, c := range r.cells {
			sizes[i] += len(c.text)
		}
	}
	column := slices.Index(sizes, slices.Max(sizes))
	for i, size := range sizes {
		if i != column && 2*size > sizes[column] || t.kinds.holdsFigures(column) {
			return -1
		}
	}
	return column
}

// takeLine adds a line that has a cell of the right kind for each column.
func (t *joined) takeLine(l line) bool {
	r := readRow(strings.Split(l.text, "\t"), l.page)
	if r.isCarryOver() {
		t.carried = append(t.carried, r)
		return true
	}
	if len(r.cells) != len(t.kinds) || len(r.cells) < 2 {
		return false
	}
	agree, clash := t.kinds.fit(r)
	if clash > 0 || agree == 0 {
		return false
	}
	t.add(r)
	return true
}

// takeRows leaves out the sums that are carried over the page's edge, and mends a row that the edge has cut.
func (t *joined) takeRows(rows []row) {
	for len(t.rows) > 1 && t.rows[len(t.rows)-1].isCarryOver() {
		t.carried, t.rows = append(t.carried, t.rows[len(t.rows)-1]), t.rows[:len(t.rows)-1]
	}
	for len(rows) > 0 && rows[0].isCarryOver() {
		t.carried, rows = append(t.carried, rows[0]), rows[1:]
	}
	if len(rows) > 0 && rows[0].page != t.lastPage() && t.isRest(rows[0]) {
		last := &t.rows[len(t.rows)-1]
		for i, c := range rows[0].cells {
			last.cells[i].extend(c, " ")
		}
		t.rests, rows = append(t.rests, rows[0]), rows[1:]
	}
	for _, r := range rows {
		t.add(r)
	}
}

// isRest recognises the last lines of wrapped cells: words alone, below words, in a table whose rows all have figures.
func (t *joined) isRest(r row) bool {
	last := t.rows[len(t.rows)-1]
	for i, c := range r.cells {
		if c.text != "" && (t.kinds.holdsFigures(i) || isFigure(last.cells[i].text) || last.cells[i].text == "") {
			return false
		}
	}
	body := t.rows[len(t.header()):]
	recent := body[max(len(body)-50, 0):]
	if len(recent) > 0 && !slices.ContainsFunc(recent, func(r row) bool { return !r.hasFigures() }) {
		return true
	}
	return r.cells[0].text == "" && len(recent) > 0 && !slices.ContainsFunc(recent, func(r row) bool { return r.cells[0].text == "" })
}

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
	if t.columns == nil || p.Page > t.lastPage()+1 || slices.ContainsFunc(between, func(l line) bool { return caption().MatchString(l.text) }) {
		return false
	}
	return p.rows[0].hasFigures() && (p.Page > t.lastPage() || 2*p.width > len(t.kinds)) ||
		p.Page > t.lastPage() && len(between) == 0 && t.match(p, 0).targets != nil
}
