package docx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/office"
)

// field is a code, such as REF or HYPERLINK, followed by the result that Word last showed for it.
type field struct {
	code     strings.Builder
	form     *office.Node
	inResult bool
	line     *line // where the result begins
	from     int
}

// maxFields is well above the 20 levels to which Word nests fields.
const maxFields = 64

// inCode reports whether text would be the result of a field that is itself part of another's code.
func (s *story) inCode() bool {
	return len(s.fields) > 1 && slices.ContainsFunc(s.fields[:len(s.fields)-1], func(f *field) bool { return !f.inResult })
}

// endParagraph gives up on codes that are still open, so that a field without an end cannot hide text.
func (s *story) endParagraph() {
	for _, f := range s.fields {
		f.inResult = true
	}
}

func (l *line) fieldMark(n *office.Node, k look) {
	last := len(l.fields) - 1
	switch kind := n.Attr("fldCharType"); {
	case kind == "begin":
		if len(l.fields) == maxFields {
			l.fields = l.fields[1:]
		}
		l.fields = append(l.fields, &field{form: n.Child("w:ffData"), line: l, from: l.plain.Len()})
	case last < 0:
	case kind == "separate":
		l.fields[last].inResult = true
	case kind == "end":
		f := l.fields[last]
		l.fields = l.fields[:last]
		l.endField(f, k)
	}
}

// endField writes what a field shows without storing it as a result, and the address of a link.
func (l *line) endField(f *field, k look) {
	if f.line != l {
		f.from = 0
	}
	empty := l.plain.Len() == f.from
	words := arguments(f.code.String())
	option := func(name string) string {
		if i := slices.Index(words, name); i >= 0 && i+1 < len(words) {
			return words[i+1]
		}
		return ""
	}
	switch box, list := f.form.Child("w:checkBox"), f.form.Child("w:ddList"); {
	case box != nil && empty:
		state := cmp.Or(box.Child("w:checked"), box.Child("w:default"))
		l.write(checkBox(state.On()), k)
	case list != nil && empty:
		entries := slices.Collect(list.All("w:listEntry"))
		if i := office.Int(list.Val("w:result"), office.Int(list.Val("w:default"), 0)); i >= 0 && i < len(entries) {
			l.write(entries[i].Attr("val"), k)
		}
	case len(words) < 2:
	case strings.EqualFold(words[0], "HYPERLINK") && !strings.HasPrefix(words[1], `\`):
		l.link(f.from, words[1], option(`\l`))
	case !empty:
	case strings.EqualFold(words[0], "SYMBOL"):
		l.write(symbol(option(`\f`), words[1]), k)
	case strings.EqualFold(words[0], "MACROBUTTON"):
		l.write(strings.Join(words[2:], " "), k)
	case strings.EqualFold(words[0], "EQ"):
		l.write(office.Mark("Equation", strings.Join(words[1:], " ")), k)
	}
}

// arguments splits a field's code at white space outside quotes.
func arguments(code string) []string {
	var words []string
	for i, piece := range strings.Split(code, `"`) {
		if i%2 == 1 {
			words = append(words, piece)
		} else {
			words = append(words, strings.Fields(piece)...)
		}
	}
	return words
}

// symbol is the character at a code of a font. One that is not known is named, not guessed.
func symbol(font, code string) string {
	n, err := strconv.ParseInt(code, 0, 32)
	if err == nil && n >= ' ' && utf8.ValidRune(rune(n)) {
		if text := office.Symbols(font, string(rune(n))); n>>8 != 0xf0 || text != string(rune(n)) {
			return text
		}
	}
	return office.Mark("Symbol", font+" "+code)
}
