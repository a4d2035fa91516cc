package pptx

import (
	"slices"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/office"
)

// slide reads the shapes of a slide or of its notes page.
type slide struct {
	part            *office.Part
	layout, master  *office.Node
	words, pictures bool
}

// description is the element that holds a shape's name, alt text and placeholder, whatever the kind of shape.
func description(shape *office.Node) *office.Node {
	for c := range shape.All("") {
		if c.Child("p:cNvPr") != nil || c.Child("p:nvPr") != nil {
			return c
		}
	}
	return nil
}

func placeholder(shape *office.Node) *office.Node { return description(shape).Child("p:nvPr", "p:ph") }

// role is the placeholder of the master that a placeholder descends from, or "" for another shape.
func role(shape *office.Node) string {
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
func (s *slide) lineage(shape *office.Node) []*office.Node {
	line, kind := []*office.Node{shape}, role(shape)
	if kind == "" {
		return line
	}
	index := office.Int(placeholder(shape).Attr("idx"), 0)
	for _, template := range []*office.Node{s.layout, s.master} {
		var match *office.Node
		for other := range template.Child("p:cSld", "p:spTree").All("p:sp") {
			if role(other) == kind && (match == nil || office.Int(placeholder(other).Attr("idx"), 0) == index) {
				match = other
			}
		}
		line = append(line, match)
	}
	return line
}

// group reads shapes: the title, then the rest in reading order, then the footer. A group stays together.
func (s *slide) group(tree *office.Node) []office.Block {
	var titles, footers []office.Block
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
			footers = append(footers, office.Block{Text: office.Mark("Footer", office.Flatten(blocks))})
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

func (s *slide) shape(line []*office.Node) []office.Block {
	shape := line[0]
	properties := description(shape).Child("p:cNvPr")
	alt := office.AltText(properties)
	var blocks []office.Block
	switch shape.Name {
	case "p:grpSp":
		blocks = s.group(shape)
	case "p:sp", "p:cxnSp":
		blocks = s.text(shape.Child("p:txBody"), line)
		if len(blocks) == 0 && shape.Child("p:spPr", "a:blipFill") != nil {
			s.pictures = true
			blocks, alt = []office.Block{{Text: office.Mark("Image", alt)}}, ""
		}
	case "p:pic":
		kind := "Image"
		if media := description(shape); media.Find("a:videoFile") != nil {
			kind = "Video"
		} else if media.Find("a:audioFile") != nil {
			kind = "Audio"
		}
		s.pictures = true
		blocks, alt = []office.Block{{Text: office.Mark(kind, alt)}}, ""
	case "p:graphicFrame":
		blocks = s.frame(shape.Child("a:graphic", "a:graphicData"))
	case "p:contentPart":
		blocks = []office.Block{{Text: office.Mark("Handwriting, not read", "")}}
	}
	if alt != "" {
		blocks = append(blocks, office.Block{Text: office.Mark("Alt text", alt)})
	}
	if link := office.Link("", s.address(properties)); link.Text != "" {
		blocks = append(blocks, link)
	}
	if len(blocks) > 0 && office.True(properties.Attr("hidden")) {
		return []office.Block{{Text: office.Mark("Hidden shape", office.Flatten(blocks))}}
	}
	return blocks
}

func (s *slide) address(properties *office.Node) string {
	if link := properties.Child("a:hlinkClick"); link != nil {
		return s.part.ByID(link.Attr("r:id")).Address
	}
	return ""
}

func (s *slide) frame(data *office.Node) []office.Block {
	for n := range data.All("") {
		if n.Name == "a:tbl" {
			return []office.Block{s.table(n)}
		}
		if blocks := s.part.Graphic(n); blocks != nil {
			s.words = true
			return blocks
		}
	}
	return []office.Block{{Text: s.part.Object(data.Find("p:oleObj").Attr("progId"))}}
}

// table relies on PowerPoint storing every cell of the grid, the covered ones too.
func (s *slide) table(table *office.Node) office.Block {
	var rows [][]string
	var forTools markup.Table
	for tr := range table.All("a:tr") {
		var row, cells []string
		for tc := range tr.All("a:tc") {
			text := office.Flatten(s.text(tc.Child("a:txBody"), nil))
			cells = append(cells, office.Plain(text))
			if left := office.True(tc.Attr("hMerge")); text == "" && (left || office.True(tc.Attr("vMerge"))) {
				forTools.Merged = append(forTools.Merged, markup.Merge{Row: len(rows), Column: len(row), Up: !left})
				text = office.MergedLeft
				if !left {
					text = office.MergedUp(rows, len(row))
				}
			}
			row = append(row, text)
		}
		rows, forTools.Rows = append(rows, slices.Clip(row)), append(forTools.Rows, cells)
	}
	return office.Block{Rows: rows, Tables: []markup.Table{forTools}}
}
