package pdf

import (
	"slices"
	"strings"
)

// cutEntries parts the cells that stand no further apart than words, where other rows show the columns.
func (t *table) cutEntries() {
	// Two columns are surely two if some line has an entry in each.
	sure := make([]bool, len(t.columns))
	for i := range sure {
		sure[i] = t.share(i)
	}
	for i := range t.lines {
		l := &t.lines[i]
		if !slices.ContainsFunc(l.entries, func(e entry) bool { first, last := t.under(e.box); return first < last }) {
			continue
		}
		var out []entry
		for _, e := range l.entries {
			start := 0
			for at := 1; at < len(e.words) && e.span == (box{}); at++ {
				if t.isBorder(e.words[start:at], e.words[at:], len(l.entries) > 1, sure) {
					out, start = append(out, entry{phrase: newPhrase(e.words[start:at])}), at
				}
			}
			if start > 0 {
				e.phrase = newPhrase(e.words[start:])
			}
			out = append(out, e)
		}
		l.entries = out
	}
}

// isBorder reports whether the space between some words is the one between two columns.
func (t *table) isBorder(left, right []word, inRow bool, sure []bool) bool {
	a, b := left[len(left)-1], right[0]
	before, after := t.nearest(a.box), t.nearest(b.box)
	if b.glued || b.doubt&overprinted != 0 || after <= before || !slices.Contains(sure[before:after], true) {
		return false
	}
	from, to, slack := t.columns[before], t.columns[after], 0.15*a.height()
	endsFlush := slices.ContainsFunc(right[:min(len(right), 3)], func(w word) bool { return near(w.right, to.right, slack) })
	if isNumber(a.text) && isNumber(b.text) {
		return !isThousands(a.text, b.text) || near(a.right, from.right, slack) && endsFlush
	}
	return inRow && near(b.left, to.left, slack) && !isNumber(a.text+b.text) ||
		endsFlush && (isNumber(b.text) && (inRow || len(right) > 1) || inRow && near(a.right, from.right, slack))
}

// isThousands reports whether two words could be one number that is written with spaces.
func isThousands(a, b string) bool {
	const digits = "0123456789"
	return len(b)-len(strings.TrimLeft(b, digits)) == 3 && len(a)-len(strings.TrimRight(a, digits)) <= 3 &&
		strings.ContainsRune(digits, lastRune(a)) && !strings.ContainsAny(a, ".,")
}
