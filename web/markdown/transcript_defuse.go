package markdown

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// defuse makes a model's images links and its HTML text. A previewer would fetch them unasked,
// and a document could have told the model to carry data away in their addresses. Code stays as it is.
func defuse(markdown string) string {
	source, code := []byte(markdown), make([]bool, len(markdown))
	mark := func(segment text.Segment) {
		for i := segment.Start; i < segment.Stop; i++ {
			code[i] = true
		}
	}
	root := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		if inline, ok := node.(*ast.Text); ok && node.Parent().Kind() == ast.KindCodeSpan {
			mark(inline.Segment)
		} else if entering && (node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock) {
			for i := range node.Lines().Len() {
				mark(node.Lines().At(i))
			}
		}
		return ast.WalkContinue, nil
	})
	var out strings.Builder
	for i, b := range source {
		switch rest := markdown[i:]; {
		case code[i]:
			out.WriteByte(b)
		case strings.HasPrefix(rest, "!["):
			out.WriteString("&#33;")
		case b == '<' && !strings.HasPrefix(rest, "<br>"):
			out.WriteString("&lt;")
		default:
			out.WriteByte(b)
		}
	}
	return out.String()
}
