package pptx

import (
	"cmp"
	"slices"

	"github.com/werkbank/werkbank/harness/document/ooxml"
)

// slide reads the shapes of a slide or of its notes page.
type slide struct {
	part            *ooxml.Part
	layout, master  *ooxml.Node
	words, pictures bool
}

// description is the element that holds a shape's name, alt text and placeholder, whatever the kind of shape.
func description(shape *ooxml.Node) *ooxml.Node {
	for c := range shape.All("") {
		if c.Child("p:cNvPr") != nil || c.Child("p:nvPr") != nil {
			return c
		}
	}
	return nil
}

func placeholder(shape *ooxml.Node) *ooxml.Node { return description(shape).Child("p:nvPr", "p:ph") }

// role is the placeholder of the master that a placeholder descends from, or "" for another shape.
func role(shape *ooxml.Node) string {
	ph := placeholder(shape)
	switch kind := ph.Attr("type"); {
	case ph == nil:
		return ""
	case kind == "title" || kind == "ctrTitle":
		return "title"
	case kind == "dt" || kind == "ftr" || kind == "sldNum":
		return kind
	}
	return "body"
}

// lineage is a shape and the placeholders of the layout and master that lend it their place and bullets.
func (s *slide) lineage(shape *ooxml.Node) []*ooxml.Node {
	line, kind := []*ooxml.Node{shape}, role(shape)
	if kind == "" {
		return line
	}
	index := ooxml.Int(placeholder(shape).Attr("idx"), 0)
	for _, template := range []*ooxml.Node{s.layout, s.master} {
		var match *ooxml.Node
		for other := range template.Child("p:cSld", "p:spTree").All("p:sp") {
			if role(other) == kind && (match == nil || ooxml.Int(placeholder(other).Attr("idx"), 0) == index) {
				match = other
			}
		}
		line = append(line, match)
	}
	return line
}

// group reads shapes: the title, then the rest in reading order, then the footer. A group stays together.
func (s *slide) group(tree *ooxml.Node) []ooxml.Block {
	var titles, footers []ooxml.Block
	var rest []placed
	for shape := range tree.All("") {
		kind := role(shape)
		if kind == "sldNum" {
			continue
		}
		line := s.lineage(shape)
		switch blocks := s.shape(line); {
		case len(blocks) == 0:
		case kind == "title":
			titles = append(titles, blocks...)
		case kind == "ftr" || kind == "dt":
			footers = append(footers, ooxml.Block{Text: ooxml.Mark("Footer", ooxml.Flatten(blocks))})
		default:
			rest = append(rest, place(line, blocks))
		}
	}
	order(rest, 0)
	for _, shape := range rest {
		titles = append(titles, shape.blocks...)
	}
	return append(titles, footers...)
}

func (s *slide) shape(line []*ooxml.Node) []ooxml.Block {
	shape := line[0]
	properties := description(shape).Child("p:cNvPr")
	alt := ooxml.AltText(properties)
	var blocks []ooxml.Block
	switch shape.Name {
	case "p:grpSp":
		blocks = s.group(shape)
	case "p:sp", "p:cxnSp":
		blocks = s.text(shape.Child("p:txBody"), line)
		if len(blocks) == 0 && shape.Child("p:spPr", "a:blipFill") != nil {
			s.pictures = true
			blocks, alt = []ooxml.Block{{Text: ooxml.Mark("Image", alt)}}, ""
		}
	case "p:pic":
		kind := "Image"
		if media := description(shape); media.Find("a:videoFile") != nil {
			kind = "Video"
		} else if media.Find("a:audioFile") != nil {
			kind = "Audio"
		}
		s.pictures = true
		blocks, alt = []ooxml.Block{{Text: ooxml.Mark(kind, alt)}}, ""
	case "p:graphicFrame":
		blocks = s.frame(shape.Child("a:graphic", "a:graphicData"))
	case "p:contentPart":
		blocks = []ooxml.Block{{Text: ooxml.Mark("Handwriting, not read", "")}}
	}
	if alt != "" {
		blocks = append(blocks, ooxml.Block{Text: ooxml.Mark("Alt text", alt)})
	}
	if link := ooxml.Link("", s.address(properties)); link.Text != "" {
		blocks = append(blocks, link)
	}
	if len(blocks) > 0 && ooxml.True(properties.Attr("hidden")) {
		return []ooxml.Block{{Text: ooxml.Mark("Hidden shape", ooxml.Flatten(blocks))}}
	}
	return blocks
}

func (s *slide) address(properties *ooxml.Node) string {
	if link := properties.Child("a:hlinkClick"); link != nil {
		return s.part.Address(link.Attr("r:id"))
	}
	return ""
}

func (s *slide) frame(data *ooxml.Node) []ooxml.Block {
	for n := range data.All("") {
		if n.Name == "a:tbl" {
			return []ooxml.Block{s.table(n)}
		}
		if blocks := s.part.Graphic(n); blocks != nil {
			s.words = true
			return blocks
		}
	}
	return []ooxml.Block{{Text: s.part.Object(data.Find("p:oleObj").Attr("progId"))}}
}

// table relies on PowerPoint storing every cell of the grid, the covered ones too.
func (s *slide) table(table *ooxml.Node) ooxml.Block {
	var rows [][]string
	for tr := range table.All("a:tr") {
		var row []string
		for tc := range tr.All("a:tc") {
			text := ooxml.Flatten(s.text(tc.Child("a:txBody"), nil))
			if ooxml.True(tc.Attr("hMerge")) {
				text = cmp.Or(text, ooxml.MergedLeft)
			} else if ooxml.True(tc.Attr("vMerge")) {
				text = cmp.Or(text, ooxml.MergedUp(rows, len(row)))
			}
			row = append(row, text)
		}
		rows = append(rows, slices.Clip(row))
	}
	return ooxml.Block{Rows: rows}
}
