package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"github.com/werkbank/werkbank/harness/office"
)

var hidingStyle = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)\b`)
})

// markHidden marks the words that an element's own attributes hide, such as a sort key before a figure.
// Cells and whole blocks stay as they are: they are mostly folded away, for a click to show them.
func markHidden(n *html.Node) {
	for child := range n.ChildNodes() {
		_, hidden := dom.GetAttribute(child, "hidden")
		style, styled := dom.GetAttribute(child, "style")
		if hidden = hidden || styled && hidingStyle().MatchString(style); !hidden || !holdsOnlyWords(child) {
			markHidden(child)
		} else if words := strings.Join(strings.Fields(dom.CollectText(child)), " "); words != "" {
			child.FirstChild, child.LastChild = nil, nil
			child.AppendChild(&html.Node{Type: html.TextNode, Data: office.Hidden(words)})
		}
	}
}

func holdsOnlyWords(n *html.Node) bool {
	return !slices.Contains(partsOfBlocks, n.DataAtom) &&
		!slices.ContainsFunc(dom.AllChildNodes(n), func(child *html.Node) bool { return !isInline(child) })
}
