package document

import (
	"bytes"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/werkbank/werkbank/harness/office"
)

// gatherStruck puts each stretch of struck words, however the page strikes them, into one <s> that holds no block and no other <s>.
func gatherStruck(root *html.Node) {
	rules := readDecorationRules(root)
	var struck []*html.Node
	for n := range root.Descendants() { // all are matched before any is changed
		if n.Type == html.ElementNode && rules.strikes(n) {
			struck = append(struck, n)
		}
	}
	isStruck := map[*html.Node]bool{}
	for _, n := range struck {
		isStruck[n] = true
		if n.DataAtom == atom.S || n.DataAtom == atom.Strike || n.DataAtom == atom.Del {
			retag(n, atom.Span)
		}
	}
	if len(struck) > 0 {
		wrapStruck(root, false, isStruck)
	}
}

// wrapStruck takes whether n is struck, by itself or by an element around it.
func wrapStruck(n *html.Node, struck bool, isStruck map[*html.Node]bool) {
	var stretch *html.Node
	for _, child := range dom.AllChildNodes(n) {
		childStruck := struck || isStruck[child]
		isBlank := child.Type == html.CommentNode || child.Type == html.TextNode && strings.TrimSpace(child.Data) == ""
		switch {
		case isBlank && stretch == nil:
		case isBlank, childStruck && isInline(child):
			if stretch == nil {
				stretch = &html.Node{Type: html.ElementNode, DataAtom: atom.S, Data: "s"}
				n.InsertBefore(stretch, child)
			}
			n.RemoveChild(child)
			stretch.AppendChild(child)
		default:
			stretch = nil
			if !slices.Contains([]atom.Atom{atom.Head, atom.Script, atom.Style}, child.DataAtom) {
				wrapStruck(child, childStruck, isStruck)
			}
		}
	}
}

var partsOfBlocks = []atom.Atom{
	atom.Html, atom.Head, atom.Body, atom.Script, atom.Style, atom.Br, atom.Caption, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr,
	atom.Td, atom.Th, atom.Option, atom.Textarea, atom.Noscript, atom.Center, atom.Summary, atom.Legend,
}

func isInline(n *html.Node) bool {
	if n.Type == html.ElementNode && (dom.NameIsBlockNode(n.Data) || slices.Contains(partsOfBlocks, n.DataAtom)) {
		return false
	}
	for child := range n.ChildNodes() {
		if !isInline(child) {
			return false
		}
	}
	return true
}

func renderStruck(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	var words bytes.Buffer
	ctx.RenderChildNodes(ctx, &words, n)
	_, _ = w.WriteString(struckLines(words.String())) // it is a buffer
	return converter.RenderSuccess
}

// struckLines marks each line by itself, so that none can be read without its mark.
func struckLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = office.StruckOut(line)
	}
	return strings.Join(lines, "\n")
}

// isInCode reports whether the converter takes only the text of an element.
func isInCode(n *html.Node) bool {
	for outer := range n.Ancestors() {
		if slices.Contains([]atom.Atom{atom.Pre, atom.Code, atom.Var, atom.Samp, atom.Kbd, atom.Tt}, outer.DataAtom) {
			return true
		}
	}
	return false
}

// openStrike follows the outermost struck element through a page's tags, where there is no tree to match rules against.
type openStrike struct {
	name  string
	depth int // of open elements of that name
}

func (o *openStrike) follow(token html.Token) {
	opens := token.Type == html.StartTagToken
	switch {
	case o.depth == 0 && opens:
		if (decorationRules{}).strikes(&html.Node{Type: html.ElementNode, DataAtom: token.DataAtom, Attr: token.Attr}) {
			o.name, o.depth = token.Data, 1
		}
	case o.depth == 0 || token.Data != o.name:
	case opens:
		o.depth++
	case token.Type == html.EndTagToken:
		o.depth--
	}
}
