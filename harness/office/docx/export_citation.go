package docx

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/cite"
)

// A citation need not be valid Markdown, so a mark with its index stands in for it while goldmark parses.
// The mark's ends are punctuation, as a link's are, which decides whether emphasis beside it closes.
const (
	noncharacter  = "\uFDD0" // a noncharacter, which normalizeMarkdown removes from the input
	citationOpen  = "⸢" + noncharacter
	citationClose = "⸣"
)

type citation struct {
	cite.Link
	written string
}

func liftCitations(markdown string) (source []byte, citations []citation) {
	end := 0
	for i, link := range cite.Find(markdown) {
		source = fmt.Append(source, markdown[end:link.Start], citationOpen, i, citationClose)
		citations = append(citations, citation{link, markdown[link.Start:link.End]})
		end = link.End
	}
	return append(source, markdown[end:]...), citations
}

// cut splits s around its first mark. Without one, c is nil.
func (e *exporter) cutCitation(s string) (before string, c *citation, after string) {
	before, rest, _ := strings.Cut(s, citationOpen)
	index, after, _ := strings.Cut(rest, citationClose)
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= len(e.citations) {
		return s, nil, ""
	}
	return before, &e.citations[i], after
}

// restoreCitations puts citations back as they were written, for code.
func (e *exporter) restoreCitations(s string) string {
	var restored strings.Builder
	for {
		before, c, after := e.cutCitation(s)
		restored.WriteString(before)
		if c == nil {
			return restored.String()
		}
		restored.WriteString(c.written)
		s = after
	}
}

// text writes prose, with a footnote for each citation in it.
func (e *exporter) text(s string, l runFormat) {
	for {
		before, c, after := e.cutCitation(s)
		if c == nil {
			e.run(before, l)
			return
		}
		switch {
		case c.Path == "" || c.Quote == "" && !strings.HasSuffix(c.written, ")"): // broken off, perhaps amid prose
			e.run(before+c.written, l)
		case strings.Trim(c.Label, "0123456789[]^ ") == "": // the footnote's own number takes the label's place
			e.run(strings.TrimRight(before, " "), l)
			e.footnote(c)
		default:
			e.run(before+unescapeMarkdown([]byte(c.Label)), l)
			e.footnote(c)
		}
		s = after
	}
}

func (e *exporter) footnote(c *citation) {
	const raised = `<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>`
	if strings.HasSuffix(e.body.String(), fmt.Sprintf(`<w:footnoteReference w:id="%d"/></w:r>`, e.nFootnotes)) {
		e.body.WriteString(raised + "<w:t>,</w:t></w:r>") // or 1 and 2 would read as 12
	}
	e.nFootnotes++
	fmt.Fprintf(&e.body, raised+`<w:footnoteReference w:id="%d"/></w:r>`, e.nFootnotes)
	note := strings.TrimPrefix(c.Path, "/uploads/")
	if c.Quote != "" {
		note += ": “" + strings.Join(strings.Fields(c.Quote), " ") + "”"
	}
	fmt.Fprintf(&e.footnotes, `<w:footnote w:id="%d"><w:p><w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>`+raised+
		`<w:footnoteRef/></w:r><w:r><w:t xml:space="preserve"> %s</w:t></w:r></w:p></w:footnote>`, e.nFootnotes, escapeXML(note))
}
