package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var (
	inline    = regexp.MustCompile("[\\\\`*_\\[\\]<>#|&~$]")
	listStart = regexp.MustCompile(`^(\d*)([-+.)])`)
	backticks = regexp.MustCompile("`+")
	fenceLine = regexp.MustCompile("(?m)^( {0,3})(```+|~~~+)([^`\n]*)$")
)

// escape makes one line of Markdown that reads as text.
func escape(text string) string {
	text = inline.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
	return listStart.ReplaceAllString(text, `$1\$2`)
}

// literal makes a block that reads as text. Only a fence keeps several lines as they are.
func literal(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return escape(text)
	}
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return fence + "text\n" + text + "\n" + fence
}

// closeFence keeps a reply that was cut off within code from swallowing the rest of the document.
func closeFence(markdown string) string {
	indent, open := "", ""
	for _, line := range fenceLine.FindAllStringSubmatch(markdown, -1) {
		if open == "" {
			indent, open = line[1], line[2]
		} else if strings.HasPrefix(line[2], open) && strings.TrimSpace(line[3]) == "" {
			open = ""
		}
	}
	if open == "" {
		return markdown
	}
	return markdown + "\n" + indent + open
}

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
