package document

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/text"
)

// extractWebPage writes a page's text. A named encoding overrules the one that the page declares.
func extractWebPage(in *input, w *markup.Writer) error {
	source, err := text.Decode(in.data, in.Encoding, declaredEncoding(in.data))
	if err != nil {
		return err
	}
	markdown, err := htmlToMarkdown(source)
	if markdown != "" {
		w.Structured(markdown, func() []markup.Block { return htmlBlocks(source) })
		return err
	}
	w.Remark("[This page has no text of its own.]")
	w.Note("This page holds only pictures, or is drawn by scripts, which are not run. " +
		"Open it in a browser, print it to a PDF, and upload that.")
	return err
}

var encodingDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)<!--.*?-->|(?:<meta\s[^>]*?charset|<\?xml\s[^>]*?encoding)\s*=\s*["']?\s*([\w.:-]+)`)
})

// declaredEncoding is the encoding that a page names, or empty.
func declaredEncoding(data []byte) string {
	for _, match := range encodingDeclaration().FindAllSubmatch(data[:min(len(data), 32<<10)], -1) {
		// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
		if name := string(bytes.ToLower(match[1])); name != "" && !strings.HasPrefix(name, "utf-16") && name != "unicode" {
			return name
		}
	}
	return ""
}

// htmlToMarkdown converts a page or a piece of one.
func htmlToMarkdown(source string) (string, error) {
	root, err := parseHTML(source)
	if err != nil {
		return bareText(source), nil //nolint:nilerr // the parser gives up on tags nested over 512 deep, as when none is ever closed
	}
	title := titleOf(root)
	tidyNode(root, false)
	// Without escapes, a search for a_b or 2*3 finds it.
	c := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithSkipEmptyRows(true),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve), table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	))
	c.Register.RendererFor("s", converter.TagTypeInline, renderStruck, converter.PriorityEarly)
	converted, err := c.ConvertNode(root)
	text := restoreSigns(string(converted))
	if text != "" && !strings.Contains(text, title) {
		text = "Title: " + title + "\n\n" + text
	}
	return text, err
}

func parseHTML(source string) (*html.Node, error) {
	root, err := html.ParseWithOptions(strings.NewReader(closeEmptyTags(source)), html.ParseOptionEnableScripting(false))
	if err == nil {
		markHidden(root)
		gatherStruck(root)
	}
	return root, err
}

func titleOf(root *html.Node) string {
	node := dom.FindFirstNode(root, func(n *html.Node) bool { return n.Data == "title" && dom.NodeName(n.Parent) == "head" })
	if node == nil {
		return ""
	}
	return strings.Join(strings.Fields(dom.CollectText(node)), " ")
}

// bareText keeps a page's words, lines, cells and strikes, and no other structure.
func bareText(source string) string {
	var text strings.Builder
	tokens, code := html.NewTokenizer(strings.NewReader(source)), false
	var struck openStrike
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		struck.follow(token)
		switch {
		case token.Type == html.TextToken && !code && struck.depth > 0:
			text.WriteString(struckLines(strings.ReplaceAll(token.Data, "\n", " ")))
		case token.Type == html.TextToken && !code:
			text.WriteString(strings.ReplaceAll(token.Data, "\n", " "))
		case token.Type == html.CommentToken:
		case token.Data == "script" || token.Data == "style":
			code = token.Type == html.StartTagToken
		case token.Data == "td" || token.Data == "th":
			text.WriteByte(' ')
		case token.Type != html.TextToken && (token.Data == "br" || token.Data == "tr" || dom.NameIsBlockNode(token.Data)):
			text.WriteByte('\n')
		}
	}
	return strings.Join(strings.FieldsFunc(text.String(), func(r rune) bool { return r == '\n' }), "\n")
}

var emptyTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(script|title|style|textarea|iframe)(\s[^<>]*)?/>`)
})

// closeEmptyTags keeps XHTML's <script/> from swallowing the rest of the page.
func closeEmptyTags(source string) string { return emptyTag().ReplaceAllString(source, "<$1></$1>") }
