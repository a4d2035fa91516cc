package docx

import (
	"bufio"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// runLook is the formatting of a run.
type runLook struct{ bold, italic, struck, code, linked bool }

func (d *draft) inlines(parent ast.Node, l runLook) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		d.inline(node, l)
	}
}

func (d *draft) inline(node ast.Node, l runLook) {
	switch node := node.(type) {
	case *ast.Text:
		content := node.Value(d.source)
		if l.code {
			d.run(d.restore(strings.ReplaceAll(string(content), "\n", " ")), l)
			return
		}
		d.text(unescape(content), l)
		if node.HardLineBreak() {
			d.run("\n", l)
		} else if node.SoftLineBreak() {
			d.run(" ", l)
		}
		return
	case *ast.RawHTML:
		tag := string(node.Segments.Value(d.source))
		if name := strings.Trim(tag, "<>/ "); strings.EqualFold(name, "br") && inCell(node) {
			tag = "\n"
		}
		d.text(tag, l)
	case *ast.AutoLink:
		target := string(node.URL(d.source))
		if node.AutoLinkType == ast.AutoLinkEmail {
			target = "mailto:" + target
		}
		d.link(target, l, func(l runLook) { d.text(string(node.Label(d.source)), l) })
	case *ast.Link:
		d.reference(node, node.Destination, l)
		return
	case *ast.Image:
		d.reference(node, node.Destination, l)
		return
	case *gfm.TaskCheckBox:
		box := "☐ "
		if node.IsChecked {
			box = "☒ "
		}
		d.run(box, l)
	case *ast.Emphasis:
		l.italic, l.bold = l.italic || node.Level == 1, l.bold || node.Level == 2
	case *gfm.Strikethrough:
		l.struck = true
	case *ast.CodeSpan:
		l.code = true
	}
	d.inlines(node, l)
}

func inCell(node ast.Node) bool {
	for node.Type() == ast.TypeInline {
		node = node.Parent()
	}
	return node.Kind() == gfm.KindTableCell
}

// unescape resolves backslashes and entities. Only goldmark's HTML writer does both in one pass, as `\&amp;` needs.
func unescape(source []byte) string {
	if !slices.Contains(source, '\\') && !slices.Contains(source, '&') {
		return string(source)
	}
	var escaped strings.Builder
	buffer := bufio.NewWriterSize(&escaped, len(source))
	markdownhtml.DefaultWriter.Write(buffer, source)
	_ = buffer.Flush() // a Builder cannot fail
	return html.UnescapeString(escaped.String())
}

// reference writes a link or an image. A target that Word must not open is named as text, so that it is not lost.
func (d *draft) reference(node ast.Node, destination []byte, l runLook) {
	target := d.restore(unescape(destination))
	d.link(target, l, func(l runLook) {
		d.inlines(node, l)
		switch {
		case !node.HasChildren():
			d.run(target, l)
		case !opens(target) && target != "" && target[0] != '#':
			d.run(" ("+target+")", l)
		}
	})
}

func opens(target string) bool {
	u, err := url.Parse(target)
	return err == nil && ((u.Scheme == "http" || u.Scheme == "https") && u.Host != "" || u.Scheme == "mailto")
}

func (d *draft) link(target string, l runLook, label func(runLook)) {
	if l.linked || !opens(target) {
		label(l)
		return
	}
	d.nLinks++
	fmt.Fprintf(&d.links, `<Relationship Id="link%d" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink" Target="%s" TargetMode="External"/>`,
		d.nLinks, escape(string(util.URLEscape([]byte(target), false))))
	fmt.Fprintf(&d.body, `<w:hyperlink r:id="link%d">`, d.nLinks)
	l.linked = true
	label(l)
	d.body.WriteString("</w:hyperlink>")
}

func (d *draft) run(content string, l runLook) {
	if content == "" {
		return
	}
	d.body.WriteString("<w:r>")
	if l != (runLook{}) {
		d.body.WriteString("<w:rPr>")
		for _, property := range []struct {
			on  bool
			xml string
		}{ // in the schema's order
			{l.linked, `<w:rStyle w:val="Hyperlink"/>`}, {l.code && !l.linked, `<w:rStyle w:val="InlineCode"/>`},
			{l.bold, "<w:b/><w:bCs/>"}, {l.italic, "<w:i/><w:iCs/>"}, {l.struck, "<w:strike/>"},
		} {
			if property.on {
				d.body.WriteString(property.xml)
			}
		}
		d.body.WriteString("</w:rPr>")
	}
	const open = `<w:t xml:space="preserve">`
	content = strings.ReplaceAll(escape(content), "&#xA;", "</w:t><w:br/>"+open)
	content = strings.ReplaceAll(content, "&#x9;", "</w:t><w:tab/>"+open)
	d.body.WriteString(open + content + "</w:t></w:r>")
}
