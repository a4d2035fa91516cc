package index

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"
)

const (
	// A sentence of more than maxSentence bytes is cut into clauses.
	maxSentence          = 800
	minClause, maxClause = 120, 450
	// maxWhole bounds what is kept in one piece though it is long. A longer row is cut, and a longer removal omitted.
	maxWhole = 8 << 10
)

// piece is what passages and blocks are made of: a sentence, a clause of a long one, a row or a heading, with the space after it.
type piece struct {
	start, end int
	kind       kind
	opens      bool // a paragraph
}

// cutter divides a text into pieces, with nothing left between them.
type cutter struct {
	text   string
	whole  spans
	pieces []piece
}

func piecesOf(text string, rows bool) []piece {
	c := &cutter{text: text, whole: spansOf(text, rows)}
	lines := linesOf(text, rows, c.whole)
	for i := 0; i < len(lines); i++ {
		first, count := lines[i], len(c.pieces)
		for i+1 < len(lines) && lines[i].runsOn(lines[i+1]) {
			i++
		}
		if first.kind != prose && len(first.text) <= maxWhole && first.end-first.start <= 2*maxWhole {
			c.add(first.end, first.kind)
		} else {
			c.paragraph(lines[i].end)
		}
		c.pieces[count].opens = first.kind != row || count == 0 || c.pieces[count-1].kind != row
	}
	return c.pieces
}

// at is where the next piece begins.
func (c *cutter) at() int {
	if len(c.pieces) == 0 {
		return 0
	}
	return c.pieces[len(c.pieces)-1].end
}

func (c *cutter) add(end int, k kind) {
	if start := c.at(); end > start {
		c.pieces = append(c.pieces, piece{start: start, end: end, kind: k})
	}
}

func (c *cutter) paragraph(end int) {
	for _, s := range c.whole.from(c.at()) {
		if s.start >= end {
			break
		}
		if s.end-s.start > maxWhole {
			c.sentences(s.start)
			c.add(s.end, omitted)
		}
	}
	c.sentences(end)
}

// sentences takes those of Unicode's boundaries that follow neither an abbreviation nor the end of a wrapped line.
func (c *cutter) sentences(end int) {
	from := c.at()
	for all := sentences.FromString(c.text[from:end]); all.Next(); {
		at := from + all.End()
		next, _ := utf8.DecodeRuneInString(c.text[at:end])
		if !endsSentence(strings.TrimSpace(all.Value())) || unicode.IsLower(next) || c.whole.forbid(at) {
			continue
		}
		// A figure after a point is most likely what the abbreviation before it is about.
		isFigure := unicode.IsDigit(next) && !beginsItem(c.text[at:end])
		if last := c.text[at-1]; last >= utf8.RuneSelf || unicode.IsSpace(rune(last)) && !isFigure {
			c.clauses(at)
		}
	}
	c.clauses(end)
}

func (c *cutter) clauses(end int) {
	for end-c.at() > maxSentence {
		start := c.at()
		best, bestFit := end, unfit
		for at := start + minClause; at < end && (bestFit == unfit || at <= min(start+maxClause, end-minClause)); at++ {
			fit := c.fitAt(at)
			if at-start > maxWhole && utf8.RuneStart(c.text[at]) && c.text[at] != '\n' {
				fit = max(fit, anywhere)
			}
			if fit != unfit && fit >= bestFit && !c.whole.forbid(at) {
				best, bestFit = at, fit
			}
		}
		c.add(best, prose)
	}
	c.add(end, prose)
}

// fit is how well a place within a sentence suits a cut.
type fit uint8

const (
	unfit fit = iota
	anywhere
	besideFigure
	betweenWords
	atLineEnd
	atComma
	atSemicolon
)

func (c *cutter) fitAt(at int) fit {
	last, first := c.text[at-1], c.text[at]
	if isAlphanumeric(last) || !utf8.RuneStart(first) || first == '\n' {
		return unfit
	}
	before, _ := utf8.DecodeLastRuneInString(c.text[:at])
	after, _ := utf8.DecodeRuneInString(c.text[at:])
	switch {
	case before == ' ' || before == '\n' || before == '\r' || before == '\t':
		return c.fitAfterSpace(at)
	case strings.ContainsRune("，、；", before) && !unicode.IsDigit(after):
		return atComma
	case (unicode.IsLetter(before) || before == ',' || before == ';') && (unicode.IsLetter(after) || after == '"'):
		return anywhere
	}
	return unfit
}

func (c *cutter) fitAfterSpace(at int) fit {
	before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(c.text[at-minClause/2:at], " \t\r\n"))
	after, _ := utf8.DecodeRuneInString(c.text[at:])
	following := c.text[at:min(at+4, len(c.text))]
	isLineEnd := c.text[at-1] == '\n' || c.text[at-1] == '\r'
	switch digits := len(following) - len(strings.TrimLeft(following, "0123456789")); {
	case unicode.IsDigit(before) && digits == 3: // a group of thousands
		return unfit
	case unicode.IsSpace(after):
		return anywhere
	case before == ';' || before == ':' || after == '(' && beginsItem(c.text[at:]):
		return atSemicolon
	case before == ',' && digits == 0:
		return atComma
	case isLineEnd && !unicode.IsDigit(before) && digits == 0:
		return atLineEnd
	case !isLineEnd && (unicode.IsDigit(before) || digits > 0): // it would lose its unit or its sign
		return besideFigure
	}
	return betweenWords
}

func isAlphanumeric(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' }
