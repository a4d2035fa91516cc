package document

import (
	"bytes"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// decoration is what a declaration of CSS says about lines on text.
type decoration struct{ declared, strikes, important bool }

// over returns the one that holds when d has the higher rank.
func (d decoration) over(lower decoration) decoration {
	if !d.declared || lower.important && !d.important {
		return lower
	}
	return d
}

type decorationRule struct {
	cascadia.Sel
	decoration
}

// decorationRules are a page's rules for text-decoration, from the lowest rank to the highest.
type decorationRules struct {
	all, striking []decorationRule
}

// Style sheets in other files are not fetched. These classes mean the same in the usual ones.
const commonStyles = `.line-through, .strikethrough, .text-decoration-line-through { text-decoration: line-through }`

func readDecorationRules(root *html.Node) (rules decorationRules) {
	rules.read(commonStyles)
	for n := range root.Descendants() {
		if n.DataAtom == atom.Style && isForScreens(dom.GetAttributeOr(n, "media", "")) {
			rules.read(dom.CollectText(n))
		}
	}
	slices.SortStableFunc(rules.all, func(a, b decorationRule) int {
		first, second := a.Specificity(), b.Specificity()
		return slices.Compare(first[:], second[:])
	})
	rules.striking = slices.DeleteFunc(slices.Clone(rules.all), func(r decorationRule) bool { return !r.strikes })
	return rules
}

// isForScreens reports whether a media query holds on a desk's screen.
func isForScreens(query string) bool {
	query = strings.ToLower(query)
	return !strings.Contains(query, "max-") && (!strings.Contains(query, "print") || strings.Contains(query, "screen"))
}

func (r *decorationRules) read(sheet string) {
	var (
		selectors [][]string // of each open rule
		applies   []bool     // of each open at-rule
	)
	for in := css.NewParser(parse.NewInputString(sheet), false); ; {
		switch kind, _, name := in.Next(); kind {
		case css.ErrorGrammar:
			if !in.HasParseError() {
				return
			}
		case css.BeginAtRuleGrammar:
			applies = append(applies, isForScreens(spelled(in.Values())))
		case css.EndAtRuleGrammar:
			applies = applies[:max(len(applies)-1, 0)]
		case css.BeginRulesetGrammar:
			selectors = append(selectors, splitSelectors(in.Values()))
		case css.EndRulesetGrammar:
			selectors = selectors[:max(len(selectors)-1, 0)]
		case css.DeclarationGrammar:
			if d := decorationIn(name, in.Values()); d.declared && len(selectors) == 1 && !slices.Contains(applies, false) {
				r.add(selectors[0], d)
			}
		default:
		}
	}
}

// add passes over a selector that cannot be read, or that is for generated content.
func (r *decorationRules) add(selectors []string, d decoration) {
	for _, selector := range selectors {
		if parsed, err := cascadia.Parse(selector); err == nil {
			r.all = append(r.all, decorationRule{parsed, d})
		}
	}
}

func splitSelectors(tokens []css.Token) (selectors []string) {
	start, depth := 0, 0
	for i, token := range tokens {
		switch {
		case token.TokenType == css.FunctionToken, token.TokenType == css.LeftParenthesisToken:
			depth++
		case token.TokenType == css.RightParenthesisToken:
			depth--
		case token.TokenType == css.CommaToken && depth == 0:
			selectors, start = append(selectors, spelled(tokens[start:i])), i+1
		}
	}
	return append(selectors, spelled(tokens[start:]))
}

func spelled(tokens []css.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.Write(token.Data)
	}
	return text.String()
}

func decorationIn(property []byte, value []css.Token) decoration {
	if !bytes.Equal(property, []byte("text-decoration")) && !bytes.Equal(property, []byte("text-decoration-line")) {
		return decoration{}
	}
	words := strings.ToLower(spelled(value))
	return decoration{true, strings.Contains(words, "line-through"), strings.HasSuffix(words, "important")}
}

func inlineDecoration(n *html.Node) (d decoration) {
	style := dom.GetAttributeOr(n, "style", "")
	if !strings.Contains(strings.ToLower(style), "text-decoration") {
		return d
	}
	for in := css.NewParser(parse.NewInputString(style), true); ; {
		kind, _, name := in.Next()
		if kind == css.ErrorGrammar && !in.HasParseError() {
			return d
		} else if kind == css.DeclarationGrammar {
			d = decorationIn(name, in.Values()).over(d)
		}
	}
}

// strikes reports whether an element draws a line through all that is in it.
func (r decorationRules) strikes(n *html.Node) bool {
	if n.DataAtom == atom.S || n.DataAtom == atom.Strike || n.DataAtom == atom.Del {
		return true
	}
	inline := inlineDecoration(n)
	if !inline.strikes && !slices.ContainsFunc(r.striking, func(rule decorationRule) bool { return rule.Match(n) }) {
		return false
	}
	var d decoration
	for _, rule := range r.all {
		if rule.Match(n) {
			d = rule.over(d)
		}
	}
	return inline.over(d).strikes
}
