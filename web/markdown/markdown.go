// Package markdown turns a model's text into HTML that is safe to show, whole or as it streams, and a conversation into
// Markdown. The dialect is GitHub's, except that HTML is ordinary text, an image is a link, and a figure keeps its ~ and *.
package markdown

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/werkbank/werkbank/harness/figure"
	"github.com/werkbank/werkbank/web/i18n"
)

// The parsers are goldmark's defaults less the two that recognise HTML, so that a tag is escaped like any other text.
var dialect = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewSetextHeadingParser(), 100),
				util.Prioritized(parser.NewThematicBreakParser(), 200),
				util.Prioritized(parser.NewListParser(), 300),
				util.Prioritized(parser.NewListItemParser(), 400),
				util.Prioritized(parser.NewCodeBlockParser(), 500),
				util.Prioritized(parser.NewATXHeadingParser(), 600),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
				util.Prioritized(parser.NewBlockquoteParser(), 800),
				util.Prioritized(parser.NewParagraphParser(), 1000),
			),
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 100),
				util.Prioritized(spacedLinkParser{}, 150),
				util.Prioritized(parser.NewLinkParser(), 200),
				util.Prioritized(parser.NewAutoLinkParser(), 300),
				util.Prioritized(cellBreakParser{}, 400),
				util.Prioritized(parser.NewEmphasisParser(), 500),
			),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(
			// The default way to align is a style attribute, which the page's Content-Security-Policy forbids.
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.Linkify, extension.TaskList,
		),
		figure.Option(),
		goldmark.WithRendererOptions(html.WithHardWraps()),
	)
})

// allowed is the second line of defence: it lists all that the dialect should ever produce.
var allowed = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "br", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "code",
		"em", "strong", "del", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("value").Matching(bluemonday.Integer).OnElements("li")
	p.AllowAttrs("align").Matching(bluemonday.CellAlign).OnElements("th", "td")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^language-[\w+#-]+$`)).OnElements("code")
	p.AllowAttrs("type").Matching(regexp.MustCompile(`^checkbox$`)).OnElements("input")
	p.AllowAttrs("checked", "disabled").OnElements("input")
	p.AllowAttrs("href", "title").OnElements("a")
	p.AllowURLSchemes("http", "https", "mailto")
	p.AllowRelativeURLs(true)
	p.RequireNoReferrerOnFullyQualifiedLinks(true)
	p.AddTargetBlankToFullyQualifiedLinks(true)
	return p
})

// FileURL gives the address at which a workspace path is downloaded.
type FileURL func(path string) string

// Render returns the HTML of a whole text. A citation that none of checked covers is marked as not checked.
func Render(ctx context.Context, source string, fileURL FileURL, checked ...Checked) string {
	return render(ctx, source, fileURL, findMarks(source, 0, checked))
}

func render(ctx context.Context, source string, fileURL FileURL, marks []mark) string {
	prepared := []byte(withStandIns(source, marks))
	document := parse(prepared)
	rewriteLinks(document, fileURL)
	var out bytes.Buffer
	_ = dialect().Renderer().Render(&out, prepared, document) // only the writer can fail, and a Buffer does not
	markup := dressListings(ctx, allowed().SanitizeReader(&out).String(), marks)
	markup = strings.ReplaceAll(markup, "<table>", `<table tabindex="0">`) // it may scroll
	markup = strings.ReplaceAll(markup, `type="checkbox">`, `type="checkbox" aria-label="`+i18n.T(ctx, "Done")+`">`)
	return replaceStandIns(markup, marks, func(m mark) string { return m.html(ctx) })
}

func parse(source []byte) ast.Node {
	return dialect().Parser().Parse(text.NewReader(source))
}
