package cite

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/werkbank/werkbank/harness/event"
)

// role is what a document's markup says of some words.
type role uint8

const (
	standing role = iota
	inserted
	echo // words of the text, repeated in the head of a comment on them
	hidden
	struck
	deleted
)

// removal is a Citation's word for the role, or "" if such words stand.
func (r role) removal() string {
	switch r {
	case deleted:
		return event.Deleted
	case struck:
		return event.StruckOut
	case hidden:
		return event.Hidden
	}
	return ""
}

// changes is how tracked changes are read. Hidden and struck words count as deleted ones.
type changes uint8

const (
	accepted changes = iota
	rejected
	asMarked // both the old words and the new
)

func (c changes) omits(r role) bool {
	return c == accepted && r >= hidden || c == rejected && r == inserted
}

// bracket is an open bracket: the author's, or one that gives its words a role.
type bracket struct {
	closer string
	role   role // its own, or that of the brackets around it
	marks  bool // it is markup, and no character of the author's
}

// brackets follows what is open, since a deletion may hold brackets and line breaks of its own.
type brackets struct {
	open    []bracket
	lines   int  // that have ended since the first was opened
	closing bool // the last thing read was a closer
	// sawChange says that the other ways to read changes would give another text.
	sawChange bool
}

// An author's bracket that is never closed must not take the rest of the text with it.
const (
	maxBracketLines = 40
	maxDepth        = 50
)

func (b *brackets) role() role {
	if len(b.open) == 0 {
		return standing
	}
	return b.open[len(b.open)-1].role
}

func (b *brackets) push(closer string, r role, marks bool) {
	if len(b.open) < maxDepth {
		b.open = append(b.open, bracket{closer, max(r, b.role()), marks})
	}
	b.sawChange = b.sawChange || r >= hidden
}

func (b *brackets) endLine() {
	b.lines++
	if b.closing || b.role() == standing || b.role() == echo || b.lines > maxBracketLines {
		b.open, b.lines = b.open[:0], 0
	}
}

var (
	label = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\[(inserted|moved here|deleted|moved away|struck out|hidden|highlighted)(?: by [^\]\n]{1,200}?)?: `)
	})
	commentHead = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[(?:Comment|Reply)\b[^"\]\n]{0,200} on "`) })
	footnote    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[\^[^\]\s]{1,10}\]`) })
	linkTarget  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\]\((?:http|mailto:|/|#)[^)\n]*\)`) })
	roles       = map[string]role{
		"inserted": inserted, "moved here": inserted, "deleted": deleted, "moved away": deleted, "struck out": struck, "hidden": hidden,
	}
)

// maxMarkup bounds the look ahead for the end of a label or a link.
const maxMarkup = 2000

// markup takes in the markup that text begins with, and returns its length. That is 0 if text begins with a character.
func (p *plain) markup(text []byte) int {
	b := &p.brackets
	if text[0] != '\n' && text[0] != '\r' {
		b.closing = false
	}
	if n := len(b.open); n > 0 && bytes.HasPrefix(text, []byte(b.open[n-1].closer)) {
		return p.closeBracket(text)
	}
	switch text[0] {
	case '[':
		return p.openBracket(text[:min(len(text), maxMarkup)])
	case ']':
		p.part(optional)
		return max(len(linkTarget().Find(text[:min(len(text), maxMarkup)])), 1)
	case '\\':
		if b.role() >= hidden && len(text) > 1 && bytes.ContainsAny(text[1:2], `[]\`) { // the author's, which extraction has escaped
			p.part(optional)
			return 2
		}
	case '<':
		if bytes.HasPrefix(text, []byte("<br>")) {
			p.part(wrapped)
			return len("<br>")
		}
	case '~':
		if strikes(text) {
			p.seam()
			b.push("~~", struck, true)
			return len("~~")
		}
	}
	return 0
}

// strikes reports whether text begins with ~~ and words, which the same line closes.
func strikes(text []byte) bool {
	rest, opens := bytes.CutPrefix(text, []byte("~~"))
	return opens && bytes.Index(rest, []byte("~~")) > 0 && rest[0] != ' ' && rest[0] != '~'
}

func (p *plain) openBracket(text []byte) int {
	if bytes.HasPrefix(text, []byte(event.DoubtMark)) {
		p.doubt()
		return len(event.DoubtMark)
	}
	if found := label().FindSubmatch(text); found != nil {
		p.seam()
		p.brackets.push("]", roles[string(found[1])], true)
		return len(found[0])
	}
	if found := footnote().Find(text); found != nil {
		p.part(wall)
		return len(found)
	}
	p.part(optional)
	p.brackets.push("]", standing, false)
	if head := commentHead().Find(text); head != nil && bytes.Contains(text, []byte(echoEnd)) {
		p.brackets.push(echoEnd, echo, true)
	}
	return 1
}

// doubt takes the mark of a word that may be misread. A quotation may have the mark or leave it out.
func (p *plain) doubt() {
	if p.changes.omits(p.brackets.role()) {
		return
	}
	p.blot = p.gap >= space
	for i := len(p.places) - 1; i >= 0 && !p.blot && !p.places[i].doubtful; i-- {
		p.places[i].doubtful = true
		if p.places[i].gap >= space {
			break
		}
	}
	p.widen(optional)
}

// echoEnd ends the head of a comment. Its characters stay, since a quotation may include the head.
const echoEnd = `": `

func (p *plain) closeBracket(text []byte) int {
	b := &p.brackets
	last := b.open[len(b.open)-1]
	b.open, b.closing = b.open[:len(b.open)-1], true
	switch {
	case last.closer == echoEnd:
		return 0
	case last.marks:
		p.seam()
		return len(last.closer)
	}
	p.part(optional)
	return max(len(linkTarget().Find(text[:min(len(text), maxMarkup)])), 1)
}

// part widens the gap, unless the words at hand are left out.
func (p *plain) part(by gap) {
	if !p.changes.omits(p.brackets.role()) {
		p.widen(by)
	}
}

// seam keeps an old figure and its replacement from reading as one.
func (p *plain) seam() {
	if p.changes == asMarked {
		p.widen(optional)
	}
}
