package docx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

// unpack fails unless every part is well-formed.
func unpack(t *testing.T, markdown string) map[string]string {
	t.Helper()
	var docx bytes.Buffer
	if err := FromMarkdown(&docx, []byte(markdown)); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(docx.Bytes()), int64(docx.Len()))
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if err == nil {
			err = xml.Unmarshal(content, new(struct{}))
		}
		if err != nil {
			t.Fatalf("%s of %q: %v", file.Name, markdown, err)
		}
		parts[file.FileInfo().Name()] = string(content)
	}
	return parts
}

var (
	marks = regexp.MustCompile(`<w:(pStyle|rStyle|ilvl|numId|jc|footnoteReference) w:\w+="(\w+)"/>|` +
		`<w:(b|i|strike|br|tab|tblHeader|hyperlink)(?: [^>]*|/)>`)
	tags = regexp.MustCompile(`<[^>]*>|\n`)
)

// outline is a part's text, with its styles and marks in braces.
func outline(part string) string {
	return tags.ReplaceAllString(marks.ReplaceAllString(part, "{$2$3}"), "")
}

func TestMarkdownBecomesWordsOwnStructure(t *testing.T) {
	for markdown, want := range map[string]string{
		"\uFEFF# A\r\n###### B":           "{Heading1}A{Heading6}B",
		"***a*** ~~b~~ `c\\*`\nd  \ne":    `{Normal}{b}{i}a {strike}b {InlineCode}c\* d{br}e`,
		`\&amp; &amp; \* &#65; {content}`: "{Normal}&amp;amp; &amp; * A {content}",
		"a\x01b\x00\uFFFEc&#2;":           "{Normal}abc",
		"1. a\n   - b\n\n   c\n2. d\n\n1) e": "{ListParagraph}{0}{1}a{ListParagraph}{1}{2}b" +
			"{ListParagraph}c{ListParagraph}{0}{1}d{ListParagraph}{0}{3}e",
		"-\n- [x] a":                         "{ListParagraph}{0}{1}{ListParagraph}{0}{1}☒ a",
		"> a\n\n```go\nb\n\t<c>\n```":        "{Quote}a{Code}b{br}{tab}&lt;c&gt;",
		"<script>\na\n</script>\n\nb<br><i>": "{Normal}&lt;script&gt;{br}a{br}&lt;/script&gt;{Normal}b&lt;br&gt;&lt;i&gt;",
		"|a|b|\n|-|-:|\n|c<BR />d|`e\\|f`|": "{tblHeader}{TableHeading}a{TableHeading}{right}b" +
			"{TableText}c{br}d{TableText}{right}{InlineCode}e{InlineCode}|f{TableText}",
		"[a](file:///x) ![b](/c.svg)":  "{Normal}a (file:///x) b (/c.svg)",
		"[a](https://example.com)":     "{Normal}{hyperlink}{Hyperlink}a",
		"~~~\n[1](cite:/a \"b\")\n~~~": "{Code}[1](cite:/a &#34;b&#34;)",
		"a [1](cite:/a and prose":      "{Normal}a [1](cite:/a and prose",
	} {
		if got := outline(unpack(t, markdown)["document.xml"]); got != want {
			t.Errorf("%q\n got %s\nwant %s", markdown, got, want)
		}
	}
}

func TestOnlyWebAndMailLinksLeaveTheDocument(t *testing.T) {
	links := unpack(t, `[a](<https://example.com/a b?c&d>) x@example.com [b](javascript:x) `+
		`[c](\\\\host\\share) <ftp://example.com> [d](file:///x)`)["document.xml.rels"]
	var targets []string
	for _, match := range regexp.MustCompile(`Target="([^"]*)" TargetMode`).FindAllStringSubmatch(links, -1) {
		targets = append(targets, match[1])
	}
	if got := strings.Join(targets, " "); got != "https://example.com/a%20b?c&amp;d mailto:x@example.com" {
		t.Errorf("the links are %s", got)
	}
}

func TestCitationsBecomeFootnotes(t *testing.T) {
	parts := unpack(t, `**Due.**[1](cite:/uploads/a (2).pdf "the firm ("Seller") <pays>") `+
		`[2](cite:/b.txt "x|y"), says [the lease](cite:/c "z").`)
	if got := strings.ReplaceAll(outline(parts["document.xml"]), "{FootnoteReference}",
		""); got != "{Normal}{b}Due.{1},{2}, says the lease{3}." {
		t.Errorf("the text is %s", got)
	}
	if got := strings.ReplaceAll(outline(parts["footnotes.xml"]), "{FootnoteText}{FootnoteReference}",
		""); got != " a (2).pdf: “the firm (&#34;Seller&#34;) &lt;pays&gt;” /b.txt: “x|y” /c: “z”" {
		t.Errorf("the footnotes are %s", got)
	}
}

func TestAnyMarkdownIsWellFormed(t *testing.T) {
	pieces := []string{"\n", "\n\n", "- ", "1. ", "> ", "    ", "# ", "*", "`", "```", "|", "|-|-|\n", "[", "](", ")", "!", "<", ">",
		"&", "\\", "a", "\x0b", "https://example.com", `[1](cite:/a "b")`, citationOpen + "0" + citationClose}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var markdown strings.Builder
		for range 40 {
			markdown.WriteString(pieces[random.IntN(len(pieces))])
		}
		if body := unpack(t, markdown.String())["document.xml"]; strings.Contains(body, noncharacter) {
			t.Errorf("%q shows a citation's mark", markdown.String())
		}
	}
}

func TestConvertPassesOnWordsLimit(t *testing.T) {
	children := child.NewPool(0)
	defer children.Close()
	wide := strings.Repeat("|a", 64) + "\n" + strings.Repeat("|-", 64)
	if _, err := ConvertMarkdown(t.Context(), children, event.File{Path: "/a.md"}, strings.NewReader(wide), nil); !fault.Is(err,
		fault.Invalid) || !strings.Contains(err.Error(), "limit is 63") {
		t.Errorf("got %v", err)
	}
}
