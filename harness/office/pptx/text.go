package pptx

import (
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// counter is the state of automatic numbers at one level of a text.
type counter struct {
	scheme      string
	start, seen int
}

// text reads the paragraphs of a shape with the given lineage, or of a table's cell with none.
func (s *slide) text(body *office.Node, line []*office.Node) []office.Block {
	lists, kind := []*office.Node{body.Child("a:lstStyle")}, ""
	if len(line) > 0 {
		kind = role(line[0])
		for _, shape := range line[1:] {
			lists = append(lists, shape.Child("p:txBody", "a:lstStyle"))
		}
		if kind == "body" {
			lists = append(lists, s.master.Child("p:txStyles", "p:bodyStyle"))
		}
	}
	var blocks []office.Block
	var counters [9]counter
	for p := range body.All("a:p") {
		text, links := s.runs(p)
		if text == "" {
			continue
		}
		s.words = s.words || kind != "ftr" && kind != "dt"
		level := min(max(office.Int(p.Child("a:pPr").Attr("lvl"), 0), 0), len(counters)-1)
		clear(counters[level+1:])
		label := counters[level].next(bullet(p, level, lists))
		switch {
		case kind == "title" && len(blocks) > 0:
			blocks[0].Text += " " + text
		case kind == "title":
			blocks = append(blocks, office.Block{Text: text, Heading: 1})
		default:
			blocks = append(blocks, office.Block{Text: office.Indent(level) + label + text, Item: label != "" || level > 0})
		}
		blocks = append(blocks, links...)
	}
	return blocks
}

func (s *slide) runs(p *office.Node) (string, []office.Block) {
	var text strings.Builder
	var links []office.Block
	address, from, struck := "", 0, false
	change := func(next string, strike bool) {
		if next != address {
			if link := office.Link(text.String()[from:], address); link.Text != "" {
				links = append(links, link)
			}
			address, from = next, text.Len()
		}
		if strike && !struck {
			text.WriteString(office.OpenMark("struck out"))
		} else if struck && !strike {
			text.WriteString(office.MarkEnd)
		}
		struck = strike
	}
	for _, run := range p.Children {
		if words := office.RunText(run); words != "" {
			look := run.Child("a:rPr")
			change(s.address(look), look.Attr("strike") != "" && look.Attr("strike") != "noStrike")
			text.WriteString(words)
		}
	}
	change("", false)
	return strings.TrimSpace(text.String()), links
}

// bullet is the nearest setting of a paragraph's bullet.
func bullet(p *office.Node, level int, lists []*office.Node) *office.Node {
	settings := []*office.Node{p.Child("a:pPr")}
	for _, list := range lists {
		settings = append(settings, list.Child("a:lvl"+strconv.Itoa(level+1)+"pPr"))
	}
	for _, setting := range settings {
		for n := range setting.All("") {
			switch n.Name {
			case "a:buNone":
				return nil
			case "a:buChar", "a:buBlip", "a:buAutoNum":
				return n
			}
		}
	}
	return nil
}

// numberFormats has Word's name for each kind of scheme.
var numberFormats = map[string]string{
	"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman",
	"circleNum": "decimalEnclosedCircle",
}

// next is what stands before the next paragraph at the counter's level.
func (c *counter) next(bullet *office.Node) string {
	scheme, start := bullet.Attr("type"), office.Int(bullet.Attr("startAt"), 1)
	if scheme != c.scheme || start != c.start {
		*c = counter{scheme: scheme, start: start}
	}
	if bullet == nil {
		return ""
	}
	if bullet.Name != "a:buAutoNum" {
		return office.Bullet + " "
	}
	format := "decimal"
	for prefix, name := range numberFormats {
		if strings.HasPrefix(scheme, prefix) {
			format = name
		}
	}
	number := office.Number(start+c.seen, format)
	c.seen++
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + number + ") "
	case strings.HasSuffix(scheme, "ParenR"):
		return number + ") "
	case strings.HasSuffix(scheme, "Plain"):
		return number + " "
	}
	return number + ". "
}
