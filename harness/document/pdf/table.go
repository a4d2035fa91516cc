package pdf

import (
	"cmp"
	"slices"
	"strings"
)

// table is phrases in rows and columns. column.go finds the columns, and record.go the rows.
type table struct {
	box
	ruling
	framed  bool // its rules are a grid
	source  []phrase
	lines   []line
	columns []box
	rows    [][]phrase // a cell that is empty has no words
}

// line is the entries that stand level with each other, from left to right.
type line struct {
	box
	entries []entry
}

// entry is one line of one cell.
type entry struct {
	phrase
	first, last int // the columns that it takes up
	span        box // how far it reaches, if rules show that it is a heading of several columns
}

// maxEntries keeps the work on a table, which is in part quadratic, away from maps and plans.
const maxEntries = 20_000

// newTable gives nil for phrases that have no two columns.
func newTable(phrases []phrase, rules ruling, framed bool) *table {
	t := sketch(phrases, rules, framed)
	if t == nil || len(t.columns) < 2 {
		return nil
	}
	t.findRows()
	return t
}

// sketch is a table that has no rows yet.
func sketch(phrases []phrase, rules ruling, framed bool) *table {
	if len(phrases) < 2 || len(phrases) > maxEntries {
		return nil
	}
	t := &table{box: phrases[0].box, ruling: rules, framed: framed, source: phrases}
	var parts []phrase
	for _, p := range phrases {
		t.box = t.with(p.box)
		if p.isRule() {
			t.horizontal = append(slices.Clone(t.horizontal), rule{p.middle(), p.left, p.right}).joined()
			continue
		}
		parts = p.split(parts)
	}
	t.lines = linesOf(partAbutting(parts))
	for i := range t.lines {
		t.lines[i].attachSigns(t.vertical)
	}
	t.findColumns()
	return t
}

// split adds the parts of a phrase that may be cells of their own, without the dots that lead to the next.
func (p phrase) split(to []phrase) []phrase {
	words := p.words
	if endsInLeader(words) {
		for len(words) > 0 && strings.Trim(words[len(words)-1].text, ".") == "" {
			words = words[:len(words)-1]
		}
		if len(words) == 0 {
			return to
		}
		words = slices.Clone(words)
		if last := &words[len(words)-1]; strings.HasSuffix(last.text, "..") {
			text := strings.TrimRight(last.text, ".")
			last.right, last.text = min(last.right, last.left+0.5*p.size*float32(len(text))), text
		}
		p = newPhrase(words)
	}
	start := 0
	for i := 1; i < len(words); i++ {
		if isWideGap(words[i-1], words[i]) && words[i].doubt&overprinted == 0 {
			to, start = append(to, newPhrase(words[start:i])), i
		}
	}
	if start > 0 {
		p = newPhrase(words[start:])
	}
	return append(to, p)
}

func linesOf(phrases []phrase) (lines []line) {
	entries := make([]entry, len(phrases))
	for i, p := range phrases {
		entries[i].phrase = p
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.middle(), b.middle()) })
	for start, end := 0, 0; start < len(entries); start = end {
		first := entries[start].phrase
		l := line{box: first.box}
		for end = start + 1; end < len(entries) && entries[end].middle()-first.middle() < 0.35*min(first.size, entries[end].size); end++ {
			l.box = l.with(entries[end].box)
		}
		l.entries = entries[start:end:end]
		slices.SortStableFunc(l.entries, func(a, b entry) int { return cmp.Compare(a.left, b.left) })
		lines = append(lines, l)
	}
	return lines
}

// attachSigns joins a bullet or a currency to what follows it, and a closing sign to the figure before it.
func (l *line) attachSigns(vertical rules) {
	out := l.entries[:1]
	for _, e := range l.entries[1:] {
		before := &out[len(out)-1]
		// A currency that follows its figure closely is that figure's.
		trails := isCurrency(e.text) && e.text != "$" && e.left-before.right < e.size
		closes := before.numeric() && (e.text == ")" || e.text == "%" && e.left-before.right < e.size || trails)
		opens := before.isBullet() && !e.isBullet() && e.left-before.right < 3*e.size ||
			isCurrency(before.text) && (e.numeric() || strings.Trim(e.text, "-–—") == "")
		if (opens || closes) && !vertical.part(before.right, e.left, e.middle()) {
			before.phrase = joinPhrases([]phrase{before.phrase, e.phrase})
			continue
		}
		// A figure that has its currency in front stands close to the next one's.
		if n := len(before.words) - 1; n > 0 && isCurrency(before.words[n].text) && strings.HasPrefix(before.text, before.words[n].text) {
			before.phrase, e.phrase = newPhrase(before.words[:n]), joinPhrases([]phrase{newPhrase(before.words[n:]), e.phrase})
		}
		out = append(out, e)
	}
	l.entries = out
}

func filled(cells []phrase) int { return count(cells, func(c phrase) bool { return len(c.words) > 0 }) }

// isSound tells a table from a chart's labels, and from columns of prose with a line between them.
func (t *table) isSound() bool {
	full, fullest, cells, tallest := 0, 0, 0, float32(0)
	for _, r := range t.rows {
		n := filled(r)
		if cells, fullest = cells+n, max(fullest, n); n > 1 {
			full++
		}
		for _, cell := range r {
			if len(cell.words) > 0 && cell.wide() {
				tallest = max(tallest, cell.height()/cell.size)
			}
		}
	}
	dense := full*3 >= len(t.rows) && (cells*2 >= len(t.rows)*len(t.columns) || fullest*4 >= 3*len(t.columns))
	isProse := most(t.lines, func(l line) bool {
		return len(l.entries) > 1 && count(l.entries, func(e entry) bool { return e.flows() }) == len(l.entries)
	})
	return full >= 2 && (!isProse || len(t.stripes()) > 2 || full*2 < len(t.lines)) && dense && (tallest < 30 || full > 3)
}
