package markdown

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// spacedLink is a link to a workspace path with a space in it, which CommonMark does not take for one. Models write them all the same.
var spacedLink = regexp.MustCompile(`^\[([^\[\]\n]+)\]\((/[^\s()<>"]*(?:\([^()\n]*\)[^\s()<>"]*)* (?:[^()<>"\n]|\([^()\n]*\))*)\)`)

type spacedLinkParser struct{}

func (spacedLinkParser) Trigger() []byte { return []byte{'['} }

func (spacedLinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, at := block.PeekLine()
	found := spacedLink.FindSubmatchIndex(line)
	if found == nil {
		return nil
	}
	link := ast.NewLink()
	link.Destination = line[found[4]:found[5]]
	if last := line[found[5]-1]; last == ' ' || last == '\'' { // that is padding or a title, which CommonMark knows
		return nil
	}
	link.AppendChild(link, ast.NewTextSegment(text.NewSegment(at.Start+found[2], at.Start+found[3])))
	block.Advance(found[1])
	return link
}
