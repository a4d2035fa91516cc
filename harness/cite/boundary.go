package cite

import (
	"bytes"
	"regexp"
	"sync"
	"unicode"
	"unicode/utf8"
)

// margin is how many bytes on either side of a match decide whether it cuts anything.
const margin = 48

// holds reports whether a quotation whose bytes stand at byte i says what the text says there.
func (p *plain) holds(i int, quote *plain) bool {
	if p.cuts(i, false) || p.cuts(i+len(quote.bytes), true) {
		return false
	}
	for j := 1; j < len(quote.bytes); j++ {
		if quote.places[j].gap != p.places[i+j].gap && !p.partedAlike(i+j, quote, j) {
			return false
		}
	}
	return true
}

func (p *plain) around(i int) (before, after rune) {
	before, _ = utf8.DecodeLastRune(p.bytes[:i])
	after, _ = utf8.DecodeRune(p.bytes[i:])
	return before, after
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

// spaceless are the scripts in which no space tells where a word ends. Korean has spaces, but joins particles to its words.
var spaceless = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

// inWord reports whether r is a letter of a script that has spaces between its words.
func inWord(r rune) bool {
	sharedByKana := r >= 0x3000 && r <= 0x30FF || r >= 0xFF66 && r <= 0xFF9F
	return isLetter(r) && !sharedByKana && !unicode.In(r, spaceless...)
}

// cuts reports whether a quotation that begins or ends before byte i would cut a character, a word or a figure in two:
// "4 days" is not in "94 days", nor "500" in "12 500", nor "legal" in "illegal".
func (p *plain) cuts(i int, ends bool) bool {
	if i == 0 || i == len(p.bytes) {
		return false
	}
	at := p.places[i]
	before, after := p.around(i)
	switch {
	case at.start == p.places[i-1].start, at.gap == joined && unicode.IsMark(after):
		return true
	case inWord(before) && inWord(after):
		return at.gap <= hyphenated || at.broken
	case at.gap != joined && !ends && inWord(after): // words may be quoted without the figure before them
		return false
	case at.gap != joined:
	case p.joinsNumbers(i), p.joinsNumbers(i - 1): // "20 days" is not in "10-20 days", nor "2024-03" in "2024-03-15"
		return true
	case inWord(before) && bytes.HasPrefix(p.bytes[i:], []byte("'t")): // "can" is not in "can't"
		return p.places[i+1].gap == joined
	case unicode.IsDigit(before) && inWord(after): // 20k; but a footnote's number may stand before a word
		return ends
	case inWord(before) && unicode.IsDigit(after): // A320; or after one
		return !ends || unicode.IsUpper(before)
	}
	return p.inFigure(i)
}

// joinsNumbers reports whether byte i is the dash of a range or a date.
func (p *plain) joinsNumbers(i int) bool {
	return p.bytes[i] == '-' && p.isDigit(i-1) && p.isDigit(i+1) && p.places[i].gap <= optional && p.places[i+1].gap <= optional
}

// partedAlike reports whether the text's gap before byte i means the same as the quotation's other gap before byte j.
func (p *plain) partedAlike(i int, quote *plain, j int) bool {
	there, here := p.places[i].gap, quote.places[j].gap
	before, after := p.around(i)
	switch {
	case inWord(before) && inWord(after): // "nowhere" is not in "now here", nor "resign" in "re-sign"
		guessed := p.paged && max(there, here) == hyphenated
		return guessed || there == optional || here == optional || there != joined && here != joined
	case there == field && (before == p.delimiter || after == p.delimiter): // the quotation has the delimiter
		return true
	case there >= wall && here >= space: // a row may be quoted with spaces
		return true
	}
	return p.inFigure(i) == quote.inFigure(j)
}

// figure matches a number with all that belongs to its value, in a text that sketch has made.
var figure = sync.OnceValue(func() *regexp.Regexp {
	const (
		d        = `\p{Nd}`
		grouped  = d + `{1,3}(?:[ ，]` + d + `{3})+`
		digits   = `(?:` + grouped + `|` + d + `+)(?:[.,'٫٬·．_:/⁄]` + d + `+)*`
		fraction = `(?: ?[¼-¾⅐-⅞]| \d/\d\d?\b)?`
		power    = `(?:[eE][-+]?\d+|⁻?[⁰¹²³⁴-⁹]+)?`
		scale    = `(?i: ?(?:thousand|[mb]illion|trillion|milliard|tausend)(?:e?n|s|e)?\b| ?(?:mio|mrd|tsd|bn|lakh|crore)\b)?`
		percent  = `(?: ?[%‰％٪])?`
		sign     = `(?:[-+±<>≤≥~≈▲△]|− ?)`
		prefix   = `(?:` + sign + `(?:[A-Z]{0,3}\p{Sc} ?)?)?[.,]?`
		han      = `[〇零一二三四五六七八九十百千万萬億亿兆]`
	)
	number := prefix + digits + fraction + power + scale + percent
	inAccounts := `\(` + d + `+(?:(?:[., ]` + d + `{3})+(?:[.,]` + d + `+)?|[.,]` + d + `{2})\)|` + d + `[\d.,]*[.,]\d\d-\|` // negative
	expression := regexp.MustCompile(inAccounts + `|(?:` + number + `|` + han + `)(?:` + han + `+(?:` + digits + `)?)*`)
	expression.Longest()
	return expression
})

var (
	// list has commas that no locale puts into one number, as a line of CSV has.
	list      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\D*[\d.]+(?:,[\d.]+){2,}\D*$`) })
	thousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\D*\d{1,3}(?:,\d{2,4})*,\d{3,4}(?:\.\d+)?\D*$`) })
)

// inFigure reports whether the place before byte i is within a figure.
func (p *plain) inFigure(i int) bool {
	if p.places[i].gap >= wall {
		return false
	}
	text, from, to := p.sketch(i)
	for _, match := range figure().FindAllIndex(text, -1) {
		if match[0] >= from || match[1] <= to {
			continue
		}
		found := text[match[0]:match[1]]
		atComma := text[from-1] == ',' || text[to] == ','
		return !atComma || !list().Match(found) || thousands().Match(found)
	}
	return false
}

// sketch writes the text around byte i with its gaps: a space where a figure may go on, and a bar where it may not.
// The gap before byte i is from from to to.
func (p *plain) sketch(i int) (text []byte, from, to int) {
	for j := max(i-margin, 0); j < min(i+margin, len(p.bytes)); j++ {
		if j == i {
			from = len(text)
		}
		switch gap := p.places[j].gap; {
		case gap == space && p.mayGroup(j), gap == wrapped && p.mayGroup(j) && p.wrapsFigure(j):
			text = append(text, ' ')
		case gap != joined, p.followsPunctuation(j):
			text = append(text, '|')
		}
		if j == i {
			to = len(text)
		}
		if p.bytes[j] == '-' && p.places[j].minus {
			text = append(text, "−"...)
		} else {
			text = append(text, p.bytes[j])
		}
	}
	return append(text, '|'), from, to
}

func (p *plain) isDigit(i int) bool {
	return i >= 0 && i < len(p.bytes) && p.bytes[i] >= '0' && p.bytes[i] <= '9'
}

// mayGroup is false for a space before more than three digits: "12 2024" is two numbers.
func (p *plain) mayGroup(i int) bool {
	run := 0
	for p.isDigit(i+run) && (run == 0 || p.places[i+run].gap == joined) {
		run++
	}
	return run <= 3 || !p.isDigit(i-1)
}

// wrapsFigure is false for a line break in a column of numbers, where one of the two stands alone on its line.
func (p *plain) wrapsFigure(i int) bool {
	start, end := i-1, i+1
	for start > 0 && p.places[start].gap == joined {
		start--
	}
	for end < len(p.bytes) && p.places[end].gap == joined {
		end++
	}
	beginsLine := start <= 0 || p.places[start].gap >= wrapped
	endsLine := end == len(p.bytes) || p.places[end].gap >= wrapped
	return !beginsLine || !endsLine
}

// followsPunctuation reports whether byte i follows what only looks like a sign or a decimal point: "10-12", "No.5", "<td>5".
func (p *plain) followsPunctuation(i int) bool {
	if i < 2 || p.places[i-1].gap > optional || !utf8.RuneStart(p.bytes[i]) {
		return false
	}
	before, _ := p.around(i - 1)
	switch p.bytes[i-1] {
	case '-', '+':
		isExponent := (before == 'e' || before == 'E') && p.isDigit(i-3)
		isCurrency := i >= 4 && bytes.IndexFunc(p.bytes[i-4:i-1], func(r rune) bool { return !unicode.IsUpper(r) }) < 0
		return !isExponent && !isCurrency && !p.places[i-1].minus && (unicode.IsDigit(before) || before == '%' || inWord(before))
	case '.', ',':
		return !unicode.IsDigit(before) && !unicode.Is(unicode.Sc, before) && before != '-' && before != '('
	case '>':
		return isLetter(before) || before == '\'' || before == '-' || unicode.IsDigit(before)
	case '<', '~':
		return unicode.IsDigit(before)
	}
	return false
}
