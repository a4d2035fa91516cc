// Package figure owns the rule that keeps the ~ and * of a figure, such as 3~4 days or 12*45, from being taken for
// emphasis in a model's Markdown. The page and the exports all follow it. It also keeps the numbers of a list as they are written.
package figure

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Option adds the rule to a goldmark that has emphasis and strikethrough.
func Option() goldmark.Option {
	const beforeEmphasis = 499
	return goldmark.WithParserOptions(parser.WithInlineParsers(
		util.Prioritized(restricted{parser.NewEmphasisParser()}, beforeEmphasis),
		util.Prioritized(restricted{extension.NewStrikethroughParser()}, beforeEmphasis),
	), parser.WithASTTransformers(util.Prioritized(numberedAsWritten{}, 0)))
}

// restricted lets a parser find a run of signs, and then narrows what the run may do. One that pairs with none is text.
type restricted struct{ parser.InlineParser }

func (r restricted) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, _ := block.PeekLine()
	node := r.InlineParser.Parse(parent, block, pc)
	if run, ok := node.(*parser.Delimiter); ok {
		rest := line[run.Length:]
		opens, closes := allowed(before, string(line[:run.Length]), string(rest[:min(len(rest), 2*utf8.UTFMax)]))
		run.CanOpen, run.CanClose = run.CanOpen && opens, run.CanClose && closes
	}
	return node
}

// allowed says whether a run of signs may open and close a span, where it stands.
func allowed(before rune, run, rest string) (opens, closes bool) {
	after, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	number := unicode.IsDigit(after) || unicode.Is(unicode.Sc, after) && unicode.IsDigit(second)
	endsFigure := unicode.IsNumber(before) || strings.ContainsRune(")%", before)
	switch {
	case run == "~": // "about", or a range
		return false, false
	case run[0] == '_': // __init__.py
		return true, len(run) != 2 || after != '.' || !unicode.IsLower(second)
	case len(run) > 1: // 2**10, x**2
		return !number || !endsFigure && !inWord(before), !unicode.IsDigit(before) || !unicode.IsDigit(after)
	case !endsFigure && !inWord(before) && !unicode.Is(unicode.Sc, before):
		return true, true
	}
	product := number || inWord(after) || after == '(' && endsFigure || after == '-' && unicode.IsDigit(second)
	return unicode.IsLetter(after) && !inWord(after), !product
}

// inWord leaves out the scripts in which emphasis has no space beside it.
func inWord(r rune) bool {
	spaceless := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || r == 'ー'
	return unicode.IsLetter(r) && !spaceless
}
