package document

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The converter writes <, > and & as entities, and leaves a | in a cell bare. Noncharacters stand in for them while it works.
func hideSigns(text string, inCell bool) string {
	text = strings.Map(func(r rune) rune {
		switch r {
		case '<':
			return '\uFDD0'
		case '>':
			return '\uFDD1'
		case '&':
			return '\uFDD2'
		case '\u00A0':
			return ' '
		case '\u00AD':
			return -1
		}
		return r
	}, text)
	if inCell {
		return strings.ReplaceAll(text, "|", "\uFDD3")
	}
	return text
}

var repeatedBreaks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<br />( *<br />)*`) })

func restoreSigns(text string) string {
	text = repeatedBreaks().ReplaceAllString(text, "<br>")
	return strings.NewReplacer("\uFDD0", "<", "\uFDD1", ">", "\uFDD2", "&", "\uFDD3", `\|`).Replace(text)
}

// tidyNode rewrites what the converter would lose, run together or copy as a blob.
func tidyNode(n *html.Node, inCell bool) {
	if n.Type == html.TextNode {
		n.Data = hideSigns(n.Data, inCell)
	}
	if n.Type == html.ElementNode {
		tidyElement(n, inCell)
	}
	for child := range n.ChildNodes() {
		tidyNode(child, inCell || n.DataAtom == atom.Td || n.DataAtom == atom.Th)
	}
}

func tidyElement(n *html.Node, inCell bool) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
		value := strings.ToLower(strings.TrimSpace(a.Val[:min(len(a.Val), 20)]))
		return strings.HasPrefix(value, "data:") || strings.HasPrefix(value, "javascript:") || strings.HasPrefix(value, "cid:")
	})
	switch n.DataAtom {
	case atom.Img:
		words := strings.TrimSpace(dom.GetAttributeOr(n, "alt", ""))
		if words != "" {
			words = "[Image: " + words + "]"
		}
		replaceWithText(n, words)
	case atom.Input:
		replaceWithText(n, inputText(n))
	case atom.Template:
		replaceWithText(n, "")
	case atom.A:
		if target := dom.GetAttributeOr(n, "href", ""); target == "" || target[0] == '#' {
			retag(n, atom.Span)
		}
	case atom.S:
		if isInCode(n) {
			replaceWithText(n, struckLines(dom.CollectText(n)))
		}
	case atom.Sup: // 10<sup>6</sup> is not 106
		if words := dom.CollectText(n); words != "" && strings.Trim(words, "0123456789-−") == "" {
			replaceWithText(n, "^"+words)
		}
	case atom.Textarea, atom.Noscript, atom.Option, atom.Dt, atom.Dd:
		retag(n, atom.Div)
	case atom.Td, atom.Th:
		boundSpans(n)
	case atom.Table:
		if isLayout(n) {
			tableToParagraphs(n)
		} else {
			liftEmphasis(n)
		}
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Ul, atom.Ol, atom.Li, atom.Blockquote, atom.Hr:
		if inCell { // the converter gives up a table that holds these
			retag(n, atom.Div)
		}
	}
}

func retag(n *html.Node, to atom.Atom) { n.DataAtom, n.Data = to, to.String() }

func replaceWithText(n *html.Node, text string) {
	retag(n, atom.Span)
	n.FirstChild, n.LastChild = nil, nil
	n.AppendChild(&html.Node{Type: html.TextNode, Data: text})
}

func inputText(n *html.Node) string {
	switch strings.ToLower(dom.GetAttributeOr(n, "type", "")) {
	case "hidden", "password", "submit", "button", "reset":
		return ""
	case "checkbox", "radio":
		if _, checked := dom.GetAttribute(n, "checked"); checked {
			return "[x] "
		}
		return "[ ] "
	}
	return " " + dom.GetAttributeOr(n, "value", "") + " "
}

// boundSpans keeps colspan="100%" and its like from becoming a hundred columns.
func boundSpans(cell *html.Node) {
	cell.Attr = slices.DeleteFunc(cell.Attr, func(a html.Attribute) bool {
		span, _ := strconv.Atoi(a.Val)
		return a.Key == "colspan" && span >= 99 || a.Key == "rowspan" && span > 1000
	})
}

// isLayout spots the tables with which emails and old pages place their content.
func isLayout(table *html.Node) bool {
	columns := false
	for n := range table.Descendants() {
		if n.DataAtom == atom.Table {
			return true
		}
		columns = columns || (n.DataAtom == atom.Td || n.DataAtom == atom.Th) && dom.PrevSiblingElement(n) != nil
	}
	return !columns || dom.GetAttributeOr(table, "role", "") == "presentation"
}

// tableToParagraphs makes a paragraph of each row.
func tableToParagraphs(n *html.Node) {
	for child := range n.ChildNodes() {
		switch child.DataAtom {
		case atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Caption:
			tableToParagraphs(child)
		case atom.Td, atom.Th:
			retag(child, atom.Span)
			child.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
		}
	}
	retag(n, atom.Div)
}

// liftEmphasis lifts the emphasis or link around a table, inside which the converter gives it up.
func liftEmphasis(table *html.Node) {
	for n := range table.Ancestors() {
		if slices.Contains([]atom.Atom{atom.A, atom.B, atom.Strong, atom.I, atom.Em}, n.DataAtom) {
			retag(n, atom.Div)
		}
	}
}
