package document

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/event"
)

// Tesseract's own order takes a table a column at a time, which parts each figure from its label. So only its words are used,
// and they are laid out as a PDF's are: a row to a line, tabs between cells, and columns of prose one after the other.

// scanCell is words of one line that no wide gap or ruling line parts.
type scanCell struct {
	words []seenWord
	box   image.Rectangle
}

// scanRow is cells that stand side by side, from the left.
type scanRow []scanCell

func median(values []int) int {
	slices.Sort(values)
	return values[len(values)/2]
}

// measure is the median of something about a row's words, so that one with a wrong box does no harm.
func (r scanRow) measure(of func(image.Rectangle) int) int {
	var values []int
	for _, cell := range r {
		for _, word := range cell.words {
			values = append(values, of(word.box))
		}
	}
	return median(values)
}

func (r scanRow) height() int { return r.measure(image.Rectangle.Dy) }

func (r scanRow) middle() int {
	return r.measure(func(b image.Rectangle) int { return (b.Min.Y + b.Max.Y) / 2 })
}

func (r scanRow) band() image.Rectangle {
	top := r.middle() - r.height()/2
	return image.Rect(r[0].box.Min.X, top, r[len(r)-1].box.Max.X, top+r.height())
}

func (s *sheet) cells() (cells []scanCell) {
	for start, end := 0, 0; start < len(s.words); start = end {
		for end < len(s.words) && s.words[end].line == s.words[start].line {
			end++
		}
		line := s.words[start:end]
		height := scanRow{{words: line}}.height()
		for i, word := range line {
			if i == 0 || s.parts(line[i-1], word, height) {
				cells = append(cells, scanCell{})
			}
			cell := &cells[len(cells)-1]
			cell.words, cell.box = append(cell.words, word), cell.box.Union(word.box)
		}
	}
	return cells
}

// parts reports whether two neighbours are in different cells. Two figures are, unless they may be the thousands of one.
func (s *sheet) parts(a, b seenWord, height int) bool {
	gap := max(b.box.Min.X-a.box.Max.X, a.box.Min.X-b.box.Max.X)
	figures := isFigure(a.text) && isFigure(b.text) && strings.TrimRight(a.text, ".,;") == a.text
	if 2*gap > 3*height || figures && (4*gap > 3*height || strings.ContainsAny(a.text, ".,")) {
		return true
	}
	return s.isRuledBetween(a.box, b.box)
}

func (s *sheet) isRuledBetween(a, b image.Rectangle) bool {
	row := s.down[(a.Min.Y+a.Max.Y)/2*s.Stride:]
	return a.Max.X < b.Min.X && slices.Contains(row[a.Max.X:b.Min.X], true)
}

// withProseJoined takes the wide spaces of a justified line for spaces.
func (s *sheet) withProseJoined(row scanRow) scanRow {
	joined, height := scanRow{row[0]}, row.height()
	for _, cell := range row[1:] {
		last := &joined[len(joined)-1]
		isNear := cell.box.Min.X-last.box.Max.X < 3*height && !s.isRuledBetween(last.box, cell.box)
		if isNear && (last.isProse() || cell.isProse()) && strings.ContainsFunc(cell.words[0].text, unicode.IsLetter) {
			last.words, last.box = slices.Concat(last.words, cell.words), last.box.Union(cell.box)
		} else {
			joined = append(joined, cell)
		}
	}
	return joined
}

// rowsOf gives the rows from the top.
func rowsOf(cells []scanCell) (rows []scanRow) {
	type placed struct {
		scanCell
		middle, height int
	}
	sorted := make([]placed, len(cells))
	for i, cell := range cells {
		sorted[i] = placed{cell, scanRow{cell}.middle(), scanRow{cell}.height()}
	}
	slices.SortStableFunc(sorted, func(a, b placed) int { return cmp.Compare(a.middle, b.middle) })
	var first placed
	for i, cell := range sorted {
		isBelow := func(other scanCell) bool {
			return min(other.box.Max.X, cell.box.Max.X)-max(other.box.Min.X, cell.box.Min.X) > cell.height
		}
		if i == 0 || 3*(cell.middle-first.middle) > 2*max(cell.height, first.height) || slices.ContainsFunc(rows[len(rows)-1], isBelow) {
			rows, first = append(rows, nil), cell
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], cell.scanCell)
	}
	for _, row := range rows {
		slices.SortStableFunc(row, func(a, b scanCell) int { return cmp.Compare(a.box.Min.X, b.box.Min.X) })
	}
	return rows
}

func (c scanCell) isProse() bool { return len(c.words) >= 4 && c.box.Dx() > 10*c.box.Dy() }

// isColumn reports whether cells are mostly lines of prose.
func isColumn(cells []scanCell) bool {
	prose := 0
	for _, cell := range cells {
		if cell.isProse() {
			prose++
		}
	}
	return prose >= 4 && 3*prose >= 2*len(cells)
}

// blocksOf parts cells at the gutters between columns of prose, in the order of reading.
func blocksOf(cells []scanCell) [][]scanCell {
	for _, start := range cells {
		if !start.isProse() {
			continue
		}
		gutter, top, bottom := start.box.Min.X-start.box.Dy()/2, -1, 1<<30
		for _, cell := range cells {
			if crosses := cell.box.Min.X < gutter && cell.box.Max.X > gutter; crosses && cell.box.Min.Y < start.box.Min.Y {
				top = max(top, cell.box.Max.Y)
			} else if crosses {
				bottom = min(bottom, cell.box.Min.Y)
			}
		}
		var above, left, right, below []scanCell
		for _, cell := range cells {
			switch {
			case cell.box.Min.Y < top:
				above = append(above, cell)
			case cell.box.Max.Y > bottom:
				below = append(below, cell)
			case cell.box.Min.X < gutter:
				left = append(left, cell)
			default:
				right = append(right, cell)
			}
		}
		if isColumn(left) && isColumn(right) {
			return slices.Concat(blocksOf(above), blocksOf(left), blocksOf(right), blocksOf(below))
		}
	}
	return [][]scanCell{cells}
}

// compose writes the sheet's words in the order of reading.
func (s *sheet) compose() (text []placedWord) {
	for _, block := range blocksOf(s.cells()) {
		rows := rowsOf(block)
		for i, row := range rows {
			rows[i] = s.withProseJoined(row)
		}
		for i, row := range rows {
			space := "\n"
			if i == 0 || row.middle()-rows[i-1].middle() > 5*max(row.height(), rows[i-1].height())/2 && len(row) == 1 {
				space = "\n\n"
			}
			for n, tabs := range tabsBefore(row, widestAround(rows, i)) {
				space += strings.Repeat("\t", tabs)
				for _, word := range row[n].words {
					text = appendWord(text, space, placedWord{word.marked(), s.onPicture(word.box)})
					space = " "
				}
				space = ""
			}
		}
	}
	return text
}

func (w seenWord) marked() string {
	text := w.text
	if w.isDoubtful() {
		text += event.DoubtMark
	}
	if w.struck {
		text = "[struck out: " + strings.NewReplacer("[", `\[`, "]", `\]`).Replace(w.text) + event.DoubtMark + "]"
	}
	return text
}

// appendWord joins a word that was broken at the end of a line, so that a search finds it.
func appendWord(text []placedWord, space string, word placedWord) []placedWord {
	if len(text) == 0 {
		return append(text, placedWord{strings.TrimLeft(space, "\n") + word.Text, word.Box})
	}
	last := &text[len(text)-1]
	stem, broken := strings.CutSuffix(last.Text, "-")
	before, _ := utf8.DecodeLastRuneInString(stem)
	after, _ := utf8.DecodeRuneInString(word.Text)
	if broken && space == "\n" && unicode.IsLower(before) && unicode.IsLower(after) && !slices.Contains(conjunctions, word.Text) {
		last.Text, space = stem, ""
	}
	return append(text, placedWord{space + word.Text, word.Box})
}

// conjunctions follow a hyphen that stands for a word's ending, as in "Ein- und Ausgaben".
var conjunctions = []string{"and", "or", "und", "oder", "bzw.", "sowie"}

// widestAround is the row with the most cells in the table that row i is in. Its cells are the table's columns.
func widestAround(rows []scanRow, i int) scanRow {
	widest := rows[i]
	for _, step := range []int{-1, 1} {
		for at := i + step; len(rows[i]) > 1 && at >= 0 && at < len(rows) && len(rows[at]) > 1; at += step {
			if len(rows[at]) > len(widest) {
				widest = rows[at]
			}
		}
	}
	return widest
}

// tabsBefore gives each cell the tabs that bring it to its column, so that a credit is not taken for a debit.
func tabsBefore(row, columns scanRow) (tabs []int) {
	column := -1
	for i, cell := range row {
		overlap := func(c int) int {
			return min(cell.box.Max.X, columns[c].box.Max.X) - max(cell.box.Min.X, columns[c].box.Min.X)
		}
		best := column + 1
		for c := best + 1; c <= len(columns)-(len(row)-i); c++ {
			if overlap(best) <= 0 && overlap(c) > overlap(best) {
				best = c
			}
		}
		tabs, column = append(tabs, best-max(column, 0)), best
	}
	return tabs
}
