package office

import (
	"cmp"
	"slices"
	"strings"
)

// RunText is the text of one child of a drawing's paragraph.
func RunText(n *Node) string {
	switch n.Name {
	case "a:r", "a:fld":
		text, look := n.Child("a:t").Content(), n.Child("a:rPr")
		if font := look.Child("a:sym").Attr("typeface"); font != "" {
			var out strings.Builder
			for _, r := range text {
				if r>>8 == 0xf0 {
					out.WriteString(Symbols(font, string(r)))
				} else {
					out.WriteRune(r)
				}
			}
			text = out.String()
		}
		if Int(strings.TrimSuffix(look.Attr("baseline"), "%"), 0) > 0 {
			text = Raised(text)
		}
		return strings.ReplaceAll(strings.ReplaceAll(text, "\u00ad", ""), "_x000B_", "\n")
	case "a:br":
		return "\n"
	case "x:m", "m:oMath", "m:oMathPara":
		return Equation(n)
	}
	return ""
}

// Text is the plain text of a drawing's paragraphs, on one line.
func Text(body *Node) string {
	var text strings.Builder
	for p := range body.All("a:p") {
		for _, run := range p.Children {
			text.WriteString(RunText(run))
		}
		text.WriteByte(' ')
	}
	return OneLine(text.String())
}

// AltText is what a drawing's properties say that it shows.
func AltText(properties *Node) string {
	title, description := OneLine(properties.Attr("title")), OneLine(properties.Attr("descr"))
	if title != "" && !strings.Contains(description, title) && description != "" {
		return title + ": " + description
	}
	return cmp.Or(description, title)
}

// Object marks an embedded file, which is not read.
func (p *Part) Object(program string) string {
	p.Note("This file holds embedded objects, which are marked in the text but not read. Save them as files of their own and upload those.")
	return Mark("Embedded object, not read", program)
}

// Graphic reads a chart or a SmartArt diagram from the element that refers to it. Other elements give nil.
func (p *Part) Graphic(n *Node) []Block {
	switch n.Name {
	case "c:chart", "cx:chart":
		return chart(p.ByID(n.Attr("r:id")).Part)
	case "dgm:relIds":
		return diagram(p.ByID(n.Attr("r:dm")).Part.Read())
	}
	return nil
}

// diagram lists SmartArt's texts as the outline that its author typed.
func diagram(model *Node) []Block {
	if model == nil {
		return []Block{{Text: Mark("Diagram, not read", "")}}
	}
	var links []*Node
	for link := range model.Child("dgm:cxnLst").All("dgm:cxn") {
		if kind := link.Attr("type"); kind == "" || kind == "parOf" {
			links = append(links, link)
		}
	}
	slices.SortStableFunc(links, func(a, b *Node) int { return cmp.Compare(Int(a.Attr("srcOrd"), 0), Int(b.Attr("srcOrd"), 0)) })
	children := map[string][]string{}
	for _, link := range links {
		children[link.Attr("srcId")] = append(children[link.Attr("srcId")], link.Attr("destId"))
	}
	points := slices.Collect(model.Child("dgm:ptLst").All("dgm:pt"))
	unread := model.Child("dgm:ptLst").Index("dgm:pt", "modelId")
	blocks := []Block{{Text: Mark("Diagram", ""), Item: true}}
	var list func(id string, level, depth int)
	list = func(id string, level, depth int) {
		point := unread[id]
		if point == nil || depth > maxDepth {
			return
		}
		delete(unread, id)
		if text := Text(point.Child("dgm:t")); text != "" {
			blocks = append(blocks, Block{Text: Indent(level) + Bullet + " " + text, Item: true})
			level++
		}
		for _, child := range children[id] {
			list(child, level, depth+1)
		}
	}
	if root := slices.IndexFunc(points, func(n *Node) bool { return n.Attr("type") == "doc" }); root >= 0 {
		list(points[root].Attr("modelId"), 0, 0)
	}
	for _, point := range points { // such as the labels of arrows
		list(point.Attr("modelId"), 0, 0)
	}
	return blocks
}
