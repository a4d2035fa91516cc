package index

import (
	"iter"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/werkbank/werkbank/harness/event"
)

const (
	// A block ends at the first paragraph after minBlock bytes, or else at the last sentence within maxBlock.
	minBlock = 1800
	maxBlock = 3000

	// A text is cut in windows. What lies within the margin of one's end is left to the next, which sees how it goes on.
	window    = 128 << 10
	margin    = 2 * maxWhole
	maxWindow = 2 << 20

	// A title is guessed, and so may the next one have been missed. It counts for titleReach bytes.
	titleReach = 8 << 10
	titleLevel = 7
)

// block is what is filed and stored: a stretch of text on one page and under one heading.
type block struct {
	start    int64 // in bytes of the decoded text
	line     int
	section  string
	headings string // a line for each, the outermost first
	text     string
}

const blockColumns = "b.start, b.line, b.section, b.headings, b.text"

func (c *conn) blockAt(row *sqlite3.Stmt) block {
	text, err := unpack(row.ColumnRawBlob(4))
	if err != nil {
		c.fail(errUnusable)
	}
	return block{row.ColumnInt64(0), row.ColumnInt(1), row.ColumnText(2), row.ColumnText(3), text}
}

// label has the words that say what a block is about: its headings, and the name of its sheet.
func (b block) label() string {
	if sheet, is := strings.CutPrefix(b.section, "sheet "); is {
		return sheet + "\n" + b.headings
	}
	return b.headings
}

// place is a block's section and its innermost heading.
func (b block) place() string {
	heading := b.headings[strings.LastIndexByte(b.headings, '\n')+1:]
	if b.section == "" || heading == "" {
		return b.section + heading
	}
	return b.section + " · " + heading
}

// blocksOf cuts a text that comes in parts. The reading may be nil.
func blocksOf(parts iter.Seq2[[]byte, error], reading *event.FileRead, rows bool) iter.Seq2[block, error] {
	return func(yield func(block, error) bool) {
		g := &gatherer{reading: reading, rows: rows, line: 1}
		emit := func() bool {
			done := g.done
			g.done = nil
			return !slices.ContainsFunc(done, func(b block) bool { return !yield(b, nil) })
		}
		rest := ""
		for part, err := range parts {
			if err != nil {
				yield(block{}, err)
				return
			}
			for more := range slices.Chunk(part, window) {
				if rest += string(more); len(rest) >= window {
					rest = g.take(rest, len(rest)-margin)
				}
				if len(rest) > maxWindow {
					rest = g.take(rest, len(rest))
				}
				if !emit() {
					return
				}
			}
		}
		g.take(rest, len(rest))
		g.end()
		emit()
	}
}

// gatherer makes blocks of pieces.
type gatherer struct {
	reading *event.FileRead
	rows    bool
	// offset and line are those of the next piece.
	offset int64
	line   int

	headings [titleLevel]string // by level
	titled   int64              // the offset of the last title
	marked   bool               // the text marks its headings, so none is guessed

	open    block
	text    []byte // of open
	hasBody bool   // that is more than headings
	done    []block
}

// take gathers the pieces that end by an offset, and returns the rest of the text.
func (g *gatherer) take(text string, until int) (rest string) {
	for _, p := range piecesOf(text, g.rows) {
		if p.end > until {
			return text[p.start:]
		}
		g.add(p, text[p.start:p.end])
		g.offset, g.line = g.offset+int64(p.end-p.start), g.line+countLines(text[p.start:p.end])
	}
	return ""
}

func (g *gatherer) add(p piece, text string) {
	section := g.reading.SectionAt(g.line)
	if opensSection := p.kind == marker && section.Line == g.line; opensSection || p.kind == omitted {
		if g.end(); opensSection && section.Page() == 0 {
			clear(g.headings[:])
		}
		return
	}
	isHeading := p.kind == heading || p.kind == title && !g.marked
	isFull := len(g.text) >= minBlock && p.opens || len(g.text)+len(text) > maxBlock
	if isFull || isHeading && g.hasBody || section.Label != g.open.section {
		g.end()
	}
	if len(g.text) == 0 {
		g.open = block{start: g.offset, line: g.line, section: section.Label}
		if g.offset > g.titled+titleReach {
			g.headings[titleLevel-1] = ""
		}
	}
	if isHeading {
		g.noteHeading(strings.TrimSpace(text))
	}
	g.text, g.hasBody = append(g.text, text...), g.hasBody || !isHeading
}

func (g *gatherer) noteHeading(line string) {
	level := headingLevel(line)
	if level == 0 {
		level, g.titled = titleLevel, g.offset
	} else {
		line, g.marked = line[level:], true
	}
	clear(g.headings[level:])
	g.headings[level-1] = strings.Join(strings.Fields(line), " ")
}

func (g *gatherer) end() {
	if g.open.text = string(g.text); strings.TrimSpace(g.open.text) != "" {
		g.open.headings = strings.Join(slices.DeleteFunc(slices.Clone(g.headings[:]), func(h string) bool { return h == "" }), "\n")
		g.done = append(g.done, g.open)
	}
	g.text, g.hasBody = g.text[:0], false
}
