package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/office"
)

// word is text between white space, or as much of it as has one look.
type word struct {
	box
	text   string
	glyphs run   // that it was made of
	order  int32 // of drawing
	look   look
	doubt  doubt
	raised bool
	glued  bool // no space comes before it
	ruled  bool // a vertical rule comes before it
	wraps  bool // it begins a further line of its cell
}

// words adds the run's words to a list.
func (r run) words(to []word, vertical rules) []word {
	var codes []rune
	for start, end := 0, 0; start < len(r); start = end {
		first := &r[start]
		w := word{box: first.box(), order: r.order(), look: first.look, raised: first.raised}
		w.ruled = start > 0 && r.isRuled(start, vertical)
		w.glued = start > 0 && !first.spaced && !w.ruled
		codes = codes[:0]
		for end = start; end < len(r); end++ {
			g := &r[end]
			if end > start && (g.spaced || g.look != w.look || g.raised != w.raised || g.code == '$' || r.isRuled(end, vertical)) {
				break
			}
			if g.size > first.size {
				w.top = min(w.top, g.box().top)
			}
			if g.right > w.right {
				w.right = g.right
			}
			w.doubt |= g.doubt
			codes = append(codes, g.code)
		}
		if w.raised { // it counts as a part of its line
			if host := slices.IndexFunc(r[max(start-1, 0):], func(g glyph) bool { return !g.raised }); host >= 0 {
				line := r[max(start-1, 0)+host].box()
				w.top, w.bottom = line.top, line.bottom
			}
		}
		if w.text, w.glyphs = spell(logical(codes)), r[start:end:end]; w.text != "" {
			to = append(to, w)
		}
	}
	return to
}

// isRuled reports whether a rule stands in the gap before r[i]. Text that overflows its cell is not cut.
func (r run) isRuled(i int, vertical rules) bool {
	g, before := &r[i], &r[i-1]
	return len(vertical) > 0 && g.left-before.right > 0.08*g.size && g.doubt&overprinted == 0 &&
		vertical.cut(before.right-0.1*g.size, g.left+0.1*g.size, g.base-0.3*g.size, g.size)
}

// bareText joins words without marks.
func bareText(words []word) string { return join(words, false, nil) }

// markedText joins words, with their marks as the Word reader writes them.
func markedText(words []word) string { return office.Plain(join(words, true, nil)) }

// join tells each, which may be nil, of every word as it is written, and of the text before it.
func join(words []word, marked bool, each func(w word, before string)) string {
	var out strings.Builder
	opened := plain
	for i, w := range readingOrder(words) {
		if !marked {
			w.look = plain
		}
		if w.look != opened && opened != plain {
			out.WriteString(office.MarkEnd)
		}
		if i > 0 && !w.glued {
			out.WriteByte(' ')
		}
		if w.look != opened && w.look != plain {
			out.WriteString(office.OpenMark(labels[w.look]))
		}
		opened = w.look
		if w.raised {
			w.text = office.RaisedAfter(out.String(), w.text)
		}
		if each != nil {
			each(w, out.String())
		}
		out.WriteString(w.text)
	}
	if opened != plain {
		out.WriteString(office.MarkEnd)
	}
	return out.String()
}

// isNumber allows for signs, brackets, a currency and a short unit.
func isNumber(text string) bool {
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > letters
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// nameFootnotes writes a raised mark as a footnote's if a line of the page begins with the same mark.
func nameFootnotes(words []word) {
	begins := func(i int) bool {
		return (i == 0 || !words[i-1].level(words[i].box)) && i+1 < len(words) && unicode.IsLetter(firstRune(words[i+1].text))
	}
	notes, cited := map[string]bool{}, map[string]bool{}
	for i, w := range words {
		switch {
		case !w.raised || len(w.text) > 3 || strings.TrimFunc(w.text, isAlphanumeric) != "":
		case begins(i):
			notes[w.text] = true
		case i > 0 && !isPower(words[i-1].text, w.text):
			cited[w.text] = true
		}
	}
	for i := range words {
		w := &words[i]
		switch {
		case !w.raised || !notes[w.text] || !cited[w.text]:
		case begins(i):
			w.text, words[i+1].glued = "[^"+w.text+"]:", false
		case i > 0 && !isPower(words[i-1].text, w.text):
			w.text = "[^" + w.text + "]"
		}
	}
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isPower spots the likes of 10⁶, x² and km².
func isPower(base, raised string) bool {
	unit := base[strings.LastIndexFunc(base, func(r rune) bool { return r >= utf8.RuneSelf || !unicode.IsLetter(r) })+1:]
	return base == "10" || strings.HasSuffix(base, "×10") ||
		(raised == "2" || raised == "3") && (len(unit) == 1 || slices.Contains([]string{"mm", "cm", "km", "ft"}, unit))
}
