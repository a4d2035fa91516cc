package markup

import (
	"strings"
	"unicode/utf8"
)

// PartSize is about how many bytes of text a Part has.
const PartSize = 48 << 10

// Part is as many of a document's blocks as are shown at a time.
type Part struct {
	Blocks []Block
	More   bool
}

// Pager is given all of a document's blocks, and keeps one Part.
type Pager struct {
	Part
	Wanted int // from 1

	passed, size int // the parts that are complete, and the bytes of the present one
}

// Add takes the next block. Once More is set, further blocks change nothing.
func (p *Pager) Add(b Block) {
	if len(b.Cells) > 0 && b.size() > 4*PartSize { // a table that is the frame of a whole document
		for _, cell := range b.Cells {
			p.Add(Block{Spans: cell})
		}
		return
	}
	for len(b.Cells) == 0 && b.size() > 2*PartSize {
		head := b
		head.Spans, b.Spans = cut(b.Spans)
		p.keep(head)
		b.Section, b.Joined = "", true
		if len(b.Spans) == 0 {
			return
		}
	}
	p.keep(b)
}

func (p *Pager) keep(b Block) {
	if p.size >= PartSize {
		p.passed, p.size = p.passed+1, 0
	}
	p.size += b.size()
	p.More = p.passed >= p.Wanted
	if p.passed+1 == p.Wanted {
		p.Blocks = append(p.Blocks, b)
	}
}

// cut ends the head after about PartSize bytes: at a line's end, or else a word's or a character's.
func cut(spans []Span) (head, rest []Span) {
	room := PartSize
	for i, span := range spans {
		if len(span.Text) <= room {
			room = max(room-len(span.Text)-len(span.Link), 0)
			continue
		}
		end := strings.LastIndexByte(span.Text[:room], '\n') + 1
		if end == 0 {
			end = strings.LastIndexByte(span.Text[:room], ' ') + 1
		}
		if end == 0 {
			end = room
		}
		for end < len(span.Text) && !utf8.RuneStart(span.Text[end]) {
			end++
		}
		first, second := span, span
		first.Text, second.Text = span.Text[:end], span.Text[end:]
		spans[i] = second
		return append(spans[:i:i], first), spans[i:]
	}
	return spans, nil
}
