package pdf

import (
	"slices"
	"strings"
	"unicode"
)

// findRows decides which lines are one row: by the rules where there are some, and else by what the lines hold.
func (t *table) findRows() {
	stripes := t.stripes()
	if t.framed {
		t.raiseMerged(stripes)
	}
	stripes = slices.DeleteFunc(stripes, func(s []line) bool { return len(s) == 0 })
	if len(stripes) == 0 {
		return
	}
	longest := len(slices.MaxFunc(stripes, func(a, b []line) int { return len(a) - len(b) }))
	// Rules that only set off the head and the sum say nothing of the rows between them.
	ruled := len(stripes) > 3 && longest*2 <= len(t.lines) || t.framed && (longest <= 3 || len(stripes) > 3)
	if head := t.headLines(stripes); head > 0 {
		t.addHead(stripes[0][:head])
		stripes[0] = stripes[0][head:]
	}
	for _, lines := range stripes {
		s := stripe{table: t, lines: lines, ruled: ruled}
		s.addRows()
	}
	t.doubtCells()
}

// stripes gives the lines between each two rules. Outside a grid, only rules across most of the table count.
func (t *table) stripes() (found [][]line) {
	for i, l := range t.lines {
		if i == 0 || t.isRuledOff(t.lines[i-1], l) {
			found = append(found, nil)
		}
		found[len(found)-1] = append(found[len(found)-1], l)
	}
	return found
}

func (t *table) isRuledOff(above, below line) bool {
	var length float32
	for _, r := range t.horizontal.within(above.middle(), below.middle()) {
		if t.framed && r.to > t.left && r.from < t.right {
			return true
		}
		length += max(min(r.to, t.right)-max(r.from, t.left), 0)
		if r.from < t.columns[0].right && length > 0.7*t.width() {
			return true
		}
	}
	return false
}

// raiseMerged moves the text of each cell that is merged over several rows to the first of them.
func (t *table) raiseMerged(stripes [][]line) {
	for c, column := range t.columns {
		for top, end := 0, 0; top < len(stripes); top = end {
			for end = top + 1; end < len(stripes); end++ {
				above := stripes[end-1]
				if t.horizontal.part(above[len(above)-1].middle(), stripes[end][0].middle(), column.centre()) {
					break
				}
			}
			if end > top+1 {
				raise(stripes[top:end], c, top == 0)
			}
		}
	}
	for i := range stripes {
		stripes[i] = slices.DeleteFunc(stripes[i], func(l line) bool { return len(l.entries) == 0 })
	}
}

// raise gathers each paragraph that a column has in some stripes on its first line, and a lone one on the very first.
func raise(stripes [][]line, column int, inHead bool) {
	type paragraph struct {
		home  *line
		lines []phrase
	}
	var found []paragraph
	var all []phrase
	for _, lines := range stripes {
		for i := range lines {
			for _, e := range lines[i].entries {
				if e.first != column {
					continue
				}
				if len(all) == 0 || e.down(all[len(all)-1].box) > 0.7*e.size {
					found = append(found, paragraph{home: &lines[i]})
				}
				last := &found[len(found)-1]
				all, last.lines = append(all, e.phrase), append(last.lines, e.phrase)
			}
		}
	}
	// A column may also just lack its rules.
	lacksRules := len(all) >= len(stripes) && (!inHead || len(stripes) > 2) && !slices.ContainsFunc(all, phrase.continues)
	if len(all) == 0 || count(all, phrase.isFigure) > 1 || lacksRules {
		return
	}
	wholes := make([]entry, len(found))
	for i, p := range found {
		wholes[i] = *p.home.at(column)
		wholes[i].phrase = joinPhrases(p.lines)
	}
	for _, lines := range stripes {
		for i := range lines {
			lines[i].entries = slices.DeleteFunc(slices.Clone(lines[i].entries), func(e entry) bool { return e.first == column })
		}
	}
	if len(found) == 1 {
		found[0].home = &stripes[0][0]
	}
	for i, p := range found {
		p.home.entries = append(p.home.entries, wholes[i])
		slices.SortStableFunc(p.home.entries, func(a, b entry) int { return a.first - b.first })
	}
}

// continues reports whether the phrase begins as the rest of a text does.
func (p phrase) continues() bool {
	first := firstRune(p.text)
	return unicode.IsLower(first) || first == '(' && !p.numeric() && !p.words[0].isMarker() || first == '&'
}

func (w word) isMarker() bool { return newPhrase([]word{w}).isMarker() }

// isUnfinished reports whether the phrase ends as no cell does.
func (p phrase) isUnfinished() bool {
	last := p.words[len(p.words)-1].text
	return len(p.text) > 1 && strings.ContainsRune(",-–/&", lastRune(last)) && (len(last) > 1 || len(p.words) > 1) ||
		len(p.words) > 1 && (isConjunction(last) || last == "of" || last == "for" || last == "the")
}

// isFigure is true for a number that is whole in itself.
func (p phrase) isFigure() bool { return p.numeric() && len(p.words) <= 4 && !p.isUnfinished() }

// addRow makes a row of entries, which are in the order of their lines.
func (t *table) addRow(entries []entry) {
	parts := make([][]phrase, len(t.columns))
	for _, e := range entries {
		if e.first < e.last && e.span == (box{}) && e.isFigure() && len(t.rows) > 1 {
			e.words[0].doubt |= straddling
		}
		parts[e.first] = append(parts[e.first], e.phrase)
	}
	cells := make([]phrase, len(t.columns))
	for c := range parts {
		if len(parts[c]) > 0 {
			cells[c] = joinPhrases(parts[c])
		}
	}
	t.rows = append(t.rows, cells)
}
