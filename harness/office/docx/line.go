package docx

import (
	"strings"

	"github.com/werkbank/werkbank/harness/office"
)

// look is what the elements around a run say of it.
type look struct {
	font
	change  string // such as "inserted by Ann"
	removed bool
	prompt  bool // the words are a form's prompt, not an answer
}

func (k look) within(n *office.Node) look {
	verb := ""
	switch n.Name {
	case "w:ins":
		verb = "inserted"
	case "w:moveTo":
		verb = "moved here"
	case "w:del":
		verb, k.removed = "deleted", true
	case "w:moveFrom":
		verb, k.removed = "moved away", true
	case "w:sdt":
		k.prompt = n.Child("w:sdtPr", "w:showingPlcHdr").On()
	}
	if verb != "" {
		k.change = by(verb, n)
	}
	return k
}

func by(what string, n *office.Node) string {
	if author := office.OneLine(n.Attr("author")); author != "" {
		return what + " by " + author
	}
	return what
}

// label names the bracket that text with this look stands in. Plain text has none.
func (k look) label() string {
	switch {
	case k.change != "":
		return k.change
	case k.hidden:
		return "hidden"
	case k.struck:
		return "struck out"
	case k.prompt:
		return "not filled in"
	}
	return ""
}

// line collects the text of one paragraph.
type line struct {
	*story
	text    strings.Builder
	plain   strings.Builder // the same without brackets
	open    string          // the label of the open bracket
	visible bool            // some of it is neither deleted nor hidden
	after   []office.Block
}

func (l *line) write(text string, k look) {
	if text == "" || l.inCode() {
		return
	}
	label, blank := k.label(), strings.TrimSpace(text) == ""
	if blank && k.change == "" && label != l.open {
		label = ""
	}
	if label != l.open {
		if l.open != "" {
			l.text.WriteString(office.MarkEnd)
		}
		l.open = label
		if label != "" {
			l.text.WriteString(office.OpenMark(label))
		}
	}
	l.text.WriteString(text)
	text = office.Plain(text)
	l.plain.WriteString(text)
	l.visible = l.visible || !blank && !k.removed && !k.hidden
	l.anchor(text)
}

func (l *line) finish() string {
	if l.open != "" {
		l.text.WriteString(office.MarkEnd)
	}
	l.anchor(" ")
	return strings.TrimSpace(l.text.String())
}

func (l *line) blocks(first office.Block) []office.Block {
	if first.Text == "" {
		return l.after
	}
	return append([]office.Block{first}, l.after...)
}

func (l *line) children(parent *office.Node, k look) {
	for n := range parent.All("") {
		l.inline(n, k)
	}
}

func (l *line) inline(n *office.Node, k look) {
	switch n.Name {
	case "w:r":
		k.font = l.styles.run(k.font, n.Child("w:rPr"))
		l.children(n, k)
	case "w:t", "w:delText":
		text := office.Symbols(k.face, strings.Map(plainRune, n.Text))
		if k.raised {
			text = office.RaisedAfter(l.plain.String(), text)
		}
		l.words = l.words || strings.TrimSpace(text) != ""
		l.write(text, k)
	case "w:tab", "w:ptab":
		l.write("\t", k)
	case "w:br", "w:cr":
		l.write("\n", k)
	case "w:noBreakHyphen":
		l.write("-", k)
	case "w:sym":
		l.write(symbol(n.Attr("font"), "0x"+n.Attr("char")), k)
	case "m:oMath", "m:oMathPara":
		l.words = true
		l.write(office.Equation(n), k)
	case "w:ruby":
		l.children(n.Child("w:rubyBase"), k)
		reading := line{story: l.document.story(l.part)}
		reading.children(n.Child("w:rt"), look{})
		l.write("("+reading.finish()+")", k)
	case "w:hyperlink":
		from, address := l.plain.Len(), l.part.ByID(n.Attr("r:id")).Address
		l.children(n, k)
		l.link(from, address, n.Attr("anchor"))
	case "w:fldSimple":
		f := &field{line: l, from: l.plain.Len()}
		f.code.WriteString(n.Attr("instr"))
		l.children(n, k)
		l.endField(f, k)
	case "w:fldChar":
		l.fieldMark(n, k)
	case "w:instrText", "w:delInstrText":
		if len(l.fields) > 0 {
			l.fields[len(l.fields)-1].code.WriteString(n.Text)
		}
	case "w:footnoteReference":
		l.write(l.refer(l.footnotes, n, k), k)
	case "w:endnoteReference":
		l.write(l.refer(l.endnotes, n, k), k)
	case "w:commentRangeStart":
		l.openAnchor(n.Attr("id"))
	case "w:commentRangeEnd":
		delete(l.anchors, n.Attr("id"))
	case "w:commentReference":
		l.after = append(l.after, l.comment(n.Attr("id"))...)
	case "w:drawing", "w:pict", "w:object":
		l.drawing(n, k)
	case "w:contentPart", "x:contentPart":
		l.write(office.Mark("Handwriting, not read", ""), k)
	case "w:subDoc":
		l.write(office.Mark("Subdocument, not in this file", l.part.ByID(n.Attr("r:id")).Address), k)
	default:
		if box := n.Child("w:sdtPr", "x:checkbox"); box != nil {
			l.write(checkBox(box.Child("x:checked").On()), k)
		} else if !strings.HasSuffix(n.Name, "Pr") {
			l.children(n, k.within(n))
		}
	}
}

// plainRune makes a text's characters those that a person would type to find it.
func plainRune(r rune) rune {
	switch r {
	case '\u00ad':
		return -1
	case '\u2011':
		return '-'
	case '\n', '\r': // Word shows these as spaces
		return ' '
	}
	return r
}

func checkBox(checked bool) string {
	if checked {
		return "☒"
	}
	return "☐"
}

func (l *line) link(from int, address, anchor string) {
	if address == "" {
		return // a jump within the document
	}
	if anchor != "" {
		address += "#" + anchor
	}
	if link := office.Link(l.plain.String()[from:], address); link.Text != "" {
		l.after = append(l.after, link)
	}
}
