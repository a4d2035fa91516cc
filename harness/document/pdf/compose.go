package pdf

import (
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document/markup"
)

// composer writes a page's lines: tabs between cells, and an empty line between paragraphs.
type composer struct {
	pageText
	*mender
	held []string // remarks that wait for the end of their paragraph, so that it can be quoted
	free int      // the first line after the last table
}

func compose(rows []row, remarks []remark, m *mender, number int) pageText {
	c := composer{mender: m}
	after := remarksByRow(rows, remarks)
	c.hold(after[-1])
	for i, r := range rows {
		if i > 0 && r.isApart(rows[i-1]) {
			c.release()
			c.lines = append(c.lines, "")
		}
		if r.table != nil {
			c.release()
			c.table(r.table, number, after[i])
			continue
		}
		if i+1 < len(rows) {
			c.mendLines(&rows[i], &rows[i+1])
		}
		r.doubtMixed()
		c.line(rows[i].cells)
		c.hold(after[i])
		if len(r.cells) > 1 || slices.ContainsFunc(after[i], func(r remark) bool { return r.field }) {
			c.release()
		}
	}
	c.release()
	if n := len(c.tables); n > 0 {
		c.tables[n-1].After = c.since()
	}
	return c.pageText
}

// isApart reports whether r begins a paragraph.
func (r row) isApart(above row) bool {
	single := len(r.cells) == 1 || len(above.cells) == 1
	return single && r.down(above.box) > 0.7*r.cells[0].size || r.table != nil && above.table != nil
}

// mendLines moves the rest of a broken word up to its line.
func (c *composer) mendLines(r, next *row) {
	end := &r.cells[len(r.cells)-1].words
	if next.table != nil || len(next.cells) > 1 || len(*end) == 0 {
		return
	}
	if rest := &next.cells[0].words; c.mend(&(*end)[len(*end)-1], (*rest)[0]) {
		for *rest = (*rest)[1:]; len(*rest) > 0 && (*rest)[0].glued; *rest = (*rest)[1:] {
			*end = append(*end, (*rest)[0])
		}
	}
}

func (c *composer) hold(remarks []remark) {
	for _, remark := range remarks {
		c.held = append(c.held, remark.text)
	}
}

func (c *composer) release() { c.lines, c.held = append(c.lines, c.held...), nil }

// line writes a row, and gives its cells' texts and what is doubtful of them.
func (c *composer) line(cells []phrase) (texts []string, why doubt) {
	texts = make([]string, len(cells))
	written := make([][]word, len(cells))
	for i, cell := range cells {
		words := cell.words
		if slices.ContainsFunc(words, func(w word) bool { return w.wraps }) {
			words = c.unwrap(words)
		}
		texts[i], written[i] = markedText(words), words
		if d := cell.doubt(); d != 0 && d&^why != 0 {
			why |= d
			c.held = append(c.held, `[Layout in doubt at "`+doubted(cell)+`": `+d.String()+".]")
		}
	}
	if line := strings.TrimRight(strings.Join(texts, "\t"), "\t"); line != "" {
		c.origins = append(c.origins, origin{len(c.lines), written})
		c.lines = append(c.lines, line)
	}
	return texts, why
}

// doubted names the place of a doubt by a few words.
func doubted(cell phrase) string {
	from := slices.IndexFunc(cell.words, func(w word) bool { return w.doubt != 0 })
	return markedText(cell.words[from:min(from+3, len(cell.words))])
}

func (c *composer) table(t *table, page int, remarks []remark) {
	out := markup.Table{Page: page, Before: c.since()}
	if n := len(c.tables); n > 0 {
		c.tables[n-1].After = out.Before
	}
	for _, column := range t.columns {
		out.Columns = append(out.Columns, [2]float64{float64(column.left), float64(column.right)})
	}
	rows := make([]row, len(t.rows))
	for i, cells := range t.rows {
		rows[i].box = cells[slices.IndexFunc(cells, func(c phrase) bool { return len(c.words) > 0 })].box
		rows[i].left, rows[i].right = t.left, t.right
	}
	after := remarksByRow(rows, remarks)
	for i, cells := range t.rows {
		texts, why := c.line(cells)
		out.Rows, out.Places = append(out.Rows, texts), append(out.Places, placesOf(cells))
		if why != 0 {
			if out.Doubts == nil {
				out.Doubts = map[int]string{}
			}
			out.Doubts[i] = why.String()
		}
		c.hold(after[i])
		c.release()
	}
	c.tables, c.free = append(c.tables, out), len(c.lines)
}

func placesOf(cells []phrase) [][2]int16 {
	places := make([][2]int16, len(cells))
	for i, cell := range cells {
		places[i] = [2]int16{int16(cell.left), int16(cell.right)}
	}
	return places
}

// since gives the lines after the last table, without the empty ones.
func (c *composer) since() []string {
	return slices.DeleteFunc(slices.Clone(c.lines[c.free:]), func(line string) bool { return line == "" })
}

// remarksByRow gives each remark to the row nearest to it, or to -1 if there are no rows.
func remarksByRow(rows []row, remarks []remark) map[int][]remark {
	after := map[int][]remark{}
	for _, remark := range remarks {
		nearest, least := -1, float32(0)
		for i, r := range rows {
			y := remark.middle()
			distance := max(r.across(remark.box), 0) + 20*max(r.top-y, y-r.bottom, 0)
			if i == 0 || distance < least {
				nearest, least = i, distance
			}
		}
		after[nearest] = append(after[nearest], remark)
	}
	return after
}
