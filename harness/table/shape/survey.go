package shape

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/office/xlsx"
)

// survey sorts the rows below the header into data and the rest.
type survey struct {
	*Table
	header Row
	// pending are rows that are notes or totals if no ordinary row follows them.
	pending    []Row
	afterTotal bool // the last row that was settled is a total

	repeats, totals, footnotes, doubtful, short, long, lone, hidden sighting
}

const maxPending = 30

func (t *Table) survey(header Row) error {
	s := survey{Table: t, header: header}
	t.last = math.MaxInt
	for row := range t.grid.Rows {
		if len(row.Cells) > maxColumns+1 {
			return errTooWide
		}
		if row.Number >= t.first && !s.take(row) {
			break
		}
	}
	s.settleFoot()
	s.settleHidden()
	slices.Sort(t.skipped)
	for _, kind := range []struct {
		sighting
		words string
	}{
		{s.repeats, "Left out as a repeated header"},
		{s.totals, "Left out as a total"},
		{s.footnotes, "Left out as a note below the table"},
		{s.doubtful, "Counted as data, but may be a total or a note"},
		{s.short, "Fewer cells than the header, the rest being null"},
		{s.long, "More cells than the header, so values may be in the wrong column"},
	} {
		if kind.count > 0 {
			t.note("%s: %s.", kind.words, t.allOf(kind.sighting))
		}
	}
	return nil
}

// take reports whether the table goes on.
func (s *survey) take(row Row) bool {
	if s.grid.Names != nil || !slices.ContainsFunc(row.Cells, isFilled) { // JSON may have a record of nulls
		s.accept(row)
		return true
	}
	switch {
	case s.repeatsHeader(row):
		s.skip(row, &s.repeats)
	case s.beginsAnother(row):
		s.last = row.Number - 1
		s.note("Another table seems to begin in %s %d and is left out; read it with header_row=%[2]d.", s.grid.Unit, row.Number)
		return false
	case s.mayBeFoot(row):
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

func (s *survey) skip(row Row, as *sighting) {
	s.skipped = append(s.skipped, row.Number)
	as.addRow(row)
}

// settleHidden leaves open whether a filter's rows count: a spreadsheet's SUM takes them, and the person who set it does not see them.
func (s *survey) settleHidden() {
	if s.hidden.count == 0 {
		return
	}
	rows := s.allOf(s.hidden)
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
	if row.Hidden && s.options.HiddenRows == "exclude" {
		s.skip(row, &s.hidden)
		return
	}
	if row.Hidden {
		s.hidden.addRow(row)
	}
	s.Count, s.afterTotal = s.Count+1, false
	for i, cell := range row.Cells {
		if i == len(s.Columns) {
			s.addColumn("")
		}
		if cell.Text != "" {
			s.Columns[i].observe(row.Number, cell)
		}
	}
	if width := len(s.header.Cells); len(row.Cells) < width && s.header.Cells[len(row.Cells)].Text != "" {
		s.short.addRow(row)
	} else if width > 0 && slices.ContainsFunc(row.Cells[min(width, len(row.Cells)):], isFilled) {
		s.long.addRow(row)
	}
}

func isFilled(cell xlsx.Value) bool { return cell.Text != "" }

// repeatsHeader leaves a single column alone, where a value may well equal the name.
func (s *survey) repeatsHeader(row Row) bool {
	for i, cell := range s.header.Cells {
		if row.Cell(i).Text != cell.Text {
			return false
		}
	}
	return len(filled(s.header)) > 1
}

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
	return headed > 1 || headed == 1 && (len(s.pending) > 0 || len(filled(row)) != len(filled(s.header)) || typed == 1 && s.sharesName(row))
}

// sharesName reports whether a row shares a name with the header, as the headers of related tables do.
func (s *survey) sharesName(row Row) bool {
	return slices.ContainsFunc(filled(row), func(name string) bool { return slices.Contains(filled(s.header), name) })
}

// mayBeFoot is asked of every row, so it is quick for an ordinary one.
func (s *survey) mayBeFoot(row Row) bool {
	count := 0
	for _, cell := range row.Cells {
		if cell.Text != "" {
			count++
		}
	}
	if s.Count == 0 && len(s.pending) == 0 || len(s.Columns) < 2 {
		return s.Count > 0 && labelOf(row) == totalLabel
	}
	unnamed := row.Cells[0].Text == "" && s.Columns[0].filled == s.Count
	return count == 1 || unnamed || labelOf(row) != unlabelled || (row.Gap || len(s.pending) > 0) && (isRemark(row) || s.isMisplaced(row))
}

// isMisplaced reports whether a row begins with a word where numbers or dates belong, as a closing balance does.
func (s *survey) isMisplaced(row Row) bool {
	first := slices.IndexFunc(row.Cells, isFilled)
	return first >= 0 && first < len(s.Columns) && s.Columns[first].isTyped() &&
		classify(row.Cells[first]) == word && !isCodeLike(row.Cells[first].Text)
}

// settle decides a pending row that has data below it. Only arithmetic makes it a total.
func (s *survey) settle(row Row) {
	label := labelOf(row)
	if label != unlabelled && s.addsUp(row) {
		s.skipTotal(row)
		return
	}
	if label == totalLabel {
		s.doubtful.addRow(row)
	} else if len(filled(row)) == 1 {
		s.lone.addRow(row)
	}
	s.accept(row)
}

func (s *survey) skipTotal(row Row) {
	s.skip(row, &s.totals)
	s.afterTotal = true
	for _, column := range s.Columns {
		column.subtotal = [2]float64{}
	}
}

func (s *survey) settleFoot() {
	apart := false
	for _, row := range s.pending {
		label, texts := labelOf(row), filled(row)
		apart = apart || row.Gap || s.afterTotal
		first := slices.IndexFunc(row.Cells, isFilled)
		alone, misplaced := len(texts) == 1 && classify(row.Cells[first]) == word, s.isMisplaced(row)
		switch {
		case (label != unlabelled || s.Count > 1 && words(row) == 0 && (first > 0 || apart)) && s.addsUp(row),
			label == totalLabel && (words(row) == 1 || misplaced), label == totalWord && words(row) == 1 && (apart || misplaced):
			s.skipTotal(row)
		case isRemark(row) && (apart || s.lone.count == 0), misplaced && (alone || apart), alone && apart && s.lone.count == 0:
			s.skip(row, &s.footnotes)
			apart = true
		default:
			if label != unlabelled || alone && s.lone.count == 0 {
				s.doubtful.addRow(row)
			}
			s.accept(row)
		}
	}
}

func words(row Row) (n int) {
	for _, cell := range row.Cells {
		if classify(cell) == word {
			n++
		}
	}
	return n
}

// addsUp reports whether at least half of a row's numbers are the sums of their columns, over all rows or since the last total.
func (s *survey) addsUp(row Row) bool {
	numbers, sums := 0, 0
	for i, column := range s.Columns {
		if row.Cell(i).Total { // its value may be missing, or be that of other rows than were read
			numbers, sums = numbers+1, sums+1
			continue
		}
		n, ok := amountIn(row.Cell(i))
		if !ok {
			continue
		}
		numbers++
		for mark, r := range n.By {
			near := func(sum float64) bool {
				return math.Abs(r.Float-sum) <= 1e-9*math.Abs(sum)+0.011*min(1, math.Abs(sum)/10)
			}
			if r.Valid && r.Float != 0 && (near(column.total[mark]) || near(column.subtotal[mark])) {
				sums++
				break
			}
		}
	}
	return sums > 0 && 2*sums >= numbers && (words(row) <= 1 || labelOf(row) == totalLabel || sums > 1)
}

type label int

const (
	unlabelled label = iota
	totalWord        // begins or ends with such a word, as "North total" does, and "Total Energies"
	totalLabel       // is nothing else
)

func labelOf(row Row) label {
	at := slices.IndexFunc(row.Cells, isFilled)
	if at < 0 || row.Cells[at].Text[0] < 'A' || len(row.Cells[at].Text) > 60 {
		return unlabelled
	}
	text := strings.TrimRight(row.Cells[at].Text, ":. ")
	first, _, several := strings.Cut(text, " ")
	switch {
	case isTotal(text):
		return totalLabel
	case several && (isTotal(first) || isTotal(text[strings.LastIndexByte(text, ' ')+1:])):
		return totalWord
	}
	return unlabelled
}

func isTotal(text string) bool {
	var room [64]byte
	lower := append(room[:0], text...)
	for i, c := range lower {
		if c-'A' < 26 {
			lower[i] += 'a' - 'A'
		}
	}
	switch string(lower) {
	case "total", "totals", "grand total", "subtotal", "sub-total", "sub total", "sum", "average", "summe", "gesamt", "gesamtsumme",
		"gesamtergebnis", "insgesamt", "zwischensumme", "ergebnis", "total général", "sous-total", "total general", "totale", "totaal",
		"suma", "summa", "razem", "celkem", "toplam", "Итого", "ИТОГО", "Всего",
		"合计", "总计", "小计", "合計", "総計", "總計", "小計", "합계":
		return true
	}
	return false
}

// isRemark recognises a row such as "Source: ERP", "* estimated" or "(12 rows)".
func isRemark(row Row) bool {
	texts := filled(row)
	if len(texts) == 0 || len(texts) > 2 || isPlaceholder(texts[0]) {
		return false
	}
	first := strings.ToLower(texts[0])
	if strings.HasSuffix(first, ":") || strings.HasPrefix(first, "* ") ||
		strings.HasPrefix(first, "source:") || strings.HasPrefix(first, "note:") {
		return true
	}
	return len(texts) == 1 && classify(xlsx.Value{Text: first}) == word &&
		(strings.Contains(first, ": ") || strings.Count(first, " ") > 5 || strings.IndexAny(first, "*#(©†") == 0)
}
