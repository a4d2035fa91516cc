package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/werkbank/werkbank/harness/cite"
)

// resumption is how the rest of a block goes on after a part of it has settled.
type resumption struct {
	lead  string // source to repeat: a fence, or a table's head
	joins bool   // the style sheet closes the gap to the part before
}

// cut chooses where a part of a long open text ends. Browsers lay a block out whole, so only parts keep
// the cost of a piece from growing with the block. It is exact if the parts say what the whole would.
func cut(source []byte) (end int, next resumption, exact bool) {
	lines := wholeLines(source)
	last := parse(lines).LastChild()
	if last != nil && last.PreviousSibling() != nil {
		if start := startOf(last, lines); start > 0 {
			return start, resumption{}, true
		}
	}
	if len(source)-len(lines) > maxOpen/2 { // most of it is one line
		if last == nil || last.Kind() == ast.KindParagraph {
			_, plain := parse(source).LastChild().(*ast.Paragraph)
			return sentenceEnd(source), resumption{joins: true}, plain
		}
		next = resumption{joins: true}
		if last.Kind() == ast.KindFencedCodeBlock {
			next.lead = leadingLines(lines, last, 1)
		}
		return sentenceEnd(source), next, false
	}
	switch block := last.(type) {
	case *ast.FencedCodeBlock:
		if n := block.Lines().Len(); n == 0 || block.Lines().At(n-1).Stop < len(lines) { // it is closed
			return len(lines), resumption{}, n > 0
		}
		return len(lines), resumption{lead: leadingLines(lines, block, 1), joins: true}, true
	case *gfm.Table:
		if bytes.HasSuffix(bytes.TrimRight(lines[:len(lines)-1], " \t\r"), []byte("\n")) { // a blank line has ended it
			return len(lines), resumption{}, true
		}
		if lead := leadingLines(lines, block, 2); block.ChildCount() > 2 && len(lead) < maxOpen/2 {
			return lineStart(lines, len(lines)-1), resumption{lead: lead}, true // a row stays, so that no head stands alone
		}
	case *ast.List:
		if start := startOf(block.LastChild(), lines); block.ChildCount() > 1 && start > 0 {
			return start, resumption{joins: true}, true
		}
	case *ast.Paragraph:
		return len(lines), resumption{joins: true}, true
	}
	return len(lines), resumption{joins: true}, false
}

// startOf is where a block's first line begins.
func startOf(block ast.Node, lines []byte) int {
	at := block.Pos()
	if block.Kind() == gfm.KindTable && block.FirstChild().HasChildren() {
		if cell := block.FirstChild().FirstChild().Lines(); cell.Len() > 0 {
			at = cell.At(0).Start
		}
	}
	return lineStart(lines, min(max(at, 0), len(lines)))
}

func leadingLines(lines []byte, block ast.Node, n int) string {
	parts := bytes.SplitAfterN(lines[startOf(block, lines):], []byte("\n"), n+1)
	return string(bytes.Join(parts[:min(n, len(parts))], nil))
}

// sentenceEnd is the end of the last sentence, or else word, that is outside citations, bold text and code.
func sentenceEnd(source []byte) int {
	links := cite.Find(string(source))
	for _, stop := range []string{". ", "。", " "} {
		for at := len(source); ; {
			if at = bytes.LastIndex(source[:at], []byte(stop)); at < len(source)/2 {
				break
			}
			cited := slices.ContainsFunc(links, func(l cite.Link) bool { return l.Start <= at && at < l.End })
			if !cited && bytes.Count(source[:at], []byte("**"))%2 == 0 && bytes.Count(source[:at], []byte("`"))%2 == 0 {
				return at + len(stop)
			}
		}
	}
	return len(source)
}
