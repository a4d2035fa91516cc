package docx

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"github.com/werkbank/werkbank/harness/figure"
)

const (
	indentStep = 425
	maxLevel   = 8 // Word's lists have nine levels
)

// place is where a block stands among the quotes and lists around it.
type place struct {
	style  string // of plain paragraphs
	indent int    // in steps
	level  int    // how many lists are around it
	marker string // the numbering that the next paragraph takes, being the first of its item
}

func (p place) inner(style string) place {
	return place{style: style, indent: min(p.indent+1, maxLevel+1), level: p.level}
}

func (d *draft) blocks(parent ast.Node, at *place) error {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if err := d.block(node, at); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) block(node ast.Node, at *place) error {
	switch node := node.(type) {
	case *ast.Heading:
		d.paragraph(fmt.Sprint("Heading", node.Level), at, func() { d.inlines(node, runLook{}) })
	case *ast.Paragraph, *ast.TextBlock:
		if node.HasChildren() {
			d.paragraph(at.style, at, func() { d.inlines(node, runLook{}) })
		}
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		d.paragraph("Code", at, func() { d.run(d.restore(d.lines(node)), runLook{}) })
	case *ast.HTMLBlock:
		d.paragraph(at.style, at, func() { d.text(d.lines(node), runLook{}) })
	case *ast.ThematicBreak:
		d.paragraph("Rule", at, func() {})
	case *ast.Blockquote:
		d.settle(at)
		inner := at.inner("Quote")
		return d.blocks(node, &inner)
	case *ast.List:
		d.settle(at)
		return d.list(node, at)
	case *gfm.Table:
		d.settle(at)
		return d.table(node, at.indent*indentStep)
	}
	return nil
}

func (d *draft) paragraph(style string, at *place, content func()) {
	fmt.Fprintf(&d.body, `<w:p><w:pPr><w:pStyle w:val="%s"/>%s`, cmp.Or(style, "Normal"), at.marker)
	if at.marker != "" {
		fmt.Fprintf(&d.body, `<w:ind w:left="%d" w:hanging="%d"/>`, at.indent*indentStep, indentStep)
	} else if at.indent > 0 {
		fmt.Fprintf(&d.body, `<w:ind w:left="%d"/>`, at.indent*indentStep)
	}
	at.marker = ""
	d.body.WriteString("</w:pPr>")
	content()
	d.body.WriteString("</w:p>")
}

// settle gives an item's number a line of its own, where the item does not begin with a paragraph.
func (d *draft) settle(at *place) {
	if at.marker != "" {
		d.paragraph(at.style, at, func() {})
	}
}

func (d *draft) lines(node ast.Node) string {
	content := string(node.Lines().Value(d.source))
	if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
		content += string(html.ClosureLine.Value(d.source))
	}
	return strings.TrimSuffix(content, "\n")
}

// list gives each list a numbering of its own, since Word would otherwise go on counting from the last one.
func (d *draft) list(list *ast.List, at *place) error {
	level := min(at.level, maxLevel)
	id := d.newNumbering(list, level, list.Start)
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if number, renumbered := figure.Renumbered(item); renumbered {
			id = d.newNumbering(list, level, number)
		}
		inner := at.inner(cmp.Or(at.style, "ListParagraph"))
		inner.level++
		inner.marker = fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, level, id)
		if err := d.blocks(item, &inner); err != nil {
			return err
		}
		d.settle(&inner)
	}
	return nil
}

func (d *draft) newNumbering(list *ast.List, level, first int) (id int) {
	d.nLists++
	kind, start := 0, ""
	if list.IsOrdered() {
		kind, start = 1, fmt.Sprintf(`<w:lvlOverride w:ilvl="%d"><w:startOverride w:val="%d"/></w:lvlOverride>`, level, first)
	}
	fmt.Fprintf(&d.lists, `<w:num w:numId="%d"><w:abstractNumId w:val="%d"/>%s</w:num>`, d.nLists, kind, start)
	return d.nLists
}

// listKinds defines bullets as kind 0 and numbers as kind 1.
func listKinds() string {
	var kinds strings.Builder
	for kind, format := range []string{"bullet", "decimal"} {
		fmt.Fprintf(&kinds, `<w:abstractNum w:abstractNumId="%d"><w:multiLevelType w:val="multilevel"/>`, kind)
		for level := range maxLevel + 1 {
			marker := []string{"•", "–"}[level%2]
			if format == "decimal" {
				marker = fmt.Sprintf("%%%d.", level+1)
			}
			fmt.Fprintf(&kinds, `<w:lvl w:ilvl="%d"><w:start w:val="1"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/><w:lvlJc w:val="left"/><w:pPr><w:ind w:left="%d" w:hanging="%d"/></w:pPr></w:lvl>`,
				level, format, marker, (level+1)*indentStep, indentStep)
		}
		kinds.WriteString("</w:abstractNum>")
	}
	return kinds.String()
}
