package server_test

import (
	"encoding/base64"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	dom "golang.org/x/net/html"

	"github.com/werkbank/werkbank/server/servertest"
)

// mistakable are texts that Markdown, or Werkbank's own marks, would give a meaning.
var mistakable = []string{
	"3. März", "17. April", "1. One", "7. Seven", "120*80*15 cm", "Kund*innen", "> 50 units", "- 500 EUR", "[Draft]: confidential",
	"[^1]: Ibid.", `\\server\share`, "__init__.py", "# 1 in sales", "| a | b |", "|---|---|", "--- slide 1 ---", "```", "===", `a\|b`,
	"<br>", "<b>x</b>", "&amp;", "~~x~~", "**x**", "[a](https://example.com)", "[deleted by Ann: x]", "`x`",
}

// anyParagraphs has no white space at the ends or in runs, which HTML would collapse.
func anyParagraphs(seed uint64, n int) []string {
	random, all := rand.New(rand.NewPCG(seed, 0)), slices.Clone(mistakable)
	for range n {
		var text strings.Builder
		for range 1 + random.IntN(24) {
			switch random.IntN(5) {
			case 0:
				text.WriteString(mistakable[random.IntN(len(mistakable))])
			case 1:
				text.WriteRune([]rune{0x100, 0x5d0, 0x4e00, 0x1f600, 0xfdd0}[random.IntN(5)] + random.Int32N(16))
			case 2:
				text.WriteByte(' ')
			default:
				text.WriteRune('!' + random.Int32N(94))
			}
		}
		if words := strings.Fields(text.String()); len(words) > 0 {
			all = append(all, strings.Join(words, " "))
		}
	}
	return all
}

func eachEscaped(format string, texts []string) string {
	var out strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&out, format, html.EscapeString(text))
	}
	return out.String()
}

const (
	officeTypes = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	wordRun     = `<w:r><w:t xml:space="preserve">%s</w:t></w:r>`
)

func relationTo(kind, target string) string {
	return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
		`<Relationship Id="r1" Type="` + officeTypes + "/" + kind + `" Target="` + target + `"/></Relationships>`
}

func wordFile(t *testing.T, body string) string {
	const namespace = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`
	return zipOf(t, "_rels/.rels", relationTo("officeDocument", "word/document.xml"),
		"word/_rels/document.xml.rels", relationTo("footnotes", "footnotes.xml"),
		"word/footnotes.xml", `<w:footnotes`+namespace+`><w:footnote w:id="1"><w:p><w:r><w:t>Ibid.</w:t></w:r></w:p></w:footnote></w:footnotes>`,
		"word/document.xml", `<w:document`+namespace+`><w:body>`+body+`</w:body></w:document>`)
}

func slideFile(t *testing.T, paragraphs []string) string {
	const namespaces = ` xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"` +
		` xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="` + officeTypes + `"`
	return zipOf(t, "_rels/.rels", relationTo("officeDocument", "ppt/presentation.xml"),
		"ppt/presentation.xml", `<p:presentation`+namespaces+`><p:sldIdLst><p:sldId id="1" r:id="r1"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels", relationTo("slide", "slide.xml"),
		"ppt/slide.xml", `<p:sld`+namespaces+`><p:cSld><p:spTree><p:sp><p:txBody>`+
			eachEscaped(`<a:p><a:r><a:t>%s</a:t></a:r></a:p>`, paragraphs)+`</p:txBody></p:sp></p:spTree></p:cSld></p:sld>`)
}

func sheetFile(t *testing.T, sheet string, rows ...[]any) string {
	book := excelize.NewFile()
	must(t, book.SetSheetName("Sheet1", sheet))
	for i, row := range rows {
		must(t, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
	}
	content, err := book.WriteToBuffer()
	must(t, err)
	return content.String()
}

func emailFile(kind, body string) string {
	return "Content-Type: " + kind + "; charset=utf-8\r\nContent-Transfer-Encoding: base64\r\n\r\n" + base64.StdEncoding.EncodeToString([]byte(body))
}

// previewed is the text of the elements with one of these tags, in all parts of a file's preview.
func (p *program) previewed(id, path string, tags ...string) (texts []string) {
	for part, more := 1, true; more; part++ {
		var page string
		eventually(p.t, "the reading", func() bool {
			page = p.Do("GET", fmt.Sprintf("/c/%s/view?part=%d&path=%s", id, part, url.QueryEscape(path)), "").Body
			return !strings.Contains(page, "being-read")
		})
		root, err := dom.Parse(strings.NewReader(page))
		must(p.t, err)
		more = false
		for n := range root.Descendants() {
			has := func(key, value string) bool { return slices.Contains(n.Attr, dom.Attribute{Key: key, Val: value}) }
			more = more || has("data-focus", "next") && !has("disabled", "")
			if text := textIn(n); n.Type == dom.ElementNode && slices.Contains(tags, n.Data) && !has("class", "aside") && text != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func textIn(n *dom.Node) string {
	var text strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == dom.TextNode {
			text.WriteString(inner.Data)
		}
	}
	return text.String()
}

func TestAnyParagraphIsPreviewedAsItIs(t *testing.T) {
	server := startServer(t, servertest.NewModel(t))
	id := server.NewConversation()
	for seed, n := range []int{60, 1500} { // the second has several parts
		paragraphs := anyParagraphs(uint64(seed), n)
		var rows [][]any
		for _, paragraph := range paragraphs[:min(len(paragraphs), 250)] {
			rows = append(rows, []any{paragraph})
		}
		wordCells := eachEscaped("<w:tr><w:tc><w:p>"+wordRun+"</w:p></w:tc></w:tr>", paragraphs)
		for _, c := range []struct{ name, tags, content string }{
			{"a.docx", "p", wordFile(t, eachEscaped("<w:p>"+wordRun+"</w:p>", paragraphs))},
			{"headings.docx", "h2", wordFile(t, eachEscaped(`<w:p><w:pPr><w:outlineLvl w:val="1"/></w:pPr>`+wordRun+"</w:p>", paragraphs))},
			{"cells.docx", "th td", wordFile(t, "<w:tbl>"+wordCells+"</w:tbl>")},
			{"a.pptx", "p", slideFile(t, paragraphs)},
			{"a.html", "p", eachEscaped("<p>%s</p>", paragraphs)},
			{"cells.html", "th td", "<table>" + eachEscaped("<tr><td>%s<td>", paragraphs) + "</table>"},
			{"plain.eml", "p", emailFile("text/plain", strings.Join(paragraphs, "\r\n"))},
			{"html.eml", "p", emailFile("text/html", eachEscaped("<div>%s</div>", paragraphs))},
			{"a.xlsx", "td", sheetFile(t, "Q1  Costs", rows...)},
		} {
			path, want := fmt.Sprintf("/uploads/%d/%s", seed, c.name), paragraphs
			if c.name == "a.xlsx" {
				want = paragraphs[:len(rows)]
			}
			server.Upload(id, path, c.content)
			var got []string
			for _, text := range server.previewed(id, path, strings.Fields(c.tags)...) {
				if text != c.name { // the viewer's own heading
					got = append(got, strings.Split(strings.TrimSuffix(text, "\n"), "\n")...)
				}
			}
			for i := range max(len(got), len(want)) {
				if i >= len(got) || i >= len(want) || got[i] != want[i] {
					t.Errorf("%s, paragraph %d: got %q, want %q", path, i, got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
					break
				}
			}
		}
	}
}

func TestAJobsInputStaysAsItWasGiven(t *testing.T) {
	model := servertest.NewModel(t, write("/uploads/a.txt", "other"),
		servertest.Call("eval", map[string]string{"code": `await tools.delete_file({file_path: "/uploads/a.txt"})`}),
		servertest.Call("edit_file", map[string]string{"file_path": "/uploads/a.txt", "old_string": "given", "new_string": "other"}),
		servertest.Say(`{"ok": true}`))
	server := startServer(t, model)
	server.Do("PUT", "/api/v1/agents/reviewer", reviewer, "Content-Type", "application/yaml")
	server.API("POST", "/agents/reviewer/publish", "", nil)
	id := server.startJob("agent", "reviewer", "contract@a.txt", "as given")
	server.job(id, "completed")
	same(t, server.Do("GET", conversationPath(id)+"/files/uploads/a.txt", "").Body, "as given")
	same(t, strings.Count(last(model.Steps()).Text(), "is an input of this job"), 3)
}
