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

// runFormat is the formatting of a run.
type runFormat struct{ bold, italic, struck, code, linked bool }

func (e *exporter) inlines(parent ast.Node, l runFormat) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		e.inline(node, l)
	}
}

func (e *exporter) inline(node ast.Node, l runFormat) {
	switch node := node.(type) {
	case *ast.Text:
		content := node.Value(e.source)
		if l.code {
			e.run(e.restoreCitations(strings.ReplaceAll(string(content), "\n", " ")), l)
			return
		}
		e.text(unescapeMarkdown(content), l)
		if node.HardLineBreak() {
			e.run("\n", l)
		} else if node.SoftLineBreak() {
			e.run(" ", l)
		}
		return
	case *ast.RawHTML:
		tag := string(node.Segments.Value(e.source))
		if name := strings.Trim(tag, "<>/ "); strings.EqualFold(name, "br") && inCell(node) {
			tag = "\n"
		}
		e.text(tag, l)
	case *ast.AutoLink:
		target := string(node.URL(e.source))
		if node.AutoLinkType == ast.AutoLinkEmail {
			target = "mailto:" + target
		}
		e.link(target, l, func(l runFormat) { e.text(string(node.Label(e.source)), l) })
	case *ast.Link:
		e.reference(node, node.Destination, l)
		return
	case *ast.Image:
		e.reference(node, node.Destination, l)
		return
	case *gfm.TaskCheckBox:
		e.run(checkBox(node.IsChecked)+" ", l)
	case *ast.Emphasis:
		l.italic, l.bold = l.italic || node.Level == 1, l.bold || node.Level == 2
	case *gfm.Strikethrough:
		l.struck = true
	case *ast.CodeSpan:
		l.code = true
	}
	e.inlines(node, l)
}

func inCell(node ast.Node) bool {
	for node.Type() == ast.TypeInline {
		node = node.Parent()
	}
	return node.Kind() == gfm.KindTableCell
}

// unescapeMarkdown resolves backslashes and entities. Only goldmark's HTML writer does both in one pass, as `\&amp;` needs.
func unescapeMarkdown(source []byte) string {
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
func (e *exporter) reference(node ast.Node, destination []byte, l runFormat) {
	target := e.restoreCitations(unescapeMarkdown(destination))
	e.link(target, l, func(l runFormat) {
		e.inlines(node, l)
		switch {
		case !node.HasChildren():
			e.run(target, l)
		case !isWebOrMail(target) && target != "" && target[0] != '#':
			e.run(" ("+target+")", l)
		}
	})
}

func isWebOrMail(target string) bool {
	u, err := url.Parse(target)
	return err == nil && ((u.Scheme == "http" || u.Scheme == "https") && u.Host != "" || u.Scheme == "mailto")
}

func (e *exporter) link(target string, l runFormat, label func(runFormat)) {
	if l.linked || !isWebOrMail(target) {
		label(l)
		return
	}
	e.nLinks++
	fmt.Fprintf(&e.links, `<Relationship Id="link%d" `+
		`Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink" Target="%s" TargetMode="External"/>`,
		e.nLinks, escapeXML(string(util.URLEscape([]byte(target), false))))
	fmt.Fprintf(&e.body, `<w:hyperlink r:id="link%d">`, e.nLinks)
	l.linked = true
	label(l)
	e.body.WriteString("</w:hyperlink>")
}

func (e *exporter) run(content string, l runFormat) {
	if content == "" {
		return
	}
	e.body.WriteString("<w:r>")
	if l != (runFormat{}) {
		e.body.WriteString("<w:rPr>")
		for _, property := range []struct {
			on  bool
			xml string
		}{ // in the schema's order
			{l.linked, `<w:rStyle w:val="Hyperlink"/>`}, {l.code && !l.linked, `<w:rStyle w:val="InlineCode"/>`},
			{l.bold, "<w:b/><w:bCs/>"}, {l.italic, "<w:i/><w:iCs/>"}, {l.struck, "<w:strike/>"},
		} {
			if property.on {
				e.body.WriteString(property.xml)
			}
		}
		e.body.WriteString("</w:rPr>")
	}
	const open = `<w:t xml:space="preserve">`
	content = strings.ReplaceAll(escapeXML(content), "&#xA;", "</w:t><w:br/>"+open)
	content = strings.ReplaceAll(content, "&#x9;", "</w:t><w:tab/>"+open)
	e.body.WriteString(open + content + "</w:t></w:r>")
}
