package docx

import (
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// story reads one flow of text: the body, a text box, a note, a comment, a header or a footer.
type story struct {
	*document
	part    *office.Part
	fields  []*field
	anchors map[string]*strings.Builder // of the comments whose range is open
	look    look                        // from what encloses whole paragraphs
	dropCap string
	runIn   *runIn
}

func (d *document) story(part *office.Part) *story {
	return &story{document: d, part: part, anchors: map[string]*strings.Builder{}}
}

func (s *story) blocks(parent *office.Node) []office.Block {
	var blocks []office.Block
	for n := range parent.All("") {
		blocks = append(blocks, s.block(n)...)
	}
	return append(blocks, s.endRunIn()...)
}

func (s *story) block(n *office.Node) []office.Block {
	switch n.Name {
	case "w:p":
		return s.paragraph(n)
	case "w:tbl":
		var t table
		before := s.endRunIn()
		for child := range n.All("") {
			t.add(s, child)
		}
		return append(before, t.blocks()...)
	case "w:sectPr":
		s.section(n)
		return nil
	case "w:altChunk":
		s.part.Note("This document holds content imported from another format, which is marked in the text but not read. " +
			"Open the document in Word, save it, and upload that.")
		return []office.Block{{Text: office.Mark("Imported content, not read", "")}}
	case "w:r", "w:commentRangeStart", "w:commentRangeEnd", "m:oMathPara", "m:oMath":
		l := line{story: s}
		l.inline(n, s.look)
		return l.blocks(office.Block{Text: l.finish()})
	}
	if strings.HasSuffix(n.Name, "Pr") {
		return nil
	}
	outer := s.look
	s.look = outer.within(n)
	defer func() { s.look = outer }()
	return s.blocks(n)
}

func (s *story) paragraph(p *office.Node) []office.Block {
	properties := p.Child("w:pPr")
	style := s.styles.paragraph(properties)
	l := line{story: s}
	base := s.look
	base.font = style.font
	l.children(p, base)
	s.endParagraph()
	s.section(properties.Child("w:sectPr"))
	text := s.dropCap + l.finish()
	s.dropCap = ""
	if kind := properties.Child("w:framePr").Attr("dropCap"); kind == "drop" || kind == "margin" {
		s.dropCap = text // Word keeps a large first letter in a paragraph of its own
		return l.after
	}

	block := office.Block{Text: text, Heading: style.heading}
	// Numbers are those of the document with its changes accepted and its hidden text left out.
	mark := properties.Child("w:rPr")
	gone := mark.Child("w:del") != nil || mark.Child("w:moveFrom") != nil
	unseen := !l.visible && (gone || style.font.with(mark).hidden || properties.Child("w:sectPr") != nil)
	if !unseen {
		if label, level, listed := s.numbering.next(style, !gone); listed && (text != "" || label != "-") {
			if label == "-" {
				label = office.Bullet
			}
			block.Text, block.Item = strings.TrimSpace(label+" "+text), block.Heading == 0
			if block.Item && block.Text != "" {
				block.Text = office.Indent(level) + block.Text
			}
		}
	}
	if block.Heading > 0 { // a cell or note that holds it keeps it on one line too
		block.Text = strings.ReplaceAll(block.Text, "\n", " ")
	}
	return s.runTogether(&l, block, mark.Child("w:specVanish").On())
}
