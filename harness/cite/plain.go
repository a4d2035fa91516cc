package cite

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plain is text reduced to what a quotation must get right: one kind of quote mark and of dash, decomposed accents,
// and none of the markup that extraction adds. White space and hyphenation are kept beside the bytes, as gaps.
type plain struct {
	view
	bytes  []byte
	places []place // one for each byte

	last     rune
	gap      gap    // before the next character
	spaces   int    // in that gap
	blot     bool   // in that gap, a mark of doubt stands alone
	hyphen   *place // one after a letter, which is dropped if a letter follows
	brackets brackets
	quoted   bool // a field of a delimited text is open
	doubled  bool // the next quote mark is the second of a pair
}

// view is one way to read a text.
type view struct {
	changes changes
	// delimiter parts the fields of a delimited text. With cells, it is left out, as are the quote marks around a field.
	delimiter rune
	cells     bool
	// paged says that extraction has joined words across lines, and had to guess whether their hyphens belong to them.
	paged bool
	// running are the lines that are left out as headers and footers.
	running map[int]bool
}

// gap is what was left out between two characters. Of several, the greatest counts.
type gap uint8

const (
	joined     gap = iota
	hyphenated     // a hyphen within a word
	optional       // a bracket or a soft hyphen: there may be one word, or two
	space
	wrapped // one line break
	wall    // the end of a cell or of a paragraph
	field   // beside the delimiter of a delimited text
)

// place says where in the text a byte came from.
type place struct {
	start, end int64
	line       int
	gap        gap // before it
	role       role
	broken     bool // a hyphen was dropped at the end of the line before it
	minus      bool // it was a true minus sign
	doubtful   bool // its word has the mark of doubtful recognition
	afterBlot  bool // something that was not recognised stands before it
}

const bullets = "•◦▪●■‣"

// columnSpaces is how many spaces part the columns of a table in plain text.
const columnSpaces = 3

func reduce(s string) *plain {
	p := &plain{view: view{changes: asMarked}}
	p.add([]byte(s), 0, 0)
	return p
}

// add takes in a part of a line that begins at offset.
func (p *plain) add(text []byte, offset int64, line int) {
	for i := 0; i < len(text); {
		if size := p.markup(text[i:]); size > 0 {
			i += size
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		at := place{start: offset + int64(i), end: offset + int64(i+size), line: line, role: p.brackets.role(), minus: r == '−'}
		i += size
		switch {
		case r == '\r' && i < len(text) && text[i] == '\n':
		case r == '\n' || r == '\r':
			p.endLine()
		case p.changes.omits(at.role):
		case p.delimiter != 0 && (r == '"' || r == p.delimiter && !p.quoted):
			p.delimit(r, at, text[i:])
		default:
			p.character(r, at, text[i:])
		}
	}
}

func (p *plain) widen(to gap) { p.gap = max(p.gap, to) }

func (p *plain) endLine() {
	p.brackets.endLine()
	if p.gap >= wrapped || p.delimiter != 0 && !p.quoted {
		p.widen(wall)
	}
	if p.hyphen != nil && p.hyphen.gap == joined && p.gap < wrapped {
		p.hyphen.broken = true
	}
	p.widen(wrapped)
}

// delimit takes a delimiter or a quote mark of a delimited text. Only one that begins a field opens it: 5" is inches.
func (p *plain) delimit(r rune, at place, rest []byte) {
	if r == '"' {
		within := !p.quoted && p.gap < wall && len(p.bytes) > 0 && !p.doubled
		first := p.quoted && len(rest) > 0 && rest[0] == '"' // of two, which stand for one
		p.quoted, p.doubled = !p.quoted && !within, first
		if !p.cells || within || first {
			p.put('\'', at)
		}
		return
	}
	p.widen(field)
	if !p.cells && r != '\t' && r != '|' {
		p.put(r, at)
		p.widen(field)
	}
}

func (p *plain) character(r rune, at place, rest []byte) {
	switch {
	case r == '|' || r == '\t' || r >= utf8.RuneSelf && strings.ContainsRune(bullets, r):
		p.widen(wall)
	case r == '*':
		p.asterisk(at, rest)
	case r == '`' || r == '\\':
	case r == '\u00AD':
		p.hyphen = &place{start: at.start, end: at.start}
	case unicode.IsSpace(r):
		p.widen(space)
		p.spaces++
		if p.spaces >= columnSpaces && p.gap == space {
			p.widen(wall)
		}
	case r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
		if !unicode.IsDigit(p.last) {
			p.widen(optional)
		}
	case r == '-' || r == '−' || r >= utf8.RuneSelf && unicode.Is(unicode.Pd, r):
		p.dash(r, at)
	case r == '"' || r >= utf8.RuneSelf && strings.ContainsRune("“”„‟‘’‚‛«»‹›´ʼ", r):
		p.put('\'', at)
	case r < utf8.RuneSelf:
		p.put(r, at)
	default:
		form := norm.NFD
		if r >= 'ﬀ' && r <= 'ﬆ' || r == '…' {
			form = norm.NFKD
		}
		for _, part := range form.String(string(r)) {
			p.put(part, at)
		}
	}
}

// asterisk drops emphasis, and keeps the figures of a product apart.
func (p *plain) asterisk(at place, rest []byte) {
	next, _ := utf8.DecodeRune(rest)
	switch {
	case unicode.IsDigit(p.last) && p.gap == joined && unicode.IsDigit(next):
		p.put('*', at)
	case p.gap >= space && next == ' ':
		p.widen(wall)
	}
}

func (p *plain) dash(r rune, at place) {
	switch {
	case p.hyphen != nil && p.hyphen.end > p.hyphen.start:
		p.hyphen.gap = max(p.hyphen.gap, p.gap, space)
		p.gap = joined
	case isLetter(p.last):
		at.gap, p.gap, p.spaces = p.gap, joined, 0
		if r != '-' && r != '‐' && r != '‑' {
			at.gap = max(at.gap, optional)
		}
		p.hyphen = &at
	default:
		p.put('-', at)
	}
}

func (p *plain) put(r rune, at place) {
	if hyphen := p.hyphen; hyphen != nil {
		p.hyphen = nil
		soft := hyphen.end == hyphen.start
		switch {
		case soft && p.gap < space:
			p.gap = optional
		case !isLetter(r) && !soft:
			p.write('-', *hyphen)
		case !isLetter(r):
		case hyphen.broken || hyphen.gap == joined && p.gap == space: // the latter is a line's end once the lines are joined
			p.gap, at.broken = optional, hyphen.broken
		case hyphen.gap == joined:
			p.widen(hyphenated)
		default:
			p.widen(max(hyphen.gap, space))
		}
		at.broken = at.broken || soft && p.gap == optional
	}
	at.gap, p.gap, p.spaces = p.gap, joined, 0
	at.afterBlot, p.blot = p.blot, false
	p.write(r, at)
}

func (p *plain) write(r rune, at place) {
	p.last, p.bytes = r, utf8.AppendRune(p.bytes, r)
	for len(p.places) < len(p.bytes) {
		p.places = append(p.places, at)
		at.gap = joined
	}
}

// keep drops all but the last n bytes.
func (p *plain) keep(n int) {
	from := max(len(p.bytes)-n, 0)
	p.bytes, p.places = p.bytes[:copy(p.bytes, p.bytes[from:])], p.places[:copy(p.places, p.places[from:])]
}
