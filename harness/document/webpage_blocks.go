package document

import (
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/office"
)

// htmlBlocks lays a page out from its elements, since its Markdown cannot tell <b>x</b> from an author's **x**.
func htmlBlocks(source string) []markup.Block {
	root, err := parseHTML(source)
	if err != nil {
		return []markup.Block{{Spans: []markup.Span{{Text: bareText(source)}}}}
	}
	var f htmlFlow
	if title := titleOf(root); title != "" {
		f.blocks = []markup.Block{{Spans: []markup.Span{{Text: "Title: ", Look: markup.Label}, {Text: title}}}}
	}
	f.children(root, htmlStyle{})
	f.endBlock()
	return f.blocks
}

// style is what the elements around a text say of it.
type htmlStyle struct {
	look           markup.Look
	link           string
	heading, level int
	quoted, pre    bool
}

// htmlFlow gathers the blocks of a page or of a table's cell.
type htmlFlow struct {
	blocks []markup.Block
	open   markup.Block
	marker string // of a list's item that has no text yet
	space  bool   // is due before the next word
	joins  bool   // the next block follows without a gap
}

var lookByElement = map[atom.Atom]markup.Look{
	atom.B: markup.Bold, atom.Strong: markup.Bold, atom.I: markup.Italic, atom.Em: markup.Italic,
	atom.S: markup.Deleted, atom.Ins: markup.Inserted,
	atom.Code: markup.Code, atom.Pre: markup.Code, atom.Sup: markup.Raised, atom.Sub: markup.Lowered,
}

func (f *htmlFlow) children(n *html.Node, s htmlStyle) {
	for child := range n.ChildNodes() {
		f.node(child, s)
	}
}

func (f *htmlFlow) node(n *html.Node, s htmlStyle) {
	if n.Type == html.TextNode {
		f.text(n.Data, s)
	}
	if n.Type != html.ElementNode {
		return
	}
	s.look |= lookByElement[n.DataAtom]
	switch n.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Template, atom.Iframe:
	case atom.Br:
		f.space = false
		f.add("\n", s)
	case atom.Img:
		if alt := strings.TrimSpace(dom.GetAttributeOr(n, "alt", "")); alt != "" {
			s.look = markup.Label
			f.text("[Image: "+alt+"]", s)
		}
	case atom.Input:
		f.text(inputText(n), s)
	case atom.A:
		s.link = dom.GetAttributeOr(n, "href", "")
		f.children(n, s)
	case atom.Td, atom.Th: // of a table that only places things
		f.children(n, s)
		f.space = true
	case atom.Ol, atom.Ul:
		f.list(n, s)
	case atom.Table:
		if isLayout(n) {
			f.block(n, s)
		} else {
			f.table(n, s)
		}
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		s.heading = int(n.Data[1] - '0')
		f.block(n, s)
	case atom.Blockquote:
		s.quoted = true
		f.block(n, s)
	case atom.Pre, atom.Textarea:
		s.pre = true
		f.block(n, s)
	case atom.Tr, atom.Caption, atom.Option, atom.Center, atom.Summary, atom.Legend:
		f.block(n, s)
	default:
		if dom.NameIsBlockNode(n.Data) {
			f.block(n, s)
		} else {
			f.children(n, s)
		}
	}
}

func (f *htmlFlow) block(n *html.Node, s htmlStyle) {
	f.endBlock()
	f.children(n, s)
	f.endBlock()
}

func isSpace(r rune) bool { return strings.ContainsRune(" \t\n\r\f", r) }

// text collapses white space as a browser does.
func (f *htmlFlow) text(text string, s htmlStyle) {
	if s.pre {
		f.add(text, s)
		return
	}
	f.space = f.space || strings.TrimLeftFunc(text, isSpace) != text
	if words := strings.FieldsFunc(text, isSpace); len(words) > 0 {
		f.add(strings.Join(words, " "), s)
		f.space = strings.TrimRightFunc(text, isSpace) != text
	}
}

func (f *htmlFlow) add(text string, s htmlStyle) {
	if n := len(f.open.Spans); n == 0 {
		f.open = markup.Block{Heading: s.heading, Level: s.level, Quoted: s.quoted, Joined: f.joins}
		if f.marker != "" {
			f.open.Spans = []markup.Span{{Text: f.marker + " "}}
		}
		f.marker, f.joins = "", false
	} else if f.space && !strings.HasSuffix(f.open.Spans[n-1].Text, "\n") {
		f.open.Spans = append(f.open.Spans, markup.Span{Text: " "})
	}
	f.space = false
	f.open.Spans = append(f.open.Spans, markup.Span{Text: text, Look: s.look, Link: s.link})
}

func (f *htmlFlow) endBlock() {
	if slices.ContainsFunc(f.open.Spans, func(span markup.Span) bool { return strings.TrimSpace(span.Text) != "" }) {
		f.blocks = append(f.blocks, f.open)
	}
	f.open = markup.Block{}
}

var numberFormats = map[string]string{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}

// list writes out the numbers that a browser would show.
func (f *htmlFlow) list(n *html.Node, s htmlStyle) {
	f.endBlock()
	s.level++
	number, step := 1, 1
	if _, reversed := dom.GetAttribute(n, "reversed"); reversed {
		number, step = len(slices.DeleteFunc(dom.AllChildElements(n), func(c *html.Node) bool { return c.DataAtom != atom.Li })), -1
	}
	number = intAttribute(n, "start", number)
	f.joins = s.level > 1
	for item := range n.ChildNodes() {
		if item.DataAtom != atom.Li {
			f.node(item, s)
			continue
		}
		f.endBlock()
		number = intAttribute(item, "value", number)
		f.marker = strconv.Itoa(number) + "."
		if n.DataAtom == atom.Ul {
			f.marker = "•"
		} else if format := numberFormats[dom.GetAttributeOr(n, "type", "")]; format != "" {
			f.marker = office.Number(number, format) + "."
		}
		f.block(item, s)
		number += step
		f.marker, f.joins = "", true
	}
	f.endBlock()
	f.joins = false
}

func intAttribute(n *html.Node, attribute string, otherwise int) int {
	return office.Int(strings.TrimSpace(dom.GetAttributeOr(n, attribute, "")), otherwise)
}
