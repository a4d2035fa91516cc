package docx

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/werkbank/werkbank/harness/figure"
)

const indentStep = 425

// nesting is where a block stands among the quotes and lists around it.
type nesting struct {
	style  string // of plain paragraphs
	indent int    // in steps
	level  int    // how many lists are around it
	marker string // the numbering that the next paragraph takes, being the first of its item
}

func (p nesting) inner(style string) nesting {
	return nesting{style: style, indent: min(p.indent+1, levels), level: p.level}
}

func (e *exporter) blocks(parent ast.Node, at *nesting) error {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if err := e.block(node, at); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) block(node ast.Node, at *nesting) error {
	switch node := node.(type) {
	case *ast.Heading:
		e.paragraph(fmt.Sprint("Heading", node.Level), at, func() { e.inlines(node, runFormat{}) })
	case *ast.Paragraph, *ast.TextBlock:
		if node.HasChildren() {
			e.paragraph(at.style, at, func() { e.inlines(node, runFormat{}) })
		}
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		e.paragraph("Code", at, func() { e.run(e.restoreCitations(e.lines(node)), runFormat{}) })
	case *ast.HTMLBlock:
		e.paragraph(at.style, at, func() { e.text(e.lines(node), runFormat{}) })
	case *ast.ThematicBreak:
		e.paragraph("Rule", at, func() {})
	case *ast.Blockquote:
		e.flushMarker(at)
		inner := at.inner("Quote")
		return e.blocks(node, &inner)
	case *ast.List:
		e.flushMarker(at)
		return e.list(node, at)
	case *gfm.Table:
		e.flushMarker(at)
		return e.table(node, at.indent*indentStep)
	}
	return nil
}

func (e *exporter) paragraph(style string, at *nesting, content func()) {
	fmt.Fprintf(&e.body, `<w:p><w:pPr><w:pStyle w:val="%s"/>%s`, cmp.Or(style, "Normal"), at.marker)
	if at.marker != "" {
		fmt.Fprintf(&e.body, `<w:ind w:left="%d" w:hanging="%d"/>`, at.indent*indentStep, indentStep)
	} else if at.indent > 0 {
		fmt.Fprintf(&e.body, `<w:ind w:left="%d"/>`, at.indent*indentStep)
	}
	at.marker = ""
	e.body.WriteString("</w:pPr>")
	content()
	e.body.WriteString("</w:p>")
}

// flushMarker gives an item's number a line of its own, where the item does not begin with a paragraph.
func (e *exporter) flushMarker(at *nesting) {
	if at.marker != "" {
		e.paragraph(at.style, at, func() {})
	}
}

func (e *exporter) lines(node ast.Node) string {
	content := string(node.Lines().Value(e.source))
	if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
		content += string(html.ClosureLine.Value(e.source))
	}
	return strings.TrimSuffix(content, "\n")
}

// list gives each list a numbering of its own, since Word would otherwise go on counting from the last one.
func (e *exporter) list(list *ast.List, at *nesting) error {
	level := min(at.level, levels-1)
	id := e.newNumbering(list, level, list.Start)
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if number, renumbered := figure.Renumbered(item); renumbered {
			id = e.newNumbering(list, level, number)
		}
		inner := at.inner(cmp.Or(at.style, "ListParagraph"))
		inner.level++
		inner.marker = fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, level, id)
		if err := e.blocks(item, &inner); err != nil {
			return err
		}
		e.flushMarker(&inner)
	}
	return nil
}

func (e *exporter) newNumbering(list *ast.List, level, first int) (id int) {
	e.nLists++
	kind, start := 0, ""
	if list.IsOrdered() {
		kind, start = 1, fmt.Sprintf(`<w:lvlOverride w:ilvl="%d"><w:startOverride w:val="%d"/></w:lvlOverride>`, level, first)
	}
	fmt.Fprintf(&e.lists, `<w:num w:numId="%d"><w:abstractNumId w:val="%d"/>%s</w:num>`, e.nLists, kind, start)
	return e.nLists
}

// listKinds defines bullets as kind 0 and numbers as kind 1.
func listKinds() string {
	var kinds strings.Builder
	for kind, format := range []string{"bullet", "decimal"} {
		fmt.Fprintf(&kinds, `<w:abstractNum w:abstractNumId="%d"><w:multiLevelType w:val="multilevel"/>`, kind)
		for level := range levels {
			marker := []string{"•", "–"}[level%2]
			if format == "decimal" {
				marker = fmt.Sprintf("%%%d.", level+1)
			}
			fmt.Fprintf(&kinds, `<w:lvl w:ilvl="%d"><w:start w:val="1"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/>`+
				`<w:lvlJc w:val="left"/><w:pPr><w:ind w:left="%d" w:hanging="%d"/></w:pPr></w:lvl>`,
				level, format, marker, (level+1)*indentStep, indentStep)
		}
		kinds.WriteString("</w:abstractNum>")
	}
	return kinds.String()
}
