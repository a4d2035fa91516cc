package markdown

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var breakTag = regexp.MustCompile(`(?i)^<br ?/?>`)

// cellBreakParser honours <br> in a table cell, where Markdown has no other way to break a line.
type cellBreakParser struct{}

func (cellBreakParser) Trigger() []byte { return []byte{'<'} }

func (cellBreakParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, at := block.PeekLine()
	tag := breakTag.Find(line)
	if tag == nil || parent.Kind() != gfm.KindTableCell {
		return nil
	}
	block.Advance(len(tag))
	lineBreak := ast.NewTextSegment(text.NewSegment(at.Start, at.Start))
	lineBreak.SetHardLineBreak(true)
	return lineBreak
}
