package markdown

import (
	"html"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// chroma is given small lexers of our own, made at their first use. Importing its collection would parse hundreds of
// definitions whenever the program starts, and the program is also started for every sandbox.

// maxLexed bounds the time that one listing takes. What follows is shown plain.
const maxLexed = 20_000

// Highlight returns code as HTML, with chroma's short class names, which are coloured within an element of the class "code".
// The language is a name or a file's extension without the dot. An unknown one is only escaped.
func Highlight(language, code string) string {
	g := grammars()[strings.ToLower(language)]
	if g == nil {
		return html.EscapeString(code)
	}
	end := len(code)
	if end > maxLexed {
		end = strings.LastIndexByte(code[:maxLexed], '\n') + 1
	}
	tokens, err := chroma.Tokenise(g.lexer, &chroma.TokeniseOptions{State: "root"}, code[:end])
	if err != nil {
		return html.EscapeString(code)
	}
	var out strings.Builder
	open := chroma.Text
	for i, token := range tokens {
		if kind := g.kindOf(tokens, i); kind != open {
			if open != chroma.Text {
				out.WriteString("</span>")
			}
			if open = kind; open != chroma.Text {
				out.WriteString(`<span class="` + chroma.StandardTypes[kind] + `">`)
			}
		}
		out.WriteString(html.EscapeString(token.Value))
	}
	if open != chroma.Text {
		out.WriteString("</span>")
	}
	return out.String() + html.EscapeString(code[end:])
}

func (g *grammar) kindOf(tokens []chroma.Token, i int) chroma.TokenType {
	word := tokens[i].Value
	if g.anyCase {
		word = strings.ToLower(word)
	}
	member := i > 0 && tokens[i-1].Value == "." && (i == 1 || tokens[i-2].Value != ".")
	switch {
	case tokens[i].Type != chroma.Name:
		return tokens[i].Type
	case g.keywords[word] && !member:
		return chroma.Keyword
	case i+1 < len(tokens) && tokens[i+1].Value == "(":
		return chroma.NameFunction
	}
	return chroma.Text
}
