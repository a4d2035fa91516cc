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
	reserved  = "\uFDD0" // a noncharacter, which normalize removes from the input
	markOpen  = "⸢" + reserved
	markClose = "⸣"
)

type citation struct {
	cite.Link
	written string
}

func liftCitations(markdown string) (source []byte, citations []citation) {
	end := 0
	for i, link := range cite.Find(markdown) {
		source = fmt.Append(source, markdown[end:link.Start], markOpen, i, markClose)
		citations = append(citations, citation{link, markdown[link.Start:link.End]})
		end = link.End
	}
	return append(source, markdown[end:]...), citations
}

// cut splits s around its first mark. Without one, c is nil.
func (d *draft) cut(s string) (before string, c *citation, after string) {
	before, rest, _ := strings.Cut(s, markOpen)
	index, after, _ := strings.Cut(rest, markClose)
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= len(d.citations) {
		return s, nil, ""
	}
	return before, &d.citations[i], after
}

// restore puts citations back as they were written, for code.
func (d *draft) restore(s string) string {
	var restored strings.Builder
	for {
		before, c, after := d.cut(s)
		restored.WriteString(before)
		if c == nil {
			return restored.String()
		}
		restored.WriteString(c.written)
		s = after
	}
}

// text writes prose, with a footnote for each citation in it.
func (d *draft) text(s string, l runLook) {
	for {
		before, c, after := d.cut(s)
		if c == nil {
			d.run(before, l)
			return
		}
		switch {
		case c.Path == "" || c.Quote == "" && !strings.HasSuffix(c.written, ")"): // broken off, perhaps amid prose
			d.run(before+c.written, l)
		case strings.Trim(c.Label, "0123456789[]^ ") == "": // the footnote's own number takes the label's place
			d.run(strings.TrimRight(before, " "), l)
			d.footnote(c)
		default:
			d.run(before+unescape([]byte(c.Label)), l)
			d.footnote(c)
		}
		s = after
	}
}

func (d *draft) footnote(c *citation) {
	const raised = `<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>`
	if strings.HasSuffix(d.body.String(), fmt.Sprintf(`<w:footnoteReference w:id="%d"/></w:r>`, d.nFootnotes)) {
		d.body.WriteString(raised + "<w:t>,</w:t></w:r>") // or 1 and 2 would read as 12
	}
	d.nFootnotes++
	fmt.Fprintf(&d.body, raised+`<w:footnoteReference w:id="%d"/></w:r>`, d.nFootnotes)
	note := strings.TrimPrefix(c.Path, "/uploads/")
	if c.Quote != "" {
		note += ": “" + strings.Join(strings.Fields(c.Quote), " ") + "”"
	}
	fmt.Fprintf(&d.footnotes, `<w:footnote w:id="%d"><w:p><w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr>`+raised+`<w:footnoteRef/></w:r><w:r><w:t xml:space="preserve"> %s</w:t></w:r></w:p></w:footnote>`,
		d.nFootnotes, escape(note))
}
