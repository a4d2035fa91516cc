package figure

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// Escape makes Markdown read in other programs as it does under the rule. Markdown that already does is not changed.
func Escape(markdown string) string {
	if !strings.ContainsAny(markdown, "~*_") {
		return markdown
	}
	ours := literalSigns(markdown, Option())
	if slices.Equal(ours, literalSigns(markdown)) {
		return markdown
	}
	var out strings.Builder
	done := 0
	for _, at := range ours { // all of them, since those that were left could pair anew
		out.WriteString(markdown[done:at] + `\`)
		done = at
	}
	return out.String() + markdown[done:]
}

// literalSigns is where a sign of emphasis stands as text, unescaped and outside code.
func literalSigns(markdown string, options ...goldmark.Option) (offsets []int) {
	options = append(options, goldmark.WithExtensions(extension.GFM))
	root := goldmark.New(options...).Parser().Parse(text.NewReader([]byte(markdown)))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		words, ok := node.(*ast.Text)
		if !ok || !entering || node.Parent().Kind() == ast.KindCodeSpan {
			return ast.WalkContinue, nil
		}
		for at := words.Segment.Start; at < words.Segment.Stop; at++ {
			if strings.IndexByte("~*_", markdown[at]) >= 0 && !isEscaped(markdown, at) {
				offsets = append(offsets, at)
			}
		}
		return ast.WalkContinue, nil
	})
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

func isEscaped(markdown string, at int) bool {
	return (at-len(strings.TrimRight(markdown[:at], `\`)))%2 == 1
}
