package docx

import (
	"bytes"
	"embed"
	"encoding/xml"
	"io"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/werkbank/werkbank/harness/figure"
	"github.com/werkbank/werkbank/harness/office"
)

//go:embed parts
var blankParts embed.FS

const (
	namespaces = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" ` +
		`xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`
	// Lengths are in twentieths of a point. The page is A4.
	pageSetup = `<w:sectPr><w:pgSz w:w="11906" w:h="16838"/>` +
		`<w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>`
	textWidth = 11906 - 2*1440
)

// exporter collects the parts of a docx that depend on the Markdown.
type exporter struct {
	source    []byte
	citations []citation

	body, footnotes, lists, links strings.Builder
	nFootnotes, nLists, nLinks    int
}

// FromMarkdown writes GitHub-flavoured Markdown in UTF-8 as a Word document. The same input gives the same bytes.
// It fetches nothing, and raw HTML stays text. Its time and memory are not bounded, so the server runs it in a child.
func FromMarkdown(w io.Writer, markdown []byte) error {
	e := &exporter{}
	e.source, e.citations = liftCitations(normalizeMarkdown(markdown))
	root := goldmark.New(goldmark.WithExtensions(extension.GFM), figure.Option()).Parser().Parse(text.NewReader(e.source))
	if err := e.blocks(root, &nesting{}); err != nil {
		return err
	}
	if !root.HasChildren() {
		e.body.WriteString("<w:p/>")
	}
	return e.pack(w)
}

func normalizeMarkdown(markdown []byte) string {
	markdown = bytes.TrimPrefix(markdown, []byte("\uFEFF"))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "", noncharacter, "").Replace(string(markdown))
}

func (e *exporter) pack(w io.Writer) error {
	file := office.New()
	for _, part := range []struct{ name, template, content string }{
		{"[Content_Types].xml", "types.xml", ""},
		{"_rels/.rels", "package.xml", ""},
		{"word/document.xml", "document.xml", e.body.String() + pageSetup},
		{"word/_rels/document.xml.rels", "relationships.xml", e.links.String()},
		{"word/styles.xml", "styles.xml", ""},
		{"word/settings.xml", "settings.xml", ""},
		{"word/numbering.xml", "numbering.xml", listKinds() + e.lists.String()},
		{"word/footnotes.xml", "footnotes.xml", e.footnotes.String()},
	} {
		template, err := blankParts.ReadFile("parts/" + part.template)
		if err != nil {
			return err
		}
		fill := strings.NewReplacer("{namespaces}", namespaces, "{content}", part.content)
		file.Part(part.name).Set([]byte(fill.Replace(xml.Header + string(template))))
	}
	return file.Write(w)
}

// escapeXML makes s safe as XML text or as an attribute, and drops the characters that XML forbids.
func escapeXML(s string) string {
	s = strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}, s)
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(s)) // a Builder cannot fail
	return escaped.String()
}
